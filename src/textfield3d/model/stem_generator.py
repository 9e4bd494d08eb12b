"""The generator that is quick to train and to run: flow mappings in front of the stem backbone.

w1 is a shape code and the object's log proportions. w2 is a palette and each part's share of the surface. The text
bypasses the mappings to reach both branches (late concatenation). Recolouring and stretching are taught only by that
route, so a red chair needs no code of its own.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, rms_norm

from textfield3d.geometry.field import PARTS, SDF_LIMIT
from textfield3d.model.architecture import Architecture
from textfield3d.model.binding import Look, PhotoBinding
from textfield3d.model.generator import Field, Generator
from textfield3d.model.heads import Leeway, NamedParts, mlp
from textfield3d.model.mapping import Mapping
from textfield3d.model.morph import Morph
from textfield3d.model.palettes import further_parts, repainted, seen_shares
from textfield3d.model.stem_backbone import StemBackbone

# These bring the entries of the codes to order one.
_PROPORTION_GAIN, _COLOUR_GAIN, _SHARE_GAIN = 4.0, 4.0, 3.0
_TYPICAL_SHRINK = 0.4
_GUIDANCE = 1.5
_PICTURE_DRAWS = 12
_PICTURE_NOISE = 0.85  # A picture leaves less open than a few words do.
_REMARK, _NAME = 0.2, 0.38  # the pull on the shape of words that name no object, such as "in blue", and of a name
_SURENESS, _SURE_LENGTH = 3.0, 0.975
_SURVEY_CELLS = 20
_CRISPNESS = 1.5  # Sharpens the blend of parts, and so the borders between colours.


class StemField(NamedTuple):
    decode: Callable[[Tensor], tuple[Tensor, Tensor]]  # as the backbone's, for its planes
    scale: Tensor
    palette: Tensor  # [B, PARTS, 3] sRGB
    grid_cells: None = None

    def shape(self, points: Tensor) -> Tensor:
        return self.decode(points)[0][..., None] * SDF_LIMIT

    def colour(self, points: Tensor) -> Tensor:
        return ((self.decode(points)[1] * _CRISPNESS).softmax(1).mT @ self.palette).float()

    def seen_shares(self) -> Tensor:
        """[PARTS], of a field that holds one object."""
        steps = torch.linspace(-0.45, 0.45, _SURVEY_CELLS, device=self.scale.device)
        distances, logits = self.decode(torch.cartesian_prod(steps, steps, steps)[None])
        grid = (_SURVEY_CELLS,) * 3
        return seen_shares(distances.view(grid) * SDF_LIMIT, logits.argmax(1).view(grid), self.scale[0])


def geometry_code(shape: Tensor, proportions: Tensor) -> Tensor:
    """w1 [B, code_size + 3]."""
    return torch.cat([shape, _PROPORTION_GAIN * (proportions.log() + _TYPICAL_SHRINK)], -1)


def shape_code(w1: Tensor) -> Tensor:
    return w1[:, :-3]


def log_proportions(w1: Tensor) -> Tensor:
    return w1[:, -3:] / _PROPORTION_GAIN - _TYPICAL_SHRINK


def texture_code(palette: Tensor, shares: Tensor) -> Tensor:
    """w2 [B, 4 PARTS], from sRGB `palette` [B, PARTS, 3] and `shares` [B, PARTS]."""
    return torch.cat([_COLOUR_GAIN * (palette.flatten(1) - 0.5), _SHARE_GAIN * shares.sqrt()], -1)


def palette_of(w2: Tensor) -> tuple[Tensor, Tensor]:
    """What `texture_code` was given."""
    return w2[:, : 3 * PARTS].unflatten(1, (PARTS, 3)) / _COLOUR_GAIN + 0.5, (
        w2[:, 3 * PARTS :].relu() / _SHARE_GAIN
    ) ** 2


def _most_typical(w1: Tensor) -> Tensor:
    """[1, C]: of several draws [K, C], a sure one that the others agree with. A blend of designs has a short code."""
    directions, lengths = normalize(w1, dim=-1), shape_code(w1).square().mean(1).sqrt()
    agreement = (directions @ directions.T).relu().square().mean(1)
    return w1[(agreement + _SURENESS * lengths.clamp(max=_SURE_LENGTH)).argmax(), None]


class StemGenerator(Generator):
    text_noise = 0.4  # Sampling near the middle of the text's field follows the prompt better than sampling all of it.
    binding_class = PhotoBinding

    def __init__(self, sizes: Architecture, text_width: int) -> None:
        super().__init__(sizes, text_width)
        w1_size, w2_size = self.latent_sizes = sizes.code_size + 3, 4 * PARTS
        self.backbone = StemBackbone(sizes)
        self.f_geo = Mapping(w1_size, text_width, sizes.geometry_mapping_width, sizes.geometry_mapping_hidden)
        # It sees w1 because the shape decides which part is which.
        self.f_tex = Mapping(w2_size, text_width + w1_size, sizes.texture_mapping_width, sizes.texture_mapping_hidden)
        self.stretch = mlp(text_width, 3)
        self.paint = mlp(text_width, 4)
        self.painted_parts = mlp(w2_size, 2 * PARTS)
        self.leeway = Leeway(text_width) if sizes.leeway else None
        self.named_parts = NamedParts(text_width, w1_size) if sizes.part_names else None

    def shape_codes(self, z1: Tensor, condition: Tensor) -> Tensor:
        return self.f_geo.settled(self.f_geo(z1, condition, _GUIDANCE), condition)

    def codes(self, z1: Tensor, z2: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        w1 = self.shape_codes(z1, noisy_text)
        return w1, self.f_tex(z2, torch.cat([noisy_text, w1], -1))

    def field(self, w1: Tensor, w2: Tensor, noisy_text: Tensor) -> StemField:
        code, log_scale = self.geometry_branch(w1, noisy_text)
        return self.decoded(code, log_scale.exp(), self.texture_branch(w2, noisy_text).clamp(0, 1))

    def finished(self, w1: Tensor, w2: Tensor, text: Tensor) -> StemField:
        """One object's field, with a colour that `text` asks for spread until it is the main one, and parts painted."""
        field, (strength, chosen, colours) = self.field(w1, w2, text), self._paints(w2, text)
        palette = field.palette
        if strength > 0.5:
            painted, (own, shares) = chosen[0, :, 0] > 0.5, palette_of(w2)
            palette = colours.where(painted[:, None], own)
            palette[0, further_parts(painted, field.seen_shares())] = colours[0, (chosen[..., 0] * shares).argmax()]
        palette = self.named_parts(text, w1, palette) if self.named_parts else palette
        return field._replace(palette=palette.clamp(0, 1))

    @torch.no_grad()
    def sample(self, embedding: Tensor, seed: int, texture_seed: int) -> StemField:
        """Departure: only the mappings get t~. The branches get the middle of its field, and so do as they are told."""
        noisy_text, text = self.noisy_text(embedding, seed), self.noisy_text(embedding, None)
        w1, w2 = self.codes(*self.latents(seed, texture_seed), noisy_text)
        field = self.finished(w1, w2, text)
        change = self.leeway(text, log_proportions(w1), self._noise(seed, 4, 3)) if self.leeway else 0 * field.scale
        return field._replace(scale=field.scale * change.exp())

    @torch.no_grad()
    def sample_picture(
        self, look: Look, text: Tensor | None, seed: int, texture_seed: int, camera: tuple[float, float] | None = None
    ) -> StemField:
        """The parts take the picture's colours. Only words stretch and repaint, by late concatenation."""
        assert isinstance(self.binding, PhotoBinding)
        condition = self.binding.worded(self.bound(look, seed, camera, _PICTURE_DRAWS))
        noisy_text = None if text is None else self.noisy_text(text, seed)
        if noisy_text is not None:
            share = ((self.f_geo.pull(noisy_text) - _REMARK) / (_NAME - _REMARK)).clamp(0, 1)
            condition = rms_norm(condition + share * noisy_text, condition.shape[1:]) if share else condition
        z1, z2 = self.latents(seed, texture_seed, _PICTURE_DRAWS)
        w1 = _most_typical(self.shape_codes(_PICTURE_NOISE * z1, condition))
        own, shares = palette_of(self.f_tex(z2, torch.cat([condition[:1], w1], -1)))
        palette = repainted(own[0], shares[0], look.palette, look.shares)[None]
        if text is None:
            return self.decoded(shape_code(w1), log_proportions(w1).exp(), palette)
        return self.finished(w1, texture_code(palette, shares), self.noisy_text(text, None))

    @torch.no_grad()
    def blend(self, first: StemField, second: StemField, shape: float, texture: float) -> Field:
        """Departure: the fields are mixed, since the codes between two designs decode to fragments."""
        ends, shares = (first, second), (first.seen_shares(), second.seen_shares())

        def painted(end: int, amount: float) -> StemField:
            own, other = ends[end].palette, ends[1 - end].palette
            borrowed = repainted(own[0], shares[end], other[0], shares[1 - end])
            return ends[end]._replace(palette=own.lerp(borrowed[None], amount))

        first, second = painted(0, texture), painted(1, 1 - texture)
        return first if shape == 0 else second if shape == 1 else Morph(first, second, shape)

    def decoded(self, code: Tensor, scale: Tensor, palette: Tensor) -> StemField:
        # The backbone has only seen codes on this sphere.
        return StemField(self.backbone.reader(self.backbone(rms_norm(code, code.shape[1:]))), scale, palette)

    def adversarial_parts(self) -> list[nn.Module]:
        """The layers that all objects share. A discriminator's few numbers would only blur what the stem stores."""
        return self.backbone.shared_layers()

    def geometry_branch(self, w1: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        """The backbone's code [B, code_size], and the log scale [B, 3] that gives its field the right proportions."""
        return shape_code(w1), log_proportions(w1) + self.stretch(noisy_text)

    def texture_branch(self, w2: Tensor, noisy_text: Tensor) -> Tensor:
        """The sRGB palette [B, PARTS, 3]. The text says whether to repaint and in what; w2, where and how dark."""
        strength, chosen, colours = self._paints(w2, noisy_text)
        return palette_of(w2)[0].lerp(colours, strength * chosen)

    def _paints(self, w2: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Whether to repaint at all [B, 1, 1] and each part [B, PARTS, 1], from 0 to 1, and in what [B, PARTS, 3]."""
        strength, colour = self.paint(noisy_text).float().sigmoid()[:, None].split([1, 3], -1)
        chosen, shade = self.painted_parts(w2).float().sigmoid()[..., None].chunk(2, 1)
        return strength, chosen, 2 * shade * colour
