"""Cameras that look at the origin."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Camera:
    """Azimuth 0 is on +Z, in front of the object, and 90 on +X. The defaults are the evaluation view."""

    azimuth_degrees: float = 30.0
    elevation_degrees: float = 45.0
    radius: float = 1.0  # of the sphere that just fills the picture
    fov_degrees: float = 30.0  # 0 is orthographic

    @property
    def axes(self) -> np.ndarray:
        """[3, 3]: the rows point right, up, and towards the camera."""
        azimuth, elevation = np.radians([self.azimuth_degrees, self.elevation_degrees])
        back = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
        right = np.array([np.cos(azimuth), 0, -np.sin(azimuth)])
        return np.stack([right, np.cross(back, right), back])

    def project(self, points: np.ndarray) -> np.ndarray:
        """`points` [N, 3] as the rasteriser takes them: x and y from 0 to 1, and depth."""
        projected = points @ (self.axes.T * (1, -1, -1))
        half_width: float | np.ndarray = self.radius
        if self.fov_degrees:
            half_fov = np.radians(self.fov_degrees) / 2
            projected[:, 2] += self.radius / np.sin(half_fov)
            half_width = projected[:, 2:] * np.tan(half_fov)
        projected[:, :2] = 0.5 + projected[:, :2] / (2 * half_width)
        return projected
