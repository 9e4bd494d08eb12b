"""How alike two meshes are in main colour and in surface."""

import numpy as np
from scipy.spatial import KDTree

from textfield3d.data.captions import COLOURS
from textfield3d.evaluation.shapes import FILL, solid_in_cube
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.mesh import Mesh

BASIC_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey")
_POINTS = 4096
# Oklab (Ottosson, 2020), in which equal distances look about equally different.
_TO_CONES = np.array([[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]])
_TO_OKLAB = np.array([[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]])
_CHROMA_WEIGHT = 2.0  # People name a colour by its hue before its lightness.


def main_colour(mesh: Mesh) -> str:
    """The basic colour word that fits most of the visible surface."""
    return colour_word(solid_in_cube(mesh).colours(slice(_POINTS)))


def colour_word(colours: np.ndarray) -> str:
    """The basic colour word that fits most of the sRGB `colours` [N, 3]; empty if there are none."""
    words = KDTree(_perceived(np.array([COLOURS[word] for word in BASIC_COLOURS]) / 255))
    return BASIC_COLOURS[np.bincount(words.query(_perceived(colours))[1]).argmax()] if len(colours) else ""


def f_score(first: Mesh, second: Mesh, tolerance: float) -> float:
    """The harmonic mean of the shares of each visible surface that are near the other, in units of the longest side."""
    solids = solid_in_cube(first), solid_in_cube(second)
    distances = (one.closest(other.points[:_POINTS], FILL / 10)[0] for one, other in (solids, solids[::-1]))
    precision, recall = (float((one < tolerance * FILL).mean()) for one in distances)
    return 2 * precision * recall / max(precision + recall, 1e-9)


def chamfer_distance(first: Mesh, second: Mesh) -> float:
    """The mean distance from each visible surface to the other, once both are centred with a longest side of 1."""
    one, other = (solid_in_cube(mesh).points[:_POINTS] / FILL for mesh in (first, second))
    return float(KDTree(one).query(other)[0].mean() + KDTree(other).query(one)[0].mean()) / 2


def _perceived(srgb: np.ndarray) -> np.ndarray:
    return np.cbrt(to_linear(srgb) @ _TO_CONES.T) @ _TO_OKLAB.T * (1, _CHROMA_WEIGHT, _CHROMA_WEIGHT)
