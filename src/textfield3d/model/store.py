"""A model folder: the generator's weights, light and without training state. docs/formats.md describes the files."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from textfield3d.errors import TextField3DError
from textfield3d.files import replace_file
from textfield3d.hub import locate
from textfield3d.model.architecture import Architecture
from textfield3d.model.byte_linear import ByteLinear
from textfield3d.model.generator import Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.model.style_generator import StyleGenerator
from textfield3d.model.vocabulary import Vocabulary
from textfield3d.storage import check_version, pack_texts, reading, unpack_texts, write_json

FORMAT_VERSION = 4
MANIFEST = "model.json"
BUNDLED = Path(__file__).parents[1] / "bundled"
_SHARD_BYTES = 15_000_000
_LARGE = 100_000  # weights in a matrix that is stored in 8 bits


class _Unfilled(TorchFunctionMode):
    """Skips changes in place. On the meta device they do nothing but import PyTorch's slow compiler."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        in_place = func.__name__.endswith("_") and not func.__name__.endswith("__")
        return (args[0] if args else kwargs["tensor"]) if in_place else func(*args, **kwargs or {})


def create_generator(sizes: Architecture, text_width: int) -> Generator:
    return StemGenerator(sizes, text_width) if sizes.backbone == "stem" else StyleGenerator(sizes, text_width)


def locate_model(model: str | os.PathLike[str] | None) -> Path:
    """The folder of the bundled model, or of the one with this path or Hugging Face hub id."""
    if model is None or model == "bundled":
        return BUNDLED
    return locate(model if isinstance(model, str) else Path(model), [MANIFEST, "*.safetensors"], "model")


def describe_model(model: str | os.PathLike[str] | None, folder: Path) -> dict[str, str]:
    """Its name and a digest of its weights. A folder's whole path would say more of its owner than of it."""
    given = "bundled" if folder == BUNDLED else str(model)
    name = folder.resolve().name if Path(given).expanduser() == folder else given
    with _opened(folder) as manifest:
        return {"model": name, "model_digest": f"{zlib.crc32(' '.join(manifest['shards']).encode()):08x}"}


def save_model(
    folder: Path,
    generator: Generator,
    encoder: str,
    training: dict[str, Any],
    memory: dict[str, Tensor] | None = None,
    vocabulary: Vocabulary | None = None,
) -> None:
    """Shards are named by their checksum and the manifest comes last, so a folder is never half one model."""
    names = {"texts": pack_texts(vocabulary.texts), "embeddings": vocabulary.embeddings} if vocabulary else None
    manifest = {
        "format_version": FORMAT_VERSION,
        "encoder": encoder,
        "text_width": len(generator.text_field.centre),
        "architecture": generator.sizes.model_dump(),
        "shards": _write_shards(folder, "weights", generator.state_dict(), isinstance(generator, StemGenerator)),
        "memory": _write_shards(folder, "memory", memory, True) if memory else [],
        "vocabulary": _write_shards(folder, "vocabulary", names, True) if names else [],
        "training": training,
    }
    write_json(folder / MANIFEST, manifest)


def load_model(folder: Path, in_bytes: bool = False) -> tuple[Generator, str]:
    """The generator, in float32 on the CPU, and its encoder's name.

    `in_bytes` leaves its large linear layers in 8 bits. They are then quicker, but can be neither trained nor moved.
    """
    with _opened(folder) as manifest:
        with torch.device("meta"), _Unfilled():
            generator = create_generator(Architecture(**manifest["architecture"]), manifest["text_width"])
        state = _stored(folder, "weights", manifest["shards"])
        for name, layer in list(generator.named_modules()) if in_bytes else ():
            if type(layer) is nn.Linear and f"{name}.weight_scales" in state:
                generator.set_submodule(
                    name, ByteLinear(*_pop_matrix(state, f"{name}.weight"), state.pop(f"{name}.bias", None))
                )
        generator.load_state_dict(_expanded(state), assign=True)
        return generator.requires_grad_(False).eval(), str(manifest["encoder"])


def load_memory(folder: Path) -> dict[str, Tensor] | None:
    """What the model keeps for further training alone, if anything."""
    with _opened(folder) as manifest:
        return _read_shards(folder, "memory", manifest.get("memory", [])) or None


def load_vocabulary(folder: Path) -> Vocabulary | None:
    with _opened(folder) as manifest:
        tensors = _read_shards(folder, "vocabulary", manifest.get("vocabulary", []))
        return Vocabulary(unpack_texts(tensors["texts"]), tensors["embeddings"]) if tensors else None


def load_record(folder: Path) -> dict[str, Any]:
    """How the model was trained."""
    with _opened(folder) as manifest:
        return dict(manifest["training"])


@contextmanager
def _opened(folder: Path) -> Iterator[dict[str, Any]]:
    if not (folder / MANIFEST).is_file():
        raise TextField3DError(f"{folder} is not a model folder: it has no {MANIFEST}")
    with reading(f"the model {folder}"):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        check_version(manifest["format_version"], FORMAT_VERSION, f"the model {folder}")
        yield manifest


def _write_shards(folder: Path, kind: str, tensors: dict[str, Tensor], quantise: bool) -> list[str]:
    shards: list[dict[str, Tensor]] = [{}]
    for whole, original in tensors.items():
        for name, tensor in _compact(whole, original.cpu(), quantise).items():
            if shards[-1] and sum(held.nbytes for held in shards[-1].values()) + tensor.nbytes > _SHARD_BYTES:
                shards.append({})
            shards[-1][name] = tensor.contiguous()
    names = []
    for data in map(safetensors.torch.save, shards):
        names.append(_shard_name(kind, data))
        replace_file(folder / names[-1], data)
    return names


def _read_shards(folder: Path, kind: str, names: list[str]) -> dict[str, Tensor]:
    return _expanded(_stored(folder, kind, names))


def _stored(folder: Path, kind: str, names: list[str]) -> dict[str, Tensor]:
    state: dict[str, Tensor] = {}
    for name in names:
        data = (folder / Path(name).name).read_bytes()
        if _shard_name(kind, data) != name:
            raise ValueError(f"{name} does not match its checksum")
        state |= safetensors.torch.load(data)
    return state


def _compact(name: str, tensor: Tensor, quantise: bool) -> dict[str, Tensor]:
    """16 bits; or for a large matrix, pieces of 8-bit rows that each fit a shard, and a scale for each row."""
    if not (quantise and tensor.ndim == 2 and tensor.numel() >= _LARGE):
        return {name: tensor.half() if tensor.is_floating_point() else tensor}
    scales = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    pieces = (tensor / scales).round().to(torch.int8).split(_SHARD_BYTES // tensor.shape[1])
    return {f"{name}.{number:03}": piece for number, piece in enumerate(pieces)} | {f"{name}_scales": scales}


def _expanded(state: dict[str, Tensor]) -> dict[str, Tensor]:
    for matrix in [name.removesuffix("_scales") for name in state if name.endswith("_scales")]:
        rows, scales = _pop_matrix(state, matrix)
        state[matrix] = rows.float().mul_(scales)
    return {name: tensor.float() if tensor.is_floating_point() else tensor for name, tensor in state.items()}


def _pop_matrix(state: dict[str, Tensor], matrix: str) -> tuple[Tensor, Tensor]:
    pieces = [state.pop(name) for name in sorted(state) if name.startswith(f"{matrix}.")]
    return torch.cat(pieces) if pieces[1:] else pieces[0], state.pop(f"{matrix}_scales")


def _shard_name(kind: str, data: bytes) -> str:
    return f"{kind}-{zlib.crc32(data):08x}.safetensors"
