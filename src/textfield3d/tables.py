"""Text files and tables, as editors and spreadsheets save them."""

import csv
import io
import json
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from textfield3d.errors import TextField3DError, reason

TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
_HEADER_WITHIN = 20  # rows; titles and notes may come first


def read_text(path: Path) -> str:
    """The file's text, with every kind of line end as \\n."""
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise TextField3DError(f"cannot read {path}: {reason(error)}") from error
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise TextField3DError(f"cannot read {path}: it is not UTF-8 text; save it again as UTF-8")
    return text.removesuffix("\x1a")  # `copy` on Windows ends a joined file with this.


def read_table(
    path: Path, keys: Collection[str], faults: dict[int, str] | None = None
) -> list[tuple[int, dict[str, str]]]:
    """The rows under the first row that has a column in `keys`, each with its line number. Empty cells are left out.

    Column names come back in lower case with underscores. The separator is whichever splits the header. A row with too
    many cells is an error, or else is left out and goes into `faults`.
    """
    text, rows = read_text(path), list[tuple[int, list[str]]]()
    try:
        # A lone column ties, and is then split at tabs, so that its text may hold bare commas.
        for separator in sorted("\t,;|", key=lambda s: -len(_header(text, s, keys))):
            if header := _header(text, separator, keys):
                break
        else:
            raise TextField3DError(f"{path} has no header row with a column called {' or '.join(keys)}")
        if repeated := sorted({name for name in header if name and header.count(name) > 1}):
            raise TextField3DError(f"{path} has two columns called {repeated[0]}")
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
        rows.extend((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    except csv.Error as error:
        line = rows[-1][0] + 1 if rows else 1
        raise TextField3DError(
            f"cannot read {path} line {line}: a quotation mark is out of place ({reason(error)})"
        ) from error

    table, crowded = [], f"has more cells than the header; quote text that has a {separator!r}"
    start = next(line for line, cells in rows if _names(cells) == header)
    for line, cells in rows:
        if line > start and any(cells) and _names(cells) != header:
            if not any(cells[len(header) :]):
                table.append((line, {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}))
            elif faults is None:
                raise TextField3DError(f"{path} line {line} {crowded}")
            else:
                faults[line] = f"it {crowded}"
    return table


def read_json_lines(path: Path) -> list[tuple[int, dict[str, str]]]:
    """One JSON object a line, in the form that `read_table` gives. A list becomes its items between semicolons."""
    table = []
    for line, text in enumerate(read_text(path).split("\n"), 1):
        try:
            record = json.loads(text.strip() or "{}")
        except json.JSONDecodeError as error:
            cause = f"{error.msg.lower()} at column {error.colno}"
            raise TextField3DError(f"{path} line {line} is not a JSON object: {cause}") from error
        if not isinstance(record, dict):
            raise TextField3DError(f"{path} line {line} is not a JSON object; write one object on each line")
        cells = {name: _cell(value) for name, value in _renamed(record, f"{path} line {line}").items()}
        if row := {name: cell for name, cell in cells.items() if cell}:
            table.append((line, row))
    return table


def read_toml(path: Path) -> dict[str, Any]:
    """Keys come back in lower case with underscores."""
    try:
        return _renamed(tomllib.loads(read_text(path)), str(path), nested=True)
    except tomllib.TOMLDecodeError as error:
        raise TextField3DError(f"{path} is not valid TOML: {reason(error)}") from error


def _renamed(record: dict[str, Any], place: str, nested: bool = False) -> dict[str, Any]:
    renamed = {}
    for name, value in zip(_names(list(record)), record.values(), strict=True):
        if name in renamed:
            raise TextField3DError(f"{place} gives {name} twice")
        renamed[name] = _renamed(value, place, nested) if nested and isinstance(value, dict) else value
    return renamed


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(_cell, value)))
    return "" if value is None else str(value).strip()


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in cells]


def _header(text: str, separator: str, keys: Collection[str]) -> list[str]:
    rows = csv.reader(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], delimiter=separator, skipinitialspace=True)
    return next((names for names in map(_names, rows) if set(names) & set(keys)), [])
