"""The command line: arguments and display. Commands import what they need when they run."""

import atexit
import gc
import io
import json
import sys
import time
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO, cast

import typer
from typer import Argument, Option

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import FORMATS
from textfield3d.pipeline.request import (
    DEFAULT_COLLIDER_PARTS,
    DEFAULT_DENSITY,
    DEFAULT_FACES,
    DEFAULT_FRICTION,
    DEFAULT_TEXTURE_SIZE,
    Options,
    plan,
)
from textfield3d.version import __version__

if TYPE_CHECKING:
    from textfield3d.data.prepare import Summary

_IGNORED_SHOWN = 10

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

ModelOption = Annotated[str | None, Option(metavar="FOLDER_OR_HUB_ID", help="The model. [default: bundled]")]
DeviceOption = Annotated[str, Option(help="A PyTorch device.")]
EncoderOption = Annotated[
    str | None, Option(metavar="ID", help="A SigLIP or CLIP hub id or folder. [default: SigLIP base]")
]
PresetOption = Annotated[str, Option(help="tiny, laptop, finetune or paper.")]
ConfigOption = Annotated[
    list[Path] | None, Option(metavar="FILE.toml", help="Settings that override the preset; later files win.")
]
UpOption = Annotated[
    str | None,
    Option(metavar="y|z|z-all", help="Which way is up: z in OBJ, PLY and STL files, z-all in every file. [default: y]"),
]
CaptionOption = Annotated[
    str | None, Option(metavar="unnamed|all|none", help="The objects that a model captions. [default: unnamed]")
]
CaptionerOption = Annotated[
    str | None, Option(metavar="ID", help="A vision-language chat model's hub id or folder. [default: SmolVLM 256M]")
]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"textfield3d {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Textured 3D meshes from text and pictures, on a CPU."""


@app.command()
def generate(
    prompt: Annotated[str | None, Argument(help="What to make, such as 'a red armchair'.")] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", help="A file, whose extension picks the format, or a folder/. [default: here]"),
    ] = None,
    prompts: Annotated[
        Path | None, Option(help="One prompt a line, or a CSV with options. Run again to resume.")
    ] = None,
    image: Annotated[
        str | None, Option(metavar="FILE", help="A picture of what to make. A prompt can amend it.")
    ] = None,
    camera: Annotated[
        tuple[float, float] | None,
        Option(metavar="AZIMUTH ELEVATION", help="The picture's viewpoint in degrees, if known."),
    ] = None,
    seed: Annotated[int | None, Option(help="Picks the design. [default: random, and reported]")] = None,
    texture_seed: Annotated[int | None, Option(help="Picks the colours alone. [default: the seed]")] = None,
    count: Annotated[int, Option(help="Assets for each prompt, with seeds counting up; or steps of a blend.")] = 1,
    best_of: Annotated[int, Option(help="Make each asset from the best of this many seeds.")] = 1,
    faces: Annotated[int, Option(help="The most triangles.")] = DEFAULT_FACES,
    texture_size: Annotated[int, Option(help="The texture's side in pixels.")] = DEFAULT_TEXTURE_SIZE,
    size: Annotated[float, Option(metavar="METRES", help="The longest side.")] = 1.0,
    extension: Annotated[
        str | None, Option("--format", metavar="EXT", help=f"In a folder: {', '.join(FORMATS)}. [default: glb]")
    ] = None,
    name: Annotated[str | None, Option(help="Its name inside the file, and the file's in a folder.")] = None,
    lods: Annotated[int, Option(metavar="N", help="Levels of detail, each with half the faces.")] = 1,
    collider: Annotated[bool, Option("--collider", help="Add convex collision parts.")] = False,
    collider_parts: Annotated[int, Option(metavar="N", help="The most collision parts.")] = DEFAULT_COLLIDER_PARTS,
    mass: Annotated[float | None, Option(metavar="KG", help="For simulators. [default: by the density]")] = None,
    density: Annotated[
        float | None, Option(metavar="KG/M3", help=f"For simulators. [default: {DEFAULT_DENSITY:g}]")
    ] = None,
    friction: Annotated[float, Option(help="For simulators.")] = DEFAULT_FRICTION,
    blend: Annotated[str | None, Option(metavar="PROMPT", help="Blend towards this prompt.")] = None,
    blend_seed: Annotated[int | None, Option(help="Blend towards this seed. [default: the seed]")] = None,
    mix: Annotated[float | None, Option(help="How far the shape goes, from 0 to 1. [default: 0.5]")] = None,
    texture_mix: Annotated[float | None, Option(help="How far the colours go. [default: the mix]")] = None,
    preview: Annotated[bool, Option("--preview", help="Also render the saved file as a PNG.")] = False,
    turntable: Annotated[bool, Option("--turntable", help="Also render it turning, as a GIF.")] = False,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON for each asset.")] = False,
) -> None:
    """Make textured meshes from prompts and pictures."""
    arguments = locals()
    options = cast(Options, {option: arguments[option] for option in Options.__annotations__})

    from textfield3d.pipeline.batch import Batch
    from textfield3d.pipeline.destination import PREVIEWS, Destination

    if prompt is not None and prompts is not None:
        raise TextField3DError("give either a prompt or --prompts FILE")
    if prompt is None and prompts is None and image is None:
        raise TextField3DError("give either a prompt or --prompts FILE, or --image FILE")
    photo, fingerprint = None, None
    if image is not None:
        from textfield3d.pipeline.photo import digest, read_photo

        photo = read_photo(image)
        fingerprint = digest(photo)
    # All that can be refused is, before the slow imports.
    planned = plan("any row" if prompts else prompt or "", fingerprint, count, **options)
    previews = [kind for kind in PREVIEWS if arguments[kind]]
    destination = Destination(output, extension, count > 1 or prompts is not None, previews, Path(image or "").stem)
    destination.format.check(lods, collider)
    batch = Batch(prompts, destination, fingerprint, count, options) if prompts else None
    for fault in batch.faults if batch else ():
        print(f"error: {fault}", file=sys.stderr)
    if batch and not batch.jobs:
        raise typer.Exit(1)

    from textfield3d.pipeline.model import load

    loaded = load(model, device)
    look = loaded.see(photo) if photo else None
    singles = ((destination.finish(destination.write(asset)), True) for asset in loaded.make_all(planned, look))
    for made, is_new in batch.run(loaded, look) if batch else singles:
        files = ", ".join(filter(None, map(made.get, ("path", *PREVIEWS))))
        facts = f"seed {made['seed']}, {made['faces']:,} faces{'' if is_new else ', made earlier'}"
        print(json.dumps(made) if as_json else f"{files}  ({facts})", flush=True)
    if batch and batch.faults:
        raise typer.Exit(1)


@app.command()
def prepare(
    assets: Annotated[Path, Argument(help="A folder of meshes, with or without captions.")],
    output: Annotated[Path, Option("--output", "-o", help="The dataset's folder.")],
    preset: PresetOption = "laptop",
    config: ConfigOption = None,
    up: UpOption = None,
    caption: CaptionOption = None,
    captioner: CaptionerOption = None,
    held_out: Annotated[
        float | None, Option(help="The share of families for val and test, if no split is given. [default: 0.1]")
    ] = None,
    single_objects: Annotated[bool, Option("--single-objects", help="Drop files that hold several objects.")] = False,
    laplacian_filter: Annotated[bool, Option("--laplacian-filter", help="Drop rough, coarse or flat meshes.")] = False,
    encoder: EncoderOption = None,
    device: DeviceOption = "cpu",
) -> None:
    """Turn a folder of meshes into a dataset. Run it again to resume or update."""
    from textfield3d.training.settings import resolve_settings

    given = {
        "up": up,
        "caption": caption,
        "captioner": captioner,
        "held_out": held_out,
        "single_objects": single_objects or None,
        "laplacian_filter": laplacian_filter or None,
    }
    settings = resolve_settings(preset, config or (), {"data": given, "encoder": encoder})

    from textfield3d.data.prepare import prepare

    _show_summary(prepare(assets, output, settings.encoder, device, settings.data))


@app.command()
def train(
    data: Annotated[Path, Argument(help="A folder of meshes, or a prepared dataset.")],
    output: Annotated[Path, Option("--output", "-o", help="The model's folder.")],
    preset: Annotated[
        str | None, Option(help="tiny, laptop, finetune or paper. [default: laptop; with --from, finetune]")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="bundled|MODEL", help="Start from this model. [default: random weights]")
    ] = None,
    minutes: Annotated[float | None, Option(help="Finish in about this long, whatever the preset's steps.")] = None,
    config: ConfigOption = None,
    seed: Annotated[int | None, Option(help="Seeds the run. [default: 0]")] = None,
    up: UpOption = None,
    caption: CaptionOption = None,
    captioner: CaptionerOption = None,
    encoder: EncoderOption = None,
    device: DeviceOption = "cpu",
    dry_run: Annotated[bool, Option("--dry-run", help="Print the settings and stop.")] = False,
) -> None:
    """Train a model. The same command resumes."""
    began = time.monotonic()

    from textfield3d.training.networks import Start
    from textfield3d.training.settings import resolve_settings

    first = Start.load(start) if start else None
    given = {"seed": seed, "data": {"up": up, "caption": caption, "captioner": captioner}}
    preset = preset or ("finetune" if first and first.memory else "laptop")
    settings = resolve_settings(preset, config or (), given, first.generator.sizes if first else None)
    if dry_run:
        print(settings.model_dump_json(indent=2))
        return

    from textfield3d.training.train import COMPARISON, train

    run = train(data, output, settings, minutes, encoder, device, _show_summary, first, _say, began)
    stages = (f"{name} {steps:,} steps in {run.seconds[name] / 60:.1f} min" for name, steps in run.steps.items())
    _say(f"{output}  ({', '.join(stages)})")
    if first:
        _say(f"Before and after: {output / COMPARISON}")


@app.command()
def evaluate(
    output: Annotated[Path, Option("--output", "-o", help="The report's folder.")],
    prompts: Annotated[
        Path | None, Option(help="One prompt a line. [default: the names in --data's val split]")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DATASET", help="A prepared dataset, for the baseline, novelty and Frechet.")
    ] = None,
    scorer: Annotated[
        str | None, Option(metavar="ID", help="A SigLIP or CLIP model. [default: the model's own]")
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Samples for each prompt.")] = 3,
    measures: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="Of r-precision, 9-shot, judge, frechet, novelty, diversity, ladder, pictures, views. "
            "Only on request: colours, parts, fit, variety. [default: all others that apply]",
        ),
    ] = None,
    features: Annotated[
        str | None, Option(metavar="ID", help="An image model for the Frechet distance. [default: DINOv2 small]")
    ] = None,
    test_objects: Annotated[int, Option(min=2, help="The most that a measure uses.")] = 1000,
    backgrounds: Annotated[
        Path | None, Option(metavar="FOLDER", help="Photos to put behind test objects. [default: made-up clutter]")
    ] = None,
    model: ModelOption = None,
    device: DeviceOption = "cpu",
) -> None:
    """Score a model by its exported files, and write a report with contact sheets."""
    from textfield3d.evaluation.evaluate import evaluate

    chosen = None if measures is None else measures.lower().replace(",", " ").split()
    report = evaluate(output, model, prompts, data, scorer, seeds, device, chosen, features, test_objects, backgrounds)
    for name, value in report.figures():
        _say(f"{name}: {value}")
    _say(f"Report and sheets: {output}")


@app.command()
def serve(
    model: ModelOption = None,
    port: Annotated[int, Option(min=0, max=65535, help="With 0, any free port.")] = 7860,
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="TEXTFIELD3D_TOKEN", help="A secret that every client must give.")
    ] = None,
    device: DeviceOption = "cpu",
) -> None:
    """Start the studio page and the HTTP API."""
    from textfield3d import extras

    extras.require("studio", "serve")

    from textfield3d.server.serve import serve

    serve(model, device, host, port, token, _say)


def _show_summary(summary: "Summary") -> None:
    for file, cause in summary.skipped.items():
        _say(f"skipped {file}: {cause}", sys.stderr)
    if ignored := summary.ignored:
        more = f" and {len(ignored) - _IGNORED_SHOWN:,} more" if len(ignored) > _IGNORED_SHOWN else ""
        _say(f"ignored, as no mesh uses them: {', '.join(ignored[:_IGNORED_SHOWN])}{more}", sys.stderr)
    _say(f"{summary.objects:,} objects ready ({summary.new:,} new), {len(summary.skipped):,} skipped")
    _say(", ".join(f"{summary.splits.get(split, 0):,} {split}" for split in ("train", "val", "test")))
    if summary.model_labelled:
        _say(f"{summary.model_labelled:,} have model-labelled captions; check them on the sheet")
    if summary.unnamed:
        _say(f'{summary.unnamed:,} are just called "object"; name them in a metadata.csv or a .txt beside each')
    _say(f"Contact sheet: {summary.sheet}")


def _say(line: str, file: TextIO | None = None) -> None:
    """Once, however many processes share the job."""
    from textfield3d.progress import is_follower

    if not is_follower():
        print(line, file=file, flush=True)


def main() -> None:
    # Searching the libraries' half a million objects for cycles, as they are imported and at exit, costs half a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot carry every prompt's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        # Given as a list, the arguments are not expanded again on Windows, where a prompt could be taken for a pattern.
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="textfield3d", standalone_mode=False))
    except (TextField3DError, typer.TyperException) as error:
        cause = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        sys.exit(f"error: {' '.join(cause.splitlines())}")
