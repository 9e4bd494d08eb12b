"""What both generators offer: G([w1, t~], [w2, t~]), with the text field and two mapping networks in front of it."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from textfield3d.model.architecture import Architecture
from textfield3d.model.text_field import NoisyTextField


class Field(Protocol):
    """A batch of generated objects, each a function on the cube from -0.5 to 0.5."""

    @property
    def scale(self) -> Tensor:
        """[B, 3]: what gives the cube each object's proportions."""

    @property
    def grid_cells(self) -> int | None:
        """The grid on which a field was learned in the cameras' frame; None for a true distance that fills the cube."""

    def shape(self, points: Tensor) -> Tensor:
        """[B, N, 1 or 4] at `points` [B, N, 3]: the SDF, negative inside, and perhaps a node's offset in cells."""

    def colour(self, points: Tensor) -> Tensor:
        """Unlit sRGB [B, N, 3]."""


class Generator(nn.Module, ABC):
    text_noise = 1.0  # how much of the field's noise `sample` draws
    latent_sizes: tuple[int, int]  # of z1 and z2

    def __init__(self, sizes: Architecture, text_width: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.text_field = NoisyTextField(text_width, sizes.text_field)

    @abstractmethod
    def codes(self, z1: Tensor, z2: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        """w1 and w2."""

    @abstractmethod
    def field(self, w1: Tensor, w2: Tensor, noisy_text: Tensor) -> Field: ...

    def adversarial_parts(self) -> list[nn.Module]:
        """What the adversarial stage trains."""
        return [self]

    @torch.no_grad()
    def sample(self, embedding: Tensor, seed: int, texture_seed: int) -> Field:
        """One object for a text `embedding` [d]. `seed` draws t~ and z1, and `texture_seed` only z2."""
        centre = self.text_field.centre

        def noise(seed: int, stream: int, size: int) -> Tensor:
            return torch.from_numpy(np.random.default_rng([stream, seed]).standard_normal((1, size))).to(centre)

        t = self.text_field.centred(embedding.to(centre)[None])
        noisy_text = self.text_field(t, self.text_noise * noise(seed, 0, len(centre)))
        z1, z2 = noise(seed, 1, self.latent_sizes[0]), noise(texture_seed, 2, self.latent_sizes[1])
        return self.field(*self.codes(z1, z2, noisy_text), noisy_text)
