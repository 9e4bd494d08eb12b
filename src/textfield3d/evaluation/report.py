"""What `evaluate` finds, and its files."""

import base64
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from textfield3d.evaluation.metrics import Estimate, Score
from textfield3d.files import replace_file
from textfield3d.pictures import encode_png
from textfield3d.storage import write_json

ENTRANTS = {
    "generated": "",
    "lookup": "Look-up baseline",
    "nine_shot": "9-shot",
    "lookup_nine_shot": "Look-up baseline, 9-shot",
}
PICTURE_ENTRANTS = {"raw": "raw features", "bound": "NTFBind", "cluttered": "NTFBind, on clutter"}


@dataclass(frozen=True)
class PictureScores:
    objects: int
    known: int  # of them have a category that the training split has
    category: Estimate | None  # percent of those
    colour: Estimate
    chamfer: Estimate  # in percent of the longest side
    frechet: Estimate


@dataclass(frozen=True)
class ViewScores:
    among: int  # objects
    cosine: Estimate  # times 100
    retrieval: Estimate


@dataclass(frozen=True)
class Rung:
    prompt: str
    variance: float  # d * sigma
    diversity: float


@dataclass
class Report:
    """A measure that was not taken is None or empty."""

    model: str
    scorer: str
    prompts: list[str]
    seeds: int
    # R-Precision
    generated: Score
    lookup: Score | None = None
    nine_shot: Score | None = None
    lookup_nine_shot: Score | None = None
    lookup_files: list[str] = field(default_factory=list)
    image_text: dict[str, Estimate] = field(default_factory=dict)  # for each of ENTRANTS
    judge: dict[str, Estimate] = field(default_factory=dict)
    judged_prompts: list[str] = field(default_factory=list)
    frechet: Estimate | None = None
    frechet_features: str | None = None
    frechet_objects: int = 0
    novelty: Estimate | None = None
    copies: Estimate | None = None
    nearest_files: list[str] = field(default_factory=list)
    diversity: Estimate | None = None
    ladders: list[list[Rung]] = field(default_factory=list)
    pictures: dict[str, PictureScores] = field(default_factory=dict)  # for each of PICTURE_ENTRANTS
    views: dict[str, ViewScores] = field(default_factory=dict)  # real or generated, and raw or bound
    probes: dict[str, Estimate] = field(default_factory=dict)  # by what each is

    def figures(self) -> Iterator[tuple[str, str]]:
        """Each figure's name, and its value with its interval."""
        scores = {entrant: score.estimate for entrant in ENTRANTS if (score := getattr(self, entrant))}
        judge = f"Judge's top 5 on {len(self.judged_prompts)} prompts"
        for measure, results in {"R-Precision": scores, "Image-text score": self.image_text, judge: self.judge}.items():
            for entrant, result in results.items():
                parts = (measure if results is not scores or "lookup" not in entrant else "", ENTRANTS[entrant])
                yield ", ".join(filter(None, parts)), _shown(result, 2 if results is self.image_text else 1)
        others = [
            (f"Fréchet distance on {self.frechet_objects} test objects", self.frechet, 0),
            ("Novelty", self.novelty, 3),
            ("Copies, percent", self.copies, 1),
            ("Diversity", self.diversity, 3),
        ]
        for entrant, made in self.pictures.items():
            start = f"From a picture, {PICTURE_ENTRANTS[entrant]}"
            others += [
                (f"{start}: right category, of {made.known}", made.category, 1),
                (f"{start}: right main colour, of {made.objects}", made.colour, 1),
                (f"{start}: Chamfer distance", made.chamfer, 2),
                (f"{start}: Fréchet distance", made.frechet, 0),
            ]
        for kind, views in self.views.items():
            start = f"Opposite views, {kind.replace('_', ', ')}"
            others += [
                (f"{start}: cosine", views.cosine, 1),
                (f"{start}: retrieval among {views.among}", views.retrieval, 1),
            ]
        others += [(name, estimate, 1) for name, estimate in self.probes.items()]
        yield from ((name, _shown(estimate, digits)) for name, estimate, digits in others if estimate)


class Sheet(NamedTuple):
    file: str
    title: str
    pixels: np.ndarray


class Probe(NamedTuple):
    """What a measure with prompts of its own finds."""

    figures: dict[str, Estimate]
    sheets: list[Sheet]


def write_report(folder: Path, report: Report, sheets: list[Sheet]) -> None:
    embedded = []
    for sheet in sheets:
        data = encode_png(sheet.pixels)
        replace_file(folder / sheet.file, data)
        embedded.append((sheet.title, base64.b64encode(data).decode()))
    write_json(folder / "report.json", asdict(report))
    pages = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    page = pages.get_template("report.html").render(report=report, sheets=embedded)
    replace_file(folder / "report.html", page.encode(errors="replace"))


def _shown(estimate: Estimate, digits: int) -> str:
    if isinstance(estimate.value, int):  # a count
        return str(estimate.value)
    return f"{estimate.value:.{digits}f} (95% interval {estimate.low:.{digits}f} to {estimate.high:.{digits}f})"
