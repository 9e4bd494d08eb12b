"""Sample sheets that show how a stage is doing."""

import numpy as np
from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.dataset import Dataset
from textfield3d.geometry.render import render
from textfield3d.model.generator import Design, Generator
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.meshing import build_mesh

_COLUMNS = 6


def sample_sheet(stage: str, generator: Generator, codes: Tensor, dataset: Dataset) -> np.ndarray:
    return _fit_sheet(generator, codes, dataset) if stage == "fit" else _map_sheet(generator, dataset)


def _fit_sheet(generator: Generator, codes: Tensor, dataset: Dataset) -> np.ndarray:
    """Fitted objects, and each blended a third of the way to the next: a good fit survives near misses."""
    chosen = _chosen(dataset)
    scales, palettes = (dataset.column(name).to(codes.device) for name in ("proportions", "palette"))
    fitted = codes[chosen]
    blended = normalize(fitted.lerp(fitted.roll(-1, 0), 1 / 3), dim=1) * codes.shape[1] ** 0.5
    designs = [
        Design(code, scales[i], palettes[i]) for row in (fitted, blended) for code, i in zip(row, chosen, strict=True)
    ]
    return _sheet(generator, designs, [dataset.items[i].name + suffix for suffix in ("", ", blended") for i in chosen])


def _map_sheet(generator: Generator, dataset: Dataset) -> np.ndarray:
    """Samples for the plain name, and for another caption, of some training objects."""
    texts = [dataset.items[i].captions[which].text for which in (0, -1) for i in _chosen(dataset)]
    return _sheet(generator, [generator.sample(embedding, 0, 0) for embedding in dataset.embeddings(texts)], texts)


def _chosen(dataset: Dataset) -> list[int]:
    return np.random.default_rng(0).permutation(len(dataset))[:_COLUMNS].tolist()


def _sheet(generator: Generator, designs: list[Design], labels: list[str]) -> np.ndarray:
    pictures = [render(build_mesh(generator.backbone, design, 2000, 256), size=160) for design in designs]
    return contact_sheet(pictures, labels, len(designs) // 2)
