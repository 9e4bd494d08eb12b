"""Which triangle each pixel sees, and which edges bound the silhouette, as Numba kernels."""

from typing import NamedTuple

import numpy as np
from numba import njit


class Fragments(NamedTuple):
    face: np.ndarray  # [H, W] int32; -1 where nothing is seen
    weights: np.ndarray  # [H, W, 3] barycentric, correct under perspective
    depth: np.ndarray  # [H, W]; infinite where nothing is seen


def rasterise(projected: np.ndarray, faces: np.ndarray, size: int, perspective: bool = False) -> Fragments:
    """The nearest of `faces` [F, 3] at each pixel centre of a square image. Both sides of a face are drawn.

    `projected` [V, 3] holds x and y from 0 to 1, rightwards and downwards, and depth, positive under perspective.
    """
    fragments = Fragments(
        np.full((size, size), -1, np.int32),
        np.zeros((size, size, 3), np.float32),
        np.full((size, size), np.inf, np.float32),
    )
    _draw(np.ascontiguousarray(projected, np.float64), np.ascontiguousarray(faces, np.int64), perspective, *fragments)
    return fragments


def trace_outline(projected: np.ndarray, faces: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """[2, H, W]: the edge that bounds the silhouette between each pixel and the next along x, and along y; else -1.

    Edge 3 f + k of face f runs from its corner k to the next. Of all edges that pass between a covered pixel centre and
    an empty one, it is the nearest to the empty one. That holds however small the triangles, and needs no topology.
    """
    edges = np.full((2, *covered.shape), -1, np.int64)
    _trace(np.ascontiguousarray(projected, np.float64), np.ascontiguousarray(faces, np.int64), covered, edges)
    return edges


@njit(cache=True, nogil=True, error_model="numpy")
def _trace(projected: np.ndarray, faces: np.ndarray, covered: np.ndarray, edges: np.ndarray) -> None:
    size = len(covered)
    reaches = np.full(edges.shape, -1.0)
    for face in range(len(faces)):
        for corner in range(3):
            a, b = faces[face, corner], faces[face, (corner + 1) % 3]
            for axis in range(2):
                start, end = projected[a, 1 - axis] * size - 0.5, projected[b, 1 - axis] * size - 0.5
                for line in range(max(int(np.ceil(min(start, end))), 0), min(int(np.ceil(max(start, end))), size)):
                    share = (line - start) / (end - start)
                    along = (projected[a, axis] + share * (projected[b, axis] - projected[a, axis])) * size - 0.5
                    if not 0 <= along < size - 1:
                        continue
                    y, x = (int(along), line) if axis else (line, int(along))
                    if covered[y, x] != covered[y + axis, x + 1 - axis]:
                        reach = along - int(along) if covered[y, x] else int(along) + 1 - along
                        if reach > reaches[axis, y, x]:
                            reaches[axis, y, x], edges[axis, y, x] = reach, 3 * face + corner


@njit(cache=True, nogil=True, error_model="numpy")
def _draw(
    projected: np.ndarray,
    faces: np.ndarray,
    perspective: bool,
    seen: np.ndarray,
    weights: np.ndarray,
    depth: np.ndarray,
) -> None:
    size = len(seen)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, az = projected[a, 0] * size - 0.5, projected[a, 1] * size - 0.5, projected[a, 2]
        bx, by, bz = projected[b, 0] * size - 0.5, projected[b, 1] * size - 0.5, projected[b, 2]
        cx, cy, cz = projected[c, 0] * size - 0.5, projected[c, 1] * size - 0.5, projected[c, 2]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if not abs(area) > 1e-12 or (perspective and min(az, bz, cz) <= 0):
            continue
        inverse = 1 / area
        left, right = max(int(np.ceil(min(ax, bx, cx))), 0), min(int(np.floor(max(ax, bx, cx))), size - 1)
        for y in range(max(int(np.ceil(min(ay, by, cy))), 0), min(int(np.floor(max(ay, by, cy))), size - 1) + 1):
            entered = False
            for x in range(left, right + 1):
                u = ((bx - x) * (cy - y) - (by - y) * (cx - x)) * inverse
                v = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) * inverse
                w = 1 - u - v
                if min(u, v, w) < -1e-9:  # The slack closes cracks along shared edges.
                    if entered:
                        break
                    continue
                entered = True
                if perspective:
                    z = 1 / (u / az + v / bz + w / cz)
                    u, v, w = u * z / az, v * z / bz, w * z / cz
                else:
                    z = u * az + v * bz + w * cz
                if z < depth[y, x]:
                    seen[y, x], depth[y, x] = face, z
                    weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = u, v, w
