"""The paper's generator: GET3D's style-modulated triplane (Gao et al., arXiv 2209.11163), written from the papers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from textfield3d.model.architecture import Architecture, StyleArchitecture
from textfield3d.model.generator import Generator
from textfield3d.model.style_layers import MappingNetwork, Modulated
from textfield3d.model.triplane import sample_planes

_CUBE_SIDE = 0.9  # for objects of length 0.8
_MAX_OFFSET = 0.5  # cells
_CODES_IN_MEAN = 64


def _doubled(x: Tensor) -> Tensor:
    return interpolate(x, scale_factor=2, mode="bilinear")


class _Level(nn.Module):
    """One resolution: convolutions that w1 modulates, and a head for each branch's planes."""

    noise: Tensor

    def __init__(self, side: int, sizes: StyleArchitecture, style_size: int) -> None:
        super().__init__()
        width = sizes.channels(side)
        inputs = [sizes.channels(side // 2), width] if side > 4 else [width]
        self.convolutions = nn.ModuleList(Modulated(size, width, style_size, 3, active=True) for size in inputs)
        self.register_buffer("noise", torch.randn(len(inputs), side, side))
        self.noise_strengths = nn.Parameter(torch.zeros(len(inputs), 1, 1))
        self.geometry, self.texture = (Modulated(width, 3 * sizes.plane_channels, style_size, 1) for _ in range(2))

    def forward(self, x: Tensor, geometry_style: Tensor, texture_style: Tensor) -> tuple[Tensor, Tensor]:
        """The level's features, and what it adds to both branches' planes."""
        for convolution, noise in zip(self.convolutions, self.noise * self.noise_strengths, strict=True):
            x = convolution(x, geometry_style, noise)
        return x, torch.cat([self.geometry(x, geometry_style), self.texture(x, texture_style)], 1)


class _Decoder(nn.Module):
    def __init__(self, outputs: int, sizes: StyleArchitecture, style_size: int) -> None:
        super().__init__()
        self.hidden = Modulated(sizes.plane_channels, sizes.decoder_width, style_size, active=True)
        self.output = Modulated(sizes.decoder_width, outputs, style_size)

    def forward(self, features: Tensor, style: Tensor) -> Tensor:
        return self.output(self.hidden(features, style), style)


class StyleBackbone(nn.Module):
    def __init__(self, sizes: StyleArchitecture, style_size: int) -> None:
        super().__init__()
        self.constant = nn.Parameter(torch.randn(sizes.channels(4), 4, 4))
        sides = (2**power for power in range(2, sizes.plane_size.bit_length()))
        self.levels = nn.ModuleList(_Level(side, sizes, style_size) for side in sides)
        self.sdf, self.offset, self.texture = (_Decoder(n, sizes, style_size) for n in (1, 3, sizes.texture_features))
        self.rgb = Modulated(sizes.texture_features, 3, style_size)

    def forward(self, geometry_styles: Tensor, texture_styles: Tensor) -> Tensor:
        """Both branches' planes [2, B, 3, R, R, C], from a style for each level, [B, levels, S]."""
        x = self.constant.expand(len(geometry_styles), -1, -1, -1).contiguous(memory_format=torch.channels_last)
        x, planes = self.levels[0](x, geometry_styles[:, 0], texture_styles[:, 0])
        for number in range(1, len(self.levels)):
            x, detail = self.levels[number](_doubled(x), geometry_styles[:, number], texture_styles[:, number])
            planes = _doubled(planes) + detail
        return planes.unflatten(1, (2, 3, -1)).permute(1, 0, 2, 4, 5, 3).float().contiguous()


class StyleField(NamedTuple):
    backbone: StyleBackbone
    planes: tuple[Tensor, ...]  # for geometry and for texture
    geometry_styles: Tensor  # [B, levels, S]; the decoders take the last
    texture_styles: Tensor
    scale: Tensor
    grid_cells: int

    def shape(self, points: Tensor) -> Tensor:
        features, style = sample_planes(self.planes[0], points), self.geometry_styles[:, -1]
        offset = _MAX_OFFSET * self.backbone.offset(features, style).tanh()
        return torch.cat([self.backbone.sdf(features, style), offset], -1).float()

    def colour(self, points: Tensor) -> Tensor:
        style = self.texture_styles[:, -1]
        features = self.backbone.texture(sample_planes(self.planes[1], points), style)
        # Departure: GET3D's colours are unbounded, but an albedo that we shade must lie from 0 to 1.
        return (self.backbone.rgb(features, style).float() / 2).sigmoid()


class StyleGenerator(Generator):
    def __init__(self, sizes: Architecture, text_width: int) -> None:
        super().__init__(sizes, text_width)
        self.kind = kind = sizes.style
        self.latent_sizes = kind.mapping_width, kind.mapping_width
        self.f_geo, self.f_tex = (MappingNetwork([text_width] * (kind.text == "mapping"), kind) for _ in range(2))
        self.backbone = StyleBackbone(kind, kind.mapping_width + text_width * (kind.text == "late"))

    def codes(self, z1: Tensor, z2: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        """[B, levels, W] each. Training mixes styles, and generating truncates them."""
        conditions = [noisy_text] * (self.kind.text == "mapping")
        adjusted = self._mixed if self.training else self._truncated
        return adjusted(self.f_geo, z1, conditions), adjusted(self.f_tex, z2, conditions)

    def field(self, w1: Tensor, w2: Tensor, noisy_text: Tensor) -> StyleField:
        if self.kind.text == "late":
            text = noisy_text[:, None].expand(-1, w1.shape[1], -1)
            w1, w2 = torch.cat([w1, text], -1), torch.cat([w2, text], -1)
        return self._styled(w1, w2, noisy_text.new_full((len(w1), 3), _CUBE_SIDE))

    @torch.no_grad()
    def blend(self, first: StyleField, second: StyleField, shape: float, texture: float) -> StyleField:
        geometry = first.geometry_styles.lerp(second.geometry_styles, shape)
        return self._styled(geometry, first.texture_styles.lerp(second.texture_styles, texture), first.scale)

    def _styled(self, w1: Tensor, w2: Tensor, scale: Tensor) -> StyleField:
        return StyleField(self.backbone, self.backbone(w1, w2).unbind(), w1, w2, scale, self.sizes.grid_cells)

    def _mixed(self, mapping: MappingNetwork, z: Tensor, conditions: list[Tensor]) -> Tensor:
        levels = len(self.backbone.levels)
        both = torch.cat([z, torch.randn_like(z)])
        first, second = mapping([condition.repeat(2, 1) for condition in conditions], both)[:, None].chunk(2)
        cut = torch.randint(1, levels, (len(z), 1), device=z.device)
        takes_over = (torch.arange(levels, device=z.device) >= cut) & (torch.rand_like(z[:, :1]) < self.kind.mixing)
        return second.where(takes_over[..., None], first)

    def _truncated(self, mapping: MappingNetwork, z: Tensor, conditions: list[Tensor]) -> Tensor:
        """Towards the mean code for the same text."""
        others = torch.randn(_CODES_IN_MEAN, 1, z.shape[1], generator=torch.Generator().manual_seed(0)).to(z)
        w = mapping(conditions, torch.cat([z[None], others.expand(-1, len(z), -1)]))
        return w[1:].mean(0).lerp(w[0], self.kind.truncation)[:, None].expand(-1, len(self.backbone.levels), -1)
