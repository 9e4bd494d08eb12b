"""The sRGB transfer function, on values from 0 to 1."""

from typing import TYPE_CHECKING, TypeVar

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array", np.ndarray, "Tensor")


def to_linear(srgb: Array) -> Array:
    dark = srgb <= 0.04045
    return dark * (srgb / 12.92) + ~dark * ((srgb.clip(0.04045) + 0.055) / 1.055) ** 2.4


def to_srgb(linear: Array) -> Array:
    linear = linear.clip(0, 1)
    dark = linear <= 0.0031308
    return dark * (linear * 12.92) + ~dark * (1.055 * linear.clip(0.0031308) ** (1 / 2.4) - 0.055)


def to_bytes(values: np.ndarray) -> np.ndarray:
    return (np.clip(values, 0, 1) * 255 + 0.5).astype(np.uint8)
