"""`read_mesh`: any supported file as one `Mesh`."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from textfield3d.errors import TextField3DError, reason
from textfield3d.geometry.formats import MESH_SUFFIXES, UNREAD_BECAUSE
from textfield3d.geometry.gltf import read_gltf
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.obj import read_obj
from textfield3d.geometry.sidecars import Sidecars, check_file_size

_LFS_POINTER = b"version https://git-lfs"


def read_mesh(path: str | os.PathLike[str], sidecars: Sidecars | None = None, shown_only: bool = False) -> Mesh:
    """All the triangles of a glTF, GLB, OBJ, PLY, STL or COLLADA file, in world space and in the file's units.

    `shown_only` leaves out the objects of a glTF or OBJ file that are named as colliders or coarser levels of detail.
    """
    path = Path(path)
    sidecars = sidecars or Sidecars(path)
    suffix = path.suffix.lower()
    try:
        if suffix not in MESH_SUFFIXES:
            raise TextField3DError(
                UNREAD_BECAUSE.get(suffix, f"its extension is not one of {', '.join(MESH_SUFFIXES)}")
            )
        check_file_size(path)
        with path.open("rb") as file:
            start = file.read(len(_LFS_POINTER))
        if start in (b"", _LFS_POINTER):
            raise TextField3DError("it is only a Git LFS pointer; run `git lfs pull`" if start else "it is empty")
        parts = [part for part in _parts(path, sidecars, shown_only) if len(part.faces)]
        if not parts:
            raise TextField3DError("it has no triangles")
        mesh = Mesh.join(parts)
        if not np.isfinite(mesh.bounds).all():
            raise TextField3DError("some of its coordinates are not finite")
    except (TextField3DError, OSError) as error:
        raise TextField3DError(f"cannot read {path}: {reason(error)}") from error
    except Exception as error:  # A parser that meets a damaged file can fail in any way.
        raise TextField3DError(f"cannot read {path}: it is damaged ({reason(error)})") from error
    return mesh


def _parts(path: Path, sidecars: Sidecars, shown_only: bool) -> Iterable[Mesh]:
    """pycollada and trimesh are slow to import, so each waits for a file that needs it."""
    suffix = path.suffix.lower()
    if suffix in (".glb", ".gltf"):
        return read_gltf(path, sidecars, shown_only)
    if suffix == ".obj":
        return read_obj(path, sidecars, shown_only)
    if suffix == ".dae":
        from textfield3d.geometry.dae import read_dae

        return read_dae(path, sidecars)
    from textfield3d.geometry.ply_stl import read_ply_or_stl

    return read_ply_or_stl(path, sidecars)
