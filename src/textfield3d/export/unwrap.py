"""UV unwrapping: grow charts of faces that point roughly one way, project each flat, and pack them on shelves."""

from typing import NamedTuple

import numpy as np
from numba import njit

from textfield3d.geometry.mesh import area_vectors, unit
from textfield3d.geometry.rasteriser import Fragments, rasterise

_GROW_COSINE = 0.55
_ABSORB_COSINE = 0.2  # A chart may take a stray face at this slant, to save it becoming a chart of its own.
_TURNS = np.linspace(0, np.pi / 2, 12, endpoint=False)
_GUTTER = 3 / 1024  # on each side of a chart


class Atlas(NamedTuple):
    source: np.ndarray  # [W]: the input vertex of which each new vertex is a copy
    faces: np.ndarray  # [F, 3] into the new vertices, in the input's order
    uvs: np.ndarray  # [W, 2]
    texels: Fragments  # the face under each texel


def unwrap(vertices: np.ndarray, faces: np.ndarray, size: int) -> Atlas:
    """An atlas of `size` texels a side for a closed mesh, in which no texel belongs to two places."""
    vectors = area_vectors(vertices, faces)
    neighbours = _neighbours(faces)
    layers = np.zeros(len(faces), np.int64)
    while True:
        chart, directions = _grow_charts(
            unit(vectors), np.argsort(-np.linalg.norm(vectors, axis=1)), neighbours, layers
        )
        keys, new_faces = np.unique(chart[:, None] * len(vertices) + faces, return_inverse=True)
        owner, source = np.divmod(keys, len(vertices))
        uvs = _pack(*_flatten(vertices[source], owner, directions), owner, size)
        # A chart that spirals covers itself. Its top and bottom then differ, and the top is cut loose.
        height = np.einsum("wc,wc->w", vertices[source], directions[owner])
        top, bottom = (rasterise(np.column_stack([uvs, sign * height]), new_faces, size) for sign in (-1, 1))
        doubled = top.face != bottom.face
        covering = top.face[doubled][-top.depth[doubled] - bottom.depth[doubled] > 1e-4 * np.ptp(vertices)]
        if not len(covering):
            return Atlas(source, new_faces, uvs, top)
        layers[covering] += layers.max() + 1


def _neighbours(faces: np.ndarray) -> np.ndarray:
    """[F, 3]: the face across each edge."""
    ends = np.sort(np.stack([faces, np.roll(faces, -1, 1)], -1).reshape(-1, 2))
    pairs = np.argsort(ends[:, 0] * (faces.max() + 1) + ends[:, 1]).reshape(-1, 2)
    across = np.empty(faces.size, np.int64)
    across[pairs] = pairs[:, ::-1] // 3
    return across.reshape(-1, 3)


@njit(cache=True, nogil=True)
def _grow_charts(
    normals: np.ndarray, seeds: np.ndarray, neighbours: np.ndarray, layers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each face's chart [F], and each chart's direction [C, 3]. No chart spans two `layers`."""
    chart, queue, founders = (
        np.full(len(normals), -1),
        np.empty(len(normals), np.int64),
        np.empty(len(normals), np.int64),
    )
    count = 0

    def fits(face: int, index: int, cosine: float) -> bool:
        seed = founders[index]
        dot = (
            normals[face, 0] * normals[seed, 0]
            + normals[face, 1] * normals[seed, 1]
            + normals[face, 2] * normals[seed, 2]
        )
        return bool(dot > cosine and layers[face] == layers[seed])

    for seed in seeds:
        if chart[seed] >= 0:
            continue
        chart[seed], founders[count], queue[0] = count, seed, seed
        done, size = 0, 1
        while done < size:
            for other in neighbours[queue[done]]:
                if chart[other] < 0 and fits(other, count, _GROW_COSINE):
                    chart[other], queue[size] = count, other
                    size += 1
            done += 1
        strays = size
        for face in queue[: size if size <= 8 else 0]:
            for other in neighbours[face]:
                if chart[face] == count and 0 <= chart[other] < count and fits(face, chart[other], _ABSORB_COSINE):
                    chart[face] = chart[other]
                    strays -= 1
        count += strays > 0
    return chart, normals[founders[:count]]


def _flatten(points: np.ndarray, owner: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`points` [W, 3], sorted by `owner`, in their charts' planes [W, 2], and each chart's width and height [C, 2].

    Each chart is turned to its smallest bounding box, lies wider than tall, and starts at (0, 0).
    """
    right = unit(np.cross(np.eye(3)[np.abs(directions).argmin(1)], directions))
    plane = np.einsum("wc,wc->w", points, (right + 1j * np.cross(right, directions))[owner])
    turned = (plane[:, None] * np.exp(1j * _TURNS)).view(np.float64).reshape(len(points), -1, 2)
    starts = np.searchsorted(owner, np.arange(len(directions)))
    low = np.minimum.reduceat(turned, starts)
    boxes = np.maximum.reduceat(turned, starts) - low
    best = boxes.prod(-1).argmin(1)
    flat, boxes = (turned - low[owner])[np.arange(len(points)), best[owner]], boxes[np.arange(len(best)), best]
    upright = np.column_stack([flat[:, 1], boxes[owner, 0] - flat[:, 0]])
    return np.where((boxes[:, 1] > boxes[:, 0])[owner, None], upright, flat), -np.sort(-boxes)


def _pack(flat: np.ndarray, boxes: np.ndarray, owner: np.ndarray, size: int) -> np.ndarray:
    """UVs [W, 2], at the largest common scale at which the charts fit the unit square."""
    gutter = min(max(_GUTTER, 1 / size), 0.25 / np.sqrt(len(boxes)))
    order = np.argsort(-boxes[:, 1])
    places = np.empty_like(boxes)
    fits, too_large = 0.0, 1 / boxes.max()
    for _ in range(14):
        scale = (fits + too_large) / 2
        fits, too_large = (scale, too_large) if _shelve(boxes * scale + 2 * gutter, order, places) else (fits, scale)
    _shelve(boxes * fits + 2 * gutter, order, places)
    return flat * fits + places[owner] + gutter


@njit(cache=True, nogil=True)
def _shelve(boxes: np.ndarray, order: np.ndarray, places: np.ndarray) -> bool:
    """Put each box, tallest first, in the first free space that holds it. The rest of that space stays free."""
    spaces = np.zeros((len(boxes) + 1, 4))  # x, y, width, height; the first is the floor that has no shelf yet
    spaces[0, 2:] = 1
    for count, box in enumerate(order):
        width, height = boxes[box, 0], boxes[box, 1]
        free = count
        while free >= 0 and (spaces[free, 2] < width or spaces[free, 3] < height):
            free -= 1
        if free < 0:
            return False
        x, y, room = spaces[free, 0], spaces[free, 1], spaces[free, 2]
        places[box, 0], places[box, 1] = x, y
        spaces[count + 1, 0], spaces[count + 1, 1], spaces[count + 1, 2], spaces[count + 1, 3] = (
            x + width,
            y,
            room - width,
            height,
        )
        spaces[free, 1] += height
        spaces[free, 3] -= height
    return True
