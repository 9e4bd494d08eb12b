import pytest
import torch
from torch import nn

from textfield3d.model.mapping import Mapping
from textfield3d.model.sparse_layer import hidden_layer


@pytest.mark.parametrize("bias", [-1.4, -9.0])
def test_skipping_the_sleeping_units_changes_no_value_or_gradient(bias):
    torch.manual_seed(0)
    mapping, x = Mapping(4, 4, 128, 8192), torch.randn(40, 128, requires_grad=True)
    nn.init.constant_(mapping.up.bias, bias)
    inputs, direction = [x, *mapping.up.parameters(), *mapping.down.parameters()], torch.randn(40, 128)
    assert (mapping.up(x) > 0).float().mean() < 0.02

    quick, plain = hidden_layer(x, mapping.up, mapping.down), mapping.down(mapping.up(x).relu().square())
    torch.testing.assert_close(quick, plain)
    torch.testing.assert_close(*(torch.autograd.grad(output, inputs, direction) for output in (quick, plain)))
