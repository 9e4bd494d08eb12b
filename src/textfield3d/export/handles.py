"""Removing handles. Edge collapses keep every hole and loop, and each costs faces that a small budget cannot spare.

Decimation narrows a handle until three edges go round it, or round its hole. Cutting along those and capping both
sides fills the hole or parts the bar, and the surface stays closed and manifold.
"""

from collections import defaultdict

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from textfield3d.geometry.surface import find_pieces

_Loop = tuple[int, int, int]
_HalfEdges = dict[tuple[int, int], tuple[int, int]]  # the face in which two vertices follow one another, and its third

_PARTING = 0.05  # Each side of a cut draws back this share of the way to its neighbours, or welding would rejoin them.


def cut_handles(
    vertices: np.ndarray, faces: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut the loops that three of `edges` [E, 2] make, but free no piece. Loops of earlier edges go first.

    Returns vertices and faces, and the old vertex [V] that each vertex is, or is a copy of.
    """
    beyond = {(face[k - 2], face[k - 1]): (n, face[k]) for n, face in enumerate(faces.tolist()) for k in range(3)}
    loops = _find_loops(beyond, edges)
    count, piece = find_pieces(_cut(vertices, faces, beyond, loops)[1])
    joined = DisjointSet(range(count))
    # A loop stays whole if nothing else joins its two sides.
    spare = [
        loop for n, loop in [*enumerate(loops)][::-1] if not joined.merge(*piece[[loop[0], len(vertices) + 3 * n]])
    ]
    return _cut(vertices, faces, beyond, spare)


def _find_loops(beyond: _HalfEdges, edges: np.ndarray) -> list[_Loop]:
    """Triangles of `edges` that are not faces, and share no vertex."""
    loops, linked, taken = [], defaultdict[int, set[int]](set), set[int]()
    for a, b in edges.tolist():
        thirds = (linked[a] & linked[b]) - {beyond[a, b][1], beyond[b, a][1]} - taken
        if thirds and taken.isdisjoint((a, b)):
            loops.append((a, b, min(thirds)))
            taken.update(loops[-1])
        linked[a].add(b)
        linked[b].add(a)
    return loops


def _cut(
    vertices: np.ndarray, faces: np.ndarray, beyond: _HalfEdges, loops: list[_Loop]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The faces to the left of each loop get copies of its vertices, and each side a cap."""
    caps = np.array(loops, np.int64).reshape(-1, 3)
    copies, source = len(vertices) + np.arange(caps.size).reshape(-1, 3), np.append(np.arange(len(vertices)), caps)
    places, cut = vertices[source], np.vstack([faces, caps, copies[:, ::-1]])
    for loop, new in zip(loops, copies, strict=True):
        for k, vertex in enumerate(loop):
            left, right = _fan(beyond, vertex, loop[k - 2], loop[k - 1]), _fan(beyond, vertex, loop[k - 1], loop[k - 2])
            cut[left] = np.where(cut[left] == vertex, new[k], cut[left])
            for one, fan in ((new[k], left), (vertex, right)):
                places[one] += _PARTING * (vertices[faces[fan]].mean((0, 1)) - places[one])
    return places, cut, source


def _fan(beyond: _HalfEdges, centre: int, first: int, last: int) -> list[int]:
    """The faces round `centre`, anticlockwise from its neighbour `first` to `last`."""
    fan = []
    while first != last:
        face, first = beyond[centre, first]
        fan.append(face)
    return fan
