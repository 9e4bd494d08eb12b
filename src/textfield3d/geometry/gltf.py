"""Reading glTF 2.0 and GLB: the default scene, posed, in world space.

Mesh libraries drop parts of the format that change the shape (sparse accessors, morph weights, skins, GPU instances)
or the colour (texture transforms, wrapping, vertex colours under a material), so this follows the specification itself.
"""

import base64
import io
import json
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from textfield3d.errors import TextField3DError
from textfield3d.geometry.formats import unshown
from textfield3d.geometry.mesh import Mesh, Texture, Wrap, check_triangle_count
from textfield3d.geometry.sidecars import Sidecars, decode_texture

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_LIST, _STRIP = 4, 5  # Lower modes are points and lines, and the last is a fan.
_DRACO = "KHR_draco_mesh_compression"
_UNDERSTOOD = (
    _DRACO,
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_",
    "KHR_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
)


def read_gltf(path: Path, sidecars: Sidecars, shown_only: bool) -> list[Mesh]:
    """One mesh for each placed triangle primitive."""
    parts, triangles = [], 0
    for part in _Document(path, sidecars).parts(shown_only):
        triangles += len(part.faces)
        check_triangle_count(triangles)
        parts.append(part)
    return parts


class _Document:
    def __init__(self, path: Path, sidecars: Sidecars) -> None:
        self.sidecars = sidecars
        data = path.read_bytes()
        self.binary = memoryview(b"")
        if data[:4] == b"glTF":
            version, _, length = struct.unpack_from("<III", data, 4)
            if version != 2:
                raise TextField3DError(f"it is glTF {version}; export it again as glTF 2.0")
            data, self.binary = data[20 : 20 + length], memoryview(data)[28 + length :]
        self.json: Json = json.loads(data)
        for extension in self.json.get("extensionsRequired", []):
            if not extension.startswith(_UNDERSTOOD):
                raise TextField3DError(f"it needs the glTF extension {extension}; export it again without that")
        self.buffer = cache(self._buffer)
        self.texture = cache(self._texture)

    def parts(self, shown_only: bool) -> Iterator[Mesh]:
        nodes = self.json.get("nodes", [])
        world = self._world_matrices()
        names = {index: nodes[index].get("name", "") for index in world if "mesh" in nodes[index]}
        hidden = unshown(names.values()) if shown_only else set()
        for index, name in names.items():
            node = nodes[index]
            if name in hidden:
                continue
            mesh = self.json["meshes"][node["mesh"]]
            morph_weights = node.get("weights", mesh.get("weights", []))
            for primitive in mesh["primitives"]:
                if primitive.get("mode", _LIST) < _LIST or "POSITION" not in primitive["attributes"]:
                    continue
                attributes, indices = self._geometry(primitive, morph_weights)
                placements = [world[index] @ instance for instance in self._instances(node)]
                if "skin" in node and "JOINTS_0" in attributes:  # Its joints place it, and its own node does not.
                    self._pose(attributes, self.json["skins"][node["skin"]], world)
                    placements = [np.eye(4)]
                part = self._painted(attributes, _triangles(indices, primitive.get("mode", _LIST)), primitive)
                check_triangle_count(len(placements) * len(part.faces))
                yield from map(part.transformed, placements)

    def _world_matrices(self) -> dict[int, np.ndarray]:
        nodes = self.json.get("nodes", [])
        if self.json.get("scenes"):
            roots = self.json["scenes"][self.json.get("scene", 0)].get("nodes", [])
        else:
            roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", [])})
        world: dict[int, np.ndarray] = {}
        pending = [(root, np.eye(4)) for root in reversed(roots)]
        while pending:
            index, parent = pending.pop()
            if index in world:
                raise ValueError(f"node {index} has two parents")
            world[index] = parent @ _local_matrix(nodes[index])
            pending += [(child, world[index]) for child in reversed(nodes[index].get("children", []))]
        return world

    def _instances(self, node: Json) -> list[np.ndarray]:
        attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        columns = {name.lower(): self._accessor(index) for name, index in attributes.items()}
        rows = zip(*columns.values(), strict=True)
        return [_local_matrix(dict(zip(columns, row, strict=True))) for row in rows] or [np.eye(4)]

    def _geometry(self, primitive: Json, morph_weights: list[float]) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """A primitive's vertex attributes by name, morphed, and its indices."""
        attributes = {name: self._accessor(index) for name, index in primitive["attributes"].items()}
        if draco := primitive.get("extensions", {}).get(_DRACO):
            import DracoPy

            decoded = DracoPy.decode(bytes(self._view(draco["bufferView"])))
            for name, unique_id in draco["attributes"].items():
                accessor = self.json["accessors"][primitive["attributes"][name]]
                attributes[name] = _dequantised(decoded.get_attribute_by_unique_id(unique_id)["data"], accessor)
            indices = np.asarray(decoded.faces)
        elif "indices" in primitive:
            indices = self._accessor(primitive["indices"])
        else:
            indices = np.arange(len(attributes["POSITION"]))
        for weight, target in zip(morph_weights, primitive.get("targets", []), strict=False):
            for name in {"POSITION", "NORMAL"} & target.keys() & attributes.keys() if weight else ():
                attributes[name] = attributes[name] + weight * self._accessor(target[name])
        return attributes, indices.ravel().astype(np.int64)

    def _pose(self, attributes: dict[str, np.ndarray], skin: Json, world: dict[int, np.ndarray]) -> None:
        joints = np.stack([world.get(joint, np.eye(4)) for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            joints = joints @ self._accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(joints)].mT
        blend = np.zeros((len(attributes["POSITION"]), 4, 4))
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            for joint, weight in zip(attributes[name].T, attributes[name.replace("JOINTS", "WEIGHTS")].T, strict=True):
                blend += weight[:, None, None] * joints[joint]
        for name in {"POSITION", "NORMAL"} & attributes.keys():
            attributes[name] = np.einsum("vij,vj->vi", blend[:, :3, :3], attributes[name])
        attributes["POSITION"] += blend[:, :3, 3]

    def _painted(self, attributes: dict[str, np.ndarray], faces: np.ndarray, primitive: Json) -> Mesh:
        """Factors and vertex colours are linear in glTF, and textures are sRGB."""
        material = self.json["materials"][primitive["material"]] if "material" in primitive else {}
        if glossy := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
            factor, reference = glossy.get("diffuseFactor"), glossy.get("diffuseTexture")
        else:
            rough = material.get("pbrMetallicRoughness", {})
            factor, reference = rough.get("baseColorFactor"), rough.get("baseColorTexture")
        colours = None if factor is None else np.array(factor[:3])
        if "COLOR_0" in attributes:
            colours = attributes["COLOR_0"][:, :3] * (1 if colours is None else colours)
        uvs = None if reference is None else _texture_coordinates(attributes, reference)
        texture = None if uvs is None else self.texture(reference["index"])
        normals = attributes.get("NORMAL")
        return Mesh.create(attributes["POSITION"], faces, normals=normals, colours=colours, uvs=uvs, texture=texture)

    def _texture(self, index: int) -> Texture:
        texture = self.json["textures"][index]
        image = self.json["images"][texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]]
        data = self._uri(image["uri"]) if "uri" in image else self._view(image["bufferView"])
        sampler = self.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
        wrap = _WRAPS[sampler.get("wrapS", 10497)], _WRAPS[sampler.get("wrapT", 10497)]
        return Texture(decode_texture(io.BytesIO(data)), wrap)

    def _accessor(self, index: int) -> np.ndarray:
        """[count, width]; floats if the accessor is normalised."""
        accessor = self.json["accessors"][index]
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        check_triangle_count(shape[0] // 3)
        component = accessor["componentType"]
        values = self._array(accessor, shape, component)
        if sparse := accessor.get("sparse"):
            rows = self._array(sparse["indices"], (sparse["count"], 1), sparse["indices"]["componentType"])
            values = values.copy()
            values[rows[:, 0]] = self._array(sparse["values"], (sparse["count"], shape[1]), component)
        return _dequantised(values, accessor)

    def _array(self, place: Json, shape: tuple[int, int], component: int) -> np.ndarray:
        dtype = np.dtype(_COMPONENTS[component])
        if "bufferView" not in place:
            return np.zeros(shape, dtype)
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride") or shape[1] * dtype.itemsize
        data = self._view(place["bufferView"])
        if place.get("byteOffset", 0) + (shape[0] - 1) * stride + shape[1] * dtype.itemsize > len(data):
            raise ValueError("its data is cut short")
        return np.ndarray(shape, dtype, data, place.get("byteOffset", 0), (stride, dtype.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        return self.buffer(view["buffer"])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _buffer(self, index: int) -> memoryview:
        buffer = self.json["buffers"][index]
        return memoryview(self._uri(buffer["uri"])) if "uri" in buffer else self.binary

    def _uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return self.sidecars.read(unquote(uri))


def _dequantised(values: np.ndarray, accessor: Json) -> np.ndarray:
    if accessor.get("normalized") and values.dtype.kind in "iu":
        return np.maximum(values / np.iinfo(values.dtype).max, -1)
    return values


def _triangles(indices: np.ndarray, mode: int) -> np.ndarray:
    if mode == _LIST:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(indices) - 2)
    if mode == _STRIP:
        return indices[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], 1)]
    return indices[np.stack([first + 1, first + 2, 0 * first], 1)]


def _local_matrix(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), float)
    x, y, z, w = quaternion / (np.linalg.norm(quaternion) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _texture_coordinates(attributes: dict[str, np.ndarray], reference: Json) -> np.ndarray | None:
    transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
    uvs = attributes.get(f"TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}")
    if uvs is None:
        return None
    cos, sin = np.cos(transform.get("rotation", 0)), np.sin(transform.get("rotation", 0))
    scaled = uvs * np.array(transform.get("scale", 1.0))
    return scaled @ np.array([[cos, -sin], [sin, cos]]) + transform.get("offset", 0)
