"""Reading PLY and STL. Their colours are sRGB."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.sidecars import Sidecars, flipped_uvs


def read_ply_or_stl(path: Path, sidecars: Sidecars) -> Iterator[Mesh]:
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    scene = trimesh.load_scene(io.BytesIO(data), path.suffix[1:].lower(), process=False)
    image = re.search(rb"(?im)^comment TextureFile (.+?)\s*$", data[: max(data.find(b"end_header"), 0)])
    for part in scene.geometry.values():
        if not isinstance(part, trimesh.Trimesh):
            continue
        visual: Any = part.visual
        if visual.kind == "face":
            colours = np.repeat(to_linear(visual.face_colors[:, :3] / 255), 3, 0)
            yield Mesh.create(part.triangles.reshape(-1, 3), np.arange(len(colours)).reshape(-1, 3), colours=colours)
        elif visual.kind == "vertex":
            yield Mesh.create(part.vertices, part.faces, colours=to_linear(visual.vertex_colors[:, :3] / 255))
        elif visual.kind == "texture" and image:
            uvs = flipped_uvs(visual.uv) if visual.uv is not None and len(visual.uv) else None
            yield Mesh.create(part.vertices, part.faces, uvs=uvs, texture=sidecars.texture(image[1].decode()))
        else:
            raw = part.metadata.get("_ply_raw", {}).get("vertex", {})  # Colours beside UVs, which trimesh sets aside.
            painted = len(part.vertices) == raw.get("length") and "red" in raw["properties"]
            srgb = np.column_stack([raw["data"][c] for c in ("red", "green", "blue")]) / 255 if painted else None
            yield Mesh.create(part.vertices, part.faces, colours=None if srgb is None else to_linear(srgb))
