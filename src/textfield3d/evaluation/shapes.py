"""Comparing shapes by the space that they fill."""

from functools import cache
from itertools import combinations

import numpy as np
import torch

from textfield3d.data.dataset import Dataset, Item
from textfield3d.data.samples import sample_object
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.solid import Solid

_CELLS = 32
FILL = 0.9
COPY_OVERLAP = 0.9
_SHORTLIST = 3
_PROPORTION_WEIGHT = 1000.0  # beside the coarse SDF's 1,728 numbers, which run to 127


def solid_in_cube(mesh: Mesh) -> Solid:
    """Centred, and scaled evenly to a longest side of FILL."""
    return Solid(mesh.centred(np.full(3, FILL / np.ptp(mesh.bounds, axis=0).max())), np.random.default_rng(0))


def occupancy(mesh: Mesh, stretched: bool = False) -> np.ndarray:
    """[32^3]: the cells that the mesh fills or touches, once centred and scaled evenly, or `stretched`, to the cube."""
    mesh = mesh.centred(1 / np.ptp(mesh.bounds, axis=0).clip(1e-9)) if stretched else mesh
    centres = (np.indices((_CELLS,) * 3).reshape(3, -1).T + 0.5) / _CELLS - 0.5
    distances, _ = solid_in_cube(mesh).signed_distances(centres, 1 / _CELLS)
    return distances < 0.5 / _CELLS


def overlap(first: np.ndarray, second: np.ndarray) -> float:
    """The intersection over union of two occupancies."""
    return float((first & second).sum() / max((first | second).sum(), 1))


def spread(shapes: list[np.ndarray]) -> float:
    """1 less the mean overlap of all pairs: 0 if they are one shape."""
    return 1 - float(np.mean([overlap(*pair) for pair in combinations(shapes, 2)]))


class TrainingShapes:
    """Finds the training object that is most like a mesh."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._sketches = _sketch(dataset.column("coarse"), dataset.column("proportions"))
        self._occupancy = cache(lambda index: occupancy(dataset.mesh(dataset.items[index])))

    def nearest(self, mesh: Mesh, filled: np.ndarray) -> tuple[Item, float]:
        """The object, and its overlap with `filled`, the mesh's occupancy. Coarse SDFs pick the few to compare."""
        shortlist = self.ranked(mesh)[0][:_SHORTLIST]
        scores = ((self.dataset.items[index], overlap(filled, self._occupancy(index))) for index in shortlist)
        return max(scores, key=lambda pair: pair[1])

    def ranked(self, mesh: Mesh) -> list[list[int]]:
        """The objects by the likeness of their coarse SDFs to the mesh's: with their proportions, and without."""
        samples = sample_object(mesh)
        sketch = _sketch(torch.from_numpy(samples.coarse).float(), torch.from_numpy(samples.proportions).float())
        distances = (torch.cdist(sketch[None, :end], self._sketches[:, :end])[0] for end in (None, -3))
        return [one.argsort(stable=True).tolist() for one in distances]


def _sketch(coarse: torch.Tensor, proportions: torch.Tensor) -> torch.Tensor:
    return torch.cat([coarse, _PROPORTION_WEIGHT * proportions.log()], -1)
