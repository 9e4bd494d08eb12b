"""Which cells of a grid lie on or near flat triangles. Packing and baking both ask."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True, error_model="numpy")
def cover(corners: np.ndarray, reach: float, grid: np.ndarray) -> None:
    """Write the number of each triangle of `corners` [F, 3, 2] in the cells whose centres are within `reach` of it.

    Lengths are in cells, and `reach` counts along each axis.
    """
    for face in range(len(corners)):
        top = min(corners[face, 0, 1], corners[face, 1, 1], corners[face, 2, 1]) - reach
        bottom = max(corners[face, 0, 1], corners[face, 1, 1], corners[face, 2, 1]) + reach
        for row in range(max(int(np.ceil(top - 0.5)), 0), min(int(bottom + 0.5), grid.shape[0])):
            left, right = 1e9, -1e9
            for k in range(3):
                x, y = corners[face, k, 0], corners[face, k, 1] - row - 0.5
                dx = corners[face, k - 1, 0] - x
                dy = corners[face, k - 1, 1] - corners[face, k, 1]
                if abs(y) <= reach:
                    left, right = min(left, x), max(right, x)
                for side in (-reach, reach):
                    if (y < side) != (y + dy < side):
                        crossing = x + (side - y) / dy * dx
                        left, right = min(left, crossing), max(right, crossing)
            for column in range(max(int(np.ceil(left - reach - 0.5)), 0), min(int(right + reach + 0.5), grid.shape[1])):
                grid[row, column] = face
