"""Baking a colour function into a texture.

Calling the function is the cost, and most of a texture is flat or smooth. So it is called on a coarse lattice of
texels, and on each finer lattice only where the one before does not settle the colour.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit

from textfield3d.export.cover import cover
from textfield3d.export.unwrap import Atlas
from textfield3d.geometry.colour import to_bytes
from textfield3d.threads import in_order

_TOLERANCE = 5  # of 255: how far colours a detail apart may differ. Nearer ones may differ more, as the blend is surer.
_STEPS = (16, 8, 4, 2, 1)
_BAND = 256  # rows that one thread bakes at a time


def bake(atlas: Atlas, vertices: np.ndarray, colour: Callable[[np.ndarray], np.ndarray], detail: float) -> np.ndarray:
    """[S, S, 3] uint8. `colour` takes points [N, 3], in the space of the atlas's `vertices` [W, 3], to sRGB [N, 3].

    `detail` is the width of its smallest spot. Colours are never interpolated over more, which could hide one.
    """
    size = atlas.size
    flat, solid = atlas.uvs[atlas.faces] * size, vertices[atlas.faces]
    spans, steps = (np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2) for corners in (solid, flat))
    pitch, rows = (spans / steps.clip(1e-9)).max(1), flat[..., 1].T.copy()
    highest, lowest = rows.min(0), rows.max(0)

    def band(top: int) -> np.ndarray:
        """[_BAND, S] of RGB in three bytes, and zero in the fourth on a face. Its last cells need a further row."""
        near = (lowest > top - 1) & (highest < top + _BAND + 2)
        corners, face = flat[near] - (0, top), np.full((min(_BAND + 1, size - top), size), -1, np.int32)
        for reach in (0.5, 0.0):  # A thin face may cover no texel's centre.
            cover(corners, reach, face)
        pixels, unknown = np.zeros((*face.shape, 4), np.uint8), np.empty(face.size, np.int32)
        for step in _STEPS:
            texels = unknown[: _interpolate(face, atlas.charts[near], pitch[near], detail, step, pixels, unknown)]
            if len(texels):
                points = np.empty((len(texels), 3), np.float32)
                _locate(texels, face, corners, solid[near], points)
                pixels.reshape(-1, 4)[texels, :3] = to_bytes(colour(points))
        pixels[..., 3] = face < 0
        return pixels[:_BAND].view(np.uint32)[..., 0]

    painted = np.concatenate(list(in_order(partial(band, top) for top in range(0, size, _BAND))))
    texture = np.empty((size, size, 3), np.uint8)
    _fill_gutters(painted, np.empty((size, size), np.uint16), texture)
    return texture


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
    (height, size), count = face.shape, 0
    for y in range(0, height, step):
        up, down = y - (y & step), y + (y & step)
        for x in range(0, size, step):
            left, right, own = x - (x & step), x + (x & step), face[y, x]
            if own < 0 or (up == y and left == x and step < _STEPS[0]):
                continue
            span = 2 * step * pitch[own]
            settled = step < _STEPS[0] and span < detail and down < height and right < size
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
                    settled &= (max(a, b, d, e) - min(a, b, d, e)) * span <= _TOLERANCE * detail
                    pixels[y, x, c] = (a + b + d + e + 2) >> 2
            if not settled:
                unknown[count] = y * size + x
                count += 1
    return count


@njit(cache=True, nogil=True, error_model="numpy")
def _locate(texels: np.ndarray, face: np.ndarray, flat: np.ndarray, solid: np.ndarray, points: np.ndarray) -> None:
    """The point in space for each texel's centre, or for the nearest place on its face."""
    for n in range(len(texels)):
        row, column = divmod(texels[n], face.shape[1])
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
def _fill_gutters(painted: np.ndarray, distance: np.ndarray, texture: np.ndarray) -> None:
    """Give each bare texel the colour of the nearest that is `painted`, by city blocks, and unpack all to `texture`."""
    size = len(painted)
    for y in range(size):
        for x in range(size):
            distance[y, x] = (painted[y, x] >> 24) * 2 * size
    for step in (1, -1):
        start = 0 if step == 1 else size - 1
        for y in range(start, start + step * size, step):
            own, colours, before = distance[y], painted[y], y if y == start else y - step
            for x in range(size):
                nearer = distance[before, x] + 1 < own[x]
                colours[x] = painted[before, x] if nearer else colours[x]
                own[x] = distance[before, x] + 1 if nearer else own[x]
            for x in range(start + step, start + step * size, step):
                if own[x - step] + 1 < own[x]:
                    own[x], colours[x] = own[x - step] + 1, colours[x - step]
    for y in range(size):
        for x in range(size):
            for channel in range(3):
                texture[y, x, channel] = painted[y, x] >> 8 * channel
