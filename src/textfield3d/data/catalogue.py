"""Which meshes an asset folder holds, and what they are called."""

import re
import struct
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from textfield3d.data.listing import list_files, nothing_usable
from textfield3d.data.metadata import Metadata, file_key
from textfield3d.data.names import family_of, file_says, folder_says
from textfield3d.data.synsets import SYNSETS
from textfield3d.errors import TextField3DError
from textfield3d.geometry.formats import MESH_SUFFIXES, UNREAD_BECAUSE
from textfield3d.tables import TRUTHS

UNNAMED = "object"
_SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}


@dataclass(frozen=True)
class Entry:
    file: str  # relative to the folder, with forward slashes
    name: str
    category: str
    tags: list[str]
    split: str  # empty if the metadata does not say
    family: str  # shared by the variants of one asset
    coloured: bool  # False if the metadata says to ignore the file's colours
    described: bool  # whether the name is from the metadata or a .txt
    named: bool  # False if nothing says what the object is, and its name is UNNAMED
    parts: dict[str, tuple[int, int, int]]  # the sRGB colour by which each named part is found in the mesh


class Catalogue(NamedTuple):
    entries: list[Entry]
    skipped: dict[str, str]  # file: reason
    others: list[str]  # files that are neither meshes nor metadata, textures among them


def catalogue(folder: Path, leave_out: Path | None = None) -> Catalogue:
    """Everything under `folder`, but for the subfolder `leave_out`."""
    files, skipped = list_files(folder, leave_out)
    suffixes = {file: PurePosixPath(file).suffix.lower() for file in files}
    skipped |= {file: UNREAD_BECAUSE[suffix] for file, suffix in suffixes.items() if suffix in UNREAD_BECAUSE}
    meshes = [file for file, suffix in suffixes.items() if suffix in MESH_SUFFIXES]
    if not meshes:
        raise nothing_usable(folder, files, skipped)

    metadata, top = Metadata(folder, files), folder.resolve().name
    entries = [_entry(file, top, metadata) for file in meshes]
    present = set(map(file_key, [*meshes, *skipped]))
    for key, row in metadata.rows.items():
        if key not in present:
            listed = row.table.parent.relative_to(folder) / row.cells["file_name"]
            skipped[listed.as_posix()] = f"{row.place} lists it, but there is no such mesh"
    known = {*meshes, *skipped, *metadata.opened}
    return Catalogue(entries, skipped | metadata.skipped, [file for file in files if file not in known])


def _entry(file: str, top: str, metadata: Metadata) -> Entry:
    path, listed = PurePosixPath(file), metadata.rows.get(file_key(file))
    place, row = (listed.place, {column: _tidy(cell) for column, cell in listed.cells.items()}) if listed else ("", {})
    folders = path.parent.parts[::-1]
    category = row.get("category") or next(filter(None, map(SYNSETS.get, (*folders, top))), "")
    described = row.get("name") or row.get("caption") or row.get("text") or _tidy(metadata.text_beside(file))
    said = described or file_says(path.stem) or category or next(filter(None, map(folder_says, folders)), "")

    split, coloured = row.get("split", ""), row.get("coloured", row.get("colored", "true"))
    if split and split not in _SPLITS:
        raise TextField3DError(f"{place}: split is {split!r}; write train, val or test")
    if coloured not in TRUTHS:
        raise TextField3DError(f"{place}: coloured is {coloured!r}; write true or false")
    return Entry(
        file=file,
        name=said or UNNAMED,
        category=category or said or UNNAMED,
        tags=[tag.strip() for tag in re.split("[;,]", row.get("tags", "")) if tag.strip()],
        split=_SPLITS.get(split, ""),
        family=row.get("family") or (said and family_of(path.stem)) or file_key(file).rpartition(".")[0],
        coloured=TRUTHS[coloured],
        described=bool(described),
        named=bool(said),
        parts=_parts(row.get("parts", ""), place),
    )


def _parts(cell: str, place: str) -> dict[str, tuple[int, int, int]]:
    """A `parts` column that holds no colours is about something else."""
    pieces = filter(str.strip, re.split("[;,]", cell)) if re.search("[=:] ?#", cell) else ()
    found = [re.fullmatch(r" ?(\w[\w -]*?) ?[=:] ?#([0-9a-f]{6}) ?", piece) for piece in pieces]
    if not all(found):
        raise TextField3DError(f"{place}: parts is {cell!r}; write it like top=#3470c8;legs=#80502c")
    return {match[1]: struct.unpack("3B", bytes.fromhex(match[2])) for match in found if match}


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).lower().split())
