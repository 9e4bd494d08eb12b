"""Baking a colour function into a texture.

Calling the function is the cost, and most of a texture is flat or smooth. So it is called on a coarse lattice of
texels, and on each finer lattice only where the one before does not settle the colour.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from textfield3d.export.cover import cover
from textfield3d.export.unwrap import Atlas
from textfield3d.geometry.colour import to_bytes

_TOLERANCE = 0.08  # the most that colours may differ, in levels of 255, times the distance between them
_STEPS = (16, 8, 4, 2, 1)
_TEXELS_AT_ONCE = 1 << 20


def bake(atlas: Atlas, vertices: np.ndarray, colour: Callable[[np.ndarray], np.ndarray], detail: float) -> np.ndarray:
    """[S, S, 3] uint8. `colour` takes points [N, 3], in the space of the atlas's `vertices` [W, 3], to sRGB [N, 3].

    `detail` is the width of its smallest spot. Colours are never interpolated over more, which could hide one.
    """
    size = atlas.size
    flat, solid = atlas.uvs[atlas.faces] * size, vertices[atlas.faces]
    face = np.full((size, size), -1, np.int32)
    for reach in (0.5, 0.0):  # A thin face may cover no texel's centre.
        cover(flat, reach, face)
    spans, steps = (np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2) for corners in (solid, flat))
    pitch = (spans / steps.clip(1e-9)).max(1)
    pixels, unknown = np.zeros((size, size, 4), np.uint8), np.empty(size * size, np.int32)
    for step in _STEPS:
        count = _interpolate(face, atlas.charts, pitch, detail, step, pixels, unknown)
        for start in range(0, count, _TEXELS_AT_ONCE):
            texels = unknown[start : min(start + _TEXELS_AT_ONCE, count)]
            points = np.empty((len(texels), 3), np.float32)
            _locate(texels, face, flat, solid, points)
            pixels.reshape(-1, 4)[texels, :3] = to_bytes(colour(points))
    _fill_gutters(pixels.view(np.uint32)[..., 0], (face < 0) * np.int16(2 * size))
    return np.ascontiguousarray(pixels[..., :3])


@njit(cache=True, nogil=True)
def _interpolate(
    face: np.ndarray,
    charts: np.ndarray,
    pitch: np.ndarray,
    detail: float,
    step: int,
    pixels: np.ndarray,
    unknown: np.ndarray,
) -> int:
    """Colour every `step`th texel from every other one of them, or else list it as `unknown`. Returns how many are.

    `pitch` [F] is the distance in space between a face's texels.
    """
    size, count = len(face), 0
    for y in range(0, size, step):
        up, down = y - (y & step), y + (y & step)
        for x in range(0, size, step):
            left, right, own = x - (x & step), x + (x & step), face[y, x]
            if own < 0 or (up == y and left == x and step < _STEPS[0]):
                continue
            span = 2 * step * pitch[own]
            settled = step < _STEPS[0] and span < detail and down < size and right < size
            if settled:
                for other in (face[up, left], face[up, right], face[down, left], face[down, right]):
                    settled &= other == own or (other >= 0 and charts[other] == charts[own])
            if settled:
                for c in range(3):
                    a, b, d, e = (
                        pixels[up, left, c],
                        pixels[up, right, c],
                        pixels[down, left, c],
                        pixels[down, right, c],
                    )
                    settled &= (max(a, b, d, e) - min(a, b, d, e)) * span <= _TOLERANCE
                    pixels[y, x, c] = (a + b + d + e + 2) >> 2
            if not settled:
                unknown[count] = y * size + x
                count += 1
    return count


@njit(cache=True, nogil=True, error_model="numpy")
def _locate(texels: np.ndarray, face: np.ndarray, flat: np.ndarray, solid: np.ndarray, points: np.ndarray) -> None:
    """The point in space for each texel's centre, or for the nearest place on its face."""
    for n in range(len(texels)):
        row, column = divmod(texels[n], len(face))
        own = face[row, column]
        ax, ay = flat[own, 0, 0] - column - 0.5, flat[own, 0, 1] - row - 0.5
        bx, by = flat[own, 1, 0] - column - 0.5, flat[own, 1, 1] - row - 0.5
        cx, cy = flat[own, 2, 0] - column - 0.5, flat[own, 2, 1] - row - 0.5
        u, v, w = cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax
        if min(u, v, w) <= 0:
            least = np.inf
            for k, (x, y, dx, dy) in enumerate(
                ((ax, ay, bx - ax, by - ay), (bx, by, cx - bx, cy - by), (cx, cy, ax - cx, ay - cy))
            ):
                t = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
                distance = (x + t * dx) ** 2 + (y + t * dy) ** 2
                if distance < least:
                    least = distance
                    u, v, w = ((1 - t, t, 0.0), (0.0, 1 - t, t), (t, 0.0, 1 - t))[k]
        for axis in range(3):
            points[n, axis] = (u * solid[own, 0, axis] + v * solid[own, 1, axis] + w * solid[own, 2, axis]) / (
                u + v + w
            )


@njit(cache=True, nogil=True)
def _fill_gutters(pixels: np.ndarray, distance: np.ndarray) -> None:
    """Give each texel whose `distance` is not zero the colour of the nearest whose distance is, by city blocks."""
    size = len(pixels)
    for step in (1, -1):
        start = 0 if step == 1 else size - 1
        for y in range(start, start + step * size, step):
            for x in range(start, start + step * size, step):
                if distance[y, x]:
                    if y != start and distance[y - step, x] + 1 < distance[y, x]:
                        distance[y, x], pixels[y, x] = distance[y - step, x] + 1, pixels[y - step, x]
                    if x != start and distance[y, x - step] + 1 < distance[y, x]:
                        distance[y, x], pixels[y, x] = distance[y, x - step] + 1, pixels[y, x - step]
