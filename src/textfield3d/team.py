"""The processes that share a job: one, or those that `accelerate launch` or `torchrun` started."""

import atexit
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor

from textfield3d.hardware import find_device
from textfield3d.progress import track

T = TypeVar("T")
R = TypeVar("R")
_PATIENCE = timedelta(days=1)  # One process can finish its share of a large dataset hours before another.


class Team:
    """Every process must make the same calls in the same order. Only the `leader` should write shared files."""

    def __init__(self, device: str = "cpu") -> None:
        self.rank, self.size = 0, 1
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from accelerate import PartialState

            state = PartialState(cpu=device.startswith("cpu"), timeout=_PATIENCE)
            atexit.register(state.destroy_process_group)  # Or its threads can abort a process that has succeeded.
            self.rank, self.size = state.process_index, state.num_processes
        self.device = find_device(device)  # Accelerate has made this process's own GPU the current one.
        self.leader = self.rank == 0
        self.neighbours = int(os.environ.get("LOCAL_WORLD_SIZE", 1))  # processes on this machine

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """This process's part of `items`."""
        return items[self.rank :: self.size]

    def portion(self, total: int) -> int:
        """Each process's part of a batch of `total`, rounded up."""
        return -(-total // self.size)

    def gather(self, value: T) -> list[T]:
        """Every process's `value`, the leader's first."""
        if self.size == 1:
            return [value]
        from accelerate.utils import gather_object

        return gather_object([value])

    def wait(self) -> None:
        self.gather(None)

    def map(self, work: Callable[[T], R], items: Sequence[T], label: str) -> list[R]:
        """`work` of each item, in order, of which each process does a share."""
        mine = self.share(items)
        parts = self.gather([work(item) for item in track(mine, label, len(mine))])
        return [parts[index % self.size][index // self.size] for index in range(len(items))]

    def average(self, tensors: Sequence[Tensor]) -> None:
        """Replace each of `tensors` with its mean over the processes."""
        if self.size > 1:
            from accelerate.utils import reduce

            means = reduce(torch.cat([tensor.flatten() for tensor in tensors]), "mean")
            for tensor, mean in zip(tensors, means.split([tensor.numel() for tensor in tensors]), strict=True):
                tensor.copy_(mean.view_as(tensor))
