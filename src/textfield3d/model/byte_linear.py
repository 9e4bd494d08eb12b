"""A linear layer that keeps its weights in 8 bits, as they are stored. One vector's product is bound by memory."""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

from textfield3d.model.lanes import ROWS, multiply, padded
from textfield3d.threads import in_ranges

_SPARSE = 0.05  # the share of inputs that are not zero, under which picking them out is quicker
_FEW = 4  # vectors, which are quicker one by one
_WORTH_A_THREAD = 12_000_000  # multiplications


class ByteLinear(nn.Module):
    """Frozen, and for the CPU. The weights are `rows` [O, I] of int8 times `scales` [O, 1]."""

    def __init__(self, rows: Tensor, scales: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.rows, self.scales = rows.numpy(), scales[:, 0].float().numpy()
        self.bias = 0 if bias is None else bias.float().numpy()
        self.out_features, self.in_features = rows.shape

    def forward(self, x: Tensor) -> Tensor:
        vectors = x.detach().reshape(-1, self.in_features).float().contiguous().numpy()
        rows, awake = self.rows, np.flatnonzero(vectors.any(0))
        if 0 < len(awake) < _SPARSE * self.in_features:
            rows, vectors = rows.take(awake, 1), vectors.take(awake, 1)
        kernel, inputs = (_one_by_one, vectors) if len(vectors) <= _FEW else (_all_at_once, padded(vectors.T, 0))
        out = np.empty((self.out_features, len(vectors)), np.float32)
        least = ROWS * -(-_WORTH_A_THREAD // (ROWS * vectors.size))
        in_ranges(lambda start, stop: kernel(rows, inputs, out, start, stop), self.out_features, least)
        return torch.from_numpy(np.add(out.T * self.scales, self.bias, order="C").reshape(*x.shape[:-1], -1))


@njit(cache=True, nogil=True, fastmath=True)
def _one_by_one(rows: np.ndarray, vectors: np.ndarray, out: np.ndarray, start: int, stop: int) -> None:
    for row in range(np.uint64(start), np.uint64(stop)):
        for vector in range(len(vectors)):
            total = np.float32(0)
            for i in range(rows.shape[1]):
                total += np.float32(rows[row, i]) * vectors[vector, i]
            out[row, vector] = total


@njit(cache=True, nogil=True)
def _all_at_once(rows: np.ndarray, columns: np.ndarray, out: np.ndarray, start: int, stop: int) -> None:
    block, sums = np.zeros((ROWS, rows.shape[1]), np.float32), np.empty((ROWS, columns.shape[1]), np.float32)
    for first in range(start, stop, ROWS):
        count = min(ROWS, stop - first)
        source, target = rows[first : first + count].ravel(), block.ravel()
        for i in range(len(source)):
            target[i] = source[i]
        multiply(block, columns, sums, -np.inf)
        for row in range(count):
            for vector in range(out.shape[1]):
                out[first + row, vector] = sums[row, vector]
