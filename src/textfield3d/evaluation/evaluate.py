"""`evaluate`: export each prompt, read the file back, render it and score the picture."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset
from textfield3d.errors import TextField3DError
from textfield3d.evaluation.lookup import nearest_items
from textfield3d.evaluation.metrics import Score, r_precision
from textfield3d.files import check_writable, replace_file
from textfield3d.geometry.reader import read_mesh
from textfield3d.geometry.render import render
from textfield3d.model.encoder import Encoder
from textfield3d.pictures import contact_sheet, encode_png
from textfield3d.pipeline.model import load
from textfield3d.pipeline.prompts import read_prompts
from textfield3d.progress import track
from textfield3d.storage import write_json

_BATCH = 8
_SHEET_COLUMNS = 10


@dataclass(frozen=True)
class Report:
    scorer: str
    prompts: list[str]
    generated: Score
    lookup: Score | None
    lookup_files: list[str]


def evaluate(
    output: Path,
    model_name: str | None = None,
    prompt_file: Path | None = None,
    data: Path | None = None,
    scorer_name: str | None = None,
    seeds: int = 3,
    device: str = "cpu",
) -> Report:
    """Write report.json and sheet.png (of seed 0) to `output`; with `data`, the baseline and lookup.png too."""
    prompts = _prompts(prompt_file, data)
    dataset = Dataset(data) if data else None
    check_writable(output)
    model = load(model_name, device)

    @cache
    def encoder(name: str) -> Encoder:
        return model.encoder if name == model.encoder.name else Encoder(name, model.encoder.device)

    @cache
    def embedded_prompts(name: str) -> Tensor:
        return _in_batches(encoder(name).embed_texts, prompts)

    scorer = scorer_name or model.encoder.name

    def score(files: Iterable[Path], samples: int, label: str) -> tuple[Score, list[np.ndarray]]:
        """The score of `samples` files for each prompt, and the first picture of each."""
        pictures = [render(read_mesh(file)) for file in track(files, label, samples * len(prompts))]
        images = _in_batches(encoder(scorer).embed_images, pictures).unflatten(0, (samples, -1))
        return r_precision(images, embedded_prompts(scorer)), pictures[: len(prompts)]

    lookup, found = None, []
    if dataset:
        found = nearest_items(dataset, embedded_prompts(dataset.encoder))
        lookup, pictures = score((dataset.source / item.file for item in found), 1, "Looking up")
        _write_sheet(
            output / "lookup.png", pictures, [f"{p}: {item.name}" for p, item in zip(prompts, found, strict=True)]
        )
    with tempfile.TemporaryDirectory() as scratch:
        files = (
            model.generate(prompt, seed=seed).save(Path(scratch, "asset.glb"))
            for seed in range(seeds)
            for prompt in prompts
        )
        generated, pictures = score(files, seeds, "Generating")
    _write_sheet(output / "sheet.png", pictures, prompts)

    report = Report(scorer, prompts, generated, lookup, [item.file for item in found])
    write_json(output / "report.json", asdict(report))
    return report


def _prompts(prompt_file: Path | None, data: Path | None) -> list[str]:
    if prompt_file:
        listed = read_prompts(prompt_file)
    elif data:
        listed = [item.captions[0].text for item in Dataset(data, "val").items]
    else:
        raise TextField3DError("give --prompts FILE, or --data DATASET to use the names in its val split")
    prompts = list({prompt.lower(): prompt for prompt in listed}.values())  # A repeat could never rank first.
    if len(prompts) < 2:
        raise TextField3DError("R-Precision needs at least two different prompts")
    return prompts


def _in_batches(embed: Callable[[Any], Tensor], items: Sequence[Any]) -> Tensor:
    return torch.cat([embed(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH)])


def _write_sheet(path: Path, pictures: list[np.ndarray], labels: list[str]) -> None:
    replace_file(path, encode_png(contact_sheet(pictures, labels, _SHEET_COLUMNS)))
