"""Prompt files."""

import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from textfield3d.errors import TextField3DError
from textfield3d.pipeline.cells import decimal_marks, find_column, read_cell
from textfield3d.pipeline.request import clean_prompt
from textfield3d.tables import read_table, read_text

_REMARK = re.compile(r"#(?!\d)|(grand |sub-?)?totals?:?$", re.IGNORECASE)


class Rows(NamedTuple):
    """Both are by line number."""

    good: dict[int, dict[str, Any]]  # the `prompt`, and any options
    bad: dict[int, str]  # the cause


def read_rows(path: Path) -> Rows:
    """One prompt a line, without blank lines and `#` comments; or a CSV or TSV file with a `prompt` column."""
    rows = Rows({}, {})
    if path.suffix.lower() in (".csv", ".tsv"):
        table = read_table(path, ["prompt", "prompts"], rows.bad)
        table = [(number, cells) for number, cells in table if not _is_remark(cells)]
    else:
        lines = enumerate(read_text(path).split("\n"), 1)
        table = [(number, {"prompt": line}) for number, line in lines if line.strip()[:1] not in ("", "#")]
    if not table and not rows.bad:
        raise TextField3DError(f"{path} has no prompts")

    headings = {heading: find_column(heading) for _, cells in table for heading in cells}
    columns = {heading: column for heading, column in headings.items() if column}
    options = [column.option for column in columns.values()]
    if repeated := sorted(option for option in options if options.count(option) > 1):
        raise TextField3DError(f"{path} has two columns for {repeated[0]}")
    if ignored := [heading for heading in headings if heading not in columns]:
        warnings.warn(f"{path} has columns that set nothing: {', '.join(ignored)}", stacklevel=2)
    numeric = [heading for heading, column in columns.items() if column.is_numeric]
    decimals = decimal_marks(cells.get(heading, "") for _, cells in table for heading in numeric)
    for number, cells in table:
        try:
            row: dict[str, Any] = {
                column.option: read_cell(column, cells[heading], decimals)
                for heading, column in columns.items()
                if heading in cells
            }
            rows.good[number] = row | {"prompt": clean_prompt(row.get("prompt", ""))}
        except TextField3DError as error:
            rows.bad[number] = str(error)
    return rows


def _is_remark(cells: dict[str, str]) -> bool:
    """Whether it is a comment or a total, by its prompt or else its first cell."""
    return bool(_REMARK.match(cells.get("prompt") or cells.get("prompts") or next(iter(cells.values()), "")))


def read_prompts(path: Path) -> list[str]:
    """The prompts of a file that has no bad row."""
    good, bad = read_rows(path)
    if bad:
        raise TextField3DError(f"{path} line {min(bad)}: {bad[min(bad)]}")
    return [row["prompt"] for row in good.values()]
