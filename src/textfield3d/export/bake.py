"""Baking a colour function into a texture."""

from collections.abc import Callable

import numpy as np
from numba import njit

from textfield3d.export.unwrap import Atlas
from textfield3d.geometry.colour import to_bytes

_TEXELS_AT_ONCE = 1 << 20


def bake(atlas: Atlas, vertices: np.ndarray, colour: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """[S, S, 3] uint8. `colour` takes points [N, 3], in the space of the atlas's `vertices` [W, 3], to sRGB [N, 3]."""
    size = len(atlas.texels.face)
    face, weights = atlas.texels.face.copy(), atlas.texels.weights.copy()
    _claim_edges(atlas.uvs[atlas.faces] * size, face, weights)
    pixels, painted = np.zeros((size * size, 3), np.uint8), face.ravel() >= 0
    triangles = vertices.astype(np.float32)[atlas.faces]
    for start in range(0, size * size, _TEXELS_AT_ONCE):
        texels = start + np.flatnonzero(painted[start : start + _TEXELS_AT_ONCE])
        if len(texels):
            pixels[texels] = to_bytes(colour(_positions(texels, face.ravel(), weights.reshape(-1, 3), triangles)))
    return pixels.take(_nearest_painted(painted.reshape(size, size)), 0)


@njit(cache=True, nogil=True)
def _claim_edges(corners: np.ndarray, face: np.ndarray, weights: np.ndarray) -> None:
    """Give the free texels under the edges of `corners` [F, 3, 2] to those edges. A thin chart covers no centre."""
    for triangle in range(len(corners)):
        for start in range(3):
            end = (start + 1) % 3
            x, y = corners[triangle, start, 0], corners[triangle, start, 1]
            dx, dy = corners[triangle, end, 0] - x, corners[triangle, end, 1] - y
            steps = int(max(abs(dx), abs(dy))) + 1
            for step in range(steps):
                along = step / steps
                column, row = int(x + along * dx), int(y + along * dy)
                if face[row, column] < 0:
                    face[row, column], weights[row, column, start], weights[row, column, end] = (
                        triangle,
                        1 - along,
                        along,
                    )


@njit(cache=True, nogil=True)
def _positions(texels: np.ndarray, face: np.ndarray, weights: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    points = np.zeros((len(texels), 3), np.float32)
    for n, texel in enumerate(texels):
        for corner in range(3):
            for axis in range(3):
                points[n, axis] += weights[texel, corner] * triangles[face[texel], corner, axis]
    return points


@njit(cache=True, nogil=True)
def _nearest_painted(painted: np.ndarray) -> np.ndarray:
    """[S, S]: the flat index of the nearest painted texel, by city blocks. Filled gutters keep seams out of mipmaps."""
    size = len(painted)
    nearest = np.arange(size * size, dtype=np.int32).reshape(size, size)
    distance = np.where(painted, np.int32(0), np.int32(2 * size))
    for step in (1, -1):
        for y in range(size):
            for x in range(size):
                row, column = (y, x) if step == 1 else (size - 1 - y, size - 1 - x)
                if y and distance[row - step, column] + 1 < distance[row, column]:
                    distance[row, column], nearest[row, column] = (
                        distance[row - step, column] + 1,
                        nearest[row - step, column],
                    )
                if x and distance[row, column - step] + 1 < distance[row, column]:
                    distance[row, column], nearest[row, column] = (
                        distance[row, column - step] + 1,
                        nearest[row, column - step],
                    )
    return nearest
