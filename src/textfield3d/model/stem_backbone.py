"""The stem backbone: a shape code becomes a field of signed distance and colour parts.

Nearly all the weights are in one linear stem, which stores the most per FLOP. It writes three coarse planes; a small
shared network doubles their resolution once or twice, and an MLP decodes the features at a point.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, rms_norm, silu

from textfield3d.geometry.field import PARTS
from textfield3d.model.architecture import Architecture
from textfield3d.model.quick_decoder import QuickDecoder
from textfield3d.model.triplane import sample_planes

# The share of a code's length that lies along its adapter's direction, and the shares over which that takes over.
_ADAPTER_SHARE, _GATE = 0.7, (0.4, 0.55)


class _Gated(nn.Module):
    """A SwiGLU layer."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, 2 * outputs)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.linear(x).chunk(2, -1)
        return silu(gate) * value


class _Kernel(nn.Linear):
    """A 3 x 3 convolution of [B, R, R, C], kept as a matrix for Muon and for storing."""

    def forward(self, input: Tensor) -> Tensor:
        kernel = self.weight.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return conv2d(input.permute(0, 3, 1, 2), kernel, self.bias, padding=1).permute(0, 2, 3, 1)


class _Block(nn.Module):
    """A residual convolution on planes [B, 3, R, R, C], each of which also sees the other two along its axes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.around = _Kernel(9 * width, width)
        self.rows, self.columns, self.out = (nn.Linear(width, width, bias=False) for _ in range(3))
        self.out.weight.data *= 0.3

    def forward(self, planes: Tensor) -> Tensor:
        x = rms_norm(planes, planes.shape[-1:], eps=1e-5).to(planes.dtype)
        # A plane's rows run along the axis of the previous plane's columns.
        rows, columns = self.rows(x.mean(2).roll(1, 1)), self.columns(x.mean(3).roll(-1, 1))
        mixed = self.around(x.flatten(0, 1)).unflatten(0, (-1, 3)) + rows[:, :, :, None] + columns[:, :, None]
        return planes + self.out(silu(mixed))


class Stem(nn.Module):
    def __init__(self, sizes: Architecture, width: int) -> None:
        super().__init__()
        self.expand = _Gated(sizes.code_size, width)
        self.stem = nn.Linear(width, 3 * (sizes.plane_cells + 1) ** 2 * sizes.stem_channels, bias=False)
        self.stem.weight.data *= 0.3

    def hidden(self, codes: Tensor) -> Tensor:
        return rms_norm(self.expand(codes), (self.stem.in_features,))

    def coarse(self, codes: Tensor) -> Tensor:
        return self.stem(self.hidden(codes))


class Adapter(Stem):
    """A further stem, which takes over for codes that point its way. Other codes decode exactly as without it."""

    direction: Tensor

    def __init__(self, sizes: Architecture, width: int) -> None:
        super().__init__(sizes, width)
        self.register_buffer("direction", torch.zeros(sizes.code_size))

    def claim(self, taken: Tensor, codes: Tensor) -> Tensor:
        """Point the way that the `taken` codes [N, C] go least, and return `codes` [M, C] turned towards it."""
        taken, size = taken.double(), len(self.direction)
        self.direction.copy_(torch.linalg.eigh(taken.T @ taken).eigenvectors[:, 0])
        across = rms_norm(codes - (codes @ self.direction)[:, None] * self.direction, (size,), eps=1e-20)
        return (1 - _ADAPTER_SHARE**2) ** 0.5 * across + _ADAPTER_SHARE * size**0.5 * self.direction

    def gate(self, codes: Tensor) -> Tensor:
        share = (codes * self.direction).sum(1, keepdim=True) / len(self.direction) ** 0.5
        return ((share - _GATE[0]) / (_GATE[1] - _GATE[0])).clamp(0, 1)


class StemBackbone(Stem):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__(sizes, sizes.stem_width)
        nodes = sizes.plane_cells + 1
        self.constant = nn.Parameter(torch.zeros(3, nodes, nodes, sizes.stem_channels))
        self.refine = nn.Sequential(
            nn.Linear(4 * sizes.stem_channels, sizes.refine_width),
            nn.ReLU(),
            nn.Linear(sizes.refine_width, 4 * (sizes.fine_width if sizes.fine_blocks else sizes.plane_channels)),
        )
        self.decoder = nn.Sequential(
            nn.Linear(sizes.plane_channels, sizes.decoder_width),
            nn.ReLU(),
            nn.Linear(sizes.decoder_width, sizes.decoder_width),
            nn.ReLU(),
        )
        self.head = nn.Linear(sizes.decoder_width, 1 + PARTS)
        for layer in (*self.refine, *self.decoder):
            if isinstance(layer, nn.Linear):
                nn.init.kaiming_normal_(layer.weight)
        self.blocks = nn.Sequential(*(_Block(sizes.refine_width) for _ in range(sizes.refine_blocks)))
        self.fine = nn.Sequential(*(_Block(sizes.fine_width) for _ in range(sizes.fine_blocks)))
        if sizes.fine_blocks:
            self.fine.append(nn.Linear(sizes.fine_width, 4 * sizes.plane_channels))
        self.adapters = nn.ModuleList(Adapter(sizes, width) for width in sizes.adapters)

    def shared_layers(self) -> list[nn.Module]:
        """What every object passes through, whichever stem stores it."""
        return [self.refine, self.decoder, self.head, self.blocks, self.fine]

    def forward(self, codes: Tensor) -> Tensor:
        """Feature planes [B, 3, R, R, C] of `codes` [B, code_size]."""
        coarse = self.coarse(codes)
        for adapter in self.adapters:
            assert isinstance(adapter, Adapter)
            coarse = coarse.lerp(adapter.coarse(codes), adapter.gate(codes).to(coarse.dtype))
        return self.refined(coarse)

    def refined(self, coarse: Tensor) -> Tensor:
        """Each cell's four corners make a patch of the fine planes."""
        nodes = coarse.unflatten(1, self.constant.shape) + self.constant.to(coarse.dtype)
        edges = torch.cat([nodes[:, :, :-1], nodes[:, :, 1:]], -1)
        cells = self.blocks(self.refine[0](torch.cat([edges[:, :, :, :-1], edges[:, :, :, 1:]], -1)))
        planes = _doubled(self.refine[2](cells.relu()))
        return _doubled(self.fine(planes)) if len(self.fine) else planes

    def reader(self, planes: Tensor) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
        """`decode` for these planes."""
        if planes.is_cpu and len(planes) == 1 and not torch.is_grad_enabled():
            return QuickDecoder(planes[0], [one for one in (*self.decoder, self.head) if isinstance(one, nn.Linear)])
        return partial(self.decode, planes)

    def decode(self, planes: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        """At `points` [B, N, 3]: signed distance [B, N] in units of SDF_LIMIT, and part logits [B, PARTS, N].

        Points come last because a softmax over a short last axis is slow.
        """
        output = self.head(self.decoder(sample_planes(planes, points))).mT.float().contiguous()
        return output[:, 0], output[:, 1:]


def _doubled(patches: Tensor) -> Tensor:
    """[B, 3, 2 R, 2 R, C] from [B, 3, R, R, 4 C]."""
    side = 2 * patches.shape[2]
    return patches.unflatten(-1, (2, -1)).transpose(3, 4).reshape(len(patches), 3, side, side, -1)
