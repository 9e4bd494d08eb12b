"""The generator, G([w1, t~], [w2, t~]), with the text field and both mapping networks in front of it.

w1 is a shape code and the object's log proportions. w2 is a palette and each part's share of the surface. The text
bypasses the mappings to reach both branches (late concatenation). Recolouring and stretching are taught only by that
route, so a red chair needs no code of its own.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm

from textfield3d.geometry.field import PARTS
from textfield3d.model.architecture import Architecture
from textfield3d.model.backbone import Backbone
from textfield3d.model.mapping import Mapping
from textfield3d.model.text_field import NoisyTextField

# These bring the entries of the codes to order one.
_PROPORTION_GAIN, _COLOUR_GAIN, _SHARE_GAIN = 4.0, 4.0, 3.0
_TYPICAL_SHRINK = 0.4
_GUIDANCE = 2.0
_TEXT_NOISE = 0.4  # Sampling near the middle of the text's field follows the prompt better than sampling all of it.


class Design(NamedTuple):
    """One object, ready for the backbone."""

    code: Tensor  # [code_size]
    scale: Tensor  # [3]: what gives the field's cube the object's proportions
    palette: Tensor  # [PARTS, 3] sRGB


def geometry_code(shape: Tensor, proportions: Tensor) -> Tensor:
    """w1 [B, code_size + 3]."""
    return torch.cat([shape, _PROPORTION_GAIN * (proportions.log() + _TYPICAL_SHRINK)], -1)


def log_proportions(w1: Tensor) -> Tensor:
    return w1[:, -3:] / _PROPORTION_GAIN - _TYPICAL_SHRINK


def texture_code(palette: Tensor, shares: Tensor) -> Tensor:
    """w2 [B, 4 PARTS], from sRGB `palette` [B, PARTS, 3] and `shares` [B, PARTS]."""
    return torch.cat([_COLOUR_GAIN * (palette.flatten(1) - 0.5), _SHARE_GAIN * shares.sqrt()], -1)


def _mlp(inputs: int, outputs: int, width: int = 192) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, outputs)
    )


class Generator(nn.Module):
    def __init__(self, sizes: Architecture, text_width: int) -> None:
        super().__init__()
        self.sizes = sizes
        w1_size, w2_size = sizes.code_size + 3, 4 * PARTS
        self.backbone = Backbone(sizes)
        self.text_field = NoisyTextField(text_width)
        self.f_geo = Mapping(w1_size, text_width, sizes.geometry_mapping_width, sizes.geometry_mapping_hidden)
        # It sees w1 because the shape decides which part is which.
        self.f_tex = Mapping(w2_size, text_width + w1_size, sizes.texture_mapping_width, sizes.texture_mapping_hidden)
        self.stretch = _mlp(text_width, 3)
        self.paint = _mlp(text_width, 4)
        self.painted_parts = _mlp(w2_size, 2 * PARTS)

    @torch.no_grad()
    def sample(self, embedding: Tensor, seed: int, texture_seed: int) -> Design:
        """A design for one text `embedding` [d]. `seed` draws t~ and z1, and `texture_seed` only z2."""

        def noise(seed: int, stream: int, size: int) -> Tensor:
            return torch.from_numpy(np.random.default_rng([stream, seed]).standard_normal((1, size))).to(
                self.text_field.centre
            )

        t = self.text_field.centred(embedding.to(self.text_field.centre)[None])
        noisy_text = self.text_field(t, _TEXT_NOISE * noise(seed, 0, t.shape[1]))
        w1 = self.f_geo(noise(seed, 1, self.f_geo.code_size), noisy_text, _GUIDANCE)
        w2 = self.f_tex(noise(texture_seed, 2, self.f_tex.code_size), torch.cat([noisy_text, w1], -1))
        code, log_scale = self.geometry_branch(w1, noisy_text)
        # The backbone has only seen codes on this sphere.
        return Design(
            rms_norm(code[0], code.shape[1:]), log_scale[0].exp(), self.texture_branch(w2, noisy_text)[0].clamp(0, 1)
        )

    def geometry_branch(self, w1: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        """The backbone's code [B, code_size], and the log scale [B, 3] that gives its field the right proportions."""
        return w1[:, :-3], log_proportions(w1) + self.stretch(noisy_text)

    def texture_branch(self, w2: Tensor, noisy_text: Tensor) -> Tensor:
        """The sRGB palette [B, PARTS, 3]. The text says whether to repaint and in what; w2, where and how dark."""
        own = w2[:, : 3 * PARTS].unflatten(1, (PARTS, 3)) / _COLOUR_GAIN + 0.5
        strength, colour = self.paint(noisy_text).float().sigmoid()[:, None].split([1, 3], -1)
        chosen, shade = self.painted_parts(w2).float().sigmoid()[..., None].chunk(2, 1)
        return own.lerp(2 * shade * colour, strength * chosen)
