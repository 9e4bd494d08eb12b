"""Times every feature against its target, and compares with other software. It prints Markdown as it goes.

Run it on an otherwise idle Linux or macOS machine, with the `benchmark` extra. A section that cannot run says why and
is passed over, and the exit status is then 1.
"""

import argparse
import os
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

import commands
import warm
from floor import report_floor
from harness import REFERENCE_MATMUL_SECONDS, Failure, measure_machine, measured
from libraries import report_extraction, report_unwrap
from preparing import report_prepare
from report import TARGET_COLUMNS, Bench, paragraph, table, target_row
from shap_e import report_shap_e
from steps import report_steps
from training import report_adversarial, report_fit

TARGETS = {
    "warm": warm.report_text,
    "http": warm.report_http,
    "photo": warm.report_photo,
    "best-of": warm.report_best_of,
    "mjcf": warm.report_mjcf,
    "large": warm.report_large,
    "batch": commands.report_batch,
    "fresh": commands.report_fresh,
    "first": commands.report_first,
    "help": commands.report_help,
    "prepare": report_prepare,
    "fit": report_fit,
    "adversarial": report_adversarial,
}
STUDIES = {
    "steps": ("The steps of a warm call", report_steps),
    "floor": ("The floor", report_floor),
    "shap-e": ("Shap-E", report_shap_e),
    "unwrap": ("Unwrapping", report_unwrap),
    "extraction": ("Surface extraction", report_extraction),
}
_TUNING_VARIABLES = ("OMP_", "MKL_", "MALLOC_", "NUMBA_")


def _introduce(bench: Bench) -> None:
    machine = bench.machine
    peaks = " and ".join(f"{flops / 1e9:,.0f} GFLOPS in {name}" for name, flops in machine["peaks"].items())
    paragraph(
        f"Threads: {machine['threads']}. The encoder and training run in {machine['precision']}, and the generator in "
        f"float32. Matrix products peak at {peaks}. One of 4096 x 4096 in float32 takes {machine['matmul']:.2f} s. "
        f"Targets are for a machine on which it takes {REFERENCE_MATMUL_SECONDS} s, so scaled times are "
        f"{bench.scale:.2f} x measured, and verdicts go by them."
    )
    if tuning := [f"`{name}={value}`" for name, value in os.environ.items() if name.startswith(_TUNING_VARIABLES)]:
        paragraph(f"The environment sets {', '.join(sorted(tuning))}.")
    if bench.quick:
        paragraph("**This is a quick run. Its samples are too small to quote.**")


def _obstacle(section: Callable[[Bench], None], bench: Bench) -> str:
    """Runs `section`. Returns why it stopped, if it did."""
    try:
        section(bench)
    except Exception as error:  # The other sections are still wanted.
        if not isinstance(error, Failure):
            traceback.print_exc()
        return str(error) or repr(error)
    return ""


def report(bench: Bench, chosen: list[str]) -> bool:
    """Whether every section ran."""
    _introduce(bench)
    obstacles = []
    if targets := [name for name in TARGETS if name in chosen]:
        paragraph("## Targets")
        table(*TARGET_COLUMNS)
        for name in targets:
            obstacles.append(_obstacle(TARGETS[name], bench))
            if obstacles[-1]:
                target_row(f"**Section `{name}` could not run**: {obstacles[-1].replace('|', '/')}", "", "")
        print()
    for title, section in (STUDIES[name] for name in STUDIES if name in chosen):
        paragraph(f"## {title}")
        obstacles.append(_obstacle(section, bench))
        print(f"**This section could not run**: {obstacles[-1]}\n" if obstacles[-1] else "")
    return not any(obstacles)


def main() -> None:
    sections = [*TARGETS, *STUDIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, metavar="FOLDER", help="GLB files to prepare (default: generated ones)")
    parser.add_argument("--data", type=Path, metavar="DATASET", help="a dataset to fit (default: some of the assets)")
    parser.add_argument("--only", metavar="SECTION,...", help=f"of {', '.join(sections)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="take very few samples, only to see that it runs")
    options = parser.parse_args()
    chosen = options.only.split(",") if options.only else sections
    if unknown := [name for name in chosen if name not in sections]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(sections)}")
    if missing := [folder for folder in (options.assets, options.data) if folder and not folder.is_dir()]:
        parser.error(f"there is no folder {missing[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(measured(measure_machine)[0], Path(scratch), options.assets, options.data, options.quick)
        sys.exit(not report(bench, chosen))


if __name__ == "__main__":
    main()
