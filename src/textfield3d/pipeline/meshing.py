"""A field that holds one object becomes a closed, textured mesh."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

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
from textfield3d.geometry.pieces import without_specks
from textfield3d.geometry.surface import extract_surface
from textfield3d.model.generator import Field
from textfield3d.threads import in_order

Shape = tuple[np.ndarray, np.ndarray]  # vertices and faces

_LEAST_LEVEL_TEXTURE = 128
_FINE_CELLS, _DRAFT_CELLS = 80, 48
_FINEST_CELLS, _MOST_REFINED_FACES = 256, 1_000_000  # how far the grid is refined for a large face budget
_PALETTE_DETAIL, _FREE_DETAIL = 1 / 64, 1 / 256  # of the cube: a cell of the stem's planes, and of the paper's
_POINTS_AT_ONCE = 12_000
_SHARPENING_REACH = 0.008  # of the cube
_SHARPENED_FACES = (1000, 4000)  # The reach grows from nothing over these. A coarse mesh has no ripples, and shrinks.
_DIGEST = np.sqrt([2, 3, 5])  # Equal products with this are equal normals.


def build_mesh(field: Field, face_budget: int, texture_size: int, size: float = 1.0) -> Mesh:
    """A mesh whose longest side is `size`, standing on y = 0 and centred in x and z."""
    return build_levels(field, face_budget, texture_size, size, 1)[0]


@torch.no_grad()
def build_levels(field: Field, face_budget: int, texture_size: int, size: float, count: int) -> list[Mesh]:
    """That mesh, and more in its frame, each with half the faces and half the texture's side of the one before."""
    surface, shapes = _dense_surface(field, face_budget), []
    for _ in range(count):
        shapes.append(_simplified(field, surface, face_budget))
        face_budget = max(len(shapes[-1][1]) // 2, 12)
    low, high = shapes[0][0].min(0), shapes[0][0].max(0)
    origin, scale = low + (high - low) * (0.5, 0, 0.5), size / (high - low).max()
    sides = (max(texture_size >> level, min(texture_size, _LEAST_LEVEL_TEXTURE)) for level in range(count))
    meshes = (_textured(field, *shape, side) for shape, side in zip(shapes, sides, strict=True))
    return [replace(mesh, vertices=(mesh.vertices - origin) * scale) for mesh in meshes]


def _simplified(field: Field, surface: Shape, face_budget: int) -> Shape:
    vertices, faces = decimate(*surface, face_budget)
    reach = 0.0 if field.grid_cells else float(np.interp(len(faces), _SHARPENED_FACES, (0, _SHARPENING_REACH)))
    return sharpen(vertices, faces, reach) if reach else vertices, faces


def _dense_surface(field: Field, face_budget: int) -> Shape:
    """A surface with more faces than the budget, if the limits allow. A field learned on a grid has only that one."""
    cells, wanted = field.grid_cells or _FINE_CELLS, min(face_budget, _MOST_REFINED_FACES)
    surface = _surface(field, cells)
    while not field.grid_cells and len(surface[1]) < wanted and cells < _FINEST_CELLS:
        # The faces go with the square of the cells. A tenth more than is needed makes a further try rare.
        cells = min(2 * math.ceil(cells / 2 * math.sqrt(1.1 * wanted / len(surface[1]))), _FINEST_CELLS)
        surface = _surface(field, cells)
    return surface


def _textured(field: Field, vertices: np.ndarray, faces: np.ndarray, texture_size: int) -> Mesh:
    atlas = unwrap(vertices, faces, texture_size)
    detail = _FREE_DETAIL if field.grid_cells else _PALETTE_DETAIL
    pixels = bake(atlas, vertices[atlas.source] / _scale(field), partial(_read, field, field.colour), detail)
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
    if not field.grid_cells:
        return extract_surface(lambda points: _read(field, field.shape, points)[:, 0], cells, _scale(field))
    surfaces = extract_surfaces(field.shape, 1, cells, field.scale.device).surfaces
    vertices, faces = (tensor.T.contiguous().cpu().numpy() for tensor in (surfaces.vertices.double(), surfaces.faces))
    return without_specks(vertices * _scale(field), faces)


def _scale(field: Field) -> np.ndarray:
    return (field.scale[0] / field.scale.max()).cpu().numpy()


def _read(field: Field, function: Callable[[Tensor], Tensor], points: np.ndarray) -> np.ndarray:
    @torch.no_grad()
    def read(chunk: Tensor) -> np.ndarray:
        return function(chunk.to(field.scale.device))[0].cpu().numpy()

    chunks = torch.from_numpy(points)[None].split(_POINTS_AT_ONCE, 1)
    return np.concatenate(list(in_order(partial(read, chunk) for chunk in chunks)))
