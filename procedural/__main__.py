"""`python -m procedural OUTPUT_FOLDER` writes every prop as a GLB file, and a metadata.csv that lists them."""

import argparse
import csv
from pathlib import Path

from procedural import FAMILIES, build
from procedural.glb import to_glb


def write(folder: Path, seed: int = 0, limit: int | None = None) -> int:
    """Writes each family's members, or its first `limit`, and returns how many props that made."""
    rows = []
    for key, family in sorted(FAMILIES.items()):
        (folder / key).mkdir(parents=True, exist_ok=True)
        for index in range(family.count)[:limit]:
            prop, file_name = build(key, index, seed), f"{key}/{key}_{index}.glb"
            (folder / file_name).write_bytes(to_glb(prop.parts))
            parts = ";".join(map("=".join, prop.named_colours.items()))
            rows.append([file_name, prop.name, key.replace("_", " "), parts, "true", "train"])
    with (folder / "metadata.csv").open("w", newline="", encoding="utf-8") as file:
        header = ["file_name", "name", "category", "parts", "coloured", "split"]
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
    return len(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m procedural", description="Write procedural training props.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print(f"Wrote {write(arguments.folder, arguments.seed)} props to {arguments.folder}")
