"""Convex parts that stand in for a mesh in a physics engine.

CoACD cuts a coarse copy into more pieces than are wanted. Their hulls are merged down to the cap, grown to cover the
true mesh, given level soles and simplified. Lengths here are shares of the longest side, and the floor is y = 0.
"""

from heapq import heappop, heappush
from subprocess import CalledProcessError, SubprocessError

import numpy as np
from scipy.spatial import ConvexHull

from textfield3d.errors import TextField3DError, reason
from textfield3d.export.cutter import cut
from textfield3d.export.decimate import decimate
from textfield3d.geometry.mesh import Mesh, area_vectors

_MOST_VERTICES = 64  # PhysX's limit on a GPU. It means at most 124 faces, and Unity allows 255.
_FACES, _FACES_A_HOLE = 800, 12  # of the coarse copy. Without its own share, each hole would starve the rest.
_CONCAVITIES = (0.11, 0.07)  # CoACD's measure. Under 0.07 it can spend a minute on a snowman.
_ENOUGH = 2.5  # pieces for each part
_TOUCHING = 0.005
_NEGLIGIBLE = 0.0005  # No part or vertex is spent on a layer as thin as this.
_SOLE = 0.01  # A foot that ends this near the floor is meant to stand on it.
_THINNEST = 0.002
_MESH_STEP = 2.0**-20  # Rounding to this hides the last bits, which depend on the size.
_HULL_STEP = 2.0**-12  # Corners stay apart in single precision, and what is nearly a plane becomes one.


def convex_parts(mesh: Mesh, most: int) -> tuple[Mesh, ...]:
    """At most `most` closed, convex meshes for a closed `mesh` that is Y up."""
    vertices, faces = mesh.welded()
    low, size = vertices.min(0), np.ptp(vertices, axis=0).max()
    vertices = _rounded((vertices - low) / size, _MESH_STEP)
    hulls = [_hull(piece) for piece in ([vertices] if most == 1 else _pieces(vertices, faces, most))]
    hulls = _merged(hulls, most, _TOUCHING)
    if len(hulls) > most:
        hulls = _merged(hulls, most, np.inf)
    parts = (_surface(_simplified(_levelled(points))) for points in _covering(hulls, vertices))
    return tuple(Mesh.create(corners * size + low, triangles) for corners, triangles in parts)


def _pieces(vertices: np.ndarray, faces: np.ndarray, most: int) -> list[np.ndarray]:
    holes = max(len(faces) // 4 - len(vertices) // 2 + 1, 0)  # by Euler's formula
    coarse = decimate(vertices, faces, _FACES + _FACES_A_HOLE * holes)
    pieces, cause = [], "it gave no pieces"
    for concavity in _CONCAVITIES:
        try:
            pieces = cut(*coarse, concavity)
        except (OSError, SubprocessError) as error:
            said = error.stderr.decode(errors="replace").splitlines() if isinstance(error, CalledProcessError) else []
            cause = said[-1].strip() if said else reason(error)
        if len(pieces) >= _ENOUGH * most:
            break
    if not pieces:
        raise TextField3DError(f"CoACD failed on this mesh ({cause}); try another seed, or one collider part")
    return pieces


def _merged(pieces: list[ConvexHull], most: int, reach: float) -> list[ConvexHull]:
    """Again and again, the two within `reach` whose joint hull adds the least volume become that hull."""
    hulls, boxes = list(pieces), np.zeros((2 * len(pieces), 2, 3))
    left: dict[int, np.ndarray] = {}  # corners, by their place in `hulls`
    offers: list[tuple[float, int, int]] = []

    def joint(a: int, b: int) -> ConvexHull:
        return ConvexHull(np.concatenate([left[a], left[b]]))

    def enter(new: int) -> None:
        others = np.array(list(left), int)
        left[new] = _corners(hulls[new])
        low, high = boxes[new] = left[new].min(0), left[new].max(0)
        for old in others[np.maximum(boxes[others, 0] - high, low - boxes[others, 1]).max(1) < reach].tolist():
            heappush(offers, (joint(old, new).volume - hulls[old].volume - hulls[new].volume, old, new))

    for place in range(len(pieces)):
        enter(place)
    while offers:
        added, a, b = heappop(offers)
        if a in left and b in left and (len(left) > most or added < _NEGLIGIBLE * (hulls[a].area + hulls[b].area)):
            hulls.append(joint(a, b))
            del left[a], left[b]
            enter(len(hulls) - 1)
    return [hulls[place] for place in left]


def _covering(hulls: list[ConvexHull], vertices: np.ndarray) -> list[np.ndarray]:
    """Each hull's corners, and those `vertices` outside all the hulls that are nearest to it."""
    heights = np.stack([_heights(vertices, hull) for hull in hulls])
    nearest = np.where(heights.min(0) > 0, heights.argmin(0), -1)
    return [np.concatenate([_corners(hull), vertices[nearest == n]]) for n, hull in enumerate(hulls)]


def _levelled(points: np.ndarray) -> np.ndarray:
    x, y, z = points.T
    return np.column_stack([x, np.where(y < min(_SOLE, y.max() / 4), 0, y), z])


def _simplified(points: np.ndarray) -> ConvexHull:
    """From the outermost points, so that a round thing still reaches the floor, by adding the one furthest out."""
    corners = _corners(_hull(points))
    start = _corners(ConvexHull(corners, qhull_options="TA1"))  # Qhull stops as soon as it has a volume.
    hull = ConvexHull(np.concatenate([start, corners[corners.argmin(0)], corners[corners.argmax(0)]]))
    while len(hull.vertices) < _MOST_VERTICES and (heights := _heights(corners, hull)).max() > _NEGLIGIBLE:
        hull = ConvexHull(np.vstack([_corners(hull), corners[heights.argmax()]]))
    return hull


def _heights(points: np.ndarray, hull: ConvexHull) -> np.ndarray:
    """How far each point is outside the furthest of the hull's planes."""
    return (points @ hull.equations[:, :3].T + hull.equations[:, 3]).max(1)


def _hull(points: np.ndarray) -> ConvexHull:
    """Never flat, which engines refuse, and never under the floor."""
    points = np.maximum(points, 0)
    for axis in np.linalg.eigh(np.cov(points.T))[1].T:
        if np.ptp(points @ axis) < _THINNEST:
            points = np.concatenate([points, points + axis * np.copysign(_THINNEST, axis[1])])
    return ConvexHull(_rounded(points, _HULL_STEP))


def _surface(hull: ConvexHull) -> tuple[np.ndarray, np.ndarray]:
    """Vertices, and faces that are wound outwards."""
    corners, faces = _corners(hull), np.searchsorted(hull.vertices, hull.simplices)
    outward = np.einsum("fc,fc->f", area_vectors(corners, faces), hull.equations[:, :3]) > 0
    return corners, np.where(outward[:, None], faces, faces[:, ::-1])


def _corners(hull: ConvexHull) -> np.ndarray:
    return hull.points[hull.vertices]


def _rounded(points: np.ndarray, step: float) -> np.ndarray:
    return np.round(points / step) * step
