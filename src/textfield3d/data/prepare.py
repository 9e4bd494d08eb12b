"""`prepare`: an asset folder becomes a dataset. It saves small shards, so a second run does only what is left."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed

from textfield3d.data.captions import Caption, captions_for, part_captions, rewordings, with_article
from textfield3d.data.catalogue import UNNAMED, Catalogue, Entry, catalogue
from textfield3d.data.dataset import FORMAT_VERSION, INDEX, Item
from textfield3d.data.duplicates import find_duplicates, with_best_names
from textfield3d.data.embeddings import embed_texts, embed_views
from textfield3d.data.labels import label_objects
from textfield3d.data.listing import failure, nothing_usable
from textfield3d.data.loose_prompts import read_loose_prompts
from textfield3d.data.metadata import file_key
from textfield3d.data.observations import filtered_because
from textfield3d.data.options import DataSettings
from textfield3d.data.phrases import Label
from textfield3d.data.sheet import SHEET, write_sheet
from textfield3d.data.splits import DEFAULT_HELD_OUT, with_splits
from textfield3d.data.stored import Sampled, Stored, stored_objects, write_objects
from textfield3d.data.upright import is_turned, read_upright
from textfield3d.data.worker import sample_file
from textfield3d.errors import TextField3DError
from textfield3d.files import make_folder
from textfield3d.geometry.mesh import Mesh
from textfield3d.model.encoder import DEFAULT_ENCODER, Encoder
from textfield3d.progress import track
from textfield3d.storage import write_json
from textfield3d.team import Team

_OBJECTS_PER_SHARD = 32
_MIN_FILES_FOR_WORKERS = 17


@dataclass(frozen=True)
class Summary:
    objects: int
    new: int  # of those; the others were there already
    sampled: int  # in this run, whether or not they were then dropped
    skipped: dict[str, str]  # file: reason
    splits: dict[str, int]
    model_labelled: int
    unnamed: int  # objects that are just called "object"
    ignored: list[str]  # files that are no meshes, and that no mesh refers to
    sheet: Path


def prepare(
    source: Path,
    output: Path,
    encoder_name: str | None = None,
    device: str = "cpu",
    settings: DataSettings | None = None,
    caption_seconds: float = math.inf,
) -> Summary:
    """After `caption_seconds` of captioning no more is started. With 0, only the captions stored already are used."""
    settings = settings or DataSettings()

    def read(file: str) -> Mesh:
        return read_upright(source / file, settings.up)

    _check_output(source, output)
    found = catalogue(source, leave_out=output)
    prompts = read_loose_prompts(source / settings.prompts) if settings.prompts else {}
    _check_meshes(source, found, settings, read)
    entries = with_splits(found.entries, DEFAULT_HELD_OUT if settings.held_out is None else settings.held_out)
    team = Team(device)
    encoder = Encoder(encoder_name or DEFAULT_ENCODER, team.device)
    make_folder(output / "objects")

    stored, _ = stored_objects(source, output, settings)
    pending = [entry.file for entry in entries if entry.file not in stored]
    team.wait()  # All must list the shards before any adds one.
    failures = team.gather(_sample_objects(source, output, team.share(pending), settings, team.neighbours))
    dropped = {file: cause for failed in failures for file, cause in failed.items()}

    stored, outdated = stored_objects(source, output, settings)
    for file in (entry.file for entry in entries if entry.file not in dropped):
        if file not in stored:
            dropped[file] = "it changed while it was being read"
        elif cause := filtered_because(settings, stored[file].notes["laplacian"], stored[file].notes["objects"]):
            dropped[file] = cause
    originals = find_duplicates([entry for entry in entries if entry.file not in dropped], stored, read, team)
    dropped |= {file: f"it is a duplicate of {original}" for file, original in originals.items()}
    entries = [entry for entry in with_best_names(entries, originals) if entry.file not in dropped]
    if not entries:
        raise _nothing_usable(source, found, dropped)

    labels = label_objects(entries, stored, read, output / "captions", settings, team, caption_seconds)
    items = [_item(entry, stored[entry.file], labels.get(entry.file), settings) for entry in entries]
    texts = {caption.text for item in items for caption in item.captions} | {*prompts, *prompts.values()}
    skipped = found.skipped | dropped
    index = {
        "format_version": FORMAT_VERSION,
        "source": _relative(source, output),
        "encoder": encoder.name,
        "settings": settings.model_dump(),
        "prompts": prompts,
        "text_shards": embed_texts(texts, output / "texts", encoder, team),
    }
    if settings.embedded_views:
        index["view_embeddings"] = embed_views({item.shard for item in items}, output, settings, encoder, team)
    if team.leader:
        write_json(output / INDEX, index | {"skipped": skipped, "items": [asdict(item) for item in items]})
        write_sheet(output, items, settings, read)
        for shard in outdated:
            shard.unlink()
    team.wait()
    referred = {file_key(file) for one in stored.values() for file in one.notes["stamps"]}
    return Summary(
        objects=len(items),
        new=len(set(pending) - dropped.keys()),
        sampled=len(pending) - sum(map(len, failures)),
        skipped=skipped,
        splits=Counter(item.split for item in items),
        model_labelled=len(labels),
        unnamed=sum(item.name == UNNAMED for item in items),
        ignored=[file for file in found.others if file_key(file) not in referred],
        sheet=output / SHEET,
    )


def _check_output(source: Path, output: Path) -> None:
    """It must be new, empty or a dataset. An asset folder too can have a subfolder called `objects`."""
    if not output.is_dir() or not any(output.glob("[!.]*")):
        return
    shards = output / "objects"
    is_dataset = shards.is_dir() and all(path.suffix == ".safetensors" for path in shards.glob("[!.]*"))
    if not is_dataset or output.resolve() == source.resolve():
        raise TextField3DError(f"{output} holds other files; choose an empty folder for the dataset")


def _check_meshes(source: Path, found: Catalogue, settings: DataSettings, read: Callable[[str], Mesh]) -> None:
    """Stop before anything is downloaded or written, unless some mesh can be read."""
    if settings.up == "z" and not any(is_turned(entry.file, settings.up) for entry in found.entries):
        warnings.warn("--up z turns only OBJ, PLY and STL files; use --up z-all to turn these too", stacklevel=1)
    failed = {}
    for entry in found.entries:
        try:
            read(entry.file)
            return
        except TextField3DError as error:
            failed[entry.file] = failure(error, source / entry.file)
    raise _nothing_usable(source, found, failed)


def _nothing_usable(source: Path, found: Catalogue, failed: dict[str, str]) -> TextField3DError:
    return nothing_usable(source, [*failed, *found.skipped, *found.others], failed)


def _relative(source: Path, output: Path) -> str:
    """Relative, so that the two folders can move together; Windows has no such path between drives."""
    source, output = source.resolve(), output.resolve()
    return Path(os.path.relpath(source, output) if source.anchor == output.anchor else source).as_posix()


def _sample_objects(
    source: Path, output: Path, files: Sequence[str], settings: DataSettings, neighbours: int
) -> dict[str, str]:
    """Sample `files` into shards on this process's share of the cores. Returns the reason for each that failed."""
    failed = {}
    batch: list[Sampled] = []
    jobs = max(1, cpu_count() // neighbours) if len(files) >= _MIN_FILES_FOR_WORKERS else 1
    results = Parallel(jobs, return_as="generator")(delayed(sample_file)(source, file, settings) for file in files)
    for result, file in zip(track(results, "Sampling meshes", len(files)), files, strict=True):
        if isinstance(result, str):
            failed[file] = result
        else:
            batch.append(result)
        if batch and (len(batch) == _OBJECTS_PER_SHARD or file == files[-1]):
            write_objects(output / "objects", batch, settings)
            batch = []
    return failed


def _item(entry: Entry, stored: Stored, label: Label | None, settings: DataSettings) -> Item:
    notes, coloured = stored.notes, stored.coloured(entry)
    name, category = (label.name, label.name) if label and not entry.named else (entry.name, entry.category)
    main_colour = np.array(notes["main_colour"]) if coloured and notes["main_colour"] else None
    plain, *edits = captions_for(name, category, entry.tags, main_colour)
    edits += rewordings(name, category, entry.tags, settings.wordings)
    parts = entry.parts if coloured else {}
    edits += part_captions(name, category, parts, entry.file)
    labelled = list(filter(None, [with_article(label.name), label.detail])) if label else []
    captions = [plain]
    if entry.split == "train":
        captions += [Caption(text) for text in labelled if text != plain.text] + edits * settings.edits
    laplacian = float(f"{notes['laplacian']:.3g}")
    place = stored.shard.name, stored.row
    return Item(entry.file, name, category, entry.split, coloured, captions, *place, laplacian, labelled, parts)
