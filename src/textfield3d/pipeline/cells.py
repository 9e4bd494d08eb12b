"""Options as a spreadsheet holds them: "Mass (kg)" for a heading, and "0,5", "50 cm" or "TRUE" in a cell."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from textfield3d.errors import TextField3DError
from textfield3d.pipeline.request import REAL_RANGES, WHOLE_RANGES
from textfield3d.tables import TRUTHS

_WHOLE = {*WHOLE_RANGES, "count", "seed", "best_of"}
_COLUMNS = {
    name.replace("_", ""): name for name in (*_WHOLE, *REAL_RANGES, "prompt", "name", "format", "collider", "blend")
} | {"prompts": "prompt", "quantity": "count", "qty": "count"}
_UNITS = {
    "size": {"m|met(re|er)s?": "1", "cm": "0.01", "mm": "0.001", 'in|inch(es)?|"': "0.0254", "ft|feet|'": "0.3048"},
    "mass": {"kgs?|kilo(gram)?s?": "1", "g|grams?": "0.001", "t|tonnes?": "1000", "lbs?": "0.45359237"},
    "density": {r"kg/m\^?[3³]": "1", r"g/cm\^?[3³]": "1000"},
    "texture_size": {"px|pixels": "1"},
    "mix": {"%": "0.01"},
    "texture_mix": {"%": "0.01"},
}
_NUMBER = r"-?(?:\d+[.,]?|\d*[.,]\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?)"
_LONGEST = 64
_SMALL_UNIT = Decimal("0.001")


class Column(NamedTuple):
    option: str
    unit: str = ""

    @property
    def is_numeric(self) -> bool:
        return self.option in _WHOLE or self.option in REAL_RANGES


def find_column(heading: str) -> Column | None:
    """What a heading in `read_table`'s form sets, if anything."""
    name, _, unit = re.sub(r"[)\]:*]", "", heading).replace("[", "(").partition("(")
    if option := _COLUMNS.get(name.replace("_", "")):
        # Brackets may hold a remark too, as in "Size (longest side, cm)". One word must be a unit.
        words = re.findall("[^_,;]+", unit) if option in _UNITS else []
        units = [word for word in words if _factor(option, word)] if words[1:] else words
        return Column(option, units[-1] if units else "")
    for option in _UNITS:
        unit = name.removeprefix(f"{option}_").removeprefix("in_")
        if name.startswith(f"{option}_") and _factor(option, unit):
            return Column(option, unit)
    return None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those of the point and the comma that cannot be marking thousands in some of `cells`."""
    found = (re.search(r"\d([.,])(?:\d{1,2}|\d{4,})(?![\d.,])|\b0([.,])\d", cell) for cell in cells)
    return {match[1] or match[2] for match in found if match}


def read_cell(column: Column, cell: str, decimals: set[str]) -> str | bool | int | float:
    """`decimals` are the table's `decimal_marks`."""
    if column.option == "collider":
        return (TRUTHS | {"x": True}).get(cell.lower(), cell)  # A cross ticks the box.
    if not column.is_numeric:
        return cell
    label, whole = column.option.replace("_", " "), column.option in _WHOLE
    text = re.sub(r"(?<=\d)[ '](?=\d{3}(?!\d))", "", unicodedata.normalize("NFKC", cell).lower())
    found = re.fullmatch(rf"\+?({_NUMBER})(e[+-]?\d{{1,2}})? *([^\d., ].*)?", text[:_LONGEST])
    if not found:
        raise TextField3DError(f"{label} must be a number, not {cell!r}")
    digits, exponent, unit = found[1], found[2] or "", found[3] or column.unit
    factor = _factor(column.option, unit) if unit else Decimal(1)
    if not factor:
        raise TextField3DError(f"{label} cannot be given in {unit!r}")
    if exponent and column.option.endswith("seed"):
        raise TextField3DError(f"{label} {cell!r} has lost digits; format its column as text")
    marks = re.sub(r"[-\d]", "", digits)
    grouped = len(marks) > 1
    if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", digits):
        # In a table that shows neither mark, a measure is taken to have a point, unless its unit is small.
        known = decimals or ({"."} if (whole or factor <= _SMALL_UNIT) == (marks == ",") else set())
        if len(known) != 1:
            both = f"{digits.replace(marks, '')} or {float(digits.replace(',', '.')):g}"
            raise TextField3DError(f"{label} {cell!r} can be read two ways; write {both}")
        grouped = marks not in known
    value = Decimal((digits.replace(marks[0], "") if grouped else digits).replace(",", ".") + exponent) * factor
    return int(value) if whole and value == int(value) else float(value)


def _factor(option: str, unit: str) -> Decimal | None:
    factors = (Decimal(factor) for names, factor in _UNITS.get(option, {}).items() if re.fullmatch(names, unit))
    return next(factors, None)
