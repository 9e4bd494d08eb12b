"""The connected pieces of a mesh."""

import numpy as np
from numba import njit

from textfield3d.geometry.triangles import plane_of

MIN_PIECE = 0.04  # of the largest piece's area


def connect(count: int, links: np.ndarray) -> tuple[int, np.ndarray]:
    """How many groups `count` things make if each row of `links` [N, K] joins some, and each thing's group."""
    groups = np.arange(count)
    return _connect(groups, np.ascontiguousarray(links, np.int64)), groups


def find_pieces(faces: np.ndarray) -> tuple[int, np.ndarray]:
    """How many pieces a mesh without unused vertices has, and each vertex's [V]."""
    return connect(faces.max() + 1, faces)


@njit(cache=True, nogil=True)
def _connect(parents: np.ndarray, links: np.ndarray) -> int:
    """Union-find, in which a group's root is its first member. `parents` ends as the groups' numbers."""
    for row in range(len(links)):
        for k in range(1, links.shape[1]):
            a, b = links[row, 0], links[row, k]
            while parents[a] != parents[b]:
                a, b = (a, b) if parents[a] > parents[b] else (b, a)
                parents[a], a = parents[b], parents[a]
    count = 0
    for thing in range(len(parents)):
        is_root = parents[thing] == thing
        parents[thing] = count if is_root else parents[parents[thing]]
        count += is_root
    return count


def piece_sizes(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V]: the area of each vertex's piece, over the largest piece's. A cavity's is zero."""
    count, piece = find_pieces(faces)
    if count == 1:
        return np.ones(len(vertices))
    areas, volumes = np.zeros((2, count))
    _measure(np.ascontiguousarray(vertices, np.float64), np.ascontiguousarray(faces, np.int64), piece, areas, volumes)
    areas *= (volumes > 0) | (volumes == volumes.max())
    return (areas / areas.max())[piece]


@njit(cache=True, nogil=True, fastmath=True)
def _measure(
    vertices: np.ndarray, faces: np.ndarray, piece: np.ndarray, areas: np.ndarray, volumes: np.ndarray
) -> None:
    """Add up multiples of each piece's area and volume."""
    for face in range(len(faces)):
        x, y, z, offset = plane_of(vertices, faces[face, 0], faces[face, 1], faces[face, 2])
        areas[piece[faces[face, 0]]] += np.sqrt(x * x + y * y + z * z)
        volumes[piece[faces[face, 0]]] -= offset


def without_specks(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A closed mesh less its cavities, and the pieces that are tiny beside its largest."""
    kept = piece_sizes(vertices, faces) >= MIN_PIECE
    if kept.all():
        return vertices, faces
    return vertices[kept], (np.cumsum(kept) - 1)[faces[kept[faces[:, 0]]]]
