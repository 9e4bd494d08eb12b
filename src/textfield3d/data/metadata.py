"""What the user says of their meshes: in `metadata.csv` or `metadata.jsonl`, or in a `.txt` beside each."""

import posixpath
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from textfield3d.data.listing import failure
from textfield3d.errors import TextField3DError
from textfield3d.tables import read_json_lines, read_table, read_text

_TABLES = ("metadata.csv", "metadata.tsv", "metadata.jsonl")
_MAX_CAPTION = 2000  # characters, as for a prompt


class Row(NamedTuple):
    table: Path
    line: int
    cells: dict[str, str]

    @property
    def place(self) -> str:
        return f"{self.table} line {self.line}"


def file_key(file: str) -> str:
    """The same for every way of writing one relative path."""
    return unicodedata.normalize("NFC", posixpath.normpath(PureWindowsPath(file).as_posix())).casefold()


class Metadata:
    """The descriptions among `files`, which are relative to `folder`. `rows` is by `file_key`."""

    def __init__(self, folder: Path, files: list[str]) -> None:
        self.folder = folder
        self.rows: dict[str, Row] = {}
        self.opened: set[str] = set()
        self.skipped: dict[str, str] = {}
        self._texts = {file_key(file): file for file in files if file.lower().endswith(".txt")}
        tables = (file for file in files if posixpath.basename(file).lower() in _TABLES)
        for table in sorted(tables, key=lambda file: file.count("/")):
            self.opened.add(table)
            try:
                self.rows |= self._rows(table)
            except TextField3DError as error:
                if "/" not in table:
                    raise
                self.skipped[table] = str(error)  # It may have come with a download, and be about something else.

    def text_beside(self, mesh: str) -> str:
        """The caption in `chair.glb.txt` or `chair.txt`, if there is one."""
        names = (file_key(f"{name}.txt") for name in (mesh, mesh.rpartition(".")[0]))
        if not (file := next(filter(None, map(self._texts.get, names)), None)):
            return ""
        self.opened.add(file)
        try:
            text = read_text(self.folder / file)
            if len(text) > _MAX_CAPTION:
                raise TextField3DError(f"it has more than {_MAX_CAPTION:,} characters, so it is not a caption")
        except TextField3DError as error:
            self.skipped[file] = failure(error, self.folder / file)
            return ""
        return text

    def _rows(self, table: str) -> dict[str, Row]:
        """Its paths start at its own folder. What a table in a higher folder describes is left out."""
        path = self.folder / table
        rows: dict[str, Row] = {}
        lines = read_json_lines(path) if path.suffix.lower() == ".jsonl" else read_table(path, ["file_name"])
        for row in (Row(path, line, cells) for line, cells in lines):
            if "file_name" not in row.cells:
                raise TextField3DError(f"{row.place} has no file_name")
            key = file_key(posixpath.join(posixpath.dirname(table), row.cells["file_name"]))
            earlier = self.rows.get(key) or rows.setdefault(key, row)
            if earlier.table.parent == path.parent and _content(earlier) != _content(row):
                second = f"line {row.line}" if earlier.table == path else row.place
                raise TextField3DError(f"{earlier.place} and {second} describe {row.cells['file_name']} differently")
        return rows


def _content(row: Row) -> dict[str, str]:
    return row.cells | {"file_name": ""}
