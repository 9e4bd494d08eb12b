"""Small networks that read the text beside the mappings, and change the object that those chose."""

from torch import Tensor, nn

from textfield3d.geometry.field import PARTS
from textfield3d.model.architecture import MAX_PART_NAMES

_SAME_LENGTH = 0.03  # the difference between the logarithms of two sides that are meant to be equal
_MOST_DEVIATIONS = 1.5


def mlp(inputs: int, outputs: int, width: int = 192) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, width), nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, outputs)
    )


class Leeway(nn.Module):
    """How much a text leaves the proportions open: the square root of their logarithms' covariance."""

    def __init__(self, text_width: int) -> None:
        super().__init__()
        self.root = nn.Sequential(mlp(text_width, 9, 144), nn.Unflatten(1, (3, 3)))
        for parameter in list(self.parameters())[-2:]:
            nn.init.zeros_(parameter)

    def forward(self, text: Tensor, log_proportions: Tensor, noise: Tensor) -> Tensor:
        """What to add to `log_proportions` [B, 3]. Equal sides stay equal, so a coin stays round."""
        change = self.root(text) @ noise.clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)[..., None]
        alike = (-((log_proportions[:, None] - log_proportions[..., None]) / _SAME_LENGTH).square() / 2).softmax(-1)
        return (alike @ change)[..., 0]


class NamedParts(nn.Module):
    """The text says which parts to paint, and in what. The shape code says which entries of its palette they are."""

    def __init__(self, text_width: int, w1_size: int) -> None:
        super().__init__()
        self.paint = nn.Sequential(mlp(text_width, 4 * MAX_PART_NAMES, 384), nn.Unflatten(1, (MAX_PART_NAMES, 4)))
        self.find = nn.Sequential(mlp(w1_size, PARTS * MAX_PART_NAMES), nn.Unflatten(1, (PARTS, MAX_PART_NAMES)))

    def wishes(self, text: Tensor) -> tuple[Tensor, Tensor]:
        """For each name, the logit [B, N] that it is to be painted, and the sRGB colour [B, N, 3]."""
        output = self.paint(text).float()
        return output[..., 0], output[..., 1:].sigmoid()

    def forward(self, text: Tensor, w1: Tensor, palette: Tensor) -> Tensor:
        """`palette` [B, PARTS, 3], repainted."""
        wanted, colours = self.wishes(text)
        sureness, name = self.find(w1).float().where(wanted[:, None] > 0, -1).max(-1, keepdim=True)
        return colours.take_along_dim(name, 1).where(sureness > 0, palette)
