"""The noisy text field of Eq. 1."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from textfield3d.model.architecture import FieldArchitecture

# The paper's bounds on sigma, 0.0002 and 0.016 for each of 512 coordinates, as totals that suit any width.
MIN_VARIANCE, MAX_VARIANCE = 0.1024, 8.192


class NoisyTextField(nn.Module):
    """Spreads a text's embedding t over a neighbourhood, so that unseen wordings land on something learned.

    Departure, if `kind.centred`: t is centred first. Most of a raw embedding is a direction that all texts share.
    """

    centre: Tensor

    def __init__(self, width: int, kind: FieldArchitecture) -> None:
        super().__init__()
        self.kind = kind
        self.register_buffer("centre", torch.zeros(width))
        self.f_txt = nn.Sequential(nn.Linear(width, 64), nn.SiLU(), nn.Linear(64, width if kind.per_coordinate else 1))

    def centred(self, embeddings: Tensor) -> Tensor:
        return normalize(embeddings - self.centre, dim=-1) if self.kind.centred else embeddings

    def variance(self, t: Tensor) -> Tensor:
        """d * sigma, [B, 1] or [B, d], of centred embeddings `t` [B, d]."""
        if self.kind.noise != "learned":
            return torch.full_like(t[:, :1], self.kind.fixed_variance if self.kind.noise == "fixed" else 0)
        share = torch.sigmoid(self.f_txt(t * t.shape[-1] ** 0.5).float())
        return MIN_VARIANCE * (MAX_VARIANCE / MIN_VARIANCE) ** share

    def forward(self, t: Tensor, noise: Tensor, trains_sigma: bool = False) -> Tensor:
        """Eq. 1: t~ [B, d], with entries of order one, from standard normal `noise`.

        With `trains_sigma` the losses downstream reach sigma, as in the paper. Each of them shrinks it.
        """
        width, variance = t.shape[-1], self.variance(t)
        deviation = ((variance if trains_sigma else variance.detach()) / width).sqrt()
        return normalize(t + deviation * noise, dim=-1) * width**0.5

    def coverage_loss(self, t: Tensor, other: Tensor) -> Tensor:
        """Departure: the likelihood, under t's field, of another embedding of the same object.

        Vague texts then get wide fields.
        """
        variance = self.variance(t)
        return (t.shape[-1] * (other - t).square() / variance + variance.log()).mean() / 2
