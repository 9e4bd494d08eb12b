"""Reading Wavefront OBJ.

Vertex colours and textures are sRGB. Material colours are taken as linear, which is how Blender and Maya write them.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from textfield3d.errors import TextField3DError
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.formats import unshown
from textfield3d.geometry.mesh import Mesh, check_triangle_count
from textfield3d.geometry.polygons import triangulate
from textfield3d.geometry.sidecars import Sidecars, flipped_uvs

_MAP_OPTIONS = re.compile(
    r"^(-(?:[ost]|mm|bm|boost|texres)(\s+-?[\d.]+(?=\s))+\s+|-(?:blend[uv]|cc|clamp|imfchan|type)\s+\S+\s+)*"
)
_NO_MATERIAL = {"", "None", "(null)", "default"}  # What exporters write for faces that have none.


def read_obj(path: Path, sidecars: Sidecars, shown_only: bool) -> Iterator[Mesh]:
    """trimesh loses vertex colours under a material, dims textures by a default grey and hides missing files."""
    rows: dict[str, list[list[str]]] = {"v": [], "vt": []}
    materials: dict[str, dict[str, str]] = {}
    corners: dict[str, list[tuple[int, int]]] = {}  # By material: the vertex and the UV of each polygon's corners.
    sizes: dict[str, list[int]] = {}
    material, owner, triangles, data = "", "", 0, path.read_bytes()
    names = [name.decode("utf-8", "surrogateescape") for name in re.findall(rb"(?m)^o[ \t]+(.*?)[ \t\r]*$", data)]
    hidden = unshown(names) if shown_only else set()
    for keyword, arguments in _statements(data):
        if keyword in rows:
            rows[keyword].append(arguments.split())
        elif keyword == "o":
            owner = arguments
        elif keyword == "f" and owner not in hidden:
            polygon = [_corner(corner, len(rows["v"]), len(rows["vt"])) for corner in arguments.split()]
            check_triangle_count(triangles := triangles + len(polygon) - 2)
            corners.setdefault(material, []).extend(polygon)
            sizes.setdefault(material, []).append(len(polygon))
        elif keyword == "usemtl":
            material = arguments
        elif keyword == "mtllib":
            materials |= _materials(arguments, sidecars)
    if sidecars.opened and not materials and (used := sorted(corners.keys() - _NO_MATERIAL)):
        raise TextField3DError(f"it uses the material {used[0]}, but {sidecars.opened[0].name} defines none")

    vertices = np.array([row[:3] for row in rows["v"]], float)
    all_uvs = np.array([["0", "0"], *([*row, "0"][:2] for row in rows["vt"])], float)
    painted = None
    if any(len(row) >= 6 for row in rows["v"]):
        srgb = np.array([row[3:6] if len(row) >= 6 else ["1"] * 3 for row in rows["v"]], float)
        painted = to_linear(srgb / (255 if srgb.max() > 1.5 else 1))
    loosely = {_folded(name): settings for name, settings in materials.items()}
    for material, listed in corners.items():
        if min(listed)[0] < 1:
            raise ValueError("a face refers to a vertex that does not exist")
        pairs = np.array(listed)
        pairs[:, 1] *= (pairs[:, 1] > 0) & (pairs[:, 1] < len(all_uvs))  # Some files keep the numbers and drop the UVs.
        keys, slots = np.unique(pairs @ (len(all_uvs), 1), return_inverse=True)
        vertex, uv = np.divmod(keys, len(all_uvs))
        settings = materials.get(material) or loosely.get(_folded(material), {})
        colours = None if painted is None else painted[vertex - 1]
        uvs = texture = None
        # The map replaces Kd, which exporters leave at a default grey or at black.
        if "map_kd" in settings and uv.any():
            statement = settings["map_kd"]
            texture = sidecars.texture(_MAP_OPTIONS.sub("", statement).strip('"'))
            uvs = flipped_uvs(all_uvs[uv] * _map_option(statement, "s", 1) + _map_option(statement, "o", 0))
        elif "kd" in settings and colours is None:
            colours = np.resize(np.array(settings["kd"].split(), float), 3)
        faces = slots[triangulate(vertices[vertex - 1][slots], np.array(sizes[material]))]
        yield Mesh.create(vertices[vertex - 1], faces, colours=colours, uvs=uvs, texture=texture)


def _statements(data: bytes) -> Iterator[tuple[str, str]]:
    """Keyword and arguments of each line of an OBJ or MTL file. Bytes that are not UTF-8 survive, as in file names."""
    for line in re.sub(r"\\\r?\n", " ", data.decode("utf-8-sig", "surrogateescape")).splitlines():
        keyword, *rest = line.split(None, 1) or [""]
        yield keyword.lower(), rest[0].partition(" #")[0].strip() if rest else ""


def _materials(library: str, sidecars: Sidecars) -> dict[str, dict[str, str]]:
    materials: dict[str, dict[str, str]] = {}
    current: dict[str, str] = {}
    names = library.split() if library.lower().count(".mtl") > 1 else [library.strip('"')]
    for keyword, arguments in (statement for name in names for statement in _statements(sidecars.read(name))):
        if keyword == "newmtl":
            current = materials[arguments] = {}
        current[keyword] = arguments
    return materials


def _folded(material: str) -> str:
    return " ".join(material.lower().split())


def _corner(corner: str, vertex_count: int, uv_count: int) -> tuple[int, int]:
    """Vertex and UV numbers from 1, with 0 for no UV. Negative numbers count back from the latest."""
    vertex, uv = (int(number or 0) for number in (corner + "/").split("/")[:2])
    return vertex + (vertex < 0) * (vertex_count + 1), uv + (uv < 0) * (uv_count + 1)


def _map_option(statement: str, option: str, default: float) -> np.ndarray:
    found = re.search(rf"(?:^|\s)-{option}\s+(-?[\d.]+)\s+(?:(-?[\d.]+)\s)?", statement)
    return np.array([value or default for value in (found.groups() if found else (None, None))], float)
