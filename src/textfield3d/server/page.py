"""The studio: Gradio's controls and 3D viewer, whose events run `studio.js` in the browser.

That script calls the HTTP API like any other client. So the page has the API's queue, checks and bytes, and the server
keeps no sessions or files for it.
"""

import json
from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import FastAPI

from textfield3d.export.formats import FORMATS
from textfield3d.pipeline.request import DEFAULT_FACES, DEFAULT_TEXTURE_SIZE, MAX_PROMPT_CHARACTERS, WHOLE_RANGES
from textfield3d.server.orders import COST_LIMITS

_FOLDER = Path(__file__).parent
_EXAMPLES = ("a red armchair", "a pine tree", "a lantern")
_MOST_FACES = 20_000
_HEADER = """<header><h1>TextField3D <span>Studio</span></h1><a href="/docs" target="_blank">HTTP API</a></header>"""
_PICTURE = """<div id="picture"><label><input type="file" accept="image/*"><img alt="" hidden>
<span>Drop a picture, or choose one</span></label>
<button aria-label="Remove the picture" hidden>&times;</button></div>"""
_GRID = """<h2>Variations</h2><p id="note" role="alert"></p><div id="grid"></div>"""
_STAGE = """<p id="hint">Describe a prop or drop a picture.<br>Pick a variation, and drag to orbit it.</p>
<div id="caption"><b></b><span></span></div><p id="status" role="status"></p>"""


def mount_page(api: FastAPI) -> FastAPI:
    theme = gr.themes.Base(
        primary_hue="indigo",
        neutral_hue="zinc",
        radius_size="lg",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    )
    return gr.mount_gradio_app(
        api,
        _page(),
        "/",
        theme=theme,
        css_paths=_FOLDER / "studio.css",
        head=f"<script>{(_FOLDER / 'studio.js').read_text('utf-8')}</script>",
        favicon_path=str(_FOLDER / "icon.svg"),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        mcp_server=False,
    )


def _page() -> gr.Blocks:
    with gr.Blocks(title="TextField3D Studio", analytics_enabled=False, fill_width=True) as page:
        _html(_HEADER)
        with gr.Row(elem_id="studio"):
            with gr.Column(elem_id="ask", elem_classes="card"):
                prompt = gr.Textbox(
                    label="Prompt", placeholder="a wooden barrel", max_lines=3, max_length=MAX_PROMPT_CHARACTERS
                )
                with gr.Row(elem_id="examples"):
                    examples = [gr.Button(example, size="sm") for example in _EXAMPLES]
                _html(_PICTURE, "studio.watchPicture(element)")
                with gr.Row(elem_id="go"):
                    seed = gr.Textbox(label="First seed", placeholder="Any seed", show_label=False, max_lines=1)
                    generate = gr.Button("Generate", variant="primary")
                grid = _html(_GRID, "studio.watchGrid(() => trigger('select'))")
            with gr.Column(elem_id="stage"):
                viewer = gr.Model3D(show_label=False, interactive=False, elem_id="viewer")
                _html(_STAGE)
            with gr.Column(elem_id="finish", elem_classes="card"):
                recolour = gr.Button("Keep shape, re-roll colours", elem_classes="needs-asset")
                seen, unseen = _settings()
                _html("<h2>Download</h2>", elem_id="download")
                with gr.Row(elem_id="formats"):
                    downloads = {
                        one: gr.Button(one.name.upper(), elem_classes="needs-asset") for one in FORMATS.values()
                    }

        asked = {"prompt": prompt, "seed": seed, "faces": seen["faces"]}
        _on([generate.click, prompt.submit, seed.submit], "vary", asked)
        for text, button in zip(_EXAMPLES, examples, strict=True):
            button.click(None, js=f"() => {json.dumps(text)}", outputs=prompt)
            _on([button.click], "vary", asked, prompt=text)
        _on([grid.select, *(control.change for control in seen.values())], "show", seen, viewer)
        _on([recolour.click], "recolour", seen, viewer)
        for one, button in downloads.items():
            held = {"lods": one.has_levels, "collider": one.has_hulls}
            controls = {name: control for name, control in (seen | unseen).items() if held.get(name, True)}
            _on([button.click], "download", controls, format=one.name)
    return page


def _settings() -> tuple[dict[str, Any], dict[str, Any]]:
    """Controls by their options' names: those that the viewer shows, and those that only a download has."""
    faces = gr.Slider(WHOLE_RANGES["faces"][0], _MOST_FACES, DEFAULT_FACES, step=100, label="Face budget", buttons=[])
    size = gr.Number(1, label="Longest side in metres", step=0.1)
    with gr.Accordion("More options", open=False):
        sides = [2**power for power in range(8, COST_LIMITS["texture_size"].bit_length())]
        texture_size = gr.Dropdown(sides, value=DEFAULT_TEXTURE_SIZE, label="Texture size", filterable=False)
        lods = gr.Slider(*WHOLE_RANGES["lods"], 1, step=1, label="Levels of detail", buttons=[])
        mass = gr.Textbox(label="Mass in kilograms", placeholder="As if of wood", max_lines=1)
        collider = gr.Checkbox(label="Collider")
    seen = {"faces": faces, "size": size, "texture_size": texture_size}
    return seen, {"lods": lods, "mass": mass, "collider": collider}


def _html(markup: str, on_load: str | None = None, elem_id: str | None = None) -> gr.HTML:
    return gr.HTML(markup, js_on_load=on_load, apply_default_css=False, elem_id=elem_id)


def _on(
    events: list[Any], action: str, controls: dict[str, Any], output: gr.Model3D | None = None, **fixed: str
) -> None:
    """Call the script's `action` with one object of the controls' values."""
    names = ", ".join(controls)
    call = f"({names}) => studio.{action}({{{names}, ...{json.dumps(fixed)}}})"
    gr.on(events, None, list(controls.values()), output, js=call, trigger_mode="multiple", show_progress="hidden")
