"""What `prepare` does to one file, in a worker process. Nothing here imports PyTorch."""

import os
from pathlib import Path
from typing import NamedTuple

from textfield3d.data.samples import Samples, sample_object
from textfield3d.errors import TextField3DError, reason
from textfield3d.geometry.reader import read_mesh
from textfield3d.geometry.sidecars import Sidecars


class Sampled(NamedTuple):
    samples: Samples
    coloured: bool
    stamps: dict[str, str]  # of the mesh file and of each file that it refers to


def stamp(path: Path) -> str:
    """Changes whenever the file does."""
    return f"{path.stat().st_size}:{path.stat().st_mtime_ns}" if path.exists() else ""


def sample_file(folder: Path, file: str) -> Sampled | str:
    """The file's samples, or why it has none."""
    path = folder / file
    sidecars = Sidecars(path)
    try:
        mesh = read_mesh(path, sidecars)
        stamps = {Path(os.path.relpath(used, folder)).as_posix(): stamp(used) for used in (path, *sidecars.opened)}
        return Sampled(sample_object(mesh), mesh.coloured, stamps)
    except (TextField3DError, ValueError) as error:
        return reason(error).removeprefix(f"cannot read {path}: ")
