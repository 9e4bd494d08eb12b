"""Cutting polygons into triangles."""

import numpy as np
from mapbox_earcut import triangulate_float64

from textfield3d.geometry.mesh import area_vectors


def triangulate(corners: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Triangles [F, 3] that index `corners` [N, 3], which lists one polygon after another; `sizes` [P] counts each.

    A fan from the first corner serves unless it folds back on itself, as it can in a concave polygon.
    """
    starts, counts = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    owner = np.repeat(np.arange(len(sizes)), counts)
    second = starts[owner] + np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner] + 1
    fans = np.stack([starts[owner], second, second + 1], 1)

    vectors, normals = area_vectors(corners, fans), np.zeros((len(sizes), 3))
    np.add.at(normals, owner, vectors)
    folded = np.unique(owner[np.einsum("fc,fc->f", vectors, normals[owner]) < 0])
    pieces = [fans[~np.isin(owner, folded)]]
    for start, size, normal in zip(starts[folded], sizes[folded], normals[folded], strict=True):
        flat = np.ascontiguousarray(np.delete(corners[start : start + size], np.abs(normal).argmax(), 1), np.float64)
        ears = start + triangulate_float64(flat, np.array([size], np.uint32)).reshape(-1, 3).astype(np.int64)
        pieces.append(ears if area_vectors(corners, ears).sum(0) @ normal > 0 else ears[:, ::-1])
    return np.concatenate(pieces)
