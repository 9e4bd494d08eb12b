"""Where generated files go. A file that the user names is replaced; a name that we make up never replaces one."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import EXTENSIONS, Format, find_format
from textfield3d.files import check_writable, create_file, free_name

if TYPE_CHECKING:
    from textfield3d.pipeline.asset import Asset

Made = dict[str, Any]  # what `--json` prints of one asset
PREVIEWS = {"preview": ".png", "turntable": ".gif"}


class Destination:
    """`output` is a file, a folder, or None for the current folder. It is checked now, before any work is done.

    `previews` are keys of PREVIEWS, and `picture_name` starts the names of files that are made from a picture.
    """

    def __init__(
        self, output: str | None, word: str | None, several: bool, previews: Sequence[str] = (), picture_name: str = ""
    ) -> None:
        self.path = Path(output or ".").expanduser()
        self.several, self.previews, self.picture_name = several, previews, picture_name
        self.format = find_format(word or "glb")
        named_folder = not output or output.endswith(("/", os.sep)) or (several and not self.path.suffix)
        self.is_folder = named_folder or (os.path.isdir(self.path) and self.path.suffix.lower() not in EXTENSIONS)
        self.folder = self.path if self.is_folder else self.path.parent
        if not self.is_folder:
            asked, self.format = self.format, find_format(self.path.suffix, self.path)
            if word and asked != self.format:
                raise TextField3DError(f"cannot write {asked.name.upper()} to {self.path}; the extension must match")
            if os.path.isdir(self.path):
                raise TextField3DError(f"cannot write {self.path}: it is a folder")
        check_writable(self.folder)

    def write(self, asset: "Asset", chosen: Format | None = None) -> Made:
        """Save `asset`, perhaps in another format than the rest. Its previews are named, and left to `finish`."""
        request, chosen = asset.request, chosen or self.format
        if self.is_folder or (self.several and request.name):
            path = self.folder / f"{asset.file_stem(self.picture_name)}.{chosen.extension}"
        else:
            path = self.path.with_stem(f"{self.path.stem}-{request.label}") if self.several else self.path
            path = path if chosen == self.format else path.with_suffix(f".{chosen.extension}")
        path = asset.save(path, replace=not (self.is_folder or self.several))
        found = {"faces": len(asset.mesh.faces), "nearest_known": list(asset.nearest_known)}
        return self.with_previews({"path": str(path), "preview": None, **asset.record, **found})

    def with_previews(self, made: Made) -> Made:
        """With a free name for each preview that is wanted and has none."""
        unnamed = (kind for kind in self.previews if not made.get(kind))
        return made | {kind: str(free_name(Path(made["path"]).with_suffix(PREVIEWS[kind]))) for kind in unnamed}

    def finish(self, made: Made) -> Made:
        """Render those previews of a saved file that are wanted and not there yet."""
        from textfield3d.pipeline.preview import encode_preview

        file, pictures = Path(made["path"]), {}
        for kind in self.previews:
            picture = Path(made[kind])
            drawn = picture if picture.exists() else create_file(picture, encode_preview(file, picture.suffix))
            pictures[kind] = str(drawn)
        return made | pictures
