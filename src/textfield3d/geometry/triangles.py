"""Scalar maths on triangles, for Numba kernels."""

import numpy as np
from numba import njit


@njit(inline="always")
def plane_of(vertices: np.ndarray, a: int, b: int, c: int) -> tuple[float, float, float, float]:
    """A triangle's plane, times twice its area."""
    ax, ay, az = vertices[a, 0], vertices[a, 1], vertices[a, 2]
    ux, uy, uz = vertices[b, 0] - ax, vertices[b, 1] - ay, vertices[b, 2] - az
    x, y, z = cross(ux, uy, uz, vertices[c, 0] - ax, vertices[c, 1] - ay, vertices[c, 2] - az)
    return x, y, z, -(x * ax + y * ay + z * az)


@njit(inline="always")
def cross(ux: float, uy: float, uz: float, vx: float, vy: float, vz: float) -> tuple[float, float, float]:
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
