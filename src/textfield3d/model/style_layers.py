"""The layers of StyleGAN2 (Karras et al., arXiv 1912.04958), written from that paper."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, conv2d, leaky_relu, linear, rms_norm

from textfield3d.model.architecture import StyleNetwork

_GAIN = 2**0.5  # Makes up for the variance that the activation removes.


def activate(x: Tensor) -> Tensor:
    return leaky_relu(x, 0.2) * _GAIN


def unit_rms(x: Tensor) -> Tensor:
    return rms_norm(x.float(), x.shape[-1:], eps=1e-8)


class Equalised(nn.Module):
    """A linear layer, or with a `kernel` a convolution, whose weights are stored at order one and scaled when used.

    Adam then moves every layer at the same relative speed, times `rate`. With `active` an activation follows.
    """

    def __init__(self, inputs: int, outputs: int, kernel: int = 0, *, active: bool = False, rate: float = 1) -> None:
        super().__init__()
        self.kernel, self.active = kernel, active
        self.weight = nn.Parameter(torch.randn(outputs, inputs, *(kernel, kernel) if kernel else ()) / rate)
        self.bias = nn.Parameter(torch.zeros(outputs))
        # The activation's gain is cheaper on the weights than on the output.
        self.bias_gain = rate * (_GAIN if active else 1)
        self.gain = self.bias_gain / (inputs * max(kernel, 1) ** 2) ** 0.5

    def forward(self, x: Tensor, halve: bool = False) -> Tensor:
        weight, bias = self.weight * self.gain, self.bias * self.bias_gain
        if halve:  # Blurring the kernel is the same as blurring the picture, and cheaper.
            weight = avg_pool2d(weight, 2, 1, 1)
        x = conv2d(x, weight, bias, 1 + halve, self.kernel // 2) if self.kernel else linear(x, weight, bias)
        return leaky_relu(x, 0.2) if self.active else x


class Modulated(nn.Module):
    """A layer whose inputs a style scales: linear on [B, N, C], or with a `kernel` a convolution on [B, C, H, W].

    An `active` layer is demodulated, so that its outputs have unit variance whatever the style, and then activated.
    """

    def __init__(self, inputs: int, outputs: int, style_size: int, kernel: int = 0, *, active: bool = False) -> None:
        super().__init__()
        self.kernel, self.active = kernel, active
        self.affine = Equalised(style_size, inputs)
        self.weight = nn.Parameter(torch.randn(outputs, inputs, max(kernel, 1), max(kernel, 1)))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor, style: Tensor, noise: Tensor | float = 0) -> Tensor:
        scales, weight = 1 + self.affine(style), self.weight / self.weight[0].numel() ** 0.5
        gains = (scales.square() @ weight.square().sum((2, 3)).T + 1e-8).rsqrt() if self.active else None
        if self.kernel:
            x = conv2d(x * scales[..., None, None], weight, padding=self.kernel // 2)
            x = (x if gains is None else x * gains[..., None, None]) + (self.bias[:, None, None] + noise).to(x.dtype)
        else:
            own = weight[..., 0, 0].T * scales[..., None]
            x = torch.baddbmm(self.bias, x, own if gains is None else own * gains[:, None])
        return activate(x) if self.active else x


class MappingNetwork(nn.Module):
    """An MLP on several inputs. Each is embedded at unit size, so that a wide one cannot drown a narrow one."""

    def __init__(self, input_sizes: list[int], sizes: StyleNetwork) -> None:
        super().__init__()
        width = sizes.mapping_width
        self.embeddings = nn.ModuleList(Equalised(size, width) for size in input_sizes)
        layers = (Equalised(width, width, active=True, rate=sizes.mapping_rate) for _ in range(sizes.mapping_layers))
        self.layers = nn.Sequential(*layers)

    def forward(self, conditions: list[Tensor], z: Tensor | None = None) -> Tensor:
        parts = [embed(condition) for embed, condition in zip(self.embeddings, conditions, strict=True)]
        parts = [unit_rms(part) for part in (parts if z is None else [z, *parts])]
        return self.layers(sum(parts[1:], parts[0]) / len(parts) ** 0.5)
