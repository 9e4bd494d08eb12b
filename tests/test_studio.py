import io
import re
import shutil
import time
from contextlib import contextmanager

import numpy as np
import pytest
from helpers import need
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from served import served, sideways_photo

SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
PATIENCE_SECONDS = 120
TOKEN = "open-sesame"
FACES = 600

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def visit(model):
    """Opens a page, and checks afterwards that it kept to its origin and had no errors."""
    need("chromium")
    with served(model, TOKEN) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_WEBGL)

        @contextmanager
        def visit(width, height):
            page, asked, errors = (
                browser.new_page(base_url=address, viewport={"width": width, "height": height}),
                [],
                [],
            )
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            page.goto("/")
            page.get_by_label("token").fill(TOKEN)
            page.on("request", lambda request: asked.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.on("response", lambda reply: reply.status not in (200, 303, 304, 400) and errors.append(reply.url))
            page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
            page.get_by_role("button").click()
            page.locator("#grid").wait_for()
            yield page
            page.close()
            assert not [url for url in asked if not url.startswith((f"{address}/", f"blob:{address}/", "data:"))]
            assert not errors

        yield visit


def ask(page, prompt):
    page.get_by_label("number input for Face budget").fill(str(FACES))
    page.get_by_label("Prompt").fill(prompt)
    page.get_by_placeholder("Any seed").fill("10")
    page.get_by_role("button", name="Generate").click()


def wait_for_colour(page, channel, unlike=None):
    """Where the canvas shows an object in which this one of red, green and blue leads."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        pixels = np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"), int)
        mask = pixels[..., channel] > np.delete(pixels, channel, -1).max(-1) + 25
        if mask.mean() > 0.02 and (unlike is None or (mask != unlike).mean() > 0.01):
            return mask
        assert time.monotonic() < deadline


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_from_text_on_a_laptop(visit, model):
    with visit(1366, 768) as page:
        ask(page, "a red armchair")
        expect(page.locator("#grid img")).to_have_count(6)
        page.get_by_role("button", name="seed 12").click()
        expect(page.locator("#caption")).to_contain_text("seed 12 · texture seed 12")
        front = wait_for_colour(page, 0)
        page.locator("canvas").hover()
        page.mouse.down()
        page.mouse.move(850, 400, steps=3)
        page.mouse.up()
        wait_for_colour(page, 0, unlike=front)

        page.get_by_label("Longest side").fill("2")
        page.get_by_role("button", name="re-roll colours").click()
        expect(page.locator("#caption")).to_have_text(re.compile(r"seed 12 · texture seed (?!12$)"))
        texture_seed = int(page.locator("#caption span").inner_text().split()[-1])
        asset = model.generate("a red armchair", seed=12, texture_seed=texture_seed, faces=FACES, size=2)
        for format in "glb", "obj":
            assert download(page, format.upper()) == asset.download(format)[::2]


def test_from_a_picture_on_a_phone(visit, model, tmp_path):
    (path := tmp_path / "chair.jpg").write_bytes(sideways_photo(model))
    with visit(390, 844) as page:
        page.locator("input[type=file]").set_input_files(path)
        ask(page, "")
        expect(page.locator("#caption")).to_contain_text("chair.jpg")
        wait_for_colour(page, 1)
        assert download(page, "GLB")[1] == model.generate(image=path, seed=10, faces=FACES).to_glb()
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_prompt_stays_text(visit):
    prompt = "<u id=marked>the idea of Tuesday</u> **justice** ${1+1} {{value}}"
    with visit(800, 600) as page:
        ask(page, "<>")
        expect(page.get_by_role("alert").filter(has_text="The prompt has no words")).to_be_visible()
        ask(page, prompt)
        expect(page.locator("#caption b")).to_have_text(prompt)
        expect(page.locator("#note")).to_contain_text("far from what the model learned")
        expect(page.locator("#marked")).to_have_count(0)


def test_the_api_docs_need_no_internet(visit):
    with visit(800, 600) as page:
        page.goto("/docs")
        page.get_by_text("/api/generate").click()
        page.get_by_text("Try it out").click()
        page.get_by_label("Request content type").select_option("multipart/form-data")
        page.get_by_placeholder("prompt").fill("a cup")
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("x-faces")
