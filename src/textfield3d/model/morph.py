"""A shape between two others, for a generator whose codes cannot be mixed.

Each axis of both is stretched until their matter lines up, so that a seat meets a seat and a leg a leg. Then their
distances are mixed, and cut at the level that keeps the volume. That alone loses a thin part that only one has, so the
nearer end's thin parts are put back, a little worn.
"""

import numpy as np
import torch
from scipy.ndimage import distance_transform_edt, gaussian_filter1d, map_coordinates, minimum_filter
from torch import Tensor

from textfield3d.geometry.field import SDF_LIMIT
from textfield3d.model.generator import Field

_CELLS = 56
_NODES = np.linspace(-0.5, 0.5, _CELLS + 1)
_THICK, _REACH = 0.15, 7  # the depth of a part that can wear away whole, and the cells over which it is measured
_EVEN_SHARE = 0.3  # of the matter is taken to lie evenly along an axis, which bounds the stretch


class Morph:
    """The field that is `mix` of the way between two that hold one object each. It has no gradients."""

    grid_cells = None

    def __init__(self, first: Field, second: Field, mix: float) -> None:
        self.ends, self.weights = (first, second), (1 - mix, mix)
        self.scale = first.scale ** (1 - mix) * second.scale**mix
        nodes = np.stack(np.meshgrid(_NODES, _NODES, _NODES, indexing="ij"), -1).reshape(-1, 3)
        learned = [self._distances(end, nodes).reshape((len(_NODES),) * 3) for end in self.ends]
        self._grids = list(map(_unclamped, learned))
        self._knots = [_quantiles(grid < 0.5 / _CELLS) for grid in learned]
        self._mixed_knots = (1 - mix) * self._knots[0] + mix * self._knots[1]
        volume = sum(weight * (grid < 0).mean() for weight, grid in zip(self.weights, learned, strict=True))
        mixed = sum(self.weights[end] * _read(self._grids[end], self._place(end, nodes)) for end in (0, 1))
        self._level = np.quantile(mixed, volume)
        self._nearer = int(mix > 0.5)
        depth = -minimum_filter(self._grids[self._nearer], _REACH).clip(max=0)
        self._wear = min(self.weights) * depth * (depth / _THICK).clip(max=1)

    def shape(self, points: Tensor) -> Tensor:
        places, distances = [self._place(end, points[0].cpu().numpy()) for end in (0, 1)], []
        for end, grid, place in zip(self.ends, self._grids, places, strict=True):
            far = _read(grid, place)
            exact = (2 - 4 * np.abs(far) / SDF_LIMIT).clip(0, 1)  # The grid is too coarse for the surface itself.
            distances.append(far + exact * (self._distances(end, place) - far))
        mixed = np.average(distances, 0, self.weights) - self._level
        return self._tensor(np.minimum(mixed, distances[self._nearer] + _read(self._wear, places[self._nearer])))[
            ..., None
        ]

    def colour(self, points: Tensor) -> Tensor:
        """Each end has a say where its own surface is near, since it has learned no colours elsewhere."""
        colours, says = [], []
        for end in (0, 1):
            places = self._place(end, points[0].cpu().numpy())
            colours.append(self.ends[end].colour(self._tensor(places)))
            says.append(self.weights[end] / (1 + (2 * _read(self._grids[end], places) / SDF_LIMIT) ** 2))
        return colours[0].lerp(colours[1], self._tensor(says[1] / (says[0] + says[1]))[..., None])

    def _place(self, end: int, points: np.ndarray) -> np.ndarray:
        """Where `points` [N, 3] are in that end."""
        return np.column_stack(list(map(np.interp, points.T, self._mixed_knots, self._knots[end])))

    def _distances(self, end: Field, places: np.ndarray) -> np.ndarray:
        return torch.cat([end.shape(chunk)[0, :, 0] for chunk in self._tensor(places).split(8192, 1)]).cpu().numpy()

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.scale)[None]


def _read(grid: np.ndarray, places: np.ndarray) -> np.ndarray:
    return map_coordinates(grid, (places.T + 0.5) * _CELLS, order=1, mode="nearest")


def _unclamped(grid: np.ndarray) -> np.ndarray:
    """A learned distance stops growing a little way from the surface. This goes on."""
    near = np.abs(grid) < SDF_LIMIT / 2
    if not near.any():
        return grid
    steps, nearest = distance_transform_edt(~near, return_indices=True)
    return np.sign(grid) * (np.abs(grid[tuple(nearest)]) + steps / _CELLS)


def _quantiles(inside: np.ndarray) -> np.ndarray:
    """[3, K]: the places along each axis that cut the matter into equal shares."""
    knots = []
    for axis in range(3):
        amounts = gaussian_filter1d(np.moveaxis(inside, axis, 0).mean((1, 2)), 1) + 1e-9
        shares = ((1 - _EVEN_SHARE) * (amounts[1:] + amounts[:-1]) / amounts.sum() / 2 + _EVEN_SHARE / _CELLS).cumsum()
        knots.append(np.interp(np.linspace(0, shares[-1], 4 * _CELLS), [0, *shares], _NODES))
    return np.array(knots)
