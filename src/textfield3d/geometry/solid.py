"""Signed distances to meshes that need not be watertight.

The sign comes from carving: a point is outside if any of 14 depth maps sees it. The size is the exact distance to the
nearest visible triangle. Parts thinner than `MIN_THICKNESS`, open sheets among them, are grown to that thickness.
"""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_srgb
from textfield3d.geometry.mesh import Mesh, area_vectors, unit
from textfield3d.geometry.rasteriser import rasterise

MIN_THICKNESS = 0.02
_RESOLUTION = 192
_CLEARANCE = 0.008  # Depth maps cannot tell the side of a point that is closer to the surface than about a pixel.
_SURFACE_POINTS = 24_000
_CAMERAS = [
    *(
        Camera(azimuth, elevation, 0.5, 0)
        for azimuth, elevation in [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]
    ),
    *(Camera(azimuth, elevation, 0.75, 0) for azimuth in (45, 135, 225, 315) for elevation in (-35, 35)),
]


class Solid:
    """The solid that `mesh`, inside the cube from -0.5 to 0.5, looks like from outside.

    `points` [N, 3] are spread over its visible surface, in random order, with outward `normals`.
    `face` and `weights` say where on the mesh.
    """

    def __init__(self, mesh: Mesh, random: np.random.Generator) -> None:
        self.mesh = mesh
        views = [rasterise(camera.project(mesh.vertices), mesh.faces, _RESOLUTION) for camera in _CAMERAS]
        self._depths = np.stack([view.depth for view in views])
        origins = np.concatenate([camera.project(np.zeros((1, 3))) for camera in _CAMERAS])[:, None]
        self._projections = np.concatenate([np.stack([c.project(np.eye(3)) for c in _CAMERAS]) - origins, origins], 1)

        faces = np.stack([view.face for view in views]).ravel()
        pixels = np.flatnonzero(faces >= 0)
        if not len(pixels):
            raise ValueError("its triangles have no visible area")
        pixels = random.choice(pixels, _SURFACE_POINTS, replace=len(pixels) < _SURFACE_POINTS)
        self.face = faces[pixels]
        self.weights = np.concatenate([view.weights.reshape(-1, 3) for view in views])[pixels]
        self.points = mesh.interpolate(mesh.vertices, self.face, self.weights)

        # Winding cannot be trusted, but the side from which a point was seen is outside.
        normals = unit(area_vectors(mesh.vertices, mesh.faces))[self.face]
        towards_camera = np.stack([camera.axes[2] for camera in _CAMERAS])[pixels // _RESOLUTION**2]
        self.normals = normals * np.sign(np.einsum("nc,nc->n", normals, towards_camera))[:, None]
        self._tree = KDTree(self.points, leafsize=32, balanced_tree=False, compact_nodes=False)

    def colours(self, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Unlit sRGB [N, 3] at those of its `points`."""
        return to_srgb(self.mesh.albedo(self.face[which], self.weights[which]))

    def signed_distances(self, queries: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray]:
        """Distances [Q] clamped to +-`limit`, and the index in `points` of each query's nearest (0 past the limit)."""
        distances, closest, nearest = self.closest(queries, limit + MIN_THICKNESS / 2)
        probes = np.where(distances[:, None] < _CLEARANCE, closest + unit(queries - closest) * _CLEARANCE, queries)
        signed = np.where(self._is_outside(probes), distances, -distances)

        # Thickness is how far behind the surface the outside starts again.
        thickness = np.full(len(queries), MIN_THICKNESS)
        point, inwards = self.points[nearest], -self.normals[nearest]
        for depth in np.linspace(MIN_THICKNESS, _CLEARANCE, 3):
            thickness[self._is_outside(point + inwards * depth)] = depth - _CLEARANCE
        return np.clip(signed - (MIN_THICKNESS - thickness) / 2, -limit, limit), nearest

    def closest(self, queries: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Distances [Q] to the visible surface, infinite past about `limit`; places on it; their nearest `points`."""
        _, nearest = self._tree.query(queries, 2, eps=0.2, distance_upper_bound=limit)
        found = nearest[:, 0] < len(self.points)
        nearest = np.where(nearest < len(self.points), nearest, (nearest[:, 0] * found)[:, None])
        triangles = np.ascontiguousarray(self.mesh.vertices), np.ascontiguousarray(self.mesh.faces)
        closest = _closest_points(queries, self.face[nearest], *triangles)
        return np.where(found, np.linalg.norm(queries - closest, axis=1), np.inf), closest, nearest[:, 0]

    def _is_outside(self, points: np.ndarray) -> np.ndarray:
        return _carved(points, self._projections, self._depths)


@njit(cache=True, nogil=True)
def _carved(points: np.ndarray, projections: np.ndarray, depths: np.ndarray) -> np.ndarray:
    """Whether each point lies, in some view, in front of all four pixels around it."""
    size = depths.shape[1]
    outside = np.zeros(len(points), np.bool_)
    for i in range(len(points)):
        px, py, pz = points[i, 0], points[i, 1], points[i, 2]
        for view in range(len(depths)):
            m = projections[view]
            x = int(np.floor((px * m[0, 0] + py * m[1, 0] + pz * m[2, 0] + m[3, 0]) * size - 0.5))
            y = int(np.floor((px * m[0, 1] + py * m[1, 1] + pz * m[2, 1] + m[3, 1]) * size - 0.5))
            z = px * m[0, 2] + py * m[1, 2] + pz * m[2, 2] + m[3, 2]
            if 0 <= x < size - 1 and 0 <= y < size - 1:
                near = min(
                    depths[view, y, x], depths[view, y, x + 1], depths[view, y + 1, x], depths[view, y + 1, x + 1]
                )
                outside[i] = z < near - 1e-4
            else:
                outside[i] = view < 6  # The six axis views cover the whole cube.
            if outside[i]:
                break
    return outside


@njit(cache=True, nogil=True, error_model="numpy")
def _closest_points(queries: np.ndarray, candidates: np.ndarray, vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """For each query, the closest point [Q, 3] on its candidate faces [Q, K]."""
    closest = np.empty_like(queries)
    for i in range(len(queries)):
        best = np.inf
        for face in candidates[i]:
            for edge in range(3):
                a, b, c = faces[face, edge], faces[face, (edge + 1) % 3], faces[face, (edge + 2) % 3]
                ee = ef = ff = pe = pf = 0.0
                for k in range(3):
                    e, f, p = (
                        vertices[b, k] - vertices[a, k],
                        vertices[c, k] - vertices[a, k],
                        queries[i, k] - vertices[a, k],
                    )
                    ee, ef, ff, pe, pf = ee + e * e, ef + e * f, ff + f * f, pe + p * e, pf + p * f
                s, t = (ff * pe - ef * pf) / (ee * ff - ef * ef), (ee * pf - ef * pe) / (ee * ff - ef * ef)
                if not (s >= 0 and t >= 0 and s + t <= 1):  # The foot is off the triangle, so try this edge.
                    s, t = min(max(pe / (ee + 1e-30), 0.0), 1.0), 0.0
                x = vertices[a, 0] * (1 - s - t) + vertices[b, 0] * s + vertices[c, 0] * t
                y = vertices[a, 1] * (1 - s - t) + vertices[b, 1] * s + vertices[c, 1] * t
                z = vertices[a, 2] * (1 - s - t) + vertices[b, 2] * s + vertices[c, 2] * t
                distance = (x - queries[i, 0]) ** 2 + (y - queries[i, 1]) ** 2 + (z - queries[i, 2]) ** 2
                if distance < best:
                    best, closest[i, 0], closest[i, 1], closest[i, 2] = distance, x, y, z
    return closest
