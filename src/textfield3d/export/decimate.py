"""Quadric edge collapse (Garland and Heckbert, 1997) that keeps a closed manifold closed and manifold.

In place of a priority queue, each round prices every edge and collapses the cheapest that share no vertex.
"""

import numpy as np
from numba import njit

from textfield3d.export.handles import cut_handles
from textfield3d.geometry.mesh import area_vectors
from textfield3d.geometry.surface import MIN_PIECE, piece_sizes

_EVENNESS = 1e-5  # A charge on length, without which flat regions, where all collapses are free, turn into fans.
_TRUST = 1e-3  # Pulls the new vertex towards the edge's middle along directions that the quadric leaves open.
_FEW_FACES = 4000  # Under this, collapses are coarse enough to shrink thin parts, and rounds cheap enough to be many.
_VOLUME = 30.0  # the charge, there, on a collapse that changes the volume
_CHEAPEST = 0.1  # the share of the edges that a round takes, there; and anywhere, of those along which it cuts handles
_FACES_A_HANDLE = 50  # Handles are cut when there are fewer.


def decimate(vertices: np.ndarray, faces: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """`budget` faces or just under, but at least four. Handles and pieces go if it has no room for them."""
    vertices, faces = np.array(vertices, np.float64), np.array(faces, np.int64)
    quadrics = _quadrics(vertices, faces, area_vectors(vertices, faces))
    min_cosine, reach = 0.3, 1
    while (before := len(faces)) > budget:
        few = before < _FEW_FACES
        edges, costs, targets = _price_edges(
            vertices, faces, quadrics, _fans(vertices, faces) if few else np.empty((0, 5))
        )
        order = np.argsort(costs)
        handles = before / 4 - len(vertices) / 2 + 1  # by Euler's formula; further pieces hide some
        if handles * _FACES_A_HANDLE > before or reach > 2:
            vertices, faces, source = cut_handles(vertices, faces, edges[order[: int(len(order) * reach * _CHEAPEST)]])
            quadrics = (quadrics / np.bincount(source)[:, None])[source]
            if len(faces) > before:
                continue
        # Far from the budget most edges are nearly free. Close to it, the order matters.
        share = 0.6 if before > 4 * budget else _CHEAPEST if few else 0.25
        order = order[: int(len(order) * reach * share) + 1]
        faces = _collapse(vertices, faces, quadrics, edges[order], targets[order], budget, min_cosine)
        vertices, quadrics, faces = _compacted(vertices, quadrics, faces)
        stuck = len(faces) == before and min_cosine < -1
        if stuck or len(faces) < 1.2 * budget:  # A piece that has shrunk to a speck leaves its faces to the others.
            sizes = piece_sizes(vertices, faces)
            if stuck and sizes.min() == 1:
                break
            kept = sizes > sizes.min() if stuck else sizes >= MIN_PIECE
            vertices, quadrics, faces = _compacted(vertices, quadrics, faces[kept[faces[:, 0]]])
        if len(faces) < (0.992 if few else 0.98) * before:
            reach = max(reach // 2, 1)
        elif reach * _CHEAPEST < 1:  # The cheap edges are all forbidden: look further, and then allow sharper folds.
            reach *= 2
        else:
            min_cosine -= 0.3
    return vertices, faces


def _compacted(
    vertices: np.ndarray, quadrics: np.ndarray, faces: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    used = np.zeros(len(vertices), bool)
    used[faces] = True
    return vertices[used], quadrics[used], (np.cumsum(used) - 1)[faces]


def _fans(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V, 5]: the sum of area * plane over each vertex's present faces, and their area.

    A vertex that stays on that plane keeps the volume (Lindstrom and Turk, 1998).
    """
    vectors = area_vectors(vertices, faces)
    terms = *vectors.T, -np.einsum("fc,fc->f", vectors, vertices[faces[:, 0]]), np.linalg.norm(vectors, axis=1)
    return np.column_stack([np.bincount(faces.ravel(), term.repeat(3)) for term in terms])


@njit(cache=True, nogil=True, fastmath=True)
def _quadrics(vertices: np.ndarray, faces: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """[V, 10]: the upper triangle of each vertex's sum of area * plane * plane^T."""
    quadrics = np.zeros((len(vertices), 10))
    for face in range(len(faces)):
        x, y, z = vectors[face, 0], vectors[face, 1], vectors[face, 2]
        first = faces[face, 0]
        d = -(x * vertices[first, 0] + y * vertices[first, 1] + z * vertices[first, 2])
        scale = 1 / (np.sqrt(x * x + y * y + z * z) + 1e-30)
        terms = _products(x, y, z, d)
        for k in range(3):
            for term in range(10):
                quadrics[faces[face, k], term] += terms[term] * scale
    return quadrics


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _price_edges(
    vertices: np.ndarray, faces: np.ndarray, quadrics: np.ndarray, fans: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each edge [E, 2], the error [E] of collapsing it, and where [E, 3] that error is least. `fans` may be empty."""
    count = 3 * len(faces) // 2
    edges, costs, targets = np.empty((count, 2), np.int64), np.empty(count, np.float32), np.empty((count, 3))
    q = np.empty(10)
    edge = 0
    for face in range(len(faces)):
        for k in range(3):
            a, b = faces[face, k], faces[face, (k + 1) % 3]
            if a > b or edge == count:
                continue
            for term in range(10):
                q[term] = quadrics[a, term] + quadrics[b, term]
            area = q[0] + q[4] + q[7]
            if len(fans):
                x, y, z = fans[a, 0] + fans[b, 0], fans[a, 1] + fans[b, 1], fans[a, 2] + fans[b, 2]
                terms = _products(x, y, z, fans[a, 3] + fans[b, 3])
                for term in range(10):
                    q[term] += terms[term] * _VOLUME * area / ((fans[a, 4] + fans[b, 4]) ** 2 + 1e-30)
            dx, dy, dz = (
                vertices[b, 0] - vertices[a, 0],
                vertices[b, 1] - vertices[a, 1],
                vertices[b, 2] - vertices[a, 2],
            )
            pull = _TRUST * area + 1e-30
            xx, xy, xz, yy, yz, zz = q[0] + pull, q[1], q[2], q[4] + pull, q[5], q[7] + pull
            rx = pull * (vertices[a, 0] + dx / 2) - q[3]
            ry = pull * (vertices[a, 1] + dy / 2) - q[6]
            rz = pull * (vertices[a, 2] + dz / 2) - q[8]
            cxx, cxy, cxz = yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy
            cyy, cyz, czz = xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy
            inverse = 1 / (xx * cxx + xy * cxy + xz * cxz)
            x = (cxx * rx + cxy * ry + cxz * rz) * inverse
            y = (cxy * rx + cyy * ry + cyz * rz) * inverse
            z = (cxz * rx + cyz * ry + czz * rz) * inverse
            error = x * (q[0] * x + 2 * (q[1] * y + q[2] * z + q[3])) + y * (q[4] * y + 2 * (q[5] * z + q[6]))
            error += z * (q[7] * z + 2 * q[8]) + q[9]
            costs[edge] = error + _EVENNESS * area * (dx * dx + dy * dy + dz * dz)
            edges[edge, 0], edges[edge, 1] = a, b
            targets[edge, 0], targets[edge, 1], targets[edge, 2] = x, y, z
            edge += 1
    return edges[:edge], costs[:edge], targets[:edge]


@njit(cache=True, nogil=True, fastmath=True)
def _collapse(
    vertices: np.ndarray,
    faces: np.ndarray,
    quadrics: np.ndarray,
    edges: np.ndarray,
    targets: np.ndarray,
    budget: int,
    min_cosine: float,
) -> np.ndarray:
    """Collapse `edges` in order and in place, where that is safe. Returns the faces that are left."""
    starts = np.zeros(len(vertices) + 2, np.int64)  # Vertex v's corners are corners[starts[v]:starts[v + 1]].
    for vertex in faces.ravel():
        starts[vertex + 2] += 1
    starts = np.cumsum(starts)
    corners = np.empty(faces.size, np.int32)
    for corner, vertex in enumerate(faces.ravel()):
        corners[starts[vertex + 1]] = corner
        starts[vertex + 1] += 1

    alive, moved = np.ones(len(faces), np.bool_), np.zeros(len(vertices), np.bool_)
    neighbour_of = np.full(len(vertices), -1)
    remaining = len(faces)
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        if remaining <= budget:
            break
        if moved[a] or moved[b]:
            continue
        x, y, z = targets[edge, 0], targets[edge, 1], targets[edge, 2]
        shared = around = 0
        folds = False
        for end in (a, b):
            for slot in range(starts[end], starts[end + 1]):
                face, k = divmod(corners[slot], 3)
                if folds or not alive[face]:
                    continue
                u, v = faces[face, (k + 1) % 3], faces[face, (k + 2) % 3]
                around += 1
                shared += neighbour_of[u] == edge
                neighbour_of[u] = edge
                if u != a and u != b and v != a and v != b:
                    ox, oy, oz = _normal(vertices, u, v, vertices[end, 0], vertices[end, 1], vertices[end, 2])
                    nx, ny, nz = _normal(vertices, u, v, x, y, z)
                    lengths = np.sqrt((ox * ox + oy * oy + oz * oz) * (nx * nx + ny * ny + nz * nz))
                    folds = lengths == 0 or ox * nx + oy * ny + oz * nz <= min_cosine * lengths
        # The link condition: a third shared neighbour would pinch the surface. Six faces around is a lone tetrahedron.
        if folds or shared != 2 or around <= 6:
            continue
        for slot in range(starts[b], starts[b + 1]):
            face, k = divmod(corners[slot], 3)
            alive[face] &= faces[face, (k + 1) % 3] != a and faces[face, (k + 2) % 3] != a
            faces[face, k] = a
        vertices[a, 0], vertices[a, 1], vertices[a, 2] = x, y, z
        for term in range(10):
            quadrics[a, term] += quadrics[b, term]
        moved[a] = moved[b] = True
        remaining -= 2
    return faces[alive]


@njit(inline="always")
def _normal(vertices: np.ndarray, u: int, v: int, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Twice the area vector of the triangle from (x, y, z) to vertices u and v."""
    ux, uy, uz = vertices[u, 0] - x, vertices[u, 1] - y, vertices[u, 2] - z
    vx, vy, vz = vertices[v, 0] - x, vertices[v, 1] - y, vertices[v, 2] - z
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@njit(inline="always")
def _products(x: float, y: float, z: float, d: float) -> tuple[float, ...]:
    return x * x, x * y, x * z, x * d, y * y, y * z, y * d, z * z, z * d, d * d
