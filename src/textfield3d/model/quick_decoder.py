"""`StemBackbone.decode` for one object on a CPU, in one kernel and without gradients. That method is its reference."""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

from textfield3d.hardware import full_precision
from textfield3d.model.lanes import LANES, ROWS, add_scaled, load, multiply, padded, store
from textfield3d.threads import in_ranges

_WORTH_A_THREAD = 2048  # points


class QuickDecoder:
    """`planes` is [3, R, R, C], and `layers` are the decoder's three."""

    def __init__(self, planes: Tensor, layers: list[nn.Linear]) -> None:
        first, self.second, self.head = (
            padded(one.weight.detach().numpy().T, one.bias.detach().numpy()) for one in layers
        )
        self.outputs = layers[-1].out_features
        # Sampling is linear, so the first layer is taken once for each node. A third of its bias goes to each plane.
        matrix, bias = torch.from_numpy(first[:-1]), torch.from_numpy(first[-1]) / 3
        with full_precision(planes.device):
            self.nodes = torch.addmm(bias, planes.float().flatten(0, 2), matrix).unflatten(0, planes.shape[:3]).numpy()

    def __call__(self, points: Tensor) -> tuple[Tensor, Tensor]:
        places, out = (
            points[0].detach().float().contiguous().numpy(),
            np.empty((self.outputs, points.shape[1]), np.float32),
        )
        arrays = self.nodes, self.second, self.head, places, out
        in_ranges(lambda start, stop: _decode(*arrays, start, stop), len(places), _WORTH_A_THREAD)
        return torch.from_numpy(out[:1]), torch.from_numpy(out[None, 1:])


@njit(cache=True, nogil=True, error_model="numpy")
def _decode(
    nodes: np.ndarray, second: np.ndarray, head: np.ndarray, points: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    width, last, one = nodes.shape[3], np.float32(nodes.shape[1] - 1), np.float32(1)
    features, hidden = np.zeros((ROWS, width), np.float32), np.zeros((ROWS, width), np.float32)
    results, zeros = np.empty((ROWS, head.shape[1]), np.float32), np.zeros((1, LANES), np.float32)
    cells, shares = np.empty(3, np.intp), np.empty(3, np.float32)
    for first in range(start, stop, ROWS):
        count = min(ROWS, stop - first)
        for row in range(count):
            for axis in range(3):
                place = (points[first + row, axis] + np.float32(0.5)) * last
                place = min(place, last) if place > 0 else np.float32(0)  # NaN goes to the border too.
                cells[axis] = int(min(place, last - one))
                shares[axis] = place - np.float32(cells[axis])
            for c in range(0, width, LANES):
                total = load(zeros, (0, 0))
                for axis in range(3):
                    i, j, x, y = cells[axis], cells[(axis + 1) % 3], shares[axis], shares[(axis + 1) % 3]
                    total = add_scaled(total, (one - x) * (one - y), load(nodes, (axis, i, j, c)))
                    total = add_scaled(total, (one - x) * y, load(nodes, (axis, i, j + 1, c)))
                    total = add_scaled(total, x * (one - y), load(nodes, (axis, i + 1, j, c)))
                    total = add_scaled(total, x * y, load(nodes, (axis, i + 1, j + 1, c)))
                store(features, (row, c), total, 0)
        multiply(features, second, hidden, 0.0)
        multiply(hidden, head, results, -np.inf)
        for output in range(len(out)):
            for row in range(count):
                out[output, first + row] = results[row, output]
