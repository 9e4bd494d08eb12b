"""The paper's data for one mesh (appendix B): views, surface points, and the measures behind its two filters."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.ndimage import label
from scipy.sparse import coo_array

from textfield3d.data.options import DataSettings
from textfield3d.geometry.camera import training_camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.views import draw_mesh, unit_surface

SURFACE_POINTS = 8192
SURFACE_UNIT = 1 / 4096  # Finer than a pixel of any view, and coarse enough to compress.
_MAX_ELEVATION = 30
_LAPLACIAN_RANGE = (1e-6, 1e-1)
_GAP_CELLS = 24  # Parts within about this fraction of the object's size touch.
_MIN_OBJECT = 0.05  # of the whole surface


class Observations(NamedTuple):
    views: np.ndarray  # [views, 4 or 5, size, size] uint8: the channels of `Pictures`
    cameras: np.ndarray  # [views, 2]: azimuth and elevation in degrees
    surface: np.ndarray  # [SURFACE_POINTS, 3] int16, in SURFACE_UNIT
    laplacian: float
    objects: int


def observe(mesh: Mesh, settings: DataSettings, seed: int) -> Observations:
    placed = unit_surface(mesh).framed()
    cameras = (np.random.default_rng(seed).random((settings.views, 2)) * (360, _MAX_ELEVATION)).astype(np.float32)
    views = np.empty((settings.views, 4 + settings.depth, settings.view_size, settings.view_size), np.uint8)
    drawn = draw_mesh(mesh, placed, [training_camera(*angles) for angles in cameras.tolist()], settings.view_size)
    for view, pictures in zip(views, drawn, strict=True):
        view[:] = to_bytes(torch.cat(pictures, 1)[0, : len(view)].numpy())
    points = placed.sample_points(SURFACE_POINTS, torch.Generator().manual_seed(seed))[0].numpy()
    surface = np.rint(points / SURFACE_UNIT).astype(np.int16, order="C")
    return Observations(views, cameras, surface, mean_laplacian(mesh), count_objects(points))


def mean_laplacian(mesh: Mesh) -> float:
    """B.3: the mean distance from a vertex to the mean of its neighbours, at a longest side of 0.8.

    It measures tessellation as much as roughness: a plain cube scores about 0.6.
    """
    low, high = mesh.bounds
    lattice = np.rint((mesh.vertices[mesh.used] - low) / (high - low).max() * 2**20).astype(np.int64)
    _, firsts, welded = np.unique(lattice @ (2**42, 2**21, 1), return_index=True, return_inverse=True)
    faces = welded[np.cumsum(mesh.used) - 1][mesh.faces]
    starts, ends = faces.ravel(), np.roll(faces, 1, 1).ravel()
    links = coo_array((starts != ends, (starts, ends)), (len(firsts),) * 2).tocsr()
    links = (links + links.T).astype(np.float64)
    vertices, degrees = mesh.vertices[mesh.used][firsts], links.sum(1)[:, None]
    offsets = (degrees * vertices - links @ vertices) / np.maximum(degrees, 1)
    return float(np.linalg.norm(offsets, axis=1).mean() * 0.8 / (high - low).max())


def count_objects(points: np.ndarray) -> int:
    """How many sizeable things stand apart among surface `points` [N, 3]. A chair of loose planks is one."""
    low = points.min(0)
    cells = tuple(((points - low) / np.ptp(points, axis=0).max() * (_GAP_CELLS - 1e-3)).astype(np.int64).T)
    occupied = np.zeros((_GAP_CELLS,) * 3, bool)
    occupied[cells] = True
    return int((np.bincount(label(occupied, np.ones((3, 3, 3)))[0][cells]) >= _MIN_OBJECT * len(points)).sum())


def filtered_because(settings: DataSettings, laplacian: float, objects: int) -> str | None:
    """Why one of the paper's filters (B.3) drops an object, if one does."""
    low, high = _LAPLACIAN_RANGE
    if settings.single_objects and objects != 1:
        return f"the multi-object filter found {objects if objects else 'many small'} separate objects"
    if settings.laplacian_filter and not low <= laplacian <= high:
        return f"the Laplacian filter keeps scores from {low:g} to {high:g}, and it has {laplacian:.2g}"
    return None
