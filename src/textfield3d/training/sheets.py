"""Sample sheets that show how a stage is doing."""

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset, fixed_sample
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.views import render
from textfield3d.model.generator import Field, Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.meshing import build_mesh

_COLUMNS = 6


@torch.no_grad()
def fit_sheet(generator: StemGenerator, codes: Tensor, dataset: Dataset) -> np.ndarray:
    """Fitted objects, and each blended a third of the way to the next: a good fit survives near misses."""
    chosen = fixed_sample(len(dataset), _COLUMNS)
    fitted = codes[chosen]
    fields: list[Field] = [
        generator.decoded(code[None], *(dataset.row(name, i)[None].to(code) for name in ("proportions", "palette")))
        for row in (fitted, fitted.lerp(fitted.roll(-1, 0), 1 / 3))
        for code, i in zip(row, chosen, strict=True)
    ]
    return _sheet(fields, [dataset.items[i].name + suffix for suffix in ("", ", blended") for i in chosen])


def text_sheet(generator: Generator, dataset: Dataset) -> np.ndarray:
    """Samples for the plain name, and for another caption, of some training objects."""
    chosen = fixed_sample(len(dataset), _COLUMNS)
    texts = [dataset.items[i].captions[which].text for which in (0, -1) for i in chosen]
    return _sheet([generator.sample(t, seed, seed) for seed, t in enumerate(dataset.embeddings(texts))], texts)


def comparison_sheet(before: Generator, after: Generator, dataset: Dataset) -> np.ndarray:
    """Rows of some training objects, where their files are at hand, and of what two models make of their names."""
    items = [dataset.items[index] for index in fixed_sample(len(dataset), _COLUMNS)]
    texts = [item.plain_caption for item in items]
    at_hand = all((dataset.source / item.file).is_file() for item in items)
    rows = {"yours": list(map(dataset.mesh, items))} if at_hand else {}
    for row, generator in (("before", before), ("after", after)):
        rows[row] = [_mesh(generator.sample(t, 0, 0)) for t in dataset.embeddings(texts)]
    pictures = [render(mesh, Camera(elevation_degrees=25)) for meshes in rows.values() for mesh in meshes]
    return contact_sheet(pictures, [f"{row}: {text}" for row in rows for text in texts], len(items))


def _mesh(field: Field) -> Mesh:
    return build_mesh(field, 2000, 256)


def _sheet(fields: list[Field], labels: list[str]) -> np.ndarray:
    return contact_sheet([render(_mesh(field), size=160) for field in fields], labels, len(fields) // 2)
