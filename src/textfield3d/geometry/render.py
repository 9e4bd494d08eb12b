"""Shaded pictures of meshes. Previews, sheets and evaluation all come from here."""

import numpy as np
from PIL import Image

from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_bytes, to_srgb
from textfield3d.geometry.mesh import Mesh, area_vectors, unit
from textfield3d.geometry.rasteriser import rasterise

_SUPERSAMPLING = 2
_AMBIENT = 0.25
_LIGHT = unit(np.array([-0.4, 0.6, 0.7]))  # In the camera's axes: above and to the left.
_UNCOLOURED = 0.6  # White would vanish into the background.


def render(mesh: Mesh, camera: Camera | None = None, size: int = 224) -> np.ndarray:
    """[size, size, 3] uint8 on white. The mesh is centred and scaled so that its bounding sphere has radius 1."""
    camera = camera or Camera()
    vertices = mesh.vertices - mesh.bounds.mean(0)
    vertices /= max(np.linalg.norm(vertices, axis=1)[mesh.faces].max(), 1e-30)
    fragments = rasterise(camera.project(vertices), mesh.faces, size * _SUPERSAMPLING, camera.fov_degrees > 0)
    covered = fragments.face >= 0
    face, weights = fragments.face[covered], fragments.weights[covered]

    flat = unit(area_vectors(vertices, mesh.faces))[face] @ camera.axes.T
    normals = unit(mesh.interpolate(mesh.normals, face, weights)) @ camera.axes.T
    normals = np.where(normals.any(1, keepdims=True), normals, flat)
    normals *= np.where(normals[:, 2:] < -0.2, -1, 1)  # A face seen from behind is lit like its front.
    light = _AMBIENT + (1 - _AMBIENT) * np.maximum(normals @ _LIGHT, 0)

    albedo = mesh.albedo(face, weights) if mesh.coloured else np.full(3, _UNCOLOURED)
    pixels = np.full((*covered.shape, 3), 255, np.uint8)
    pixels[covered] = to_bytes(to_srgb(albedo * light[:, None]))
    return np.asarray(Image.fromarray(pixels).reduce(_SUPERSAMPLING))
