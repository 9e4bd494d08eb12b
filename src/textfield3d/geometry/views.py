"""Pictures of whole meshes, for datasets, previews, sheets and evaluation."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from textfield3d.geometry.batch import Surfaces
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.renderer import Pictures, Pixels, draw

_SUPERSAMPLING = 2  # Unlike the renderer's antialiasing, this smooths edges and textures inside the silhouette too.
_UNCOLOURED = 0.6  # White would vanish into the background.


def render(mesh: Mesh, camera: Camera | None = None, size: int = 224) -> np.ndarray:
    """[size, size, 3] uint8 on white. The mesh is centred and scaled so that its bounding sphere has radius 1."""
    (pictures,) = draw_mesh(mesh, unit_surface(mesh), [camera or Camera()], size * _SUPERSAMPLING, antialias=False)
    return to_bytes(avg_pool2d(pictures.on_white(), _SUPERSAMPLING)[0].permute(1, 2, 0).contiguous().numpy())


def unit_surface(mesh: Mesh) -> Surfaces:
    """The mesh in the unit sphere, with any unused vertices at its centre."""
    vertices = (mesh.vertices - mesh.bounds.mean(0)) * mesh.used[:, None]
    return Surfaces.single(vertices / max(np.linalg.norm(vertices, axis=1).max(), 1e-30), mesh.faces)


def draw_mesh(
    mesh: Mesh, placed: Surfaces, cameras: Sequence[Camera], size: int, antialias: bool = True
) -> list[Pictures]:
    """`mesh`, with its vertices where `placed` has them, through each camera."""

    def albedo(pixels: Pixels) -> Tensor:
        if not mesh.coloured:
            return torch.full((3, 1), _UNCOLOURED)
        return torch.from_numpy(mesh.albedo(pixels.face.numpy(), pixels.weights.numpy().T).T.copy()).float()

    normals = torch.from_numpy(mesh.normals.T.copy())
    return [draw(placed, normals, albedo, [camera], size, antialias=antialias) for camera in cameras]
