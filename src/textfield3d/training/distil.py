"""The distil stage: a small student learns the encoder's embeddings of the real views.

Departure: the image encoder costs far more than a small generator, so the student can stand in for it in L_img.
"""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from textfield3d.data.dataset import Dataset
from textfield3d.hardware import mixed_precision
from textfield3d.team import Team
from textfield3d.training.real import load_embeddings, load_views, mean_view_embedding
from textfield3d.training.settings import Settings
from textfield3d.training.stage import Stage, Update, object_weights

_PIXEL_NOISE = 0.05  # It will be shown generated pictures, which are rougher than real ones.


class Student(nn.Module):
    centre: Tensor

    def __init__(self, image_size: int, width: int, text_width: int) -> None:
        super().__init__()
        widths = [3, *(width * min(2**level, 8) for level in range(image_size.bit_length() - 3))]
        layers = [(nn.Conv2d(inputs, outputs, 4, 2, 1), nn.SiLU()) for inputs, outputs in pairwise(widths)]
        head = nn.Flatten(), nn.Linear(16 * widths[-1], 8 * width), nn.SiLU(), nn.Linear(8 * width, text_width)
        self.layers = nn.Sequential(*(layer for pair in layers for layer in pair), *head)
        self.register_buffer("centre", torch.zeros(text_width))

    def forward(self, pictures: Tensor) -> Tensor:
        """Unit embeddings [B, d] of `pictures` [B, 3, H, W] on white."""
        offset = self.layers(4 * (1 - pictures).contiguous(memory_format=torch.channels_last)).float()
        return normalize(self.centre + offset / len(self.centre) ** 0.5, dim=-1)


class Distil(Stage):
    def __init__(self, student: Student, dataset: Dataset, settings: Settings, team: Team) -> None:
        self.student, self.dataset, self.image_size = student, dataset, settings.adversarial.image_size
        self.batch_size = team.portion(settings.distil.batch_size)
        self.weights = object_weights(dataset)
        student.centre.copy_(mean_view_embedding(dataset))
        self.optimisers = [torch.optim.AdamW(student.parameters(), settings.distil.rate, fused=True)]

    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        device = self.student.centre.device
        objects = torch.multinomial(self.weights, self.batch_size, replacement=True).tolist()
        targets, numbers = load_embeddings(self.dataset, objects, device)
        pictures = load_views(self.dataset, objects, numbers, self.image_size, device).pictures
        with mixed_precision(device):
            embeddings = self.student(
                pictures.on_white() + _PIXEL_NOISE * torch.randn_like(pictures.colour) * pictures.mask
            )
        # As a share of the variance, so 1 is no better than a constant.
        loss = (embeddings - targets).square().sum() / (targets - self.student.centre).square().sum().clamp(min=1e-6)
        self.student.zero_grad()
        loss.backward()
        yield Update(self.optimisers, {"loss": loss})
