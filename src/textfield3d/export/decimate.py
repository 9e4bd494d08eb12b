"""Quadric edge collapse (Garland and Heckbert, 1997) that keeps a closed manifold closed and manifold.

In place of a priority queue, each round prices every edge and collapses the cheapest that share no vertex.
"""

import numpy as np
from numba import njit

from textfield3d.export.handles import cut_handles
from textfield3d.geometry.mesh import area_vectors
from textfield3d.geometry.pieces import MIN_PIECE, piece_sizes
from textfield3d.geometry.triangles import cross, plane_of

_EVENNESS = 1e-5  # A charge on length, without which flat regions, where all collapses are free, turn into fans.
_TRUST = 1e-3  # Pulls the new vertex towards the edge's middle along directions that the quadric leaves open.
_FEW_FACES = 4000  # Under this, collapses are coarse enough to shrink thin parts, and rounds cheap enough to be many.
_VOLUME = 30.0  # the charge, there, on a collapse that changes the volume
_CHEAPEST = 0.1  # the share of the edges that a round takes, there; and anywhere, of those along which it cuts handles
_NEXT = 0b01_00_10_01  # Two bits each: the corners that follow corner 0, in turn.
_FACES_A_HANDLE = 50  # Handles are cut when there are fewer.


def decimate(vertices: np.ndarray, faces: np.ndarray, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """`budget` faces or just under, but at least four. Handles and pieces go if it has no room for them."""
    vertices, faces = np.array(vertices, np.float64, order="C"), np.array(faces, np.uint32, order="C")
    quadrics = _quadrics(vertices, faces)
    min_cosine, reach = 0.3, 1
    while (before := len(faces)) > budget:
        few = before < _FEW_FACES
        edges, costs, targets = _price_edges(
            vertices, faces, quadrics, _fans(vertices, faces) if few else np.empty((0, 5))
        )
        # By its leading bits alone a cost sorts in linear time, and edges that lie together stay together.
        order = np.argsort((costs.view(np.uint32) >> (16 if few else 21)).astype(np.uint16), kind="stable")
        handles = before / 4 - len(vertices) / 2 + 1  # by Euler's formula; further pieces hide some
        if handles * _FACES_A_HANDLE > before or reach > 2:
            vertices, faces, source = cut_handles(vertices, faces, edges[order[: int(len(order) * reach * _CHEAPEST)]])
            faces, quadrics = faces.astype(np.uint32), (quadrics / np.bincount(source)[:, None])[source]
            if len(faces) > before:
                continue
        # Far from the budget most edges are nearly free. Close to it, the order matters.
        share = 0.6 if before > 4 * budget else _CHEAPEST if few else 0.25
        order = order[: int(len(order) * reach * share) + 1]
        alive = np.ones(before, bool)
        _collapse(vertices, faces, quadrics, edges, targets, order, budget, min_cosine, alive)
        vertices, quadrics, faces = _compacted(vertices, quadrics, faces, alive)
        stuck = len(faces) == before and min_cosine < -1
        if stuck or len(faces) < 1.2 * budget:  # A piece that has shrunk to a speck leaves its faces to the others.
            sizes = piece_sizes(vertices, faces)
            if stuck and sizes.min() == 1:
                break
            kept = sizes > sizes.min() if stuck else sizes >= MIN_PIECE
            vertices, quadrics, faces = _compacted(vertices, quadrics, faces, kept[faces[:, 0]])
        if len(faces) < (0.992 if few else 0.98) * before:
            reach = max(reach // 2, 1)
        elif reach * _CHEAPEST < 1:  # The cheap edges are all forbidden: look further, and then allow sharper folds.
            reach *= 2
        else:
            min_cosine -= 0.3
    return vertices.copy(), faces.astype(np.int64)


def _compacted(
    vertices: np.ndarray, quadrics: np.ndarray, faces: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    vertex_count, face_count = _compact(vertices, quadrics, faces, kept)
    return vertices[:vertex_count], quadrics[:vertex_count], faces[:face_count]


def _fans(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V, 5]: the sum of area * plane over each vertex's present faces, and their area.

    A vertex that stays on that plane keeps the volume (Lindstrom and Turk, 1998).
    """
    vectors = area_vectors(vertices, faces)
    terms = *vectors.T, -np.einsum("fc,fc->f", vectors, vertices[faces[:, 0]]), np.linalg.norm(vectors, axis=1)
    return np.column_stack([np.bincount(faces.ravel(), term.repeat(3)) for term in terms])


@njit(cache=True, nogil=True, fastmath=True)
def _quadrics(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """[V, 10]: the upper triangle of each vertex's sum of area * plane * plane^T."""
    quadrics = np.zeros((len(vertices), 10))
    for face in range(len(faces)):
        x, y, z, d = plane_of(vertices, faces[face, 0], faces[face, 1], faces[face, 2])
        scale = 0.5 / (np.sqrt(x * x + y * y + z * z) + 1e-30)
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
    edges, costs, targets = np.empty((count, 2), np.uint32), np.empty(count, np.float32), np.empty((count, 3))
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
            costs[edge] = abs(error) + _EVENNESS * area * (dx * dx + dy * dy + dz * dz)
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
    order: np.ndarray,
    budget: int,
    min_cosine: float,
    alive: np.ndarray,
) -> None:
    """Collapse `edges` in `order` and in place, where that is safe. Faces that go are no longer `alive`."""
    # Vertex v's corners are corners[starts[v]:starts[v + 1]], each as four times its face plus its place in that.
    starts, corners = np.zeros(len(vertices) + 2, np.uint32), np.empty(faces.size, np.uint32)
    for row in range(len(faces)):
        for k in range(3):
            starts[faces[row, k] + 2] += 1
    for vertex in range(len(vertices)):
        starts[vertex + 2] += starts[vertex + 1]
    for row in range(len(faces)):
        for k in range(3):
            corners[starts[faces[row, k] + 1]] = 4 * row + k
            starts[faces[row, k] + 1] += 1

    moved, neighbour_of = np.zeros(len(vertices), np.bool_), np.full(len(vertices), -1, np.int32)
    remaining, least = len(faces), min_cosine * abs(min_cosine)
    for edge in order:
        a, b = edges[edge, 0], edges[edge, 1]
        if remaining <= budget:
            break
        if moved[a] or moved[b]:
            continue
        x, y, z = targets[edge, 0], targets[edge, 1], targets[edge, 2]
        shared = around = folds = 0
        for end in (a, b):
            ex, ey, ez = vertices[end, 0], vertices[end, 1], vertices[end, 2]
            for slot in range(starts[end], starts[end + 1]):
                face, k = np.uint32(corners[slot] >> 2), corners[slot] & 3
                u, v = faces[face, _NEXT >> 2 * k & 3], faces[face, _NEXT >> 2 * k + 2 & 3]
                if not alive[face]:
                    continue
                around += 1
                shared += neighbour_of[u] == edge
                neighbour_of[u] = edge
                ux, uy, uz = vertices[u, 0], vertices[u, 1], vertices[u, 2]
                dx, dy, dz = vertices[v, 0] - ux, vertices[v, 1] - uy, vertices[v, 2] - uz
                ox, oy, oz = cross(ux - ex, uy - ey, uz - ez, dx, dy, dz)
                nx, ny, nz = cross(ux - x, uy - y, uz - z, dx, dy, dz)
                dot = ox * nx + oy * ny + oz * nz
                squares = (ox * ox + oy * oy + oz * oz) * (nx * nx + ny * ny + nz * nz)
                folds += (dot * abs(dot) <= least * squares) & (u != a) & (u != b) & (v != a) & (v != b)
        # The link condition: a third shared neighbour would pinch the surface. Six faces around is a lone tetrahedron.
        if folds or shared != 2 or around <= 6:
            continue
        for slot in range(starts[b], starts[b + 1]):
            face = np.uint32(corners[slot] >> 2)
            alive[face] &= (faces[face, 0] != a) & (faces[face, 1] != a) & (faces[face, 2] != a)
            faces[face, corners[slot] & 3] = a
        vertices[a, 0], vertices[a, 1], vertices[a, 2] = x, y, z
        for term in range(10):
            quadrics[a, term] += quadrics[b, term]
        moved[a] = moved[b] = True
        remaining -= 2


@njit(cache=True, nogil=True)
def _compact(vertices: np.ndarray, quadrics: np.ndarray, faces: np.ndarray, kept: np.ndarray) -> tuple[int, int]:
    """Move the `kept` faces and their vertices to the front. Returns how many vertices and faces those are."""
    numbers, vertex_count, face_count = np.zeros(len(vertices), np.uint32), 0, 0
    for face in range(len(faces)):
        for k in range(3):
            faces[face_count, k] = faces[face, k]
            numbers[faces[face, k]] |= kept[face]
        face_count += kept[face]
    for vertex in range(len(vertices)):
        for axis in range(3):
            vertices[vertex_count, axis] = vertices[vertex, axis]
        for term in range(10):
            quadrics[vertex_count, term] = quadrics[vertex, term]
        numbers[vertex], vertex_count = vertex_count, vertex_count + numbers[vertex]
    for face in range(face_count):
        for k in range(3):
            faces[face, k] = numbers[faces[face, k]]
    return vertex_count, face_count


@njit(inline="always")
def _products(x: float, y: float, z: float, d: float) -> tuple[float, ...]:
    return x * x, x * y, x * z, x * d, y * y, y * z, y * d, z * z, z * d, d * d
