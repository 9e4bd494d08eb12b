"""From a signed distance function to a clean, closed surface."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import binary_dilation, label
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from textfield3d.geometry.cubes import marching_cubes
from textfield3d.geometry.mesh import area_vectors

_MIN_VOLUME = 0.0005  # of the cube: about a fishing rod
MIN_PIECE = 0.04  # of the largest piece's area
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

    def read(nodes: np.ndarray) -> np.ndarray:
        return sdf((nodes / cells - 0.5).astype(np.float32))

    coarse = read(2 * np.indices((cells // 2 + 1,) * 3).reshape(3, -1).T).reshape((cells // 2 + 1,) * 3)
    # A field with next to nothing inside is cut at a higher level, which thickens its faintest structure.
    level = max(0.0, np.quantile(coarse[1:-1, 1:-1, 1:-1], _MIN_VOLUME) + 1e-6)
    coarse = coarse - level
    # A learned field can be steeper than a true distance, so a change of sign counts as near too.
    near = (np.abs(coarse) < _BAND / cells) | (binary_dilation(coarse < 0) & binary_dilation(coarse >= 0))
    grid, band = _upsampled(coarse, np.minimum), _upsampled(near, np.logical_or)
    grid[band] = read(np.argwhere(band)) - level
    grid -= _mending(grid)
    for axis in range(3):
        np.moveaxis(grid, axis, 0)[[0, -1]] = 1 / cells
    vertices, faces = marching_cubes(grid)
    return without_specks((vertices / cells - 0.5) * scale, faces)


def _upsampled(grid: np.ndarray, combine: np.ufunc) -> np.ndarray:
    for _ in range(3):
        finer = np.repeat(grid, 2, 0)[:-1]
        finer[1::2] = combine(grid[1:], grid[:-1])
        grid = np.moveaxis(finer, 0, 2)
    return np.ascontiguousarray(grid)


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


def find_pieces(faces: np.ndarray) -> tuple[int, np.ndarray]:
    """How many connected pieces a mesh without unused vertices has, and each vertex's [V]."""
    ends = faces[:, :2].ravel(), faces[:, 1:].ravel()
    return connected_components(
        coo_array((np.ones(len(faces) * 2, bool), ends), (faces.max() + 1,) * 2), directed=False
    )


def piece_sizes(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V]: the area of each vertex's piece, over the largest piece's. A cavity's is zero."""
    count, piece = find_pieces(faces)
    if count == 1:
        return np.ones(len(vertices))
    vectors, face_piece = area_vectors(vertices, faces), piece[faces[:, 0]]
    volumes = np.bincount(face_piece, np.einsum("fc,fc->f", vectors, vertices[faces[:, 0]]))
    areas = np.bincount(face_piece, np.linalg.norm(vectors, axis=1)) * ((volumes > 0) | (volumes == volumes.max()))
    return (areas / areas.max())[piece]


def without_specks(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A closed mesh less its cavities, and the pieces that are tiny beside its largest."""
    kept = piece_sizes(vertices, faces) >= MIN_PIECE
    if kept.all():
        return vertices, faces
    return vertices[kept], (np.cumsum(kept) - 1)[faces[kept[faces[:, 0]]]]
