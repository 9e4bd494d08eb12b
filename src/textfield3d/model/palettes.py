"""Giving a shape's parts the colours of a picture, or of a word."""

import torch
from torch import Tensor

from textfield3d.geometry.field import PARTS

_CROWDING = 8.0  # The sRGB distance that a part will go to avoid a colour whose share is used up.
_SIDES = ((0, False, 0.24), (0, True, 0.24), (2, False, 0.24), (2, True, 0.24), (1, True, 0.64))
_MAIN_SHARE = 0.5


def repainted(palette: Tensor, shares: Tensor, colours: Tensor, amounts: Tensor) -> Tensor:
    """`palette` [P, 3], whose parts cover `shares` [P], in `colours` [P, 3], each covering about its `amounts` [P].

    The largest part chooses first, and prefers a colour like its own: leaves stay green though the trunk be larger.
    """
    result, left = palette.clone(), amounts.clone()
    for part in shares.argsort(descending=True, stable=True):
        lacking = (1 - left / shares[part].clamp(min=1e-3)).clamp(0, 1)
        cost = (colours - palette[part]).norm(dim=1) + _CROWDING * lacking**2 * shares[part].sqrt()
        chosen = cost.where(amounts >= torch.minimum(amounts.max(), amounts.new_tensor(0.01)), torch.inf).argmin()
        result[part], left[chosen] = colours[chosen], left[chosen] - shares[part]
    return result


def seen_shares(distances: Tensor, parts: Tensor, scale: Tensor) -> Tensor:
    """[P]: how much of an object each part is, to someone who walks round it and looks down at 40 degrees.

    `distances` and `parts` [R, R, R] are on a grid in its cube, which `scale` [3] gives its proportions.
    """
    inside, areas, shares = distances < 0.5 / len(distances), scale.prod() / scale, scale.new_zeros(PARTS)
    for axis, backwards, weight in _SIDES:
        solid, named = (grid.flip(axis) if backwards else grid for grid in (inside, parts))
        hit, first = solid.max(axis, keepdim=True)
        shares += weight * areas[axis] * named.gather(axis, first)[hit].bincount(minlength=PARTS)
    return shares / shares.sum().clamp(min=1e-9)


def further_parts(painted: Tensor, shares: Tensor) -> Tensor:
    """[P]: the fewest parts, besides those `painted` [P], that make a colour the main one of an object."""
    rest, order = (shares * ~painted).sort(descending=True, stable=True)
    lacking = (shares * painted).sum() + rest.cumsum(0) - rest < _MAIN_SHARE
    return lacking.scatter(0, order, lacking & (rest > 0))
