"""The text-2.5D discriminators of Eq. 4 and the text-3D discriminator of Eq. 5."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from textfield3d.geometry.renderer import Pictures
from textfield3d.model.architecture import StyleNetwork
from textfield3d.model.binding import CAMERA_CODE_SIZE
from textfield3d.model.style_layers import Equalised, MappingNetwork
from textfield3d.training.settings import AdversarialSettings, DiscriminatorSettings

_DEVIATION_GROUP = 4
_DETAIL_GAIN = 40.0  # makes a bump of a few grey levels count
_DETAIL_RATE = 5.0
_POINT_GAIN = 4.0  # brings coordinates to order one


class Evidence(NamedTuple):
    """What the discriminators are shown of real or generated objects."""

    pictures: Pictures
    points: Tensor | None  # [B, N, 3]


class Conditions(NamedTuple):
    camera: Tensor  # [B, CAMERA_CODE_SIZE]
    noisy_text: Tensor  # [B, d]
    text: Tensor  # [B, d]


class _ImageTrunk(nn.Module):
    """StyleGAN2's skip layout: each level sees the picture at its own resolution too."""

    def __init__(self, channels: int, side: int, sizes: DiscriminatorSettings) -> None:
        super().__init__()
        sides = [side >> level for level in range(side.bit_length() - 2)]
        widths = [sizes.channels(side) for side in sides]
        self.readers = nn.ModuleList(Equalised(channels, width, 1, active=True) for width in widths)
        self.same = nn.ModuleList(Equalised(width, width, 3, active=True) for width in widths[:-1])
        self.down = nn.ModuleList(Equalised(a, b, 3, active=True) for a, b in pairwise(widths))
        self.last = Equalised(widths[-1] + 1, widths[-1], 3, active=True)
        self.head = nn.Sequential(
            nn.Flatten(),
            Equalised(16 * widths[-1], widths[-1], active=True),
            Equalised(widths[-1], sizes.mapping_width),
        )

    def forward(self, image: Tensor) -> Tensor:
        image = image.contiguous(memory_format=torch.channels_last)
        x = self.readers[0](image)
        for reader, same, down in zip(self.readers[1:], self.same, self.down, strict=True):
            image = avg_pool2d(image, 2)
            x = down(same(x), halve=True) + reader(image)
        return self.head(self.last(torch.cat([x, _deviation(x).expand(-1, 1, 4, 4)], 1)))


def _deviation(x: Tensor) -> Tensor:
    """[B, 1, 1, 1]: how much features vary within each sample's group, which gives away a generator that collapses."""
    size = next(size for size in range(_DEVIATION_GROUP, 0, -1) if len(x) % size == 0)
    groups = x.float().unflatten(0, (size, -1))
    deviations = ((groups - groups.mean(0)).square().mean(0) + 1e-8).sqrt()
    return deviations.mean((1, 2, 3), keepdim=True).repeat(size, 1, 1, 1).to(x.dtype)


class _PointTrunk(nn.Module):
    """PointNet (Qi et al., 2017), without its alignment networks: orientation is part of what is judged."""

    def __init__(self, sizes: DiscriminatorSettings) -> None:
        super().__init__()
        width = sizes.max_channels
        first, second = min(64, -(-width // 2)), min(128, width)
        self.each = nn.Sequential(
            Equalised(3, first, active=True), Equalised(first, second, active=True), Equalised(second, width)
        )
        self.head = nn.Sequential(Equalised(width, width, active=True), Equalised(width, sizes.mapping_width))

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.each(points * _POINT_GAIN).max(1).values)


class _DetailTrunk(nn.Module):
    """Departure: looks only at small patches of a picture's fine contrast.

    A fitted model's faults are bumps and ragged borders, which the paper's networks do not find within a CPU's budget.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second, self.third = (
            Equalised(inputs, outputs, 3, active=True, rate=_DETAIL_RATE)
            for inputs, outputs in pairwise((3, 16, 32, 32))
        )
        self.head = Equalised(32, 1, rate=_DETAIL_RATE)

    def forward(self, image: Tensor) -> Tensor:
        contrast = (_DETAIL_GAIN * (image - avg_pool2d(image, 3, 1, 1, count_include_pad=False))).tanh()
        x = self.first(contrast.contiguous(memory_format=torch.channels_last))
        return self.head(8 * self.third(self.second(x, halve=True), halve=True).float().mean((2, 3)))


class Discriminator(nn.Module):
    """The logit is the dot product of the trunk's feature and the mapped conditions, if there are any."""

    def __init__(
        self,
        sees: str,
        trunk: nn.Module,
        conditions: dict[str, int],
        sizes: StyleNetwork,
        weight: float,
        r1_gamma: float,
    ) -> None:
        super().__init__()
        self.sees, self.conditions, self.weight, self.r1_gamma = sees, list(conditions), weight, r1_gamma
        self.trunk = trunk
        self.mapping = MappingNetwork(list(conditions.values()), sizes) if conditions else None

    def select(self, evidence: Evidence) -> Tensor:
        """This network's input. Pictures run from -1 to 1, on black."""
        if self.sees == "points":
            assert evidence.points is not None
            return evidence.points
        return 2 * getattr(evidence.pictures, self.sees) - 1

    def forward(self, seen: Tensor, conditions: Conditions) -> Tensor:
        """Logits [B], high for real."""
        feature = self.trunk(seen).float()
        mapped = self.mapping([getattr(conditions, name) for name in self.conditions]).float() if self.mapping else 1
        return (feature * mapped).sum(1) / feature.shape[1] ** 0.5


def create_discriminators(settings: AdversarialSettings, text_width: int) -> dict[str, Discriminator]:
    sizes, camera, text = settings.discriminators, {"camera": CAMERA_CODE_SIZE}, {"noisy_text": text_width}
    variants = {
        "camera": {"": camera},
        "joint": {"": camera | text},
        "separate": {"_camera": camera, "_text": text},
    }[sizes.conditions]
    networks = {}
    for sees, channels in {"colour": 3, "mask" if sizes.shape_image == "mask" else "nearness": 1}.items():
        for suffix, conditions in variants.items():
            trunk = _ImageTrunk(channels, settings.image_size, sizes)
            networks[sees + suffix] = Discriminator(sees, trunk, conditions, sizes, 1, sizes.r1_gamma)
    if weight := settings.point_weight:
        conditions = {"text": text_width}
        networks["points"] = Discriminator(
            "points", _PointTrunk(sizes), conditions, sizes, weight, sizes.point_r1_gamma
        )
    if weight := settings.detail_weight:
        networks["detail"] = Discriminator("colour", _DetailTrunk(), {}, sizes, weight, 0)
    return networks
