"""Batches of the paper's data: views, their cameras and their embeddings."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from textfield3d.data.dataset import Dataset
from textfield3d.geometry.renderer import Pictures


class Views(NamedTuple):
    pictures: Pictures
    cameras: Tensor  # [B, 2]: azimuth and elevation in degrees


def load_views(dataset: Dataset, objects: list[int], numbers: list[int], size: int, device: torch.device) -> Views:
    """One numbered view of each object, reduced to `size` pixels."""
    channels = torch.stack(list(map(dataset.view, objects, numbers))).to(device)
    pictures = Pictures.unstacked(avg_pool2d(channels, dataset.settings.view_size // size))
    return Views(pictures, load_cameras(dataset, objects, numbers, device))


def load_cameras(dataset: Dataset, objects: list[int], numbers: list[int], device: torch.device) -> Tensor:
    """[B, 2], of one numbered view of each object."""
    pairs = zip(objects, numbers, strict=True)
    return torch.stack([dataset.row("cameras", index)[number] for index, number in pairs]).to(device)


def load_embeddings(dataset: Dataset, objects: list[int], device: torch.device) -> tuple[Tensor, list[int]]:
    """The embedding [B, d] of a random view of each object, and the views' numbers."""
    numbers = torch.randint(dataset.settings.embedded_views, (len(objects),)).tolist()
    pairs = zip(objects, numbers, strict=True)
    return torch.stack([dataset.view_embeddings(index)[number] for index, number in pairs]).to(device), numbers


def mean_view_embedding(dataset: Dataset) -> Tensor:
    """[d], on the CPU."""
    return torch.stack([dataset.view_embeddings(index).mean(0) for index in range(len(dataset))]).mean(0)
