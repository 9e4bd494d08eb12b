"""A generated object."""

import os
from dataclasses import dataclass
from pathlib import Path

from textfield3d.export.glb import encode_glb
from textfield3d.files import replace_file, slug
from textfield3d.geometry.mesh import Mesh
from textfield3d.pipeline.request import Request, check_format
from textfield3d.version import __version__


@dataclass(frozen=True)
class Asset:
    """A textured `mesh`, and the `request` (prompt, seeds and sizes) that makes it again."""

    mesh: Mesh
    request: Request
    nearest_known: tuple[str, ...] = ()  # if the prompt is far from all that the model learned

    def to_glb(self) -> bytes:
        return encode_glb(self.mesh, slug(self.request.prompt), {**self.request.record(), "version": __version__})

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the file, or replace it atomically. The extension picks the format."""
        path = Path(path)
        check_format(path.suffix, path)
        replace_file(path, self.to_glb())
        return path
