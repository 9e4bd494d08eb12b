"""A generated object."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from textfield3d.export.archive import encode_zip
from textfield3d.export.formats import Format, find_format
from textfield3d.export.prop import Files, Prop, digest
from textfield3d.extras import require
from textfield3d.files import slug, write_files
from textfield3d.geometry.mesh import Mesh
from textfield3d.pictures import unaccented
from textfield3d.pipeline.request import Request
from textfield3d.version import __version__

_NAME_LENGTH = 40


class Download(NamedTuple):
    file_name: str
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Asset:
    """A textured `mesh`, and the `request` (prompt, seeds and options) that makes it again."""

    mesh: Mesh
    request: Request
    nearest_known: tuple[str, ...] = ()  # if the prompt is far from all that the model learned
    lods: tuple[Mesh, ...] = ()  # the levels after `mesh`, ever coarser
    source: dict[str, str] = field(default_factory=dict)  # the `model`, and its `model_digest`

    @property
    def record(self) -> dict[str, Any]:
        """What every file says of how it was made."""
        return {**self.request.record(), **self.source, "version": __version__}

    @property
    def name(self) -> str:
        """What it is called inside its files: the name asked for, or else one that no other asset has."""
        if self.request.name:
            plain = re.sub(r"\W+", "_", unaccented(self.request.name), flags=re.ASCII).strip("_")
            if unaccented(self.request.name).isascii():
                return plain if plain[:1].isalpha() and plain != "world" else f"Asset_{plain}"  # MuJoCo has its own.
        # With separators, Godot would take the end of "a steering wheel" for an order to make it a VehicleWheel.
        words = re.findall("[A-Za-z0-9]+", unaccented(self.request.name or self.request.prompt))
        joined = "".join(word.capitalize() for word in words)[:_NAME_LENGTH]
        return f"{joined if joined[:1].isalpha() else f'Asset{joined}'}_{digest(self.record)}"

    def file_stem(self, picture_name: str = "") -> str:
        return self.request.name or f"{slug(f'{picture_name} {self.request.prompt}')}-{self.request.label}"

    @cached_property
    def collision_parts(self) -> tuple[Mesh, ...]:
        """Convex meshes that together stand in for it in a physics engine. They are found when first asked for."""
        require("physics", "a collider")
        from textfield3d.export.collider import convex_parts

        return convex_parts(self.mesh, self.request.collider_parts)

    def to_glb(self) -> bytes:
        return self._encode(find_format("glb"), "").main

    def save(self, path: str | os.PathLike[str], replace: bool = True) -> Path:
        """Write the file, whose extension picks the format, and any that it needs beside it. Returns its path.

        A file of that name is replaced atomically; or without `replace`, this one gets another name. A format that
        cannot hold levels of detail or a collider gets the mesh alone.
        """
        path = Path(path)
        chosen = find_format(path.suffix, path)
        return write_files(path, lambda stem: self._encode(chosen, stem), digest(self.record), replace)

    def download(self, format: str = "glb") -> Download:
        """One file: the format's own, or a ZIP archive if that needs others beside it."""
        chosen, stem = find_format(format), self.file_stem()
        main, sidecars = self._encode(chosen, stem)
        if chosen.self_contained:
            return Download(f"{stem}.{chosen.extension}", chosen.media_type, main)
        archive = encode_zip({f"{stem}.{chosen.extension}": main, **sidecars})
        return Download(f"{stem}-{chosen.name}.zip", "application/zip", archive)

    def _encode(self, chosen: Format, stem: str) -> Files:
        request = self.request
        levels = (self.mesh, *self.lods) if chosen.has_levels else (self.mesh,)
        collider = request.collider and chosen.has_hulls
        chosen.check(len(levels), collider)
        hulls = self.collision_parts if collider or chosen.simulated else ()
        physics = request.friction, request.density, request.mass
        return chosen.module.encode(Prop(self.name, levels, hulls, self.record, *physics), stem)
