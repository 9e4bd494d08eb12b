"""A model folder: the generator's weights, light and without training state. docs/formats.md describes the files."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from textfield3d.errors import TextField3DError
from textfield3d.files import replace_file
from textfield3d.hub import locate
from textfield3d.model.architecture import Architecture
from textfield3d.model.generator import Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.model.style_generator import StyleGenerator
from textfield3d.storage import check_version, reading, write_json

FORMAT_VERSION = 2
MANIFEST = "model.json"
BUNDLED = Path(__file__).parents[1] / "bundled"
_SHARD_BYTES = 15_000_000
_STEM = "backbone.stem.weight"


def create_generator(sizes: Architecture, text_width: int) -> Generator:
    return StemGenerator(sizes, text_width) if sizes.backbone == "stem" else StyleGenerator(sizes, text_width)


def locate_model(model: str | os.PathLike[str] | None) -> Path:
    """The folder of the bundled model, or of the one with this path or Hugging Face hub id."""
    if model is None or model == "bundled":
        return BUNDLED
    return locate(model if isinstance(model, str) else Path(model), [MANIFEST, "*.safetensors"], "model")


def save_model(folder: Path, generator: Generator, encoder: str, training: dict[str, Any]) -> None:
    """Shards are named by their checksum and the manifest comes last, so a folder is never half one model."""
    state = {name: tensor.cpu() for name, tensor in generator.state_dict().items()}
    tensors = _quantised(state.pop(_STEM)) if _STEM in state else {}
    tensors |= {name: tensor.half() for name, tensor in state.items()}

    shards: list[dict[str, Tensor]] = [{}]
    for name, tensor in tensors.items():
        if shards[-1] and sum(held.nbytes for held in shards[-1].values()) + tensor.nbytes > _SHARD_BYTES:
            shards.append({})
        shards[-1][name] = tensor.contiguous()
    names = []
    for data in map(safetensors.torch.save, shards):
        names.append(_shard_name(data))
        replace_file(folder / names[-1], data)
    manifest = {
        "format_version": FORMAT_VERSION,
        "encoder": encoder,
        "text_width": len(generator.text_field.centre),
        "architecture": generator.sizes.model_dump(),
        "shards": names,
        "training": training,
    }
    write_json(folder / MANIFEST, manifest)


def load_model(folder: Path) -> tuple[Generator, str]:
    """The generator, in float32 on the CPU, and its encoder's name."""
    if not (folder / MANIFEST).is_file():
        raise TextField3DError(f"{folder} is not a model folder: it has no {MANIFEST}")
    with reading(f"the model {folder}"):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        check_version(manifest["format_version"], FORMAT_VERSION, f"the model {folder}")
        state: dict[str, Tensor] = {}
        for name in manifest["shards"]:
            data = (folder / Path(name).name).read_bytes()
            if _shard_name(data) != name:
                raise ValueError(f"{name} does not match its checksum")
            state |= safetensors.torch.load(data)
        if pieces := [state.pop(name) for name in sorted(state) if name.startswith(f"{_STEM}.")]:
            state[_STEM] = torch.cat(pieces).float().mul_(state.pop(f"{_STEM}_scales"))
        with torch.device("meta"):  # No time is spent on random weights.
            generator = create_generator(Architecture(**manifest["architecture"]), manifest["text_width"])
        generator.load_state_dict({name: tensor.float() for name, tensor in state.items()}, assign=True)
        return generator.requires_grad_(False).eval(), str(manifest["encoder"])


def _quantised(stem: Tensor) -> dict[str, Tensor]:
    scales = stem.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    pieces = (stem / scales).round().to(torch.int8).split(_SHARD_BYTES // stem.shape[1])
    return {f"{_STEM}.{number:03}": piece for number, piece in enumerate(pieces)} | {f"{_STEM}_scales": scales}


def _shard_name(data: bytes) -> str:
    return f"weights-{zlib.crc32(data):08x}.safetensors"
