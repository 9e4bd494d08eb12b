"""Where a warm call's time goes. The package has no timers of its own, so its functions are wrapped from here."""

import inspect
import pkgutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, NamedTuple

from harness import measured, seconds
from report import Bench, milliseconds, paragraph, percentile_95, row, table
from workload import WARM_UP, prompts

# None of these calls another.
STEPS = {
    "Encoder": "textfield3d.pipeline.model.Model.embed",
    "Mappings": "textfield3d.model.stem_generator.StemGenerator.codes",
    "Planes": "textfield3d.model.stem_backbone.StemBackbone.forward",
    "Surface": "textfield3d.geometry.surface.extract_surface",
    "Decimation": "textfield3d.export.decimate.decimate",
    "Sharpening": "textfield3d.export.sharpen.sharpen",
    "Unwrap": "textfield3d.export.unwrap.unwrap",
    "Bake": "textfield3d.export.bake.bake",
    "File": "textfield3d.pipeline.asset.Asset.save",
}
# For the floor. Each is a method whose first argument is an array, with a row for each point or code.
COUNTED = {
    "distances": "textfield3d.model.stem_generator.StemField.shape",
    "colours": "textfield3d.model.stem_generator.StemField.colour",
    "denoisings": "textfield3d.model.mapping.Mapping.denoise",
}
_CALLS = 30


class Call(NamedTuple):
    seconds: float
    note: Any


def watch(name: str, note: Callable[..., object] = lambda *_: None) -> list[Call]:
    """A list that grows with each call to the function `name`. `note` is given the positional arguments."""
    path, _, attribute = name.rpartition(".")
    try:
        owner = pkgutil.resolve_name(path)
        function, calls = getattr(owner, attribute), []
    except (ImportError, AttributeError) as error:
        raise LookupError(f"the benchmark watches {name}, which is gone") from error

    @wraps(function)
    def timed(*arguments: object, **keywords: object) -> object:
        start = time.perf_counter()
        result = function(*arguments, **keywords)
        calls.append(Call(time.perf_counter() - start, note(*arguments)))
        return result

    modules = [module for key, module in sys.modules.items() if key.startswith("textfield3d")]
    for holder in [owner] if inspect.isclass(owner) else modules:  # Each importer has its own reference.
        if holder is owner or vars(holder).get(attribute) is function:
            setattr(holder, attribute, timed)
    return calls


def measure_steps(path: str, texts: list[str]) -> dict[str, dict]:
    """Each step's seconds in each call, and the mean rows that each of `COUNTED` is given, by their width."""
    import textfield3d

    def make(seed: int, prompt: str) -> None:
        model.generate(prompt, seed=seed).save(path)

    model = textfield3d.load()
    make(0, WARM_UP)
    steps = {step: watch(name) for step, name in STEPS.items()}
    counted = {what: watch(name, lambda _, array, *__: array.shape[-2:]) for what, name in COUNTED.items()}
    times: dict[str, list[float]] = {step: [] for step in (*STEPS, "The rest", "The whole call")}
    for seed, prompt in enumerate(texts, 1):
        whole = seconds(make, seed, prompt)
        spent = [sum(call.seconds for call in calls) for calls in steps.values()]
        for each, duration in zip(times.values(), (*spent, whole - sum(spent), whole), strict=True):
            each.append(duration)
        for calls in steps.values():
            calls.clear()
    unused = [name for step, name in STEPS.items() if not any(times[step])]
    if unused := unused + [name for what, name in COUNTED.items() if not counted[what]]:
        raise LookupError(f"the benchmark watches {', '.join(unused)}, which a warm call no longer uses")
    rows: dict[str, dict[int, float]] = {what: {} for what in COUNTED}
    for what, calls in counted.items():
        for count, width in (call.note for call in calls):
            rows[what][width] = rows[what].get(width, 0) + count / len(texts)
    return {"seconds": times, "rows": rows}


@cache
def watched_calls(bench: Bench) -> dict[str, dict]:
    return measured(measure_steps, bench.scratch / "asset.glb", prompts(bench.count(_CALLS)))[0]


def report_steps(bench: Bench) -> None:
    times = watched_calls(bench)["seconds"]
    whole = times["The whole call"]
    paragraph(f"Over {len(whole)} prompts. The surface and the bake include reading the field.")
    table("Step", "Mean", "Scaled", "Share", "95th percentile")
    for step, each in times.items():
        mean, share = statistics.mean(each), f"{sum(each) / sum(whole):.0%}"
        row(step, milliseconds(mean), milliseconds(mean * bench.scale), share, milliseconds(percentile_95(each)))
