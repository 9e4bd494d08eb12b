"""The mapping networks, w = f(z, t~). Departure: each is a flow-matching network that predicts the clean code.

One wide hidden layer learns this much faster than several narrow ones with as many weights.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm

from textfield3d.model.sparse_layer import hidden_layer

_STEPS = 12
# Which design a sample becomes is settled while it is still mostly noise, so times crowd near 0 and stop short of 1.
_LAST_TIME = 0.85
_MUTED_UNTIL = 0.3
_GUIDED_UNTIL = 0.2  # Later guidance pushes a code off its design, and the surface comes out ragged.
_FREQUENCIES = 8
_DROP_CONDITION = 0.1
_SETTLING_STEPS, _SETTLING_TIME, _CONTRAST = 4, 0.35, 5.0


def _store_by_columns(layer: nn.Linear, *_: object) -> None:
    layer.weight.data = layer.weight.data.T.contiguous().T


class Mapping(nn.Module):
    def __init__(self, code_size: int, condition_size: int, width: int, hidden: int) -> None:
        super().__init__()
        self.code_size = code_size
        self.code_in = nn.Linear(code_size + 2 * _FREQUENCIES, width)
        self.condition_in = nn.Linear(condition_size, width, bias=False)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.code_out = nn.Linear(width, code_size)
        nn.init.zeros_(self.code_out.weight)
        _store_by_columns(self.down)
        self.down.register_load_state_dict_post_hook(_store_by_columns)

    def denoise(self, noisy: Tensor, time: Tensor, condition: Tensor) -> Tensor:
        """The clean code [B, C] behind `noisy` = time * code + (1 - time) * z, for `time` [B, 1]."""
        x = self.mixed(noisy, time, condition)
        return self.output(x + hidden_layer(rms_norm(x, x.shape[-1:]), self.up, self.down))

    def mixed(self, noisy: Tensor, time: Tensor, condition: Tensor) -> Tensor:
        angles = time.sqrt() * torch.arange(1, _FREQUENCIES + 1, device=time.device) * 2
        # Scaled to unit variance, but muted while it is nearly all noise, which would only drown the condition.
        scaled = noisy * (time / _MUTED_UNTIL).clamp(max=1) / (time**2 + (1 - time) ** 2).sqrt()
        return self.code_in(torch.cat([scaled, angles.sin(), angles.cos()], -1)) + self.condition_in(condition)

    def output(self, x: Tensor) -> Tensor:
        return self.code_out(rms_norm(x, x.shape[-1:])).float()

    def loss(self, code: Tensor, condition: Tensor, teacher: "Mapping | None" = None) -> Tensor:
        """How far the guess is from `code`, or else from a `teacher`'s guess."""
        time = _LAST_TIME * torch.rand_like(code[:, :2]).prod(1, keepdim=True)
        kept = torch.rand_like(time) > _DROP_CONDITION
        noisy = time * code + (1 - time) * torch.randn_like(code)
        with torch.no_grad():
            target = teacher.denoise(noisy, time, condition * kept) if teacher else code
        return (self.denoise(noisy, time, condition * kept) - target).square().mean()

    def pull(self, condition: Tensor) -> Tensor:
        """[1, 1]: how far a `condition` [1, d] moves the mean code. It is about 1 where it allows one design alone."""
        nothing = condition.new_zeros(2, self.code_size)
        guess, mean = self.denoise(nothing, nothing[:, :1], torch.cat([condition, 0 * condition])).chunk(2)
        return (guess - mean).square().mean(1, keepdim=True).sqrt()

    def response(self, condition: Tensor) -> Tensor:
        """[B]: how strongly a `condition` alone wakes the hidden units."""
        nothing = condition.new_zeros(len(condition), self.code_size)
        x = self.mixed(nothing, nothing[:, :1], condition)
        return self.up(rms_norm(x, x.shape[-1:])).relu().square().sum(1)

    def settled(self, code: Tensor, condition: Tensor) -> Tensor:
        """`code` [B, C], recalled again and again with all that sets it apart from the condition's mean exaggerated.

        Among many designs that are much alike, the flow often ends on their average. This takes it to one of them.
        """
        time = torch.full_like(code[:, :1], _SETTLING_TIME)
        mean = self.denoise(0 * code, 0 * time, condition)
        for _ in range(_SETTLING_STEPS):
            code = self.denoise(time * rms_norm(mean.lerp(code, _CONTRAST), code.shape[1:]), time, condition)
        return code

    def forward(self, z: Tensor, condition: Tensor, guidance: float = 1.0) -> Tensor:
        """Carry noise `z` [B, C] to a code. `guidance` above 1 leans away from what no condition would give."""
        times = _LAST_TIME * torch.linspace(0, 1, _STEPS, device=z.device) ** 2
        x = code = z
        for time, later in zip(times, [*times[1:], 1], strict=True):
            if guidance != 1 and time < _GUIDED_UNTIL:
                both = torch.cat([condition, torch.zeros_like(condition)])
                code, unconditioned = self.denoise(x.repeat(2, 1), time.expand(len(both), 1), both).chunk(2)
                guided = unconditioned.lerp(code, guidance)
            else:
                code = guided = self.denoise(x, time.expand(len(x), 1), condition)
            x = x + (later - time) * (guided - x) / (1 - time)
        return code
