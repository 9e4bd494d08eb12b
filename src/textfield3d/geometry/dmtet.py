"""Marching tetrahedra on a deformable grid (DMTet), with gradients, for a batch of fields."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, softplus

from textfield3d.geometry.batch import Surfaces, read_ragged, take
from textfield3d.geometry.tetrahedra import triangulate, zero_crossings

_POINTS_IN_CACHE = 32_768


class Extraction(NamedTuple):
    surfaces: Surfaces  # closed and never empty, in the cube from -0.5 to 0.5
    regulariser: Tensor  # GET3D's loss on edges whose ends differ in sign, against floaters and hidden faces
    emptiness: Tensor  # the mean size of the SDF in fields that had no surface, summed over them


def extract_surfaces(shape: Callable[[Tensor], Tensor], count: int, cells: int, device: torch.device) -> Extraction:
    """`shape` maps points [count, N, 3] to [count, N, 1 or 4]: the SDF, and perhaps the node's offset in cells.

    The whole grid is read without gradients, and then again, with them, only at the nodes beside the surface.
    Departure: the grid's border is always outside, so that every mesh is closed.
    """
    nodes, interior = _grid(cells, device)
    with torch.no_grad():
        chunks = nodes.split(max(1, _POINTS_IN_CACHE // count) if device.type == "cpu" else len(nodes))
        field = torch.cat([shape(chunk.expand(count, -1, -1))[..., 0] for chunk in chunks], 1).nan_to_num()
        inside = (field < 0) & interior
        empty = ~inside.any(1) | (inside == interior).all(1)
        inside[:, np.ravel_multi_index((cells // 2,) * 3, (cells + 1,) * 3)] |= empty
        sdf = torch.where(inside, -1, 1) * field.abs().clamp(min=1e-6)
        learned = (inside == (field < 0)) & ~empty[:, None]

    # Stacked along x, the grids are one grid, and their borders keep the meshes apart.
    stacked = inside.view(-1, cells + 1, cells + 1).cpu().numpy()
    edges, faces = (torch.from_numpy(array.T.copy()).to(device) for array in triangulate(stacked))
    used = torch.zeros(sdf.numel(), dtype=torch.bool, device=device).index_fill(0, edges.flatten(), True)
    near, ends = used.nonzero()[:, 0], take(used.cumsum(0)[None] - 1, edges)[0]
    owners, places = near // len(nodes), take(nodes.T, near % len(nodes))

    read = read_ragged(shape, places, owners, count)
    read = read.where(learned.flatten()[near], read.detach())
    values = take(sdf.flatten()[near] + (read[:1] - read[:1].detach()), ends)[0]
    vertices = zero_crossings(take(places + read[1:] / cells if len(read) > 1 else places, ends), values)

    vertex_owners = edges[0] // len(nodes)
    counts = (owner.bincount(minlength=count).tolist() for owner in (vertex_owners, vertex_owners[faces[0]]))
    # Scoring each end as a logit against the other end's sign comes to this.
    regulariser = softplus(values.abs()).mean(1).sum()
    emptiness = field.new_zeros(())
    if empty.any():
        emptiness = (shape(nodes[::7].expand(count, -1, -1))[..., 0].abs().mean(1) * empty).sum()
    return Extraction(Surfaces(vertices, faces, *counts), regulariser, emptiness)


@cache
def _grid(cells: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The nodes [N, 3], and which [N] are off the border."""
    line = torch.linspace(-0.5, 0.5, cells + 1, device=device)
    interior = pad(torch.ones((cells - 1,) * 3, dtype=torch.bool, device=device), (1,) * 6)
    return torch.cartesian_prod(line, line, line), interior.flatten()
