"""Which meshes an asset folder holds, and what they are called."""

import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from textfield3d.data.captions import COLOURS, STRETCHES
from textfield3d.errors import TextField3DError
from textfield3d.geometry.reader import MESH_SUFFIXES
from textfield3d.tables import read_table

_SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}
_TRUTHS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
_VARIANTS = {*COLOURS, *STRETCHES, "small", "medium", "large", "big", "long", "dark", "light", "alt", "variant"}
_FILLER = re.compile("models?|mesh|scene|untitled|normalized|sm|lod|final|copy|glb|gltf|obj")


@dataclass(frozen=True)
class Entry:
    file: str  # relative to the folder, with forward slashes
    name: str
    category: str
    tags: list[str]
    split: str  # empty if the metadata does not say
    family: str  # shared by the variants of one asset
    coloured: bool  # False if the metadata says to ignore the file's colours


def catalogue(folder: Path) -> tuple[list[Entry], dict[str, str]]:
    """Every mesh under `folder`, and the reason for each file that `metadata.csv` lists in vain."""
    if not folder.is_dir():
        raise TextField3DError(f"{folder} is not a folder")
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name).relative_to(folder) for name in names if not name.startswith(".")]
    meshes = sorted(file.as_posix() for file in files if file.suffix.lower() in MESH_SUFFIXES)
    if not meshes:
        kinds = Counter(file.suffix.lower() or "other" for file in files).most_common(4)
        found = ", ".join(f"{count} {suffix}" for suffix, count in kinds) or "no"
        raise TextField3DError(f"{folder} holds {found} files and no mesh; it needs {', '.join(MESH_SUFFIXES)} files")

    table = next((folder / file for file in files if file.as_posix().lower() == "metadata.csv"), None)
    rows: dict[str, tuple[str, dict[str, str]]] = {}
    for line, row in read_table(table, ["file_name"]) if table else []:
        if "file_name" not in row:
            raise TextField3DError(f"{table} line {line} has no file_name")
        place, earlier = rows.setdefault(_key(row["file_name"]), (f"{table} line {line}", row))
        if earlier != row:
            raise TextField3DError(f"{place} and line {line} describe {row['file_name']} differently")
    entries = [_entry(file, folder, *rows.get(_key(file), ("", {}))) for file in meshes]
    present = set(map(_key, meshes))
    absent = {
        row["file_name"]: f"{place} lists it, but there is no such mesh"
        for key, (place, row) in rows.items()
        if key not in present
    }
    return entries, absent


def _key(file: str) -> str:
    return unicodedata.normalize("NFC", PureWindowsPath(file).as_posix()).casefold()


def _entry(file: str, folder: Path, place: str, row: dict[str, str]) -> Entry:
    row = {column: " ".join(unicodedata.normalize("NFC", cell).lower().split()) for column, cell in row.items()}
    path = folder.resolve() / file
    folders = reversed(path.parent.parts[-len(Path(file).parts) :])
    spoken = (_words(path.stem), row.get("category"), *map(_words, folders))
    name = row.get("name") or row.get("caption") or row.get("text") or next(filter(None, spoken), "object")
    split, coloured = row.get("split", ""), row.get("coloured", row.get("colored", "true"))
    if split and split not in _SPLITS:
        raise TextField3DError(f"{place}: split is {split!r}; write train, val or test")
    if coloured not in _TRUTHS:
        raise TextField3DError(f"{place}: coloured is {coloured!r}; write true or false")
    tags = [tag.strip() for tag in re.split("[;,]", row.get("tags", "")) if tag.strip()]
    family = row.get("family") or _family(path.stem) or _key(file).rpartition(".")[0]
    return Entry(file, name, row.get("category", name), tags, _SPLITS.get(split, ""), family, _TRUTHS[coloured])


def _family(stem: str) -> str:
    """'SM_OakTable_Large_Red_02' is an 'oak table'."""
    return " ".join(word for word in _words(stem).split() if word not in _VARIANTS)


def _words(stem: str) -> str:
    """'SM_OakTable_02' says 'oak table'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", stem))
    return " ".join(word for word in re.findall(r"[^\W\d_]{2,}", spaced.lower()) if not _FILLER.fullmatch(word))
