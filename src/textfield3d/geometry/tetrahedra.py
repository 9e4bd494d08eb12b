"""Marching tetrahedra.

Each cube is cut into the six tetrahedra around its main diagonal. Neighbouring cubes then agree on their shared faces,
so the surface is a closed manifold whenever the grid's border is outside.
Corner c of a cube is at (c >> 2, c >> 1, c) & 1.
"""

import itertools
from functools import cache

import numpy as np
from numba import njit

from textfield3d.geometry.colour import Array

# For each of a cube's 256 sign patterns: its triangles [T, 3, 2], as pairs of corners, and how many there are.
Table = tuple[np.ndarray, np.ndarray]

CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_MIN_FRACTION = 0.01  # Keeping vertices off the nodes keeps triangles from having no area.


def crossed_cells(inside: np.ndarray) -> np.ndarray:
    """[X - 1, Y - 1, Z - 1]: the cubes whose corners disagree in `inside` [X, Y, Z]."""
    some = every = inside
    for _ in range(3):
        some, every = np.moveaxis(some[1:] | some[:-1], 0, 2), np.moveaxis(every[1:] & every[:-1], 0, 2)
    return some & ~every


def triangulate(inside: np.ndarray, table: Table | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The crossed edges [V, 2] of the grid `inside` [X, Y, Z] as pairs of nodes, and faces [F, 3] that index them.

    Another `table` cuts the cubes in another way.
    """
    cells = np.ravel_multi_index(np.nonzero(crossed_cells(inside)), inside.shape)
    steps = np.ravel_multi_index(tuple(CORNERS.T), inside.shape)
    return _triangulate(inside.ravel(), cells, steps, *(table or _table()))


def zero_crossings(ends: Array, values: Array) -> Array:
    """[3, V]: where the SDF is zero on edges that have `values` [2, V] at `ends` [3, 2, V]."""
    fraction = (values[0] / (values[0] - values[1])).clip(_MIN_FRACTION, 1 - _MIN_FRACTION)
    return ends[:, 0] + fraction * (ends[:, 1] - ends[:, 0])


@cache
def _table() -> Table:
    triangles, counts = np.zeros((256, 12, 3, 2), np.int64), np.zeros(256, np.int64)
    patterns = np.arange(256)
    for first, second, _ in itertools.permutations((4, 2, 1)):
        corners = (0, first, first + second, 7)
        for size in (1, 2, 3):
            for inner in itertools.combinations(corners, size):
                outer = [corner for corner in corners if corner not in inner]
                edges = np.array(list(itertools.product(inner, outer)))
                matching = patterns[patterns & sum(1 << c for c in corners) == sum(1 << c for c in inner)]
                for triangle in edges[[[0, 1, 2]] if size != 2 else [[0, 1, 3], [0, 3, 2]]]:
                    a, b, c = CORNERS[triangle].sum(1)
                    outwards = np.linalg.det([b - a, c - a, CORNERS[outer[0]] - CORNERS[inner[0]]]) > 0
                    triangles[matching, counts[matching]] = np.sort(triangle if outwards else triangle[::-1], axis=1)
                    counts[matching] += 1
    return triangles, counts


@njit(cache=True, nogil=True)
def _triangulate(
    inside: np.ndarray, cells: np.ndarray, steps: np.ndarray, triangles: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    # The vertex on an edge, by its lower node and direction. Cells come in order, so only recent nodes need a slot.
    mask = (2 << int(np.log2(steps[7]))) - 1
    vertex_on = np.full((mask + 1, 8), -1, np.int32)
    edges, faces = np.empty((19 * len(cells), 2), np.int64), np.empty((12 * len(cells), 3), np.int64)
    vertex_count = face_count = 0
    for cell in cells:
        pattern = 0
        for corner in range(8):
            pattern |= inside[cell + steps[corner]] << corner
        for triangle in range(counts[pattern]):
            for k in range(3):
                low, high = triangles[pattern, triangle, k, 0], triangles[pattern, triangle, k, 1]
                node = cell + steps[low]
                vertex = vertex_on[node & mask, high - low]
                if vertex < 0 or edges[vertex, 0] != node:
                    vertex = vertex_on[node & mask, high - low] = vertex_count
                    edges[vertex, 0], edges[vertex, 1] = node, cell + steps[high]
                    vertex_count += 1
                faces[face_count, k] = vertex
            face_count += 1
    return edges[:vertex_count], faces[:face_count]
