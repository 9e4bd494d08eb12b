"""Procedural objects, six shapes in six colours, and a judge of meshes that uses no encoder."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
import trimesh

from textfield3d.data.captions import COLOURS as ALL_COLOURS
from textfield3d.evaluation.shapes import occupancy, overlap
from textfield3d.geometry.mesh import Mesh, unit
from textfield3d.geometry.views import render

SHAPES = ("ball", "cube", "cone", "cylinder", "ring", "table")
COLOURS = {name: ALL_COLOURS[name] for name in ("red", "orange", "yellow", "green", "blue", "purple")}
HELD_OUT = set(zip(COLOURS, SHAPES, strict=True))
COPIES = {"train": 8, "test": 3}
MIN_OVERLAP = 0.75  # The blobs of an untrained generator reach about 0.7 with a ball or a cylinder.


def make_shape(name: str, stretch: float = 1.0) -> trimesh.Trimesh:
    """Y up. `stretch` is on the height, or for a ring on its thickness."""
    create = trimesh.creation
    if name == "ring":
        return create.torus(1, 0.4 * stretch)
    legs = [create.box(bounds=[(x, y, 0), (x + 0.25, y + 0.25, 0.55)]) for x in (0, 0.75) for y in (0, 0.75)]
    shape = {
        "ball": create.icosphere(3),
        "cube": create.box(),
        "cone": create.cone(0.5, 1.1),
        "cylinder": create.cylinder(0.3, 1),
        "table": trimesh.util.concatenate([create.box(bounds=[(0, 0, 0.55), (1, 1, 0.75)]), *legs]),
    }[name]
    return shape.apply_scale((1, 1, stretch)).apply_transform(
        trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0))
    )


def write_assets(folder: Path) -> None:
    """Held-out pairs have test objects only."""
    random = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    rows = [("file_name", "name", "category", "split")]
    for colour, rgb in COLOURS.items():
        for name in SHAPES:
            for split, copies in COPIES.items():
                for _ in range(0 if split == "train" and (colour, name) in HELD_OUT else copies):
                    shape = make_shape(name, random.uniform(0.87, 1.15))
                    shape.visual.vertex_colors = np.clip(rgb + random.integers(-12, 13, 3), 0, 255).astype(np.uint8)
                    rows.append((f"{len(rows):03}.ply", f"{colour} {name}", name, split))
                    shape.export(folder / rows[-1][0], vertex_normal=False)
    with (folder / "metadata.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def shape_of(mesh: Mesh) -> tuple[str | None, float]:
    """The true shape that overlaps `mesh` most, and their IoU. A blob that is like none of them gets no name."""
    filled = occupancy(mesh)
    best, name = max((overlap(filled, true), name) for name, true in _true_shapes())
    return (name if best >= MIN_OVERLAP else None), best


def colour_of(mesh: Mesh) -> str | None:
    """The colour, among the six and grey, that is nearest in hue to most of the pixels of the mesh's picture."""
    pixels = render(mesh, size=64).reshape(-1, 3).astype(float)
    pixels = pixels[pixels.min(1) < 250]
    references = np.array([*COLOURS.values(), (1, 1, 1)])
    votes = np.bincount((pixels @ unit(references).T).argmax(1), minlength=len(references))
    return [*COLOURS, None][votes.argmax()] if votes.max() > votes.sum() / 2 else None


@cache
def _true_shapes() -> list[tuple[str, np.ndarray]]:
    shapes = ((name, make_shape(name, stretch)) for name in SHAPES for stretch in (0.87, 1, 1.15))
    return [(name, occupancy(Mesh.create(shape.vertices, shape.faces))) for name, shape in shapes]
