"""Reading an asset with Y up."""

from pathlib import Path

from textfield3d.data.options import Up
from textfield3d.geometry.formats import AXISLESS_SUFFIXES
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.reader import read_mesh
from textfield3d.geometry.sidecars import Sidecars


def is_turned(file: str, up: Up) -> bool:
    return up == "z-all" or (up == "z" and file.lower().endswith(AXISLESS_SUFFIXES))


def read_upright(path: Path, up: Up, sidecars: Sidecars | None = None) -> Mesh:
    mesh = read_mesh(path, sidecars, shown_only=True)
    return mesh.upright("z") if is_turned(path.name, up) else mesh
