"""Shards of objects. Large arrays are compressed one by one, so that reading a view costs only that view."""

import uuid
from pathlib import Path
from typing import Any

import numpy as np
import torch
import zstandard
from torch import Tensor

from textfield3d.storage import read_tensors, reading, write_tensors


def new_shard(folder: Path) -> Path:
    return folder / f"{uuid.uuid4().hex[:12]}.safetensors"


def compress(array: np.ndarray) -> bytes:
    return zstandard.ZstdCompressor(write_checksum=True).compress(array.tobytes())


def compress_records(array: np.ndarray) -> bytes:
    """The first bytes of all the rows of `array` come first, then the second bytes, which compresses far better."""
    return compress(array.view(np.uint8).reshape(len(array), -1).T)


def write_shard(folder: Path, plain: dict[str, np.ndarray], frames: dict[str, list[bytes]], notes: Any) -> None:
    tensors = {name: torch.from_numpy(column) for name, column in plain.items()}
    for name, column in frames.items():
        tensors[f"{name}.zstd"] = torch.from_numpy(np.frombuffer(b"".join(column), np.uint8).copy())
        tensors[f"{name}.starts"] = torch.from_numpy(np.cumsum([0, *map(len, column)]))
    write_tensors(new_shard(folder), tensors, notes)


class Shard:
    """A shard, mapped from disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(str(path)):
            self.tensors: dict[str, Tensor] = read_tensors(path)

    def frame(self, name: str, number: int) -> np.ndarray:
        """The bytes of one compressed array."""
        with reading(str(self.path)):
            start, end = self.tensors[f"{name}.starts"].numpy()[number : number + 2]
            return np.frombuffer(zstandard.decompress(self.tensors[f"{name}.zstd"].numpy()[start:end].data), np.uint8)

    def records(self, name: str, row: int, dtype: np.dtype) -> np.ndarray:
        """What `compress_records` was given. Version 1 did not compress it."""
        if name in self.tensors:
            return self.tensors[name].numpy()[row].view(dtype)
        return np.frombuffer(self.frame(name, row).reshape(dtype.itemsize, -1).T.tobytes(), dtype)

    def view(self, row: int, number: int, size: int) -> Tensor:
        """[channels, size, size] from 0 to 1."""
        frame = self.frame("views", row * self.tensors["cameras"].shape[1] + number)
        return torch.from_numpy(frame * np.float32(1 / 255)).view(-1, size, size)
