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
    pairs = list(zip(objects, numbers, strict=True))
    channels = torch.stack([dataset.view(index, number) for index, number in pairs]).to(device)
    cameras = torch.stack([dataset.row("cameras", index)[number] for index, number in pairs]).to(device)
    return Views(Pictures.unstacked(avg_pool2d(channels, dataset.settings.view_size // size)), cameras)


def load_embeddings(dataset: Dataset, objects: list[int], device: torch.device) -> tuple[Tensor, list[int]]:
    """The embedding [B, d] of a random view of each object, and the views' numbers."""
    numbers = torch.randint(dataset.settings.embedded_views, (len(objects),)).tolist()
    pairs = zip(objects, numbers, strict=True)
    return torch.stack([dataset.view_embeddings(index)[number] for index, number in pairs]).to(device), numbers


def mean_view_embedding(dataset: Dataset) -> Tensor:
    return torch.stack([dataset.view_embeddings(index).mean(0) for index in range(len(dataset))]).mean(0)
