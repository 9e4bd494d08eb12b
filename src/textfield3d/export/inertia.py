"""The mass properties of a closed mesh, as a uniform solid."""

from typing import NamedTuple

import numpy as np

from textfield3d.geometry.mesh import Mesh


class Inertia(NamedTuple):
    mass: float  # kg
    centre: np.ndarray  # [3] m
    tensor: np.ndarray  # [3, 3] kg m^2, about the centre and along the mesh's axes


def inertia(mesh: Mesh, density: float, mass: float | None = None) -> Inertia:
    """Summed over the signed tetrahedra from the middle of the bounds to each face. A `mass` overrides `density`."""
    middle = mesh.bounds.mean(0)
    corners = (mesh.vertices - middle)[mesh.faces]
    sums = corners.sum(1)
    volumes = np.einsum("fc,fc->f", corners[:, 0], np.cross(corners[:, 1], corners[:, 2])) / 6
    shares = volumes / volumes.sum()
    centre = np.einsum("f,fc->c", shares, sums) / 4
    squares = np.einsum("f,fki,fkj->ij", shares, corners, corners) + np.einsum("f,fi,fj->ij", shares, sums, sums)
    covariance = squares / 20 - np.outer(centre, centre)
    mass = float(density * volumes.sum()) if mass is None else mass
    return Inertia(mass, middle + centre, mass * (np.trace(covariance) * np.eye(3) - covariance))
