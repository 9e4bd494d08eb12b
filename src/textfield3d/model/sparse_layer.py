"""A mapping's hidden layer, down(relu(up(x))^2). Once trained, under one unit in a hundred is awake for any input.

On a CPU only the first product is then taken whole. The other, and all four of the gradient's, visit the awake units.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from textfield3d.hardware import full_precision

_SPARSE = 0.03  # the share of awake units under which skipping the rest is quicker
_SMALL = 1_000_000  # weights in a matrix that is quick either way


def hidden_layer(x: Tensor, up: nn.Linear, down: nn.Linear) -> Tensor:
    """`x` is [B, width]. `down.weight` should be stored by columns."""
    inputs = up(x)
    large = isinstance(down, nn.Linear) and down.weight.numel() > _SMALL
    if x.is_cpu and large and (awake := inputs > 0).count_nonzero() < _SPARSE * awake.numel():
        rows, units = awake.nonzero().T
        values = inputs.detach()[rows, units].float()
        with full_precision(x.device):
            return _Awake.apply(x.float(), up.weight, up.bias, down.weight.T, values, rows, units) + down.bias
    return down(inputs.relu().square())


class _Awake(torch.autograd.Function):
    """Given the `values` of up(x) that are positive, and their `rows`, in order, and `units`."""

    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        x, up, _, down, values, rows, units = inputs
        ctx.save_for_backward(x, up, down, values, rows, units)
        return _sums(down, units, values.square(), rows, len(x))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (x, up, down, values, rows, units), gradient = ctx.saved_tensors, gradients[0].contiguous()
        pieces = zip(rows.split(256), units.split(256), strict=True)  # small enough to stay in the cache
        slopes = 2 * values * torch.cat([torch.linalg.vecdot(gradient[row], down[unit]) for row, unit in pieces])
        of_weights: tuple[Tensor | None, ...] = None, None, None
        if ctx.needs_input_grad[1]:
            in_order, order = units.sort(stable=True)
            of_weights = (
                _sums(x, rows[order], slopes[order], in_order, len(up)),
                slopes.new_zeros(len(up)).index_add(0, units, slopes),
                _sums(gradient, rows[order], values[order].square(), in_order, len(up)),
            )
        return _sums(up, units, slopes, rows, len(x)), *of_weights, None, None, None


def _sums(table: Tensor, index: Tensor, weights: Tensor, groups: Tensor, count: int) -> Tensor:
    """[count, width]: the weighted rows `index` of `table`, summed over each of the sorted `groups`."""
    starts = torch.searchsorted(groups.contiguous(), torch.arange(count))
    return embedding_bag(index, table.detach(), starts, mode="sum", per_sample_weights=weights)
