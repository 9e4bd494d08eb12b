"""Pictures of a saved file, which is read back so that they cannot flatter it."""

import io
import os
from pathlib import Path

from PIL import Image

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import find_format
from textfield3d.files import replace_file
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.formats import MESH_SUFFIXES
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.reader import read_mesh
from textfield3d.geometry.views import render
from textfield3d.pictures import encode_png

_AZIMUTH, _ELEVATION = 30, 25
_STILL_SIZE, _TURNTABLE_SIZE = 512, 320
_FRAMES, _FRAME_MILLISECONDS = 36, 80


def save_preview(file: str | os.PathLike[str], picture: str | os.PathLike[str]) -> Path:
    """Render an exported `file` as a still if `picture` is a .png, or as a turntable if it is a .gif."""
    replace_file(Path(picture), encode_preview(Path(file), Path(picture).suffix))
    return Path(picture)


def encode_preview(file: Path, suffix: str) -> bytes:
    if suffix.lower() not in (".png", ".gif"):
        raise TextField3DError(f"a preview is a .png or a .gif, not {suffix or 'a file with no extension'}")
    mesh = read_shown(file)
    if suffix.lower() == ".png":
        return encode_png(render(mesh, Camera(_AZIMUTH, _ELEVATION), _STILL_SIZE))
    cameras = (Camera(_AZIMUTH + 360 * frame / _FRAMES, _ELEVATION) for frame in range(_FRAMES))
    first, *rest = (Image.fromarray(render(mesh, camera, _TURNTABLE_SIZE)) for camera in cameras)
    animation = io.BytesIO()
    first.save(animation, "GIF", append_images=rest, duration=_FRAME_MILLISECONDS, loop=0)
    return animation.getvalue()


def read_shown(file: Path) -> Mesh:
    """What an engine would show of an exported file from close by, Y up."""
    chosen = find_format(file.suffix, file)
    mesh = read_mesh(file, shown_only=True) if file.suffix.lower() in MESH_SUFFIXES else chosen.module.read_visual(file)
    return mesh if chosen.up == "y" else mesh.upright(chosen.up)
