"""Batches of triangle meshes as tensors. Coordinates come first, as in [3, V], which is several times faster."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

_LONGEST_SIDE, _RADIUS = 0.8, 0.49


def take(values: Tensor, index: Tensor) -> Tensor:
    """`values[:, index]`. Unlike indexing, this has a backward pass that gives the same bits on every CPU run."""
    return values.gather(1, index.reshape(1, -1).expand(len(values), -1)).unflatten(1, index.shape)


def directions(vectors: Tensor) -> Tensor:
    """`vectors` [3, N] at length one; zero stays zero."""
    return vectors * (vectors.square().sum(0) + 1e-24).rsqrt()


def ranks(owners: Tensor, count: int) -> Tensor:
    """[N]: each entry's place among its equals, in `owners` [N] that rise from 0 to below `count`."""
    starts = torch.searchsorted(owners, torch.arange(count, device=owners.device))
    return torch.arange(len(owners), device=owners.device) - starts[owners]


def read_ragged(field: Callable[[Tensor], Tensor], points: Tensor, owners: Tensor, count: int) -> Tensor:
    """[C, N]: `field`, from [count, M, 3] to [count, M, C], at `points` [3, N] that belong to rising `owners` [N]."""
    slots = ranks(owners, count)
    width = int(slots.max()) + 1 if len(slots) else 1
    slots = slots + owners * width
    padded = points.new_zeros(count * width, 3).index_copy(0, slots, points.T)
    return take(field(padded.unflatten(0, (count, width))).flatten(0, 1).T, slots)


class Surfaces(NamedTuple):
    """Meshes, one after another."""

    vertices: Tensor  # [3, V]
    faces: Tensor  # [3, F], indexing all the vertices
    vertex_counts: list[int]
    face_counts: list[int]

    @classmethod
    def single(cls, vertices: np.ndarray, faces: np.ndarray) -> "Surfaces":
        """One mesh, from `vertices` [V, 3] and `faces` [F, 3]."""
        positions = torch.from_numpy(vertices.T.astype(np.float32, order="C"))
        return cls(positions, torch.from_numpy(faces.T.copy()), [len(vertices)], [len(faces)])

    def vertex_owners(self) -> Tensor:
        """[V]: the mesh of each vertex."""
        return torch.repeat_interleave(torch.tensor(self.vertex_counts, device=self.faces.device))

    def face_normals(self, face: Tensor | slice = slice(None)) -> Tensor:
        """[3, F], each as long as twice its face's area."""
        a, b, c = take(self.vertices, self.faces[:, face]).unbind(1)
        (ux, uy, uz), (vx, vy, vz) = b - a, c - a
        return torch.stack([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])

    def vertex_normals(self) -> Tensor:
        """[3, V] unit normals, weighted by area."""
        normals, sums = self.face_normals(), torch.zeros_like(self.vertices)
        for corner in self.faces:
            sums = sums.scatter_add(1, corner.expand(3, -1), normals)
        return directions(sums)

    def interpolate(self, values: Tensor, face: Tensor, weights: Tensor) -> Tensor:
        """[C, N]: per-vertex `values` [C, V] at barycentric `weights` [3, N] on the faces `face` [N]."""
        return (take(values, take(self.faces, face)) * weights).sum(1)

    def sample_points(self, count: int, random: torch.Generator | None = None) -> Tensor:
        """[B, count, 3], uniform by area. Each point moves with its triangle."""
        device = self.faces.device
        chance = torch.rand(3, len(self.face_counts), count, generator=random, device=device)
        with torch.no_grad():
            areas = self.face_normals().square().sum(0).sqrt().double().cumsum(0)
            lasts = torch.tensor(self.face_counts, device=device).cumsum(0) - 1
            totals = torch.cat([areas.new_zeros(1), areas[lasts]])[:, None]
            face = torch.searchsorted(areas, totals[:-1].lerp(totals[1:], chance[0].double()), right=True)
        root, share = chance[1].flatten().sqrt(), chance[2].flatten()
        weights = torch.stack([1 - root, root * share, root * (1 - share)])
        points = self.interpolate(self.vertices, face.minimum(lasts[:, None]).flatten(), weights)
        return points.T.unflatten(0, face.shape)

    def framed(self) -> "Surfaces":
        """Each mesh centred and scaled for the training cameras.

        The paper scales the longest side to 0.8 (B.1). Departure: a box would then overflow the picture, so the radius
        is at most 0.49 too.
        """
        moved = []
        for vertices in self.vertices.split(self.vertex_counts, 1):
            low, high = vertices.amin(1, keepdim=True), vertices.amax(1, keepdim=True)
            centred = vertices - (low + high) / 2
            radius = centred.square().sum(0).max().sqrt()
            moved.append(centred * torch.minimum(_LONGEST_SIDE / (high - low).max(), _RADIUS / radius))
        return self._replace(vertices=torch.cat(moved, 1))
