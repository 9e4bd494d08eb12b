"""Cameras that look at the origin."""

from dataclasses import dataclass

import numpy as np

SUBJECT_FILL = 0.85  # of a picture's side: what a photo is cropped to, and so what binding is trained on


@dataclass(frozen=True)
class Camera:
    """Azimuth 0 is on +Z, in front of the object, and 90 on +X. The defaults are the evaluation view."""

    azimuth_degrees: float = 30.0
    elevation_degrees: float = 45.0
    radius: float = 1.0  # of the sphere that just fills the picture
    fov_degrees: float = 30.0  # 0 is orthographic
    light: tuple[float, float, float] = (-0.4, 0.6, 0.7)  # towards it, in the camera's axes
    ambient: float = 0.25

    @property
    def axes(self) -> np.ndarray:
        """[3, 3]: the rows point right, up, and towards the camera."""
        azimuth, elevation = np.radians([self.azimuth_degrees, self.elevation_degrees])
        back = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
        right = np.array([np.cos(azimuth), 0, -np.sin(azimuth)])
        return np.stack([right, np.cross(back, right), back])

    @property
    def distance(self) -> float:
        """From the origin, at which depth is this. An orthographic camera counts depth from the origin."""
        return self.radius / np.sin(np.radians(self.fov_degrees) / 2) if self.fov_degrees else 0.0

    @property
    def matrix(self) -> np.ndarray:
        """[4, 4]: takes the column (x, y, z, 1) to (x' w, y' w, depth, w), for the x' and y' of `project`."""
        x, y, depth = np.column_stack([self.axes * [[1], [-1], [-1]], (0, 0, self.distance)])
        w = depth * np.tan(np.radians(self.fov_degrees) / 2) if self.fov_degrees else np.array([0, 0, 0, self.radius])
        return np.stack([(x + w) / 2, (y + w) / 2, depth, w])

    def project(self, points: np.ndarray) -> np.ndarray:
        """`points` [N, 3] as the rasteriser takes them: x and y from 0 to 1, and depth."""
        matrix = self.matrix
        projected = matrix[:, :3] @ points.T + matrix[:, 3:]
        projected[:2] /= projected[3]
        return projected[:3].T


def training_camera(azimuth_degrees: float, elevation_degrees: float) -> Camera:
    """The paper's lens (B.1), at a distance of 1.2."""
    return Camera(azimuth_degrees, elevation_degrees, 1.2 * np.sin(np.radians(49.13) / 2), 49.13)
