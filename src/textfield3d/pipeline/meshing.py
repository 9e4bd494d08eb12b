"""A field that holds one object becomes a closed, textured mesh."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from textfield3d.export.bake import bake
from textfield3d.export.decimate import decimate
from textfield3d.export.sharpen import corner_normals, sharpen
from textfield3d.export.unwrap import unwrap
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.dmtet import extract_surfaces
from textfield3d.geometry.mesh import Mesh, Texture, vertex_normals
from textfield3d.geometry.surface import extract_surface, without_specks
from textfield3d.model.generator import Field

_FINE_CELLS, _DRAFT_CELLS = 80, 48
_COARSER_CELLS = (48, 28, 16, 8, 4)  # for a surface with more holes or pieces than the face budget can hold
_POINTS_IN_CACHE = 8192
_SHARPENING_REACH = 0.008  # of the cube
_DIGEST = np.sqrt([2, 3, 5])  # Equal products with this are equal normals.


@torch.no_grad()
def build_mesh(field: Field, face_budget: int, texture_size: int, size: float = 1.0) -> Mesh:
    """A mesh whose longest side is `size`, standing on y = 0 and centred in x and z."""
    finest = field.grid_cells or _FINE_CELLS
    for cells in (finest, *(cells for cells in _COARSER_CELLS if cells < finest)):
        # Decimation can shrink a small piece to a speck.
        vertices, faces = without_specks(*decimate(*_surface(field, cells), face_budget))
        if len(faces) <= face_budget:
            break
    vertices = vertices if field.grid_cells else sharpen(vertices, faces, _SHARPENING_REACH)
    atlas = unwrap(vertices, faces, texture_size)
    pixels = bake(atlas, vertices[atlas.source] / _scale(field), lambda points: _read(field, field.colour, points))
    texture = Texture(pixels, ("clamp", "clamp"))

    low, high = vertices.min(0), vertices.max(0)
    placed = (vertices - (low + (high - low) * (0.5, 0, 0.5))) * (size / (high - low).max())
    # A vertex of the atlas becomes one for each normal that its corners have.
    corners, normals = atlas.faces.ravel(), corner_normals(vertices, faces).reshape(-1, 3)
    _, firsts, indices = np.unique(corners + 1j * (normals @ _DIGEST), return_index=True, return_inverse=True)
    copied = corners[firsts]
    appearance = {"normals": normals[firsts], "uvs": atlas.uvs[copied], "texture": texture}
    return Mesh.create(placed[atlas.source[copied]], indices.reshape(-1, 3), **appearance)


@torch.no_grad()
def draft_mesh(field: Field) -> Mesh:
    """A quick mesh with vertex colours, good enough for a small picture."""
    vertices, faces = _surface(field, field.grid_cells or _DRAFT_CELLS)
    colours = to_linear(_read(field, field.colour, (vertices / _scale(field)).astype(np.float32)))
    return Mesh.create(vertices, faces, normals=vertex_normals(vertices, faces), colours=colours)


def _surface(field: Field, cells: int) -> tuple[np.ndarray, np.ndarray]:
    if field.grid_cells:
        surfaces = extract_surfaces(field.shape, 1, cells, field.scale.device).surfaces
        vertices, faces = (
            tensor.T.contiguous().cpu().numpy() for tensor in (surfaces.vertices.double(), surfaces.faces)
        )
    else:
        vertices, faces = extract_surface(lambda points: _read(field, field.shape, points)[:, 0], cells)
    return without_specks(vertices * _scale(field), faces)  # Scaling can shrink a small piece to a speck too.


def _scale(field: Field) -> np.ndarray:
    return (field.scale[0] / field.scale.max()).cpu().numpy()


def _read(field: Field, function: Callable[[Tensor], Tensor], points: np.ndarray) -> np.ndarray:
    chunks = torch.from_numpy(points).to(field.scale.device)[None].split(_POINTS_IN_CACHE, 1)
    return torch.cat([function(chunk)[0] for chunk in chunks]).cpu().numpy()
