"""What the stages have in common."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset
from textfield3d.training.settings import CATEGORY_POWER


class Update(NamedTuple):
    """Optimisers whose gradients are ready, and figures to log. The figures include the losses."""

    optimisers: Sequence[torch.optim.Optimizer]
    figures: dict[str, Tensor]


class Stage(ABC):
    """A stage draws its randomness from PyTorch's global generator, which the trainer seeds before each step."""

    optimisers: list[torch.optim.Optimizer]
    decay = 0.45  # the share of the stage over which its rates fall to zero

    @abstractmethod
    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        """Set this process's gradients for each update of one step. The trainer applies each before the next."""

    def state(self) -> dict[str, Tensor]:
        """What else must be saved to resume in the middle of the stage."""
        return {}

    def finish(self) -> None:  # noqa: B027
        """Called after the last step."""


def object_weights(dataset: Dataset, power: float = CATEGORY_POWER) -> Tensor:
    """[N]: how often to draw each object. Large categories are damped, or the big kits drown the rest."""
    sizes = Counter(item.category for item in dataset.items)
    return torch.tensor([sizes[item.category] ** power * (1.0 if item.coloured else 0.7) for item in dataset.items])
