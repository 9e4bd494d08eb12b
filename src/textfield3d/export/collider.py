"""Convex parts that stand in for a mesh in a physics engine. The work is done at a longest side of 1."""

from itertools import combinations

import numpy as np
from scipy.spatial import ConvexHull

from textfield3d.errors import TextField3DError
from textfield3d.export.cutter import cut
from textfield3d.export.decimate import decimate
from textfield3d.geometry.mesh import Mesh, area_vectors

MAX_VERTICES = 64
_FACES = 800
_CONCAVITY = 0.05
_GRID = 2**20
_SOLE = 0.01
_THINNEST = 0.002
_FREE = 0.02


def convex_parts(mesh: Mesh, most: int) -> tuple[Mesh, ...]:
    """At most `most` closed, convex meshes. `mesh` is closed and Y up."""
    vertices, faces = mesh.welded()
    low, size = vertices.min(0), np.ptp(vertices, axis=0).max()
    vertices = np.round((vertices - low) / size * _GRID) / _GRID
    pieces = [vertices] if most == 1 else cut(*decimate(vertices, faces, _FACES), _CONCAVITY)
    if not pieces:
        raise TextField3DError("CoACD could not cut this mesh into convex parts; try another seed, or 1 collider part")
    hulls = _merged([ConvexHull(_thickened(piece)) for piece in pieces], most)
    parts = (_part(_corners(hull), vertices.max(0)) for hull in hulls)
    return tuple(Mesh.create(corners * size + low, triangles) for corners, triangles in parts)


def _corners(hull: ConvexHull) -> np.ndarray:
    return hull.points[hull.vertices]


def _thickened(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(0)
    for axis in np.linalg.eigh(centred.T @ centred)[1].T:
        if np.ptp(points @ axis) < _THINNEST:
            points = np.concatenate([points + axis * _THINNEST / 2, points - axis * _THINNEST / 2])
    return points


def _merged(pieces: list[ConvexHull], most: int) -> list[ConvexHull]:
    hulls = dict(enumerate(pieces))

    def joined(a: int, b: int) -> tuple[float, ConvexHull]:
        both = ConvexHull(np.concatenate([_corners(hulls[a]), _corners(hulls[b])]))
        return both.volume - hulls[a].volume - hulls[b].volume, both

    joins = {pair: joined(*pair) for pair in combinations(hulls, 2)}
    while joins:
        a, b = min(joins, key=lambda pair: joins[pair][0])
        added, both = joins[a, b]
        if len(hulls) <= most and added > _FREE * both.volume:
            break
        hulls[a] = both
        del hulls[b]
        joins = {pair: joined(*pair) if a in pair else join for pair, join in joins.items() if b not in pair}
    return list(hulls.values())


def _part(points: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points = points.clip(0, high)
    points[points[:, 1] < min(_SOLE, high[1] / 4), 1] = 0
    # Qhull adds the furthest point first, and stops when it has added so many to its first four.
    corners = _corners(ConvexHull(_thickened(points), qhull_options=f"Q9 TA{MAX_VERTICES - 4}"))
    hull = ConvexHull(corners)
    used, faces = np.unique(hull.simplices, return_inverse=True)
    corners, faces = corners[used], faces.reshape(-1, 3)
    outward = np.einsum("fc,fc->f", area_vectors(corners, faces), hull.equations[:, :3]) > 0
    return corners, np.where(outward[:, None], faces, faces[:, ::-1])
