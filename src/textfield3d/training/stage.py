"""What the stages have in common."""

from collections import Counter
from typing import Protocol

import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset


class Stage(Protocol):
    """A stage draws its randomness from PyTorch's global generator, which the trainer seeds before each step."""

    optimisers: list[torch.optim.Optimizer]

    def gradients(self, rate_factor: float) -> dict[str, float]:
        """Set the gradients for one step, and return the figures to log. `loss` is one of them."""
        ...


def object_weights(dataset: Dataset) -> Tensor:
    """[N]: how often to draw each object. Large categories are damped, or the big kits drown the rest."""
    sizes = Counter(item.category for item in dataset.items)
    return torch.tensor([sizes[item.category] ** -0.25 * (1.0 if item.coloured else 0.7) for item in dataset.items])
