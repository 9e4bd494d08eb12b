"""Flattening faces and straightening edges, by filtering face normals and moving vertices to fit them.

The filter is that of Sun et al. (2007): a face takes after those neighbours that already point much as it does. So the
ripples of a learned field go, and the bevel that a grid puts on an edge joins one side or the other.
"""

import numpy as np
from numba import njit

from textfield3d.geometry.mesh import area_vectors, unit

_ALIKE = 0.6  # the cosine under which two faces ignore each other
_FILTERINGS, _FITTINGS = 4, 8
_CREASE = 0.64  # the cosine under which an edge is shaded sharp: 50 degrees


def sharpen(vertices: np.ndarray, faces: np.ndarray, reach: float) -> np.ndarray:
    """New `vertices`, none of which is further than `reach` from its old place."""
    vectors = area_vectors(vertices, faces)
    around, starts = _faces_around(faces)
    normals, areas = unit(vectors), np.linalg.norm(vectors, axis=1)
    for _ in range(_FILTERINGS):
        normals = unit(_filtered(normals, areas, faces, around, starts))
    moves = _fitted(vertices.copy(), faces, normals, np.diff(starts)) - vertices
    return vertices + moves * (reach / np.linalg.norm(moves, axis=1, keepdims=True).clip(reach))


def corner_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[F, 3, 3] unit normals that are smooth but for creases. Weighting by area keeps a large face flat."""
    vectors = area_vectors(vertices, faces)
    sums = _corner_sums(vectors, unit(vectors), faces, *_faces_around(faces))
    return np.where(sums.any(-1, keepdims=True), unit(sums), (0.0, 1.0, 0.0))


def _faces_around(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The faces at vertex v are around[starts[v]:starts[v + 1]]."""
    return np.argsort(faces.ravel(), kind="stable") // 3, np.pad(np.bincount(faces.ravel()).cumsum(), (1, 0))


@njit(cache=True, nogil=True)
def _corner_sums(
    vectors: np.ndarray, normals: np.ndarray, faces: np.ndarray, around: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(faces), 3, 3))
    for face in range(len(faces)):
        x, y, z = normals[face, 0], normals[face, 1], normals[face, 2]
        for k in range(3):
            for other in around[starts[faces[face, k]] : starts[faces[face, k] + 1]]:
                if x * normals[other, 0] + y * normals[other, 1] + z * normals[other, 2] > _CREASE:
                    for axis in range(3):
                        sums[face, k, axis] += vectors[other, axis]
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def _filtered(
    normals: np.ndarray, areas: np.ndarray, faces: np.ndarray, around: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    sums = np.zeros_like(normals)
    for face in range(len(faces)):
        x, y, z = normals[face, 0], normals[face, 1], normals[face, 2]
        for k in range(3):
            for slot in range(starts[faces[face, k]], starts[faces[face, k] + 1]):
                other = around[slot]
                likeness = max(x * normals[other, 0] + y * normals[other, 1] + z * normals[other, 2] - _ALIKE, 0.0)
                for axis in range(3):
                    sums[face, axis] += likeness * likeness * areas[other] * normals[other, axis]
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def _fitted(vertices: np.ndarray, faces: np.ndarray, normals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each vertex moves, again and again, by the mean of its ways to the planes of its faces."""
    heights = np.empty(3)
    for _ in range(_FITTINGS):
        for face in range(len(faces)):
            x, y, z = normals[face, 0], normals[face, 1], normals[face, 2]
            for k in range(3):
                vertex = faces[face, k]
                heights[k] = x * vertices[vertex, 0] + y * vertices[vertex, 1] + z * vertices[vertex, 2]
            middle = (heights[0] + heights[1] + heights[2]) / 3
            for k in range(3):
                for axis in range(3):
                    vertices[faces[face, k], axis] += (
                        (middle - heights[k]) / counts[faces[face, k]] * normals[face, axis]
                    )
    return vertices
