"""The list of what batches have made in a folder. Lines are only ever added, so an interruption loses none."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from textfield3d.errors import TextField3DError, reason
from textfield3d.files import numbered
from textfield3d.pipeline.destination import PREVIEWS, Made

FORMAT_VERSION = 1
_BOOKKEEPING = ("line", "row_seed", "id", "manifest_version")
_FILES = ("path", *PREVIEWS)


class Manifest:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for path in numbered(folder / "manifest.jsonl"):  # Another program's file may have the name.
            self.path = path
            lines = self._lines()
            entries = list(filter(None, map(_entry, lines)))
            if entries or not self.path.exists():
                break
        if any(entry["manifest_version"] != FORMAT_VERSION for entry in entries):
            raise TextField3DError(f"{self.path} was written by a later release of TextField3D; upgrade to resume it")
        self._entries = {entry["id"]: entry for entry in entries}
        self._owners = {entry["path"]: entry["id"] for entry in entries}
        self._ends_midline = bool(lines and lines[-1])

    def row_seed(self, ids: list[str]) -> int | None:
        """The seed from which any of these were made."""
        return next((self._entries[id]["row_seed"] for id in ids if id in self._entries), None)

    def find(self, id: str) -> Made | None:
        """What was made, if its file is still there."""
        entry = self._entries.get(id)
        if not entry or self._owners[entry["path"]] != id or not (self.folder / entry["path"]).exists():
            return None
        made = {key: value for key, value in entry.items() if key not in _BOOKKEEPING}
        return made | {key: str(self.folder / made[key]) for key in _FILES if made.get(key)}

    def add(self, id: str, line: int, row_seed: int, made: Made) -> None:
        names = {key: Path(made[key]).name for key in _FILES if made.get(key)}
        entry = made | names | dict(zip(_BOOKKEEPING, (line, row_seed, id, FORMAT_VERSION), strict=True))
        if entry == self._entries.get(id, {}) | {"line": line} and self._owners.get(entry["path"]) == id:
            return
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write("\n" * self._ends_midline + json.dumps(entry) + "\n")
        except OSError as error:
            raise TextField3DError(f"cannot write {self.path}: {reason(error)}") from error
        self._entries[id], self._owners[entry["path"]], self._ends_midline = entry, id, False

    def _lines(self) -> list[bytes]:
        try:
            return self.path.read_bytes().split(b"\n") if self.path.is_file() else []
        except OSError as error:
            raise TextField3DError(f"cannot read {self.path}: {reason(error)}") from error


def _entry(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, AttributeError):
        entry = json.loads(line)
        if entry.keys() >= {"path", *_BOOKKEEPING}:
            return entry
    return None
