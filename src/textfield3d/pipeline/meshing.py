"""A field that holds one object becomes a closed, textured mesh."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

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

Shape = tuple[np.ndarray, np.ndarray]  # vertices and faces

_LEAST_LEVEL_TEXTURE = 128
_FINE_CELLS, _DRAFT_CELLS = 80, 48
_COARSER_CELLS = (48, 28, 16, 8, 4)  # for a surface with more holes or pieces than the face budget can hold
_POINTS_IN_CACHE = 8192
_SHARPENING_REACH = 0.008  # of the cube
_DIGEST = np.sqrt([2, 3, 5])  # Equal products with this are equal normals.


def build_mesh(field: Field, face_budget: int, texture_size: int, size: float = 1.0) -> Mesh:
    """A mesh whose longest side is `size`, standing on y = 0 and centred in x and z."""
    return build_levels(field, face_budget, texture_size, size, 1)[0]


@torch.no_grad()
def build_levels(field: Field, face_budget: int, texture_size: int, size: float, count: int) -> list[Mesh]:
    """That mesh, and more in its frame, each with half the faces and half the texture's side of the one before."""
    surface, shapes = cache(partial(_surface, field)), []
    for _ in range(count):
        shapes.append(_simplified(field, surface, face_budget))
        face_budget = max(len(shapes[-1][1]) // 2, 12)
    low, high = shapes[0][0].min(0), shapes[0][0].max(0)
    origin, scale = low + (high - low) * (0.5, 0, 0.5), size / (high - low).max()
    sides = (max(texture_size >> level, min(texture_size, _LEAST_LEVEL_TEXTURE)) for level in range(count))
    meshes = (_textured(field, *shape, side) for shape, side in zip(shapes, sides, strict=True))
    return [replace(mesh, vertices=(mesh.vertices - origin) * scale) for mesh in meshes]


def _simplified(field: Field, surface: Callable[[int], Shape], face_budget: int) -> Shape:
    finest = field.grid_cells or _FINE_CELLS
    for cells in (finest, *(cells for cells in _COARSER_CELLS if cells < finest)):
        # Decimation can shrink a small piece to a speck.
        vertices, faces = without_specks(*decimate(*surface(cells), face_budget))
        if len(faces) <= face_budget:
            break
    return vertices if field.grid_cells else sharpen(vertices, faces, _SHARPENING_REACH), faces


def _textured(field: Field, vertices: np.ndarray, faces: np.ndarray, texture_size: int) -> Mesh:
    atlas = unwrap(vertices, faces, texture_size)
    pixels = bake(atlas, vertices[atlas.source] / _scale(field), lambda points: _read(field, field.colour, points))
    texture = Texture(pixels, ("clamp", "clamp"))
    # A vertex of the atlas becomes one for each normal that its corners have.
    corners, normals = atlas.faces.ravel(), corner_normals(vertices, faces).reshape(-1, 3)
    _, firsts, indices = np.unique(corners + 1j * (normals @ _DIGEST), return_index=True, return_inverse=True)
    copied = corners[firsts]
    appearance = {"normals": normals[firsts], "uvs": atlas.uvs[copied], "texture": texture}
    return Mesh.create(vertices[atlas.source[copied]], indices.reshape(-1, 3), **appearance)


@torch.no_grad()
def draft_mesh(field: Field) -> Mesh:
    """A quick mesh with vertex colours, good enough for a small picture."""
    vertices, faces = _surface(field, field.grid_cells or _DRAFT_CELLS)
    colours = to_linear(_read(field, field.colour, (vertices / _scale(field)).astype(np.float32)))
    return Mesh.create(vertices, faces, normals=vertex_normals(vertices, faces), colours=colours)


def _surface(field: Field, cells: int) -> Shape:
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
