"""The formats that can be written. This imports nothing heavy, so a bad choice is refused at once.

Each is the module of its name, whose `encode(prop, stem)` gives its `Files`. One that `read_mesh` cannot open also has
`read_visual(path)`, which gives the finest level as it is stored.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from textfield3d.errors import TextField3DError
from textfield3d.extras import require


class Format(NamedTuple):
    name: str
    extension: str
    media_type: str  # of the main file
    up: str = "y"
    has_levels: bool = False
    has_hulls: bool = False
    simulated: bool = False  # It always has hulls.
    self_contained: bool = True  # The main file opens without its sidecars.

    @property
    def module(self) -> ModuleType:
        return import_module(f"textfield3d.export.{self.name}")

    def check(self, lods: int, collider: bool) -> None:
        """Fail unless it can hold what is asked for, and the libraries for that are installed."""
        for option, wanted, holds in (("lods", lods > 1, "has_levels"), ("a collider", collider, "has_hulls")):
            if wanted and not getattr(self, holds):
                others = ", ".join(one.name for one in FORMATS.values() if getattr(one, holds))
                raise TextField3DError(f"{self.name.upper()} cannot hold {option}; use one of {others}")
        if self.name == "usdz":
            require("usd", "USDZ")
        if collider or self.simulated:
            require("physics", "a collider" if collider else self.name.upper())


FORMATS = {
    one.name: one
    for one in (
        Format("glb", "glb", "model/gltf-binary", has_levels=True, has_hulls=True),
        Format("obj", "obj", "model/obj", has_levels=True, has_hulls=True, self_contained=False),
        Format("ply", "ply", "application/octet-stream"),
        Format("stl", "stl", "model/stl", "z"),
        Format("usdz", "usdz", "model/vnd.usdz+zip", has_levels=True, has_hulls=True),
        Format("urdf", "urdf", "application/xml", "z", has_hulls=True, simulated=True, self_contained=False),
        Format("mjcf", "xml", "application/xml", "z", has_hulls=True, simulated=True, self_contained=False),
    )
}
EXTENSIONS = {f".{word}": one for one in FORMATS.values() for word in (one.name, one.extension)}


def find_format(word: str, path: Path | None = None) -> Format:
    """The format with this name or extension, in any case and with or without a dot."""
    extension = f".{word.lower().removeprefix('.')}"
    if extension not in EXTENSIONS:
        cause = f"unknown extension {extension}" if word else "it has no extension"
        raise TextField3DError(f"cannot write {path or 'that format'}: {cause}; use {', '.join(EXTENSIONS)}")
    return EXTENSIONS[extension]
