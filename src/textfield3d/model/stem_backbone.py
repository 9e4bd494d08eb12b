"""The stem backbone: a shape code becomes a field of signed distance and colour parts.

Nearly all the weights are in one linear stem, which stores the most per FLOP. It writes three coarse planes; a small
shared network doubles their resolution, and an MLP decodes the features at a point.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from textfield3d.geometry.field import PARTS
from textfield3d.model.architecture import Architecture
from textfield3d.model.triplane import sample_planes


class _Gated(nn.Module):
    """A SwiGLU layer."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, 2 * outputs)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.linear(x).chunk(2, -1)
        return silu(gate) * value


class StemBackbone(nn.Module):
    def __init__(self, sizes: Architecture) -> None:
        super().__init__()
        nodes = sizes.plane_cells + 1
        self.expand = _Gated(sizes.code_size, sizes.stem_width)
        self.stem = nn.Linear(sizes.stem_width, 3 * nodes * nodes * sizes.stem_channels, bias=False)
        self.constant = nn.Parameter(torch.zeros(3, nodes, nodes, sizes.stem_channels))
        self.refine = nn.Sequential(
            nn.Linear(4 * sizes.stem_channels, sizes.refine_width),
            nn.ReLU(),
            nn.Linear(sizes.refine_width, 4 * sizes.plane_channels),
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
        self.stem.weight.data *= 0.3

    def forward(self, codes: Tensor) -> Tensor:
        """Feature planes [B, 3, R, R, C] of `codes` [B, code_size]."""
        return self.refined(self.stem(self.hidden(codes)))

    def hidden(self, codes: Tensor) -> Tensor:
        return rms_norm(self.expand(codes), (self.stem.in_features,))

    def refined(self, stem_output: Tensor) -> Tensor:
        """Each cell's four corners make a 2 x 2 patch of the fine planes."""
        nodes = stem_output.unflatten(1, self.constant.shape) + self.constant.to(stem_output.dtype)
        edges = torch.cat([nodes[:, :, :-1], nodes[:, :, 1:]], -1)
        patches = self.refine(torch.cat([edges[:, :, :, :-1], edges[:, :, :, 1:]], -1))  # [B, 3, cells, cells, 4 C]
        side = 2 * patches.shape[2]
        return patches.unflatten(-1, (2, -1)).transpose(3, 4).reshape(len(nodes), 3, side, side, -1)

    def decode(self, planes: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        """At `points` [B, N, 3]: signed distance [B, N] in units of SDF_LIMIT, and part logits [B, PARTS, N].

        Points come last because a softmax over a short last axis is slow.
        """
        output = self.head(self.decoder(sample_planes(planes, points))).mT.float().contiguous()
        return output[:, 0], output[:, 1:]
