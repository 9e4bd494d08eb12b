"""Marching cubes, which gives a third as many triangles to decimate as marching tetrahedra.

Where a face has two inside corners across a diagonal they are joined, so thin parts hold together. Neighbouring cubes
then agree, and the surface is a closed manifold whenever the grid's border is outside.
"""

from functools import cache

import numpy as np

from textfield3d.geometry.tetrahedra import CORNERS, Table, triangulate, zero_crossings

Edge = tuple[int, int]  # two corners, the lower first

# Each face's corners, anticlockwise from outside.
_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def marching_cubes(sdf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vertices [V, 3] and faces [F, 3] of the zero level of `sdf` [X, Y, Z], in units of cells.

    Only the values at the corners of crossed cubes matter.
    """
    edges, faces = triangulate(sdf < 0, _table())
    ends = np.stack(np.unravel_index(edges.T, sdf.shape)).astype(np.float64)
    return zero_crossings(ends, sdf.ravel()[edges.T]).T.copy(), faces


@cache
def _table() -> Table:
    triangles, counts = np.zeros((256, 5, 3, 2), np.int64), np.zeros(256, np.int64)
    for pattern in range(1, 255):
        found = [triangle for loop in _loops(pattern) for triangle in _filled(loop)[1]]
        triangles[pattern, : len(found)], counts[pattern] = found, len(found)
    return triangles, counts


def _loops(pattern: int) -> list[tuple[Edge, ...]]:
    """The outlines of the surface on a cube's faces, as the edges that they cross."""
    following = {}
    for face in _FACES:
        sides = [(a, b) for a, b in zip(face, face[1:] + face[:1], strict=True) if (pattern >> a ^ pattern >> b) & 1]
        for leaving, entering in zip(sides, sides[1:] + sides[:1], strict=True):
            if pattern >> leaving[0] & 1:
                following[min(entering), max(entering)] = min(leaving), max(leaving)
    loops = []
    while following:
        loop = [next(iter(following))]
        while (edge := following.pop(loop[-1])) != loop[0]:
            loop.append(edge)
        loops.append(tuple(loop))
    return loops


@cache
def _filled(loop: tuple[Edge, ...]) -> tuple[float, list[tuple[Edge, ...]]]:
    """The triangles that fill `loop` with the shortest diagonals, after the sum of their squares."""
    if len(loop) < 3:
        return 0, []
    ways = []
    for apex in range(1, len(loop) - 1):
        parts = loop[: apex + 1], loop[apex:]
        cost = sum(_filled(part)[0] + _diagonal(part[0], part[-1]) for part in parts if len(part) > 2)
        ways.append((cost, [(loop[0], loop[apex], loop[-1]), *_filled(parts[0])[1], *_filled(parts[1])[1]]))
    return min(ways)


@cache
def _diagonal(first: Edge, second: Edge) -> float:
    """One that lies in a face is forbidden, as the next cube might have it too."""
    in_face = any({*first, *second} <= {*face} for face in _FACES)
    return np.inf if in_face else float(np.square(CORNERS[[*first]].sum(0) - CORNERS[[*second]].sum(0)).sum())
