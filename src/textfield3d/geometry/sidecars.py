"""The files that a mesh file refers to: buffers, materials and textures."""

from pathlib import Path, PureWindowsPath
from typing import IO

import numpy as np
from PIL import Image

from textfield3d.errors import TextField3DError
from textfield3d.geometry.mesh import MAX_BYTES

MAX_PIXELS = 100_000_000


class Sidecars:
    """Reads the files that `mesh` refers to, and lists them in `opened`."""

    def __init__(self, mesh: Path) -> None:
        self.mesh = mesh
        self.opened: list[Path] = []

    def read(self, reference: str) -> bytes:
        """Exporters write Windows separators, the wrong letter case and absolute paths from the artist's machine.

        So a relative path is followed in any case, and then the bare name is tried beside the mesh and in `textures`.
        """
        written = PureWindowsPath(reference)
        routes = [] if written.anchor else [written.parts]
        routes += [(written.name,), ("textures", written.name), ("..", "textures", written.name)]
        for route in routes:
            path = self.mesh.parent
            for name in route:
                if not (path / name).exists() and path.is_dir():
                    name = next((entry.name for entry in path.iterdir() if entry.name.lower() == name.lower()), name)
                path /= name
            if path.is_file():
                check_file_size(path)
                self.opened.append(path)
                return path.read_bytes()
        raise TextField3DError(f"it refers to {reference}, which is missing")


def check_file_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise TextField3DError(f"{path.name} is larger than 1 GB")


def decode_texture(source: IO[bytes] | Image.Image) -> np.ndarray:
    """[H, W, 3] uint8."""
    image = source if isinstance(source, Image.Image) else Image.open(source)
    if image.width * image.height > MAX_PIXELS:
        raise TextField3DError("it has a texture of more than 100 megapixels")
    if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))[..., :3]
