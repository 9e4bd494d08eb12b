"""Writing a textured mesh as binary glTF."""

import json
import struct
from typing import Any

import numpy as np

from textfield3d.geometry.mesh import Mesh
from textfield3d.pictures import encode_png

_VERTICES, _INDICES = 34962, 34963
_UINT16, _UINT32, _FLOAT = 5123, 5125, 5126
_LINEAR, _TRILINEAR, _CLAMP = 9729, 9987, 33071


def encode_glb(mesh: Mesh, name: str, extras: dict[str, Any]) -> bytes:
    """`mesh` has normals, UVs and one texture. `extras` goes into the file's `asset` record."""
    binary = bytearray()
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []

    def view(data: bytes, **fields: int) -> int:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data), **fields})
        binary.extend(data + bytes(-len(data) % 4))
        return len(views) - 1

    def accessor(values: np.ndarray, component: int, kind: str, target: int, **fields: Any) -> int:
        place = view(values.tobytes(), target=target)
        accessors.append(
            {"bufferView": place, "componentType": component, "count": len(values), "type": kind, **fields}
        )
        return len(accessors) - 1

    positions = mesh.vertices.astype("<f4")
    index_type, index_component = ("<u2", _UINT16) if len(positions) < 0xFFFF else ("<u4", _UINT32)
    primitive = {
        "attributes": {
            "POSITION": accessor(
                positions, _FLOAT, "VEC3", _VERTICES, min=positions.min(0).tolist(), max=positions.max(0).tolist()
            ),
            "NORMAL": accessor(mesh.normals.astype("<f4"), _FLOAT, "VEC3", _VERTICES),
            "TEXCOORD_0": accessor(mesh.uvs.astype("<f4"), _FLOAT, "VEC2", _VERTICES),
        },
        "indices": accessor(mesh.faces.ravel().astype(index_type), index_component, "SCALAR", _INDICES),
        "material": 0,
    }
    material = {"baseColorTexture": {"index": 0}, "metallicFactor": 0.0, "roughnessFactor": 0.85}
    document = {
        "asset": {"version": "2.0", "generator": "TextField3D", "extras": extras},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"name": name, "primitives": [primitive]}],
        "materials": [{"name": name, "pbrMetallicRoughness": material}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": _CLAMP, "wrapT": _CLAMP}],
        "images": [{"name": name, "mimeType": "image/png", "bufferView": view(encode_png(mesh.textures[0].pixels))}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
