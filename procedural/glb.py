"""GLB files with one material per colour. trimesh would round the linear colours to bytes, which shifts dark ones."""

import json
import struct

import numpy as np

from procedural.colours import rgb
from procedural.parts import Part, join
from textfield3d.geometry.colour import to_linear


def to_glb(parts: list[Part]) -> bytes:
    """The parts, centred and scaled so that their longest side is 1."""
    points = np.concatenate([part.vertices for part in parts])
    centre, side = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    data, views, accessors, materials, primitives = b"", [], [], [], []
    for index, colour in enumerate(dict.fromkeys(part.colour for part in parts)):
        merged = join([part for part in parts if part.colour == colour])
        vertices = (np.round((merged.vertices - centre) / side * 4096) / 4096).astype("<f4")  # A grid compresses well.
        for array in (vertices, merged.faces.astype("<u4")):
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
            data += array.tobytes()
        bounds = {"min": vertices.min(0).tolist(), "max": vertices.max(0).tolist()}
        accessors += [
            {"bufferView": 2 * index, "componentType": 5126, "count": len(vertices), "type": "VEC3", **bounds},
            {"bufferView": 2 * index + 1, "componentType": 5125, "count": merged.faces.size, "type": "SCALAR"},
        ]
        linear = to_linear(rgb(colour) / 255).round(6).tolist()
        materials.append({"pbrMetallicRoughness": {"baseColorFactor": [*linear, 1], "metallicFactor": 0}})
        primitives.append({"attributes": {"POSITION": 2 * index}, "indices": 2 * index + 1, "material": index})
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
