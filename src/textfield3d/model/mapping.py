"""The mapping networks, w = f(z, t~). Departure: each is a flow-matching network that predicts the clean code."""

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

_STEPS = 12
# Which design a sample becomes is settled while it is still mostly noise, so times are u^2 and stop short of 1.
_LAST_TIME = 0.85
_FREQUENCIES = 8
_DROP_CONDITION = 0.1


class Gated(nn.Module):
    """A SwiGLU layer."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, 2 * outputs)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.linear(x).chunk(2, -1)
        return silu(gate) * value


class Mapping(nn.Module):
    def __init__(self, code_size: int, condition_size: int, width: int, depth: int) -> None:
        super().__init__()
        self.code_size = code_size
        self.code_in = nn.Linear(code_size + 2 * _FREQUENCIES, width)
        self.condition_in = nn.Linear(condition_size, width, bias=False)
        self.blocks = nn.ModuleList(nn.Sequential(Gated(width, width), nn.Linear(width, width)) for _ in range(depth))
        self.code_out = nn.Linear(width, code_size)
        nn.init.zeros_(self.code_out.weight)

    def denoise(self, noisy: Tensor, time: Tensor, condition: Tensor) -> Tensor:
        """The clean code [B, C] behind `noisy` = time * code + (1 - time) * z, for `time` [B, 1]."""
        angles = time.sqrt() * torch.arange(1, _FREQUENCIES + 1, device=time.device) * 2
        # Scaled so that the input has unit variance at every time.
        scaled = noisy / (time**2 + (1 - time) ** 2).sqrt()
        x = self.code_in(torch.cat([scaled, angles.sin(), angles.cos()], -1)) + self.condition_in(condition)
        for block in self.blocks:
            x = x + block(rms_norm(x, x.shape[-1:]))
        return self.code_out(rms_norm(x, x.shape[-1:])).float()

    def loss(self, code: Tensor, condition: Tensor) -> Tensor:
        time = _LAST_TIME * torch.rand_like(code[:, :1]) ** 2
        kept = torch.rand_like(time) > _DROP_CONDITION
        noisy = time * code + (1 - time) * torch.randn_like(code)
        return (self.denoise(noisy, time, condition * kept) - code).square().mean()

    def forward(self, z: Tensor, condition: Tensor, guidance: float = 1.0) -> Tensor:
        """Carry noise `z` [B, C] to a code. `guidance` above 1 leans away from what no condition would give."""
        times = _LAST_TIME * torch.linspace(0, 1, _STEPS, device=z.device) ** 2
        both = torch.cat([condition, torch.zeros_like(condition)])
        x = code = z
        for time, later in zip(times, [*times[1:], 1], strict=True):
            code, unconditioned = self.denoise(x.repeat(2, 1), time.expand(len(both), 1), both).chunk(2)
            guided = unconditioned.lerp(code, guidance)
            x = x + (later - time) * (guided - x) / (1 - time)
        return code
