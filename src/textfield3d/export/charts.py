"""Dividing a closed surface into charts: patches of faces that point roughly one way, and so can be projected flat."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from textfield3d.geometry.mesh import area_vectors, unit

_GROW_COSINE = 0.6
_LEAST_COSINE = 0.3  # A chart may take a face at this slant, to shorten a seam or save a chart.
_SMALL = 0.002  # of the surface: a chart that its neighbours take over if they can
_FACING = 0.6  # what facing a chart's way is worth to a face, against having its whole border in that chart
_SWEEPS = 4


class Charts:
    """Lengths are in units of the side of a square that has the surface's area."""

    def __init__(self, vertices: np.ndarray, faces: np.ndarray) -> None:
        vectors = area_vectors(vertices, faces)
        areas = np.linalg.norm(vectors, axis=1)
        self.triangles, self.areas = vertices[faces] / areas.sum() ** 0.5, areas / areas.sum()
        self.normals = np.where(areas[:, None] > 1e-30, unit(vectors), (0.0, 1.0, 0.0))
        self.lengths = np.linalg.norm(self.triangles - np.roll(self.triangles, -1, 1), axis=2)
        self.neighbours = _neighbours(faces)
        self.labels = np.full(len(faces), -1)  # each face's chart
        self.directions = self.normals  # each chart's, along which it is projected
        _grow(self.normals, np.argsort(-areas), self.neighbours, self.labels, np.empty_like(self.labels))
        self.tidy()

    @property
    def seams(self) -> np.ndarray:
        """[F, 3]: whether the edge from each corner to the next borders another chart."""
        return self.labels[self.neighbours] != self.labels[:, None]

    def projected(self) -> np.ndarray:
        """[F, 3, 3]: each corner's place across and down its chart, seen from outside, and its height."""
        right = unit(np.cross(np.eye(3)[np.abs(self.directions).argmin(1)], self.directions))
        return self.triangles @ np.stack([right, np.cross(right, self.directions), self.directions], 2)[self.labels]

    def shadows(self) -> np.ndarray:
        """[C]: each chart's area when projected."""
        return np.bincount(self.labels, self.areas * np.einsum("fc,fc->f", self.normals, self.directions[self.labels]))

    def split(self, pieces: np.ndarray) -> None:
        """Make a chart of each connected patch of a chart whose faces have equal `pieces` [F]."""
        count, joined = len(pieces), ~self.seams & (pieces[self.neighbours] == pieces[:, None])
        others = np.where(joined, self.neighbours, np.arange(count)[:, None]).ravel()
        links = csr_array((np.ones(len(others)), others, 3 * np.arange(count + 1)), (count, count))
        count, labels = connected_components(links, directed=False)
        parents = np.empty(count, np.int64)
        parents[labels] = self.labels
        self.labels, self.directions = labels.astype(np.int64), self.directions[parents]

    def tidy(self) -> None:
        """Smooth the seams, and let small charts be taken over."""
        for _ in range(_SWEEPS):
            appeal = np.log((np.bincount(self.labels, self.areas) / _SMALL).clip(1e-12, 1))
            _choose(self.normals, self.neighbours, self.lengths, self.directions, appeal, self.labels)
        self.split(self.labels)


def _neighbours(faces: np.ndarray) -> np.ndarray:
    """[F, 3]: the face across each edge."""
    following = np.roll(faces, -1, 1)
    pairs = np.argsort((np.minimum(faces, following) * (faces.max() + 1) + np.maximum(faces, following)).ravel())
    across = np.empty(faces.size, np.int64)
    across[pairs] = pairs.reshape(-1, 2)[:, ::-1].ravel() // 3
    return across.reshape(-1, 3)


@njit(cache=True, nogil=True)
def _grow(
    normals: np.ndarray, order: np.ndarray, neighbours: np.ndarray, labels: np.ndarray, queue: np.ndarray
) -> None:
    """Each face in `order` that is still free gives its number to all that it reaches."""
    for first in order:
        if labels[first] >= 0:
            continue
        labels[first] = queue[0] = first
        done, size = 0, 1
        while done < size:
            for k in range(3):
                other = neighbours[queue[done], k]
                if labels[other] < 0 and _dot(normals, other, normals, first) > _GROW_COSINE:
                    labels[other], queue[size] = first, other
                    size += 1
            done += 1


@njit(cache=True, nogil=True, error_model="numpy")
def _choose(
    normals: np.ndarray,
    neighbours: np.ndarray,
    lengths: np.ndarray,
    directions: np.ndarray,
    appeal: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Each face joins the chart that suits it best, of its own and its neighbours'."""
    for face in range(len(labels)):
        around = labels[neighbours[face, 0]], labels[neighbours[face, 1]], labels[neighbours[face, 2]]
        if around[0] == around[1] == around[2] == labels[face]:
            continue
        best, perimeter = -np.inf, lengths[face, 0] + lengths[face, 1] + lengths[face, 2]
        for chart in (labels[face], around[0], around[1], around[2]):
            cosine = _dot(normals, face, directions, chart)
            score = _FACING * cosine + appeal[chart]
            for k in range(3):
                score += lengths[face, k] / perimeter * (around[k] == chart)
            if cosine > _LEAST_COSINE and score > best:
                labels[face], best = chart, score


@njit(nogil=True)
def _dot(a: np.ndarray, m: int, b: np.ndarray, n: int) -> float:
    return a[m, 0] * b[n, 0] + a[m, 1] * b[n, 1] + a[m, 2] * b[n, 2]
