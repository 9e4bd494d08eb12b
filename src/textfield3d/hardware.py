"""Choosing a device and a precision."""

import torch

from textfield3d.errors import TextField3DError, reason


def find_device(name: str) -> torch.device:
    """The device called `name`, once it has been seen to work."""
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise TextField3DError(f"cannot use device {name!r}: {reason(error)}") from error
    return device


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively. Emulated, it is up to 35 times slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    """A context in which matrix products run in `fast_dtype`."""
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def full_precision(device: torch.device) -> torch.autocast:
    """A context that suspends `mixed_precision`."""
    return torch.autocast(device.type, enabled=False)
