"""Giving a mapping's idle units to the objects that it fails on.

Gradients alone leave a seventh of the units dead, while a large family of objects shares a few. The mapping then gives
that family's average, which decodes to fragments. A regrown unit starts out listening for what sets one object apart
from its neighbours, and pushing the way that the loss falls. Training goes on from there.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize, rms_norm

from textfield3d.model.mapping import Mapping
from textfield3d.model.sparse_layer import hidden_layer

_TIME = 0.33  # by which the noise no longer hides which code it is
_FAILED = 0.1  # the mean square error
_IDLE = 0.15  # of the median unit's greatest effect
_NEIGHBOURS, _NEIGHBOURS_SHARE = 16, 0.7
_THRESHOLD, _RISE = 2.8, 3.5  # in deviations of a new unit's input: where it wakes, and how far it has to go from there
_RIDGE = 0.3
_CHUNK = 2048


@torch.no_grad()
def regrow(mapping: Mapping, codes: Tensor, conditions: Tensor, weights: Tensor, seed: int) -> int:
    """For objects with `codes` [N, C] and `conditions` [N, d], drawn by `weights` [N]. Returns the units regrown.

    An object of no weight keeps the units that it has, and gets no more.
    """
    noise = torch.randn(2, *codes.shape, generator=torch.Generator().manual_seed(seed)).to(codes)
    time = torch.full_like(codes[:, :1], _TIME).repeat(2, 1)
    # Half a condition is about as vague as a category's name.
    x = mapping.mixed((_TIME * codes + (1 - _TIME) * noise).flatten(0, 1), time, conditions.repeat(2, 1) / 2)
    inputs = rms_norm(x, x.shape[1:])
    peaks = torch.stack([mapping.up(chunk).amax(0) for chunk in inputs.split(_CHUNK)]).amax(0).relu().square()
    added = torch.cat([hidden_layer(chunk, mapping.up, mapping.down) for chunk in inputs.split(_CHUNK)])
    with torch.enable_grad():
        y = (x + added).requires_grad_()
        errors = (mapping.output(y).unflatten(0, (2, -1)) - codes).square().mean(-1)
        gradients = torch.autograd.grad(errors.sum(), y)[0].unflatten(0, (2, -1)).mean(0)

    errors, lengths = errors.amin(0) * (weights > 0), mapping.down.weight.norm(dim=0)
    effects = peaks * lengths
    count = int(min((errors > _FAILED).sum(), (effects < _IDLE * effects.median()).sum()))
    failed, units = (errors * weights * (errors > _FAILED)).topk(count).indices, effects.argsort(stable=True)[:count]

    nearest = (codes[failed] @ codes.T).topk(min(_NEIGHBOURS + 1, len(codes))).indices[:, 1:]
    signs = codes @ mapping.code_in.weight[:, : codes.shape[1]].T + mapping.condition_in(conditions)
    apart = signs[failed] - _NEIGHBOURS_SHARE * signs[nearest].sum(1) / max(nearest.shape[1], 1)
    covariance = inputs.T.cov()
    ridge = torch.eye(len(covariance)).to(covariance) * covariance.diagonal().mean() * _RIDGE
    keys = torch.linalg.solve(covariance + ridge, apart.T).T
    keys /= ((keys @ covariance) * keys).sum(1, keepdim=True).sqrt()

    gain = peaks.median().sqrt() / _RISE
    mapping.up.weight[units], mapping.up.bias[units] = gain * keys, -gain * (keys @ inputs.mean(0) + _THRESHOLD)
    mapping.down.weight[:, units] = -lengths.median() * normalize(gradients[failed], dim=1).T
    return count
