"""From a signed distance function to a clean, closed surface."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import binary_dilation, label

from textfield3d.geometry.cubes import marching_cubes
from textfield3d.geometry.pieces import without_specks

_MIN_VOLUME = 0.0005  # of the cube: about a fishing rod
_BAND = 1.5  # coarse cells
_GROWTHS = (0.0, 0.004, 0.008, 0.012)
_GROWTH_COST = 4.0  # Growing by 0.01 must bring 4% of the volume into the largest piece.


def extract_surface(
    sdf: Callable[[np.ndarray], np.ndarray], cells: int, scale: np.ndarray | float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Vertices and faces of `sdf`, a function from points [N, 3] to distances [N], in the cube from -0.5 to 0.5.

    It is read at every other node of a grid of `cells`^3 (even), and between them only near the surface. The result is
    multiplied by `scale`, is never empty, and has no specks and no hidden cavities.
    """

    steps = np.linspace(-0.5, 0.5, cells + 1, dtype=np.float32)
    nodes = np.stack(np.broadcast_arrays(*np.ix_(*(steps[::2],) * 3)), -1)
    coarse = sdf(nodes.reshape(-1, 3)).reshape(nodes.shape[:3])
    # A field with next to nothing inside is cut at a higher level, which thickens its faintest structure.
    level = max(0.0, float(np.quantile(coarse[1:-1, 1:-1, 1:-1], _MIN_VOLUME)) + 1e-6)
    coarse = coarse - level
    # A learned field can be steeper than a true distance, so a change of sign counts as near too.
    near = (np.abs(coarse) < _BAND / cells) | (binary_dilation(coarse < 0) & binary_dilation(coarse >= 0))
    grid, band = _upsampled(coarse, np.minimum), _upsampled(near, np.logical_or)
    band[::2, ::2, ::2] = False
    index = np.flatnonzero(band)
    grid.ravel()[index] = sdf(np.stack([steps[one] for one in np.unravel_index(index, band.shape)], 1)) - level
    grid -= _mending(grid)
    for axis in range(3):
        np.moveaxis(grid, axis, 0)[[0, -1]] = 1 / cells
    vertices, faces = marching_cubes(grid)
    return without_specks((vertices / cells - 0.5) * scale, faces)


def _upsampled(grid: np.ndarray, combine: np.ufunc) -> np.ndarray:
    for axis in (2, 1, 0):  # The last pass is the largest, and so takes whole slabs.
        finer = np.empty([2 * side - 1 if n == axis else side for n, side in enumerate(grid.shape)], grid.dtype)
        old, new = np.moveaxis(grid, axis, 0), np.moveaxis(finer, axis, 0)
        new[::2], grid = old, finer
        combine(old[1:], old[:-1], out=new[1::2])
    return grid


def _mending(grid: np.ndarray) -> float:
    """How far to grow the solid. A learned stem or leg can thin to nothing, and a little growth joins it up again."""
    best, best_score = 0.0, 0.0
    for growth in _GROWTHS:
        inside = grid < growth
        volumes = np.bincount(label(inside)[0][inside], minlength=1)
        score = volumes.max() / max(volumes.sum(), 1) - _GROWTH_COST * growth
        if score > best_score:
            best, best_score = growth, score
        if best_score > 1 - _GROWTH_COST * (growth + _GROWTHS[1]):  # More growth cannot score higher.
            break
    return best
