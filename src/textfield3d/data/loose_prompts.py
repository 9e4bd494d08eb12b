"""Prompts that come without objects. The map stage finds objects for them."""

from pathlib import Path

from textfield3d.errors import TextField3DError
from textfield3d.tables import read_table


def read_loose_prompts(path: Path) -> dict[str, str]:
    """Each cell of the table's `prompt` column, with that of its `like` column or else with itself."""
    prompts = {}
    for _, row in read_table(path, ["prompt"]):
        prompt, like = (" ".join(row.get(column, "").lower().split()) for column in ("prompt", "like"))
        if any(map(str.isalnum, prompt)):
            prompts[prompt] = like or prompt
    if not prompts:
        raise TextField3DError(f"{path} has no prompts")
    return prompts
