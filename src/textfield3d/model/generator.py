"""What both generators offer: G([w1, t~], [w2, t~]), with the text field and two mapping networks in front of it."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm

from textfield3d.model.architecture import Architecture
from textfield3d.model.binding import Binding, Look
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
    binding_class = Binding

    def __init__(self, sizes: Architecture, text_width: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.text_field = NoisyTextField(text_width, sizes.text_field)
        self.binding = self.binding_class(text_width, sizes.binding_width) if sizes.binding_width else None

    @abstractmethod
    def codes(self, z1: Tensor, z2: Tensor, noisy_text: Tensor) -> tuple[Tensor, Tensor]:
        """w1 and w2."""

    @abstractmethod
    def field(self, w1: Tensor, w2: Tensor, noisy_text: Tensor) -> Field: ...

    @abstractmethod
    def blend(self, first: Any, second: Any, shape: float, texture: float) -> Field:
        """Of two of its own fields: the shape and the texture each go that share of the way from the `first`."""

    def adversarial_parts(self) -> list[nn.Module]:
        """What the adversarial stage trains."""
        return [self]

    @torch.no_grad()
    def sample(self, embedding: Tensor, seed: int, texture_seed: int) -> Field:
        """One object for a text `embedding` [d]. `seed` draws t~ and z1, and `texture_seed` only z2."""
        return self.conditioned(self.noisy_text(embedding, seed), seed, texture_seed)

    @torch.no_grad()
    def sample_picture(
        self, look: Look, text: Tensor | None, seed: int, texture_seed: int, camera: tuple[float, float] | None = None
    ) -> Field:
        """One object like the picture, and like any `text` embedding [d] too."""
        condition = self.bound(look, seed, camera)
        if text is not None:
            condition = rms_norm(condition + self.noisy_text(text, seed), condition.shape[1:])
        return self.conditioned(condition, seed, texture_seed)

    def conditioned(self, condition: Tensor, seed: int, texture_seed: int) -> Field:
        """One object for t~ or v~ [1, d]."""
        return self.field(*self.codes(*self.latents(seed, texture_seed), condition), condition)

    def noisy_text(self, embedding: Tensor, seed: int | None) -> Tensor:
        """t~ [1, d]; without a `seed`, the middle of the field."""
        t = self.text_field.centred(embedding.to(self.text_field.centre)[None])
        return self.text_field(t, 0 * t if seed is None else self.text_noise * self._noise(seed, 0, t.shape[1]))

    def bound(self, look: Look, seed: int, camera: tuple[float, float] | None, count: int = 1) -> Tensor:
        """v~ [count, d]. Without the `camera`'s azimuth and elevation in degrees, `seed` draws them, as in A.1."""
        assert self.binding
        angles = np.random.default_rng([3, seed]).random((count, 2)) * (360, 30) if camera is None else [camera] * count
        return self.binding(look.embeddings.expand(count, -1), torch.tensor(angles).to(look.embeddings))

    def latents(self, seed: int, texture_seed: int, shapes: int = 1) -> tuple[Tensor, Tensor]:
        return self._noise(seed, 1, self.latent_sizes[0], shapes), self._noise(texture_seed, 2, self.latent_sizes[1])

    def _noise(self, seed: int, stream: int, size: int, count: int = 1) -> Tensor:
        normal = np.random.default_rng([stream, seed]).standard_normal((count, size))
        return torch.from_numpy(normal).to(self.text_field.centre)
