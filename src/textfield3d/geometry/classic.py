"""Reading OBJ, PLY, STL and COLLADA.

These formats name no colour space. The programs that write them mean vertex colours and textures as sRGB. Material
colours are taken as linear, which is how Blender and Maya write them.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import collada
import numpy as np
import trimesh

from textfield3d.errors import TextField3DError
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.formats import unshown
from textfield3d.geometry.mesh import Mesh, Texture, check_triangle_count
from textfield3d.geometry.polygons import triangulate
from textfield3d.geometry.sidecars import Sidecars, decode_texture

_MAP_OPTIONS = re.compile(
    r"^(-(?:[ost]|mm|bm|boost|texres)(\s+-?[\d.]+(?=\s))+\s+|-(?:blend[uv]|cc|clamp|imfchan|type)\s+\S+\s+)*"
)
_NO_MATERIAL = {"", "None", "(null)", "default"}  # What exporters write for faces that have none.


def read_classic(path: Path, sidecars: Sidecars, shown_only: bool) -> list[Mesh]:
    if path.suffix.lower() == ".obj":
        return list(_obj(path, sidecars, shown_only))
    return list((_collada if path.suffix.lower() == ".dae" else _ply_or_stl)(path, sidecars))


def _texture(sidecars: Sidecars, name: str) -> Texture:
    return Texture(decode_texture(io.BytesIO(sidecars.read(name))))


def _top_left(uvs: np.ndarray | None) -> np.ndarray | None:
    return None if uvs is None or not len(uvs) else np.asarray(uvs)[:, :2] * (1, -1) + (0, 1)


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


def _obj(path: Path, sidecars: Sidecars, shown_only: bool) -> Iterator[Mesh]:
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
            polygon = [_obj_corner(corner, len(rows["v"]), len(rows["vt"])) for corner in arguments.split()]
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
    textures: dict[str, Texture] = {}
    loosely = {_folded(name): settings for name, settings in materials.items()}
    for material, listed in corners.items():
        if min(listed)[0] < 1:
            raise ValueError("a face refers to a vertex that does not exist")
        keys, slots = np.unique(np.array(listed) @ (len(all_uvs), 1), return_inverse=True)
        vertex, uv = np.divmod(keys, len(all_uvs))
        settings = materials.get(material) or loosely.get(_folded(material), {})
        colours = None if painted is None else painted[vertex - 1]
        uvs = texture = None
        # The map replaces Kd, which exporters leave at a default grey or at black.
        if "map_kd" in settings and uv.any():
            name = _MAP_OPTIONS.sub("", settings["map_kd"]).strip('"')
            texture = textures[name] = textures.get(name) or _texture(sidecars, name)
            uvs = _top_left(
                all_uvs[uv] * _map_option(settings["map_kd"], "s", 1) + _map_option(settings["map_kd"], "o", 0)
            )
        elif "kd" in settings and colours is None:
            colours = np.resize(np.array(settings["kd"].split(), float), 3)
        faces = slots[triangulate(vertices[vertex - 1][slots], np.array(sizes[material]))]
        yield Mesh.create(vertices[vertex - 1], faces, colours=colours, uvs=uvs, texture=texture)


def _folded(material: str) -> str:
    return " ".join(material.lower().split())


def _obj_corner(corner: str, vertex_count: int, uv_count: int) -> tuple[int, int]:
    """Vertex and UV numbers from 1, with 0 for no UV. Negative numbers count back from the latest."""
    vertex, uv = (int(number or 0) for number in (corner + "/").split("/")[:2])
    return vertex + (vertex < 0) * (vertex_count + 1), uv + (uv < 0) * (uv_count + 1)


def _map_option(statement: str, option: str, default: float) -> np.ndarray:
    found = re.search(rf"(?:^|\s)-{option}\s+(-?[\d.]+)\s+(?:(-?[\d.]+)\s)?", statement)
    return np.array([value or default for value in (found.groups() if found else (None, None))], float)


def _ply_or_stl(path: Path, sidecars: Sidecars) -> Iterator[Mesh]:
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
            yield Mesh.create(
                part.vertices, part.faces, uvs=_top_left(visual.uv), texture=_texture(sidecars, image[1].decode())
            )
        else:
            raw = part.metadata.get("_ply_raw", {}).get("vertex", {})  # Colours beside UVs, which trimesh sets aside.
            painted = len(part.vertices) == raw.get("length") and "red" in raw["properties"]
            srgb = np.column_stack([raw["data"][c] for c in ("red", "green", "blue")]) / 255 if painted else None
            yield Mesh.create(part.vertices, part.faces, colours=None if srgb is None else to_linear(srgb))


def _collada(path: Path, sidecars: Sidecars) -> Iterator[Mesh]:
    """The file states its up axis, so it is turned to Y up."""
    document = collada.Collada(io.BytesIO(path.read_bytes()), ignore=[collada.common.DaeUnsupportedError])
    up = str(document.assetInfo.upaxis).removesuffix("_UP").lower()
    scene = document.scene or document.scenes[0]
    skinned = (controller.geometry for controller in scene.objects("controller") if hasattr(controller, "skin"))
    textures: dict[str, Texture] = {}
    for geometry in (*scene.objects("geometry"), *skinned):
        for bound in geometry.primitives():
            if isinstance(bound, collada.lineset.BoundLineSet) or not len(bound):
                continue
            check_triangle_count(len(bound))
            diffuse = bound.material.effect.diffuse if bound.material else None
            colours = uvs = texture = None
            if isinstance(diffuse, collada.material.Map) and bound.texcoordset:
                name = unquote(diffuse.sampler.surface.image.path).removeprefix("file://")
                texture = textures[name] = textures.get(name) or _texture(sidecars, name)
                uvs = _top_left(bound.texcoordset[0][bound.texcoord_indexset[0].ravel()])
            elif painted := bound.original.sources.get("COLOR"):
                offset, _, _, _, source = painted[0]
                colours = to_linear(source.data[bound.original.index[..., offset].ravel(), :3])
            elif isinstance(diffuse, tuple):
                colours = np.array(diffuse[:3])
            mirrored = np.linalg.det(geometry.matrix[:3, :3]) < 0
            corners = bound.vertex[bound.vertex_index.ravel()]
            faces = triangulate(corners, getattr(bound.original, "vcounts", np.full(len(bound), 3)))
            mesh = Mesh.create(
                corners, faces[:, ::-1] if mirrored else faces, colours=colours, uvs=uvs, texture=texture
            )
            yield mesh.upright(up)
