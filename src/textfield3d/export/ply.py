"""Binary PLY with vertex colours."""

import numpy as np

from textfield3d.export.prop import Files, Prop
from textfield3d.geometry.colour import to_bytes, to_srgb
from textfield3d.geometry.mesh import area_vectors

_HEADER = """ply
format binary_little_endian 1.0
{comments}element vertex {vertices}
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face {faces}
property list uchar int vertex_indices
end_header
"""
_COMMENT_LENGTH = 1000  # Some readers hold a line in 1,024 bytes.


def encode(prop: Prop, stem: str) -> Files:
    """A vertex has the mean colour of the surface around it, since a small detail right on it would be smeared."""
    # Readers look for this word anywhere in a line.
    mesh, line = prop.levels[0], prop.record_line.replace("end_header", r"end\u005fheader")
    positions, faces = mesh.welded()
    areas = np.linalg.norm(area_vectors(positions, faces), axis=1, keepdims=True) + 1e-30
    sums, every = np.zeros((len(positions), 4)), np.arange(len(faces))
    for corner, weights in enumerate(0.15 + 0.55 * np.eye(3)):
        colours = mesh.albedo(every, np.broadcast_to(weights, faces.shape))
        np.add.at(sums, faces[:, corner], np.hstack([areas * colours, areas]))
    vertices = np.empty(len(positions), [("place", "<f4", 3), ("colour", "u1", 3)])
    vertices["place"], vertices["colour"] = positions, to_bytes(to_srgb(sums[:, :3] / sums[:, 3:]))
    triangles = np.empty(len(faces), [("count", "u1"), ("corners", "<i4", 3)])
    triangles["count"], triangles["corners"] = 3, faces
    pieces = (line[start : start + _COMMENT_LENGTH] for start in range(0, len(line), _COMMENT_LENGTH))
    comments = "".join(f"comment TextField3D {piece}\n" for piece in pieces)
    header = _HEADER.format(comments=comments, vertices=len(vertices), faces=len(triangles))
    return Files(header.encode() + vertices.tobytes() + triangles.tobytes(), {})
