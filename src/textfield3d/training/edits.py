"""Recolouring an object's palette, to make a caption such as "a red chair" true of it."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

_SAME_HUE = 0.985  # the cosine between two sRGB colours that are shades of one paint
_SHADES = 1.6  # the ratio of their brightness, at most


def recoloured(palette: Tensor, shares: Tensor, colour: Tensor) -> Tensor:
    """`palette` [B, P, 3] with the main part and its shades in `colour` [B, 3].

    The main part is the largest, but vivid parts count for more and black ones for less: a car's paint, not its tyres.
    """
    brightness = palette.amax(-1)
    main = (shares * (0.4 + brightness - palette.amin(-1) + brightness.clamp(max=0.4))).argmax(1)
    rows = torch.arange(len(palette), device=palette.device)
    hue = normalize(palette + 0.05, dim=-1)
    ratio = (brightness + 0.1) / (brightness[rows, main, None] + 0.1)
    chosen = ((hue * hue[rows, main, None]).sum(-1) > _SAME_HUE) & (ratio < _SHADES) & (ratio > 1 / _SHADES)
    return torch.where(chosen[..., None], (colour[:, None] * ratio[..., None] ** 0.7).clamp(max=1), palette)
