"""Sample sheets that show how a stage is doing."""

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset
from textfield3d.geometry.views import render
from textfield3d.model.generator import Field, Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.meshing import build_mesh

_COLUMNS = 6


@torch.no_grad()
def fit_sheet(generator: StemGenerator, codes: Tensor, dataset: Dataset) -> np.ndarray:
    """Fitted objects, and each blended a third of the way to the next: a good fit survives near misses."""
    chosen = _chosen(dataset)
    fitted = codes[chosen]
    fields: list[Field] = [
        generator.decoded(code[None], *(dataset.row(name, i)[None].to(code) for name in ("proportions", "palette")))
        for row in (fitted, fitted.lerp(fitted.roll(-1, 0), 1 / 3))
        for code, i in zip(row, chosen, strict=True)
    ]
    return _sheet(fields, [dataset.items[i].name + suffix for suffix in ("", ", blended") for i in chosen])


def text_sheet(generator: Generator, dataset: Dataset) -> np.ndarray:
    """Samples for the plain name, and for another caption, of some training objects."""
    texts = [dataset.items[i].captions[which].text for which in (0, -1) for i in _chosen(dataset)]
    return _sheet([generator.sample(t, seed, seed) for seed, t in enumerate(dataset.embeddings(texts))], texts)


def _chosen(dataset: Dataset) -> list[int]:
    return np.random.default_rng(0).permutation(len(dataset))[:_COLUMNS].tolist()


def _sheet(fields: list[Field], labels: list[str]) -> np.ndarray:
    return contact_sheet([render(build_mesh(field, 2000, 256), size=160) for field in fields], labels, len(fields) // 2)
