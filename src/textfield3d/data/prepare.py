"""`prepare`: an asset folder becomes a dataset. It saves small shards, so a second run does only what is left."""

import os
import time
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from joblib import Parallel, delayed

from textfield3d.data.captions import captions_for
from textfield3d.data.catalogue import Entry, catalogue
from textfield3d.data.dataset import FORMAT_VERSION, INDEX, Item
from textfield3d.data.samples import Samples
from textfield3d.data.worker import Sampled, sample_file, stamp
from textfield3d.errors import TextField3DError
from textfield3d.files import make_folder
from textfield3d.hardware import find_device
from textfield3d.model.encoder import DEFAULT_ENCODER, Encoder
from textfield3d.progress import track
from textfield3d.storage import check_version, read_notes, reading, write_json, write_tensors

_OBJECTS_PER_SHARD = 32
_TEXTS_PER_SHARD = 256
_TEXTS_PER_BATCH = 16
_MAIN_COLOUR_SHARE = 0.6


@dataclass(frozen=True)
class Summary:
    objects: int
    sampled: int  # in this run; the others were there already
    sampling_seconds: float
    skipped: dict[str, str]  # file: reason


class _Stored(NamedTuple):
    shard: str
    row: int
    notes: dict[str, Any]


def prepare(source: Path, output: Path, encoder_name: str | None = None, device: str = "cpu") -> Summary:
    entries, skipped = catalogue(source)
    if (
        output.is_dir()
        and not (output / "objects").is_dir()
        and any(not p.name.startswith(".") for p in output.iterdir())
    ):
        raise TextField3DError(f"{output} holds other files; choose an empty folder for the dataset")
    encoder = Encoder(encoder_name or DEFAULT_ENCODER, find_device(device))
    make_folder(output / "objects")

    stored = _stored_objects(source, output)
    pending = [entry.file for entry in entries if entry.file not in stored]
    start = time.perf_counter()
    failed = _sample_objects(source, output, pending, len(entries))
    seconds = time.perf_counter() - start
    stored = _stored_objects(source, output)
    items = [_item(entry, stored[entry.file]) for entry in entries if entry.file in stored]
    if not items:
        file, cause = next(iter(failed.items()), (source, "its files changed while they were being read"))
        raise TextField3DError(f"no mesh in {source} can be used; {file}: {cause}")

    texts = {caption.text for item in items for caption in item.captions}
    index = {
        "format_version": FORMAT_VERSION,
        "source": _relative(source, output),
        "encoder": encoder.name,
        "text_shards": _embed_texts(texts, output / "texts", encoder),
        "items": [asdict(item) for item in items],
    }
    write_json(output / INDEX, index)
    return Summary(len(items), len(pending) - len(failed), seconds, skipped | failed)


def _relative(source: Path, output: Path) -> str:
    """Relative, so that the two folders can move together; Windows has no such path between drives."""
    source, output = source.resolve(), output.resolve()
    return Path(os.path.relpath(source, output) if source.anchor == output.anchor else source).as_posix()


def _stored_objects(source: Path, output: Path) -> dict[str, _Stored]:
    """The objects that have been sampled from the files as they are now."""
    stored = {}
    for shard in sorted((output / "objects").glob("*.safetensors")):
        with reading(str(shard)):
            notes = read_notes(shard)
            check_version(notes["format_version"], FORMAT_VERSION, f"the dataset {output}")
            for row, record in enumerate(notes["objects"]):
                if all(stamp(source / file) == then for file, then in record["stamps"].items()):
                    stored[record["file"]] = _Stored(shard.name, row, record)
    return stored


def _sample_objects(source: Path, output: Path, files: list[str], total: int) -> dict[str, str]:
    """Sample `files` into shards on all cores. Returns the reason for each that failed."""
    failed = {}
    batch: dict[str, Sampled] = {}
    workers = Parallel(n_jobs=-1 if len(files) > 16 else 1, return_as="generator")
    results = workers(delayed(sample_file)(source, file) for file in files)
    for result, file in zip(track(results, "Sampling meshes", total, total - len(files)), files, strict=True):
        if isinstance(result, str):
            failed[file] = result
        else:
            batch[file] = result
        if batch and (len(batch) == _OBJECTS_PER_SHARD or file == files[-1]):
            _write_objects(output / "objects", batch)
            batch = {}
    return failed


def _write_objects(folder: Path, batch: dict[str, Sampled]) -> None:
    columns = {name: np.stack([getattr(one.samples, name) for one in batch.values()]) for name in Samples._fields}
    columns["points"] = columns["points"].view(np.uint8)
    records = [
        {
            "file": file,
            "stamps": stamps,
            "coloured": coloured,
            "main_colour": (samples.palette[0] * 255).tolist() if samples.shares[0] > _MAIN_COLOUR_SHARE else None,
        }
        for file, (samples, coloured, stamps) in batch.items()
    ]
    tensors = {name: torch.from_numpy(column) for name, column in columns.items()}
    write_tensors(_new_shard(folder), tensors, {"format_version": FORMAT_VERSION, "objects": records})


def _new_shard(folder: Path) -> Path:
    return folder / f"{uuid.uuid4().hex[:12]}.safetensors"


def _item(entry: Entry, stored: _Stored) -> Item:
    coloured = entry.coloured and stored.notes["coloured"]
    main_colour = np.array(stored.notes["main_colour"]) if coloured and stored.notes["main_colour"] else None
    captions = captions_for(entry.name, entry.category, entry.tags, main_colour)
    captions = captions if entry.split == "train" else captions[:1]
    return Item(entry.file, entry.name, entry.category, entry.split, coloured, captions, stored.shard, stored.row)


def _embed_texts(texts: set[str], folder: Path, encoder: Encoder) -> list[str]:
    """Embed the texts that no shard holds yet. Returns the names of this encoder's shards."""
    shards = []
    missing = set(texts)
    for shard in sorted(folder.glob("*.safetensors")):
        with reading(str(shard)):
            notes = read_notes(shard)
            if notes["encoder"] == encoder.name:
                shards.append(shard.name)
                missing -= set(notes["texts"])
    queue = sorted(missing)
    embeddings = []
    for start in track(
        range(0, len(queue), _TEXTS_PER_BATCH), "Embedding captions", -(-len(queue) // _TEXTS_PER_BATCH)
    ):
        end = start + _TEXTS_PER_BATCH
        embeddings.append(encoder.embed_texts(queue[start:end]))
        if end % _TEXTS_PER_SHARD == 0 or end >= len(queue):
            shard = _new_shard(folder)
            notes = {"encoder": encoder.name, "texts": queue[start - start % _TEXTS_PER_SHARD : end]}
            write_tensors(shard, {"embeddings": torch.cat(embeddings).half()}, notes)
            shards.append(shard.name)
            embeddings = []
    return sorted(shards)
