import csv
from pathlib import Path

import numpy as np
import pytest

from procedural import FAMILIES, build
from procedural.__main__ import write
from procedural.colours import distance
from procedural.glb import to_glb
from textfield3d import read_mesh


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("props")
    write(folder, limit=1)
    return folder


def test_the_seed_decides_the_bytes(folder: Path) -> None:
    for key in FAMILIES:
        assert to_glb(build(key, 0).parts) == (folder / key / f"{key}_0.glb").read_bytes(), key
    assert to_glb(build("chair", 0, seed=1).parts) != to_glb(build("chair", 0).parts)


def test_every_family_builds_a_finite_coloured_mesh(folder: Path) -> None:
    for key in FAMILIES:
        mesh = read_mesh(folder / key / f"{key}_0.glb")
        assert mesh.coloured and np.isfinite(mesh.vertices).all(), key


def test_metadata_lists_each_file(folder: Path) -> None:
    rows = csv.DictReader((folder / "metadata.csv").read_text().splitlines())
    files = [path.relative_to(folder).as_posix() for path in folder.rglob("*.glb")]
    assert sorted(row["file_name"] for row in rows) == sorted(files)


@pytest.mark.parametrize("key", ["table", "chair"])
def test_props_give_the_distinct_colours_of_the_parts(key: str) -> None:
    for index in range(20):
        prop = build(key, index)
        colours = list(prop.named_colours.values())
        assert set(colours) == {part.colour for part in prop.parts}
        assert all(distance(colour, other) > 60 for i, colour in enumerate(colours) for other in colours[:i])
