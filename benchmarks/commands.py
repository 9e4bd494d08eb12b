"""The command line, timed from the start of its process to the end."""

import statistics
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness import COMMAND, Child, run
from report import Bench, gigabytes, target_row
from workload import WARM_UP, prompts

_LINES = 500
_RUNS = 5
_FRESH_GB = 1.2
_FLAT = 0.05  # the growth in memory that still counts as flat


class Batch(NamedTuple):
    folder: Path
    seconds: float
    peak: float
    memory: list[float]  # GB, as each asset was reported


@cache
def batch(bench: Bench) -> Batch:
    lines, folder = bench.scratch / "prompts.txt", bench.scratch / "made"
    lines.write_text("\n".join(prompts(bench.count(_LINES))))
    with Child([*COMMAND, "generate", "--prompts", lines, "--seed", 0, "--json", "-o", f"{folder}/"]) as child:
        memory = [child.memory() for _ in child.lines()]
    return Batch(folder, child.seconds, child.peak, memory)


def report_batch(bench: Bench) -> None:
    _, duration, peak, memory = batch(bench)
    bench.rate_row(f"`--prompts` with {len(memory)} lines, start-up included", 6, len(memory) / duration, peak)
    tenth = len(memory) // 10
    early, late = statistics.median(memory[tenth : 2 * tenth]), statistics.median(memory[-tenth:])
    figures, flat = f"{gigabytes(early)}, then {gigabytes(late)}", late <= (1 + _FLAT) * early
    target_row("Its memory in the second and the last tenth", f"flat, within {_FLAT:.0%}", figures, met=flat)


def _generate(bench: Bench, prompt: str) -> list[object]:
    return [*COMMAND, "generate", prompt, "--seed", 0, "-o", bench.scratch / "asset.glb"]


def _median_row(bench: Bench, work: str, most: float, commands: Sequence[Sequence[object]], status: int = 0) -> float:
    """Returns the highest peak."""
    _, times, peaks = zip(*(run(command, status=status) for command in commands), strict=True)
    bench.time_row(f"{work}, median of {len(times)}", most, statistics.median(times), max(peaks))
    return max(peaks)


def _fill_caches(bench: Bench) -> None:
    run(_generate(bench, WARM_UP))


def report_fresh(bench: Bench) -> None:
    _fill_caches(bench)
    commands = [_generate(bench, prompt) for prompt in prompts(bench.count(_RUNS))]
    peak = _median_row(bench, "A fresh process, prompt to file", 3, commands)
    target_row("Its memory, the highest of those", f"{_FRESH_GB} GB", gigabytes(peak), met=peak <= _FRESH_GB)


def report_first(bench: Bench) -> None:
    _fill_caches(bench)  # The download is not to count.
    _, duration, peak = run(_generate(bench, WARM_UP), environment={"NUMBA_CACHE_DIR": str(bench.scratch / "kernels")})
    bench.time_row("The very first run, with no kernel compiled", 20, duration, peak)


def report_help(bench: Bench) -> None:
    for work, arguments, status in (
        ("`--help`", ["--help"], 0),
        ("`--version`", ["--version"], 0),
        ("A usage error: an unknown option", ["generate", WARM_UP, "--shiny"], 1),
        ("A usage error: an unknown format", ["generate", WARM_UP, "-o", bench.scratch / "asset.doc"], 1),
    ):
        _median_row(bench, work, 0.3, [[*COMMAND, *arguments]] * _RUNS, status)
