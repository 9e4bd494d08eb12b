"""The part of rendering that has no gradient: Numba on a CPU, and plain PyTorch on any device."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from textfield3d.geometry.batch import Surfaces, ranks, take
from textfield3d.geometry.rasteriser import rasterise, trace_outline


class Visibility(NamedTuple):
    face: Tensor  # [B, H, W], as in `rasterise`
    outline: Tensor  # [2, B, H, W], as in `trace_outline`


def find_visible(projected: Tensor, surfaces: Surfaces, size: int) -> Visibility:
    """One picture a mesh. `projected` [3, V] holds x and y from 0 to 1, and a positive depth under perspective."""
    if projected.device.type != "cpu":
        return find_visible_reference(projected, surfaces, size)
    points, faces = projected.numpy().T.astype(np.float64, order="C"), surfaces.faces.numpy().T.copy()
    seen, outlines, start = [], [], 0
    for count in surfaces.face_counts:
        own = faces[start : start + count]
        face = rasterise(points, own, size, perspective=True).face.astype(np.int64)
        outline = trace_outline(points, own, face >= 0)
        seen.append(face + start * (face >= 0))
        outlines.append(outline + 3 * start * (outline >= 0))
        start += count
    return Visibility(torch.from_numpy(np.stack(seen)), torch.from_numpy(np.stack(outlines, 1)))


def find_visible_reference(projected: Tensor, surfaces: Surfaces, size: int) -> Visibility:
    """The same in plain PyTorch, which lists every pixel of every face's box and every line that an edge crosses."""
    corners = take(torch.cat([projected[:2] * size - 0.5, projected[2:]]), surfaces.faces)  # [xyz, corner, F]
    pictures = torch.repeat_interleave(torch.tensor(surfaces.face_counts, device=projected.device))
    shape = len(surfaces.face_counts), size, size

    low = corners[:2].amin(1).ceil().clamp(0, size).long()
    spans = (corners[:2].amax(1).floor().clamp(-1, size - 1).long() + 1 - low).clamp(min=0)
    face = torch.repeat_interleave(spans.prod(0) * (corners[2].amin(0) > 0))
    rank, width = ranks(face, len(pictures)), spans[0, face]
    x, y = low[0, face] + rank % width, low[1, face] + rank // width
    own = corners[:, :, face]
    weights = edge_functions(own[0] - x, own[1] - y)
    weights = weights / weights.sum(0)
    hit = weights.amin(0) >= -1e-6
    nearness = (weights / own[2]).sum(0)
    seen = _greatest(shape, ((pictures[face] * size + y) * size + x)[hit], nearness[hit], face[hit])

    covered, outlines = (seen >= 0).flatten(), []
    starts, ends = (one.mT.flatten(1) for one in (corners[:2], corners[:2].roll(-1, 1)))  # [xy, 3 F]
    for axis, (step, across) in enumerate([(1, size), (size, 1)]):
        first, last = (
            pick(starts[1 - axis], ends[1 - axis]).ceil().clamp(0, size).long()
            for pick in (torch.minimum, torch.maximum)
        )
        edge = torch.repeat_interleave(last - first)
        line = first[edge] + ranks(edge, len(first))
        start, end = starts[:, edge], ends[:, edge]
        along = start[axis].lerp(end[axis], (line - start[1 - axis]) / (end[1 - axis] - start[1 - axis]))
        pixel = pictures[edge // 3] * size**2 + line * across + along.clamp(0, size - 2).long() * step
        hit = (along >= 0) & (along < size - 1) & (covered[pixel] != covered[pixel + step])
        reach = torch.where(covered[pixel], along.frac(), 1 - along.frac())
        outlines.append(_greatest(shape, pixel[hit], reach[hit], edge[hit]))
    return Visibility(seen, torch.stack(outlines))


def edge_functions(x: Tensor, y: Tensor) -> Tensor:
    """[3, N]: the origin's barycentric weights, times twice the signed area, among corners `x` and `y` [3, N]."""
    return x.roll(-1, 0) * y.roll(1, 0) - y.roll(-1, 0) * x.roll(1, 0)


def _greatest(shape: tuple[int, int, int], pixels: Tensor, scores: Tensor, names: Tensor) -> Tensor:
    """For each pixel of `shape`, the one of `names` with the greatest score there, or -1."""
    best = scores.new_full(shape, -1).flatten().scatter_reduce(0, pixels, scores, "amax")
    winners = names.where(scores == best[pixels], -1)
    return names.new_full(shape, -1).flatten().scatter_reduce(0, pixels, winners, "amax").view(shape)
