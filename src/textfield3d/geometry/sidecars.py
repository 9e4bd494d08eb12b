"""The files that a mesh file refers to: buffers, materials and textures."""

import io
import re
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import IO

import numpy as np
from PIL import Image

from textfield3d.errors import TextField3DError
from textfield3d.geometry.mesh import MAX_BYTES, Texture

MAX_PIXELS = 100_000_000
_TEXTURE_FOLDERS = ("texture", "tex", "maps", "images", "materials")


class Sidecars:
    """Reads the files that `mesh` refers to, and lists them in `opened`."""

    def __init__(self, mesh: Path) -> None:
        self.mesh = mesh
        self.opened: list[Path] = []
        self._textures: dict[str, Texture] = {}

    def texture(self, reference: str) -> Texture:
        """Materials that name one file share one texture."""
        if reference not in self._textures:
            self._textures[reference] = Texture(decode_texture(io.BytesIO(self.read(reference))))
        return self._textures[reference]

    def read(self, reference: str) -> bytes:
        """Exporters write Windows separators, the wrong letter case and absolute paths from the artist's machine.

        So a relative path is followed in any case, from the mesh and then from its first sidecar, such as an MTL file.
        Then the bare name is tried beside the mesh, and in likely folders beside and above it.
        """
        written = PureWindowsPath(reference)
        relative = [] if written.anchor else [written.parts]
        folders = ("textures", written.parent.name, *_TEXTURE_FOLDERS)
        guesses = [(*[".."] * up, folder, written.name) for folder in folders if folder for up in range(3)]
        routes = [(file.parent, r) for file in (self.mesh, *self.opened[:1]) for r in (*relative, (written.name,))]
        for path, route in (*routes, *((self.mesh.parent, guess) for guess in guesses)):
            for name in route:
                if not (path / name).exists() and path.is_dir():
                    name = next((entry.name for entry in path.iterdir() if _folded(entry.name) == _folded(name)), name)
                path /= name
            if path.is_file():
                check_file_size(path)
                self.opened.append(path)
                return path.read_bytes()
        if re.match("(?i)(https?|ftp)://", reference):
            raise TextField3DError(f"it refers to {reference}, and nothing is downloaded; put that file beside it")
        raise TextField3DError(f"it refers to {reference}, which is missing")


def _folded(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).lower()


def check_file_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise TextField3DError(f"{path.name} is larger than 1 GB")


def decode_texture(source: IO[bytes]) -> np.ndarray:
    """[H, W, 3] uint8."""
    image: Image.Image = Image.open(source)
    if image.width * image.height > MAX_PIXELS:
        raise TextField3DError("it has a texture of more than 100 megapixels")
    if image.mode.startswith("I;16"):  # Pillow would clip 16-bit grey instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))[..., :3]


def flipped_uvs(uvs: np.ndarray) -> np.ndarray:
    """`uvs` [N, 2 or more] to or from a format that counts v from the bottom of a texture, as all but glTF do."""
    return uvs[:, :2] * (1, -1) + (0, 1)
