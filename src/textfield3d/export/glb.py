"""Binary glTF."""

import json
import struct
from typing import Any

import numpy as np

from textfield3d.export.prop import ROUGHNESS, Files, Prop
from textfield3d.geometry.mesh import Mesh
from textfield3d.pictures import encode_png

_VERTICES, _INDICES = 34962, 34963
_UINT16, _UINT32, _FLOAT = 5123, 5125, 5126
_LINEAR, _TRILINEAR, _CLAMP = 9729, 9987, 33071
# A program that does not know a collider by its name would otherwise draw it over the object.
_INVISIBLE = {
    "name": "Collider",
    "alphaMode": "MASK",
    "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0], "metallicFactor": 0.0},
}


def encode(prop: Prop, stem: str) -> Files:
    buffer, names = _Buffer(), prop.level_names
    meshes, materials, images = [], [], []
    for slot, (name, mesh) in enumerate(zip(names, prop.levels, strict=True)):
        meshes.append({"name": name, "primitives": [buffer.primitive(mesh, slot)]})
        surface = {"baseColorTexture": {"index": slot}, "metallicFactor": 0.0, "roughnessFactor": ROUGHNESS}
        materials.append({"name": name, "pbrMetallicRoughness": surface})
        picture = buffer.view(encode_png(mesh.textures[0].pixels))
        images.append({"name": name, "mimeType": "image/png", "bufferView": picture})
    for name, hull in zip(prop.hull_names, prop.hulls, strict=True):
        meshes.append({"name": name, "primitives": [buffer.primitive(hull, len(names))]})
    nodes = [{"name": mesh["name"], "mesh": index} for index, mesh in enumerate(meshes)]
    if len(names) > 1:  # Unity gives the levels' parent the LOD group.
        nodes.append({"name": prop.name, "children": list(range(len(nodes)))})
    document = {
        "asset": {"version": "2.0", "generator": "TextField3D", "extras": prop.record},
        "scene": 0,
        "scenes": [{"nodes": [len(meshes)] if len(names) > 1 else list(range(len(meshes)))}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [*materials, _INVISIBLE] if prop.hulls else materials,
        "textures": [{"source": slot, "sampler": 0} for slot in range(len(images))],
        "samplers": [{"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}],
        "images": images,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(buffer.data), len(text), b"JSON")
    return Files(header + text + struct.pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data, {})


class _Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def primitive(self, mesh: Mesh, material: int) -> dict[str, Any]:
        positions = mesh.vertices.astype("<f4")
        bounds = {"min": positions.min(0).tolist(), "max": positions.max(0).tolist()}
        attributes = {"POSITION": self._accessor(positions, _FLOAT, "VEC3", _VERTICES, **bounds)}
        if mesh.textures:
            attributes["NORMAL"] = self._accessor(mesh.normals.astype("<f4"), _FLOAT, "VEC3", _VERTICES)
            attributes["TEXCOORD_0"] = self._accessor(mesh.uvs.astype("<f4"), _FLOAT, "VEC2", _VERTICES)
        dtype, component = ("<u2", _UINT16) if len(positions) < 0xFFFF else ("<u4", _UINT32)
        indices = self._accessor(mesh.faces.ravel().astype(dtype), component, "SCALAR", _INDICES)
        return {"attributes": attributes, "indices": indices, "material": material}

    def view(self, data: bytes, **fields: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **fields})
        self.data.extend(data + bytes(-len(data) % 4))
        return len(self.views) - 1

    def _accessor(self, values: np.ndarray, component: int, kind: str, target: int, **fields: Any) -> int:
        place = self.view(values.tobytes(), target=target)
        self.accessors.append(
            {"bufferView": place, "componentType": component, "count": len(values), "type": kind, **fields}
        )
        return len(self.accessors) - 1
