"""A linear layer that keeps its weights in 8 bits, as they are stored. One vector's product is bound by memory."""

from functools import cached_property, partial

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn
from torch.nn.functional import linear

from textfield3d.hardware import fast_dtype
from textfield3d.threads import in_ranges

_FEW = 4  # vectors. More are quicker as one matrix product, in the fast precision that training uses.
_SPARSE = 0.02  # the share of inputs that are not zero, under which picking them out is quicker
_WORTH_A_THREAD = 12_000_000  # multiplications


class ByteLinear(nn.Module):
    """Frozen, and for the CPU. The weights are `rows` [O, I] of int8 times `scales` [O, 1]."""

    def __init__(self, rows: Tensor, scales: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.rows, self.scales = rows, scales[:, 0].float().numpy()
        self.bias = 0 if bias is None else bias.float().numpy()
        self.out_features, self.in_features = rows.shape

    def forward(self, x: Tensor) -> Tensor:
        rows, vectors = self.rows.numpy(), x.detach().float().contiguous().numpy().reshape(-1, self.in_features)
        if sparse := len(awake := np.flatnonzero(vectors.any(0))) < _SPARSE * self.in_features:
            rows, vectors = rows.take(awake, 1), vectors.take(awake, 1)
        if sparse or len(vectors) <= _FEW:
            out = np.empty((len(vectors), len(rows)), np.float32)
            in_ranges(partial(_multiply, rows, vectors, out), len(rows), _WORTH_A_THREAD // max(vectors.size, 1) + 1)
        else:
            out = linear(torch.from_numpy(vectors).to(self._widened.dtype), self._widened).float().numpy()
        return torch.from_numpy((out * self.scales + self.bias).reshape(*x.shape[:-1], -1))

    @cached_property
    def _widened(self) -> Tensor:
        return self.rows.to(fast_dtype(self.rows.device))


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(rows: np.ndarray, vectors: np.ndarray, out: np.ndarray, start: int, stop: int) -> None:
    for row in range(np.uint64(start), np.uint64(stop)):
        for vector in range(len(vectors)):
            total = np.float32(0)
            for i in range(rows.shape[1]):
                total += np.float32(rows[row, i]) * vectors[vector, i]
            out[vector, row] = total
