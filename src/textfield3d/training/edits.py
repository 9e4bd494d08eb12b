"""Recolouring an object's palette, to make a caption such as "a red chair" true of it."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

_SAME_HUE = 0.985  # the cosine between two sRGB colours that are shades of one paint
_SHADES = 1.6  # the ratio of their brightness, at most
_LEAST_SHARE, _FURTHER_SHADES = 0.4, (0.8, 1.1)


def recoloured(palette: Tensor, shares: Tensor, colour: Tensor) -> Tensor:
    """`palette` [B, P, 3] with the main part and its shades in `colour` [B, 3].

    The main part is the largest, but vivid parts count for more and black ones for less: a car's paint, not its tyres.
    The next parts are painted too, until the colour covers enough to be the object's own.
    """
    brightness = palette.amax(-1)
    claims = shares * (0.4 + brightness - palette.amin(-1) + brightness.clamp(max=0.4))
    main = claims.argmax(1)
    rows = torch.arange(len(palette), device=palette.device)
    hue = normalize(palette + 0.05, dim=-1)
    ratio = (brightness + 0.1) / (brightness[rows, main, None] + 0.1)
    chosen = ((hue * hue[rows, main, None]).sum(-1) > _SAME_HUE) & (ratio < _SHADES) & (ratio > 1 / _SHADES)

    order = claims.argsort(dim=1, descending=True, stable=True)
    further = (shares * ~chosen).gather(1, order)
    lacking = (shares * chosen).sum(1, keepdim=True) + further.cumsum(1) - further < _LEAST_SHARE
    ratio = ratio.where(chosen, ratio.clamp(*_FURTHER_SHADES))
    chosen |= lacking.scatter(1, order, lacking)
    return torch.where(chosen[..., None], (colour[:, None] * ratio[..., None] ** 0.7).clamp(max=1), palette)
