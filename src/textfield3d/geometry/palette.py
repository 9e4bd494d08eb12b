"""A few colours that stand for many."""

import numpy as np

from textfield3d.geometry.field import PARTS

_SAME_COLOUR = 0.14  # The sRGB distance under which two colours are one part.


def nearest_colour(colours: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """[N]: the entry of `palette` [P, 3] for each of `colours` [N, 3]."""
    return ((palette**2).sum(1) - 2 * colours @ palette.T).argmin(1)


def find_palette(colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A palette [PARTS, 3] and shares [PARTS], commonest first: k-means, seeded with colours that differ visibly."""
    bins = (colours * 15.99).astype(np.int64) @ (256, 16, 1)
    _, examples, counts = np.unique(bins, return_index=True, return_counts=True)
    candidates = colours[examples[np.argsort(-counts, kind="stable")][: max((counts >= 4).sum(), 1)]]
    seeds: list[np.ndarray] = []
    while len(candidates) and len(seeds) < PARTS:
        seeds.append(candidates[0])
        candidates = candidates[np.linalg.norm(candidates - candidates[0], axis=1) > _SAME_COLOUR]
    centres = np.array(seeds)
    for _ in range(4):
        members = np.eye(PARTS)[nearest_colour(colours, centres)]
        order = np.argsort(-members.sum(0), kind="stable")
        members = members[:, order][:, members.sum(0)[order] > 0]
        centres = members.T @ colours / members.sum(0)[:, None]
    unused = PARTS - len(centres)
    return np.concatenate([centres, np.repeat(centres[:1], unused, 0)]), np.pad(members.mean(0), (0, unused))
