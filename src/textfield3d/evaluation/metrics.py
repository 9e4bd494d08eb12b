"""The figures of a report, and their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

_FRECHET_RESAMPLES = 50


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # the 95% interval
    high: float


@dataclass(frozen=True)
class Score:
    percent: float
    low: float
    high: float
    top_prompts: list[list[int]]  # for each seed and prompt: the prompt that its picture ranked first

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.percent, self.low, self.high)


def mean_of(values: Sequence[float] | np.ndarray) -> Estimate:
    """`values` has one entry for each prompt: samples of one prompt are not independent, so prompts are resampled."""
    random = np.random.default_rng(0)
    low, high = np.percentile([random.choice(values, len(values)).mean() for _ in range(2000)], [2.5, 97.5])
    return Estimate(float(np.mean(values)), float(low), float(high))


def r_precision(images: Tensor, texts: Tensor) -> Score:
    """The share of pictures that rank their own prompt first, from unit `images` [seeds, N, d] and `texts` [N, d]."""
    top = (images @ texts.T).argmax(-1)
    rate = mean_of(100 * (top == torch.arange(len(texts))).double().mean(0).numpy())
    return Score(rate.value, rate.low, rate.high, top.tolist())


def image_text_score(images: Tensor, texts: Tensor) -> Estimate:
    """100 times the mean cosine of a picture and its prompt, which the paper calls CLIP-score."""
    return mean_of(100 * (images * texts).sum(-1).double().mean(0).numpy())


def frechet_distance(real: Tensor, generated: Tensor) -> Estimate:
    """Between Gaussians fitted to two sets of features [N, d] of the same N captions.

    It is biased upwards for small N, and more so for a resample, so the interval is 1.96 bootstrap deviations each way.
    """
    draws = torch.randint(len(real), (_FRECHET_RESAMPLES, len(real)), generator=torch.Generator().manual_seed(0))
    value = _frechet(real, generated)
    margin = 1.96 * float(np.std([_frechet(real[rows], generated[rows]) for rows in draws]))
    return Estimate(value, max(0.0, value - margin), value + margin)


def _frechet(first: Tensor, second: Tensor) -> float:
    # With covariances A'A and B'B, the trace of the root of their product is the sum of the singular values of AB'.
    a, b = (torch.linalg.qr((x - x.mean(0)).double() / (len(x) - 1) ** 0.5, mode="r").R for x in (first, second))
    shift = (first.mean(0) - second.mean(0)).square().sum()
    return max(0.0, float(shift + a.square().sum() + b.square().sum() - 2 * torch.linalg.svdvals(a @ b.T).sum()))
