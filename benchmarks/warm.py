"""Calls to a model that is already loaded, from Python and over HTTP. Each ends with its file on disk."""

import json
import re
import statistics
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from pathlib import Path

from harness import COMMAND, Child, Failure, measured, seconds
from report import Bench, percentile_95
from workload import WARM_UP, prompts

CALLS = 60
_SLOW_CALLS = 7
_MEDIAN_SECONDS, _PERCENTILE_95_SECONDS = 0.2, 0.35
_PHOTO_SIZE = (4000, 3000)


def measure_calls(path: str, calls: list[dict]) -> list[float]:
    """The seconds of each call to `generate` but the first, which warms it."""
    import textfield3d

    model = textfield3d.load()

    def make(seed: int, arguments: dict) -> None:
        model.generate(seed=seed, **arguments).save(path)

    return [seconds(make, seed, arguments) for seed, arguments in enumerate(calls)][1:]


def write_photos(folder: str, subjects: list[str]) -> list[str]:
    """JPEGs of objects that span half the height of a cluttered backdrop, with a sensor's grain to slow decoding."""
    import numpy as np
    from PIL import Image

    import textfield3d
    from textfield3d.data.backdrops import cluttered_backdrop
    from textfield3d.data.staging import cut_outs
    from textfield3d.geometry.camera import Camera
    from textfield3d.geometry.colour import to_bytes

    model, random, paths = textfield3d.load(), np.random.default_rng(0), []
    grain = random.integers(-4, 5, (*_PHOTO_SIZE[::-1], 3), np.int16)
    for number, prompt in enumerate(subjects):
        (view,) = cut_outs(model.generate(prompt, seed=1).mesh, [Camera(40, 20)])
        picture = Image.fromarray(to_bytes(cluttered_backdrop(640, random, [])[:480]))
        picture.paste(view, (200, 120), view)
        paths.append(f"{folder}/photo-{number}.jpg")
        pixels = (np.asarray(picture.resize(_PHOTO_SIZE)) + grain).clip(0, 255)
        Image.fromarray(pixels.astype(np.uint8)).save(paths[-1], quality=92)
    return paths


def _text_calls(count: int, **options: object) -> list[dict]:
    return [{"prompt": prompt, **options} for prompt in (WARM_UP, *prompts(count))]


@cache
def usual_calls(bench: Bench) -> tuple[list[float], float]:
    """The seconds of each call at the default sizes, and the peak GB."""
    return measured(measure_calls, bench.scratch / "asset.glb", _text_calls(bench.count(CALLS)))


def _usual_rows(bench: Bench, work: str, times: list[float], peak: float) -> None:
    bench.time_row(f"{work}, median of {len(times)}", _MEDIAN_SECONDS, statistics.median(times), peak)
    bench.time_row("The same, 95th percentile", _PERCENTILE_95_SECONDS, percentile_95(times), peak)


def _median_row(bench: Bench, work: str, most: float, calls: list[dict], file: str = "asset.glb") -> None:
    times, peak = measured(measure_calls, bench.scratch / file, calls)
    bench.time_row(f"{work}, median of {len(times)}", most, statistics.median(times), peak)


def report_text(bench: Bench) -> None:
    _usual_rows(bench, "Warm, new prompt to GLB on disk, 5,000 faces, 1,024 px", *usual_calls(bench))


def report_photo(bench: Bench) -> None:
    paths, _ = measured(write_photos, bench.scratch, [WARM_UP, *prompts(bench.count(_SLOW_CALLS))])
    _median_row(bench, "Warm, from a 12-megapixel photo", 0.45, [{"image": path} for path in paths])


def report_best_of(bench: Bench) -> None:
    _median_row(bench, "Warm, best of 9", 1.5, _text_calls(bench.count(_SLOW_CALLS), best_of=9))


def report_mjcf(bench: Bench) -> None:
    _median_row(bench, "Warm, MJCF with collision parts", 5, _text_calls(bench.count(_SLOW_CALLS)), "asset.xml")


def report_large(bench: Bench) -> None:
    calls = _text_calls(bench.count(_SLOW_CALLS), faces=50_000, texture_size=4096)
    _median_row(bench, "Warm, 50,000 faces and 4,096 px", 3, calls)


def report_http(bench: Bench) -> None:
    with Child([*COMMAND, "serve", "--port", 0]) as server:
        if addresses := re.findall(r"http://([\w.]+:\d+)", next(server.lines(), "")):
            times = _time_requests(addresses[0], bench.scratch / "asset.glb", _text_calls(bench.count(CALLS)))
        server.stop()
    if not addresses:
        raise Failure("the server did not print its address")
    _usual_rows(bench, "Warm, new prompt over HTTP to GLB on disk", times, server.peak)


def _time_requests(address: str, path: Path, calls: list[dict]) -> list[float]:
    def answer(*request: object) -> bytes:
        connection.request(*request)
        reply = connection.getresponse()
        if reply.status != 200:
            raise Failure(f"{request[1]} answered {reply.status}: {reply.read().decode()}")
        return reply.read()

    def make(seed: int, arguments: dict) -> None:
        body = json.dumps({"seed": seed, **arguments})
        path.write_bytes(answer("POST", "/api/generate", body, {"Content-Type": "application/json"}))

    with closing(HTTPConnection(address, timeout=120)) as connection:
        answer("GET", "/api/health")
        return [seconds(make, seed, arguments) for seed, arguments in enumerate(calls)][1:]
