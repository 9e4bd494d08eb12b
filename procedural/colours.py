"""Named sRGB colours, and the palettes that families draw from."""

import numpy as np

BLACK, DARK, GREY, STEEL, WHITE = "#222226", "#44464d", "#85888e", "#b4bac2", "#efeeea"
RED, ORANGE, YELLOW, GREEN, BLUE = "#cf352e", "#ec8428", "#f2c62f", "#459a45", "#3470c8"
PINK, PURPLE, TEAL, NAVY, WINE = "#ee9bb0", "#7c4aa8", "#2a9d9a", "#27375f", "#7d2433"
CREAM, TAN, OAK, BROWN, WALNUT = "#efdfb8", "#d3a86c", "#b07c45", "#80502c", "#4d311e"
GOLD, GLASS, OLIVE, LIME, FOREST, BRICK = "#dcaa35", "#9fd2e8", "#66733c", "#93c447", "#2a6337", "#ad5238"

BRIGHT = (RED, BLUE, GREEN, YELLOW, ORANGE, TEAL, PURPLE)
PAINT = (RED, BLUE, GREEN, YELLOW, ORANGE, TEAL, WHITE, NAVY)
CLOTH = (RED, BLUE, GREEN, YELLOW, NAVY, WINE, TEAL, GREY, PINK, PURPLE, OLIVE, ORANGE)
WOOD = (TAN, OAK, BROWN, WALNUT)
LEATHER = (BROWN, WALNUT, OAK, BLACK, WINE)


def rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def distance(first: str, second: str) -> float:
    return float(np.linalg.norm(rgb(first) - rgb(second)))
