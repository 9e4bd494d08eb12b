"""Where generated files go. A file that the user names is replaced; a name that we make up never replaces one."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import EXTENSIONS, find_format
from textfield3d.files import check_writable, create_file, slug

if TYPE_CHECKING:
    from textfield3d.pipeline.asset import Asset

_PREVIEW_SIZE = 512


class Destination:
    """`output` is a file, a folder, or None for the current folder. It is checked now, before any work is done."""

    def __init__(self, output: str | None, extension: str | None, several: bool) -> None:
        self.path = Path(output or ".").expanduser()
        self.several = several
        self.extension = find_format(extension or "glb").extension
        named_folder = not output or output.endswith(("/", os.sep)) or (several and not self.path.suffix)
        self.is_folder = named_folder or (os.path.isdir(self.path) and self.path.suffix.lower() not in EXTENSIONS)
        if not self.is_folder:
            self.extension = find_format(self.path.suffix, self.path).extension
            if os.path.isdir(self.path):
                raise TextField3DError(f"cannot write {self.path}: it is a folder")
        check_writable(self.path if self.is_folder else self.path.parent)

    def write(self, asset: "Asset", preview: bool, picture_name: str = "") -> dict[str, Any]:
        """Save `asset`, and with `preview` a picture of the saved file. Returns a record of what was made."""
        request, name = asset.request, slug(f"{picture_name} {asset.request.prompt}")
        if self.is_folder:
            path = create_file(self.path / f"{name}-{request.seed}.{self.extension}", asset.to_glb())
        elif self.several:
            path = create_file(self.path.with_stem(f"{self.path.stem}-{request.seed}"), asset.to_glb())
        else:
            path = asset.save(self.path)
        picture = str(create_file(path.with_suffix(".png"), _preview(path))) if preview else None
        made = {"faces": len(asset.mesh.faces), "nearest_known": list(asset.nearest_known)}
        return {"path": str(path), "preview": picture, **request.record(), **made}


def _preview(path: Path) -> bytes:
    from textfield3d.geometry.camera import Camera
    from textfield3d.geometry.reader import read_mesh
    from textfield3d.geometry.views import render
    from textfield3d.pictures import encode_png

    return encode_png(render(read_mesh(path), Camera(elevation_degrees=25), _PREVIEW_SIZE))
