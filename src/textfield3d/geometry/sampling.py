"""Random points on a surface."""

import numpy as np

from textfield3d.geometry.mesh import Mesh, area_vectors


def sample_surface(mesh: Mesh, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Faces [count] and barycentric weights [count, 3], uniform by area, for `Mesh.interpolate` and `Mesh.albedo`."""
    areas = np.linalg.norm(area_vectors(mesh.vertices, mesh.faces), axis=1)
    if not areas.sum() > 0:
        raise ValueError("its triangles have no area")
    return random.choice(len(areas), count, p=areas / areas.sum()), random.dirichlet(np.ones(3), count)
