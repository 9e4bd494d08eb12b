"""A design becomes a closed, textured mesh."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from textfield3d.export.bake import bake
from textfield3d.export.decimate import decimate
from textfield3d.export.unwrap import unwrap
from textfield3d.geometry.field import SDF_LIMIT
from textfield3d.geometry.mesh import Mesh, Texture, vertex_normals
from textfield3d.geometry.surface import extract_surface, without_specks
from textfield3d.model.backbone import Backbone
from textfield3d.model.generator import Design

# A coarser grid is used only if the surface has more holes or pieces than the face budget can hold.
_GRID_CELLS = (80, 48, 28, 16, 8, 4)
_POINTS_IN_CACHE = 8192
_CRISPNESS = 1.5  # Sharpens the blend of parts, and so the borders between colours.


@torch.no_grad()
def build_mesh(backbone: Backbone, design: Design, face_budget: int, texture_size: int, size: float = 1.0) -> Mesh:
    """A mesh whose longest side is `size`, standing on y = 0 and centred in x and z."""
    planes = backbone(design.code[None])
    scale = (design.scale / design.scale.max()).cpu().numpy()

    def read(points: np.ndarray, pick: Callable[[Tensor, Tensor], Tensor]) -> np.ndarray:
        chunks = torch.from_numpy(points).to(planes.device)[None].split(_POINTS_IN_CACHE, 1)
        return torch.cat([pick(*backbone.decode(planes, chunk))[0] for chunk in chunks]).cpu().numpy()

    def sdf(points: np.ndarray) -> np.ndarray:
        return read(points, lambda distance, _: distance * SDF_LIMIT)

    def colour(points: np.ndarray) -> np.ndarray:
        return read(points, lambda _, logits: (logits * _CRISPNESS).softmax(1).mT @ design.palette)

    for cells in _GRID_CELLS:
        vertices, faces = extract_surface(sdf, cells)
        # Scaling and decimation can each shrink a small piece to a speck.
        vertices, faces = without_specks(*decimate(*without_specks(vertices * scale, faces), face_budget))
        if len(faces) <= face_budget:
            break
    atlas = unwrap(vertices, faces, texture_size)
    texture = Texture(bake(atlas, vertices[atlas.source] / scale, colour), ("clamp", "clamp"))

    low, high = vertices.min(0), vertices.max(0)
    placed = (vertices - (low + (high - low) * (0.5, 0, 0.5))) * (size / (high - low).max())
    normals = vertex_normals(vertices, faces)
    return Mesh.create(placed[atlas.source], atlas.faces, normals=normals[atlas.source], uvs=atlas.uvs, texture=texture)
