"""R-Precision: the share of pictures that rank their own prompt first among a list's prompts."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Score:
    percent: float
    low: float  # the 95% interval
    high: float
    top_prompts: list[list[int]]  # for each seed and prompt: the prompt that its picture ranked first


def r_precision(images: Tensor, texts: Tensor) -> Score:
    """`images` [seeds, N, d] and `texts` [N, d] are unit embeddings.

    Samples of one prompt are not independent, so the interval resamples prompts.
    """
    top = (images @ texts.T).argmax(-1)
    rates = 100 * (top == torch.arange(len(texts))).double().mean(0).numpy()
    low, high = np.percentile(np.random.default_rng(0).choice(rates, (2000, len(rates))).mean(1), [2.5, 97.5])
    return Score(float(rates.mean()), float(low), float(high), top.tolist())
