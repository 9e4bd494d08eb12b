"""What the sections of a run share, and how they print Markdown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import REFERENCE_MATMUL_SECONDS

TARGET_COLUMNS = ("Work", "Target", "Measured", "Scaled", "Verdict", "Peak memory")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*columns: str) -> None:
    row(*columns)
    print("|---" * len(columns) + "|", flush=True)


def paragraph(text: str) -> None:
    print(f"{text}\n", flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def percentile_95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def gigabytes(peak: float) -> str:
    return f"{peak:.2f} GB"


def milliseconds(duration: float) -> str:
    return f"{1e3 * duration:,.1f} ms"


def target_row(
    work: str, target: str, measured: str, scaled: str = "", met: bool | None = None, peak: float | None = None
) -> None:
    row(work, target, measured, scaled, "" if met is None else verdict(met), "" if peak is None else gigabytes(peak))


@dataclass(frozen=True, eq=False)
class Bench:
    """One run. A measurement that two sections need is cached by it."""

    machine: dict
    scratch: Path
    assets: Path | None = None
    data: Path | None = None
    quick: bool = False

    @property
    def scale(self) -> float:
        """What turns a time here into one on the reference machine."""
        return REFERENCE_MATMUL_SECONDS / self.machine["matmul"]

    def count(self, full: int) -> int:
        return max(2, full // 25) if self.quick else full

    def time_row(self, work: str, most: float | None, duration: float, peak: float) -> None:
        scaled = duration * self.scale
        target, met = (f"{most:g} s", scaled <= most) if most else ("", None)
        target_row(work, target, f"{duration:.3f} s", f"{scaled:.3f} s", met, peak)

    def rate_row(self, work: str, least: float | None, rate: float, peak: float) -> None:
        scaled = rate / self.scale
        target, met = (f"{least:g} a second", scaled >= least) if least else ("", None)
        target_row(work, target, f"{rate:,.1f} a second", f"{scaled:,.1f} a second", met, peak)
