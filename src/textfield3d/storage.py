"""Stored things are safetensors and JSON, and carry a format version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from zstandard import ZstdError

from textfield3d.errors import TextField3DError, reason
from textfield3d.files import replace_file


def write_json(path: Path, content: Any) -> None:
    replace_file(path, (json.dumps(content, indent=1) + "\n").encode())


def write_tensors(path: Path, tensors: dict[str, Tensor], notes: Any = None) -> None:
    """`notes` is any JSON value, kept in the file's header."""
    flat = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    replace_file(path, safetensors.torch.save(flat, {"notes": json.dumps(notes)}))


def read_tensors(path: Path) -> dict[str, Tensor]:
    """The tensors are mapped from the file, not copied."""
    return safetensors.torch.load_file(path)


def read_notes(path: Path) -> Any:
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["notes"])


def pack_texts(texts: list[str]) -> Tensor:
    return torch.frombuffer(
        bytearray("".join(f"{text}\0" for text in texts).encode(errors="surrogatepass")), dtype=torch.uint8
    )


def unpack_texts(packed: Tensor) -> list[str]:
    return packed.numpy().tobytes().decode(errors="surrogatepass").removesuffix("\0").split("\0")


def check_version(found: int, supported: int, what: str) -> None:
    if found not in range(1, supported + 1):
        raise TextField3DError(
            f"{what} has format version {found} and this release reads up to {supported}; upgrade textfield3d"
        )


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Reports a failure to make sense of stored files as damage to `what`."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError, ZstdError) as error:
        missing = isinstance(error, FileNotFoundError) and error.filename
        cause = f"{Path(str(missing)).name} is missing" if missing else reason(error)
        raise TextField3DError(f"{what} is damaged: {cause}") from error
