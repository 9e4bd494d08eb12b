"""Prompt files."""

from pathlib import Path

from textfield3d.errors import TextField3DError
from textfield3d.pipeline.request import clean_prompt
from textfield3d.tables import read_table, read_text

# Ignoring one of these would make something other than what its row asks for.
_OPTION_COLUMNS = {"count", "faces", "format", "mass", "name", "seed", "size", "texture_seed", "texture_size"}


def read_prompts(path: Path) -> list[str]:
    """One prompt a line, without blank lines and `#` comments; or the `prompt` column of a CSV or TSV file."""
    if path.suffix.lower() in (".csv", ".tsv"):
        rows = read_table(path, ["prompt"])
        if options := sorted({column for _, row in rows for column in row} & _OPTION_COLUMNS):
            raise TextField3DError(f"{path} has a column called {options[0]}, but rows cannot set options; remove it")
        lines = [(number, row.get("prompt", "")) for number, row in rows]
    else:
        numbered = enumerate(read_text(path).split("\n"), 1)
        lines = [(number, line) for number, line in numbered if line.strip() and not line.lstrip().startswith("#")]
    if not lines:
        raise TextField3DError(f"{path} has no prompts")
    prompts = []
    for number, line in lines:
        try:
            prompts.append(clean_prompt(line))
        except TextField3DError as error:
            raise TextField3DError(f"{path} line {number}: {error}") from error
    return prompts
