"""The noisy text field of Eq. 1."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

# The paper's bounds on sigma, 0.0002 and 0.016 for each of 512 coordinates, as totals that suit any width.
MIN_VARIANCE, MAX_VARIANCE = 0.1024, 8.192


class NoisyTextField(nn.Module):
    """Spreads a text's embedding t over a neighbourhood, so that unseen wordings land on something learned.

    Departure: t is centred first. Most of a raw embedding is a direction that all texts share.
    """

    centre: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.f_txt = nn.Sequential(nn.Linear(width, 64), nn.SiLU(), nn.Linear(64, 1))

    def centred(self, embeddings: Tensor) -> Tensor:
        return normalize(embeddings - self.centre, dim=-1)

    def variance(self, t: Tensor) -> Tensor:
        """d * sigma [B, 1] of centred embeddings `t` [B, d]."""
        share = torch.sigmoid(self.f_txt(t * t.shape[-1] ** 0.5).float())
        return MIN_VARIANCE * (MAX_VARIANCE / MIN_VARIANCE) ** share

    def forward(self, t: Tensor, noise: Tensor) -> Tensor:
        """Eq. 1: t~ [B, d], with entries of order one, from standard normal `noise`.

        Every loss downstream would shrink sigma to its floor, so only `coverage_loss` trains it.
        """
        width = t.shape[-1]
        return normalize(t + (self.variance(t).detach() / width).sqrt() * noise, dim=-1) * width**0.5

    def coverage_loss(self, t: Tensor, other: Tensor) -> Tensor:
        """The likelihood, under t's field, of another caption of the same object. Vague texts get wide fields."""
        variance = self.variance(t)
        return ((other - t).square().sum(-1, keepdim=True) / variance + variance.log()).mean() / 2
