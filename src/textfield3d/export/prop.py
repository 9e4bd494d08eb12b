"""What a writer is given, and what it returns."""

import json
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from textfield3d.geometry.mesh import Mesh

ROUGHNESS = 0.85  # of the one material, which is no metal


def digest(record: dict[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(record).encode()):08x}"


@dataclass(frozen=True)
class Prop:
    """Everything is Y up and in metres."""

    name: str  # of ASCII letters, digits and underscores, and not starting with a digit
    levels: tuple[Mesh, ...]  # of detail, finest first; each is closed, and has normals, UVs and its own texture
    hulls: tuple[Mesh, ...]  # convex collision parts, if any
    record: dict[str, Any]  # what makes it again
    friction: float
    density: float  # kg/m^3
    mass: float | None = None  # kg; it overrides the density

    @property
    def level_names(self) -> list[str]:
        """Unity's convention."""
        return [f"{self.name}_LOD{n}" for n in range(len(self.levels))] if self.levels[1:] else [self.name]

    @property
    def hull_names(self) -> list[str]:
        """Unreal reads the start, up to the last underscore, and Godot the end."""
        return [f"UCX_{self.level_names[0]}_{n:02}-convcolonly" for n in range(len(self.hulls))]

    @property
    def record_line(self) -> str:
        """JSON in printable ASCII."""
        return json.dumps(self.record)


class Files(NamedTuple):
    main: bytes
    sidecars: dict[str, bytes]  # by file name; they lie beside the main file, and start with the stem given
