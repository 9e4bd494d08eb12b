"""The fit stage: learn the backbone, and a code for each object, from its signed distances and colours.

Departure from the paper: this gives thousands of exact targets a sample, where a discriminator gives one number.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad, rms_norm

from textfield3d.data.dataset import Dataset
from textfield3d.data.samples import POINT
from textfield3d.hardware import fast_dtype, full_precision, mixed_precision
from textfield3d.model.stem_backbone import Stem
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.team import Team
from textfield3d.threads import in_order
from textfield3d.training.muon import Muon
from textfield3d.training.settings import Settings
from textfield3d.training.stage import Stage, Update, object_weights

_OBJECTS_IN_CACHE = 8
_NEAR = 0.4  # of SDF_LIMIT; colour is learned only this close to the surface
_MAX_BYTES_ON_DEVICE = 2**32


def _unit_rms(codes: Tensor) -> Tensor:
    return rms_norm(codes, codes.shape[-1:], eps=1e-20)


def initial_codes(dataset: Dataset, size: int) -> Tensor:
    """[N, size]: principal components of the coarse SDFs, half whitened, so that similar shapes start together."""
    coarse = dataset.column("coarse")
    directions, lengths, _ = torch.svd_lowrank(coarse - coarse.mean(0), min(size, *coarse.shape))
    components = pad(directions * lengths.sqrt(), (0, size - len(lengths)))
    return _unit_rms(_unit_rms(components) + 0.3 * torch.randn_like(components))


class Fit(Stage):
    def __init__(
        self,
        generator: StemGenerator,
        codes: Tensor,
        dataset: Dataset,
        settings: Settings,
        team: Team,
        adapter: Stem | None = None,
    ) -> None:
        """`codes` [N, code_size] are learned in place. Given an `adapter`, it alone learns, and they stay put."""
        self.generator, self.codes, self.dataset, self.settings = generator, codes, dataset, settings.fit
        self.backbone, self.stem, device = generator.backbone, adapter or generator.backbone, codes.device
        # Each process has objects of its own, so no two move one code.
        self.team, self.own = team, torch.tensor(team.share(range(len(dataset))) or [0])
        self.weights = object_weights(dataset)[self.own]
        self.batch_size = min(team.portion(settings.fit.batch_size), len(self.own))
        self.palettes = dataset.column("palette").to(device)
        self.coloured = dataset.coloured().to(device)

        layers = [] if adapter else self.backbone.shared_layers()
        self.shared = [p for layer in layers for p in layer.parameters()]
        self.shared += [] if adapter else [self.backbone.constant]
        self.backbone.requires_grad_(not adapter)
        self.stem.requires_grad_()
        self.optimisers = self._optimisers()
        # The stem is differentiated by hand, into these. Allocating them afresh would take half of each step.
        stem = self.stem.stem.weight
        self.fast_stem = torch.empty_like(stem, dtype=fast_dtype(device))
        stem.grad = torch.empty_like(stem)
        self.losses = torch.compile(self._losses, dynamic=False) if settings.fit.compile else self._losses

        self.on_cpu = device.type == "cpu"
        self.resident = None
        if not self.on_cpu and len(self.own) * dataset.settings.points * POINT.itemsize <= _MAX_BYTES_ON_DEVICE:
            self.resident = _as_bytes([dataset.points(index) for index in self.own.tolist()]).to(device)

    def _optimisers(self) -> list[torch.optim.Optimizer]:
        settings, stem, head = self.settings, self.stem.stem.weight, self.backbone.head.weight
        trained = {id(p) for p in (*self.shared, *self.stem.expand.parameters())}
        others = [p for p in self.backbone.parameters() if id(p) in trained]
        matrices = [p for p in others if p.ndim == 2 and p is not head]
        stems: dict[str, Any] = {"params": [stem], "lr": settings.stem_rate, "weight_decay": settings.weight_decay}
        by_adam, by_muon = ([], [stems]) if settings.orthogonal_stem else ([stems], [])
        rest: dict[str, Any] = {"params": [p for p in others if p.ndim != 2 or p is head]}
        return [
            torch.optim.AdamW([*by_adam, rest], settings.rate, betas=(0.9, 0.99), weight_decay=0, fused=True),
            Muon([*by_muon, {"params": matrices}], settings.matrix_rate, settings.weight_decay),
        ]

    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        device, stem = self.codes.device, self.stem.stem.weight
        chosen = torch.multinomial(self.weights, self.batch_size)
        batch, points = self.own[chosen].to(device), self._points(chosen)

        codes = self.codes[batch].requires_grad_()
        with mixed_precision(device):
            noisy = codes + self.settings.code_noise * torch.randn_like(codes)
            hidden = self.stem.hidden(noisy).to(self.fast_stem.dtype)
        coarse = hidden.detach() @ self.fast_stem.copy_(stem.detach()).T
        columns = coarse, points, self.palettes[batch], self.coloured[batch]
        # On a CPU, thin layers run best as a few objects to a core, which then stay in its cache.
        chunks = zip(
            *(column.split(_OBJECTS_IN_CACHE if self.on_cpu else len(batch)) for column in columns), strict=True
        )
        results = in_order(partial(self._chunk, *chunk) for chunk in chunks)
        figures, coarse_gradients, *shared_gradients = zip(*results, strict=True)

        for parameter, gradients in zip(self.shared, shared_gradients, strict=True):
            parameter.grad = sum(gradients[1:], gradients[0]).contiguous()
        coarse_gradient = torch.cat(coarse_gradients)
        self.stem.expand.zero_grad()
        hidden.backward(coarse_gradient @ self.fast_stem)
        assert stem.grad is not None and codes.grad is not None
        stem.grad.copy_(torch.mm(coarse_gradient.T, hidden.detach(), out=self.fast_stem))
        if self.stem is self.backbone:
            # A code moves once an epoch, too seldom for Adam's averages, so it takes fixed steps on a sphere.
            moved = _unit_rms(codes.detach() - self.settings.code_rate * rate_factor * _unit_rms(codes.grad))
            for rows, values in self.team.gather((batch, moved)):
                self.codes[rows.to(device)] = values.to(device)
        names = "loss", "iou", "colour_error"
        yield Update(self.optimisers, dict(zip(names, torch.stack(figures).mean(0), strict=True)))

    def _points(self, chosen: Tensor) -> Tensor:
        """[B, points, 8]: a random run of the samples of each `chosen` one of this process's objects."""
        count, device = self.settings.points, self.codes.device
        starts = torch.randint(self.dataset.settings.points - count + 1, chosen.shape)
        if self.resident is not None:
            return self.resident.unfold(1, count, 1)[chosen.to(device), starts.to(device)].mT.contiguous()
        pairs = zip(self.own[chosen].tolist(), starts.tolist(), strict=True)
        return _as_bytes([self.dataset.points(index)[start : start + count] for index, start in pairs]).to(device)

    def _chunk(self, coarse: Tensor, points: Tensor, palettes: Tensor, coloured: Tensor) -> tuple[Tensor, ...]:
        """The figures for a few objects, and the gradients of `coarse` and of the shared weights."""
        coarse = coarse.detach().requires_grad_()
        with mixed_precision(coarse.device):
            loss, figures = self.losses(coarse, points, palettes, coloured)
        return figures, *torch.autograd.grad(loss, [coarse, *self.shared])

    def _losses(self, coarse: Tensor, points: Tensor, palettes: Tensor, coloured: Tensor) -> tuple[Tensor, Tensor]:
        """From the stem's output `coarse` [B, S], `points` [B, N, 8], `palettes` [B, PARTS, 3] and `coloured` [B]."""
        distance, logits = self.backbone.decode(self.backbone.refined(coarse), (points[..., :3] + 0.5) / 256 - 0.5)
        _, sdf, albedo, part = points.mT.contiguous().split([3, 1, 3, 1], 1)  # the bytes of a POINT
        target, sharpness = sdf[:, 0].to(torch.int8) / 127, self.settings.sharpness
        # Soft occupancy spends the effort at the surface, and its logit there is still a distance.
        shape_loss = binary_cross_entropy_with_logits(sharpness * distance, torch.sigmoid(sharpness * target))

        near = (target.abs() < _NEAR).float()
        log_weights = logits.log_softmax(1)
        # An uncoloured object is all one part, and has no colour to match.
        part_loss = -(log_weights.gather(1, part.long() * coloured[:, None, None])[:, 0] * near).mean()
        with full_precision(coarse.device):
            blended = palettes.mT @ log_weights.exp()
        colour_loss = ((blended - albedo / 255).abs().mean(1) * near * coloured[:, None]).mean()
        loss = shape_loss + 0.1 * part_loss + 0.7 * colour_loss

        iou = ((distance < 0) & (target < 0)).sum() / ((distance < 0) | (target < 0)).sum().clamp(min=1)
        return loss, torch.stack([loss, iou, colour_loss / near.mean().clamp(min=1e-6)]).detach()


def _as_bytes(points: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(points).view(np.uint8)).unflatten(1, (-1, POINT.itemsize))
