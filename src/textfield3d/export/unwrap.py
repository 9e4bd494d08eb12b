"""UV unwrapping: project charts flat, cut those that would pack badly or that meet themselves, and pack them."""

from typing import NamedTuple

import numpy as np
from numba import njit

from textfield3d.export.charts import Charts
from textfield3d.export.pack import pack

_GAPS = 4 / 1024, 3 / 1024  # of the texture's side, between charts: as a rule, and when they are many
_LEAST_GAP_TEXELS = 2
_CROWDED_GAP = 0.3  # the most, as a share of the side that each chart would have in a regular grid
_TURNS = np.exp(1j * np.linspace(0, np.pi / 2, 12, endpoint=False))
_CUTS = 3
# These are in the units of `Charts`.
_LONGEST = 0.6
_BOX_RATIO, _MOST_EMPTY = 2.0, 0.002  # A chart's bounding box may be this many times its area, and this much more.
_NEAR, _APART = 0.005, 0.02  # Places in a chart that are about a gap from each other may differ in height by this.


class Atlas(NamedTuple):
    source: np.ndarray  # [W]: the input vertex of which each new vertex is a copy
    faces: np.ndarray  # [F, 3] into the new vertices, in the input's order
    uvs: np.ndarray  # [W, 2]
    charts: np.ndarray  # [F]
    size: int  # texels a side


def unwrap(vertices: np.ndarray, faces: np.ndarray, size: int) -> Atlas:
    """An atlas of `size` texels a side for a closed mesh, in which no two faces overlap and none is mirrored."""
    charts = Charts(vertices, faces)
    for _ in range(_CUTS):
        _cut_awkward(charts)
    _cut_clashing(charts)
    flat, boxes = _laid_flat(charts)
    keys = charts.labels[:, None] * len(vertices) + faces
    keys, firsts, new_faces = np.unique(keys, return_index=True, return_inverse=True)
    owner, source = np.divmod(keys, len(vertices))
    # A chart grows by what its slanted faces lose in projection, so that all have as many texels for their area.
    growth = np.sqrt((np.bincount(charts.labels, charts.areas) + 1e-30) / (charts.shadows() + 1e-30))
    gaps = (min(max(gap, _LEAST_GAP_TEXELS / size), _CROWDED_GAP / len(boxes) ** 0.5) for gap in _GAPS)
    uvs = pack(flat.ravel()[firsts] * growth[owner], owner, new_faces, charts.lengths[charts.seams].sum(), *gaps)
    return Atlas(source, new_faces, uvs, charts.labels, size)


def _cut_awkward(charts: Charts) -> None:
    """Cut across the charts that are long, and those that leave much of their box empty, such as rings."""
    flat, boxes = _laid_flat(charts)
    shadows = charts.shadows()
    hollow = boxes.real * boxes.imag > _MOST_EMPTY + _BOX_RATIO * shadows
    lengths = boxes.real / np.maximum(np.ceil(boxes.real / _LONGEST), 1 + hollow) + 1e-12
    charts.split(flat.real.mean(1) // lengths[charts.labels])
    charts.tidy()


def _cut_clashing(charts: Charts) -> None:
    """Cut each chart that meets itself, midway between two faces that meet, until none does."""
    corners, suspects = charts.projected(), np.arange(len(charts.labels))
    lows, highs, middles = corners.min(1), corners.max(1), corners.mean(1)
    while True:
        order = suspects[np.lexsort((lows[suspects, 0], charts.labels[suspects]))]
        clashes = np.full((len(charts.directions), 2), -1)
        _find_clashes(corners, lows, highs, charts.seams, charts.labels, order, clashes)
        suspects = np.flatnonzero(clashes[charts.labels, 0] >= 0)
        if not len(suspects):
            return
        pairs, sides = clashes[charts.labels[suspects]], np.zeros(len(corners), np.int64)
        sides[suspects] = np.square(middles[pairs] - middles[suspects, None]).sum(2).argmin(1)
        sides[pairs] = 0, 1
        charts.split(sides)


def _laid_flat(charts: Charts) -> tuple[np.ndarray, np.ndarray]:
    """Corners [F, 3] and each chart's width and height [C], as complex numbers.

    Each chart is turned to its smallest bounding box, lies wider than tall, and starts at 0.
    """
    corners, (face, edge) = charts.projected(), charts.seams.nonzero()
    flat, order = corners[..., 0] + 1j * corners[..., 1], np.argsort(charts.labels[face])
    face, edge, numbers = face[order], edge[order], np.arange(len(charts.directions))
    starts = np.searchsorted(charts.labels[face], numbers)
    turned = (flat[face, edge, None] * _TURNS).view(np.float64)
    low, high = (bound.reduceat(turned, starts).view(np.complex128) for bound in (np.minimum, np.maximum))
    best = ((high - low).real * (high - low).imag).argmin(1)
    low, boxes = low[numbers, best], (high - low)[numbers, best]
    flat = flat * _TURNS[best][charts.labels, None] - low[charts.labels, None]
    tall = boxes.imag > boxes.real
    laid = np.where(tall[charts.labels, None], 1j * flat + boxes.imag[charts.labels, None], flat)
    return laid, np.where(tall, 1j * boxes.conj(), boxes)


@njit(cache=True, nogil=True, error_model="numpy")
def _find_clashes(
    corners: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    seams: np.ndarray,
    charts: np.ndarray,
    order: np.ndarray,
    clashes: np.ndarray,
) -> None:
    """Note two faces in `clashes` [C, 2] for each chart that meets itself. `order` is by chart, then from the left.

    No face is folded over, so wherever a chart covers itself, one of its `seams` [F, 3] runs through a face.
    """
    for n in range(len(order)):
        a = order[n]
        for m in range(n + 1, len(order)):
            b = order[m]
            if charts[b] != charts[a] or clashes[charts[a], 0] >= 0 or lows[b, 0] > highs[a, 0] + _NEAR:
                break
            if lows[b, 1] > highs[a, 1] + _NEAR or lows[a, 1] > highs[b, 1] + _NEAR:
                continue
            for k in range(6):
                face, other = (a, b) if k < 3 else (b, a)
                if seams[face, k % 3] and _meets(corners, face, k % 3, other):
                    clashes[charts[a], 0], clashes[charts[a], 1] = a, b


@njit(nogil=True, error_model="numpy")
def _meets(corners: np.ndarray, face: int, edge: int, other: int) -> bool:
    """Whether an edge of `face` enters `other`, or passes near one of its corners at another height."""
    x, y, z = corners[face, edge, 0], corners[face, edge, 1], corners[face, edge, 2]
    dx, dy, dz = corners[face, edge - 2, 0] - x, corners[face, edge - 2, 1] - y, corners[face, edge - 2, 2] - z
    enters, leaves = 0.0, 1.0
    for k in range(3):
        px, py, pz = corners[other, k, 0] - x, corners[other, k, 1] - y, corners[other, k, 2] - z
        t = min(max((px * dx + py * dy) / (dx * dx + dy * dy), 0.0), 1.0)
        if max(abs(px - t * dx), abs(py - t * dy)) < _NEAR and abs(pz - t * dz) > _APART:
            return True
        ex, ey = corners[other, k - 2, 0] - x - px, corners[other, k - 2, 1] - y - py
        depth, rate = ex * py - ey * px - 1e-15, ey * dx - ex * dy  # how far inside this side the edge starts and goes
        if rate > 0:
            enters = max(enters, -depth / rate)
        elif rate < 0:
            leaves = min(leaves, -depth / rate)
        elif depth < 0:
            leaves = 0.0
    return enters < leaves
