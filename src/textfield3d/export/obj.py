"""Wavefront OBJ, with an MTL file and a PNG for each level."""

import numpy as np

from textfield3d.export.prop import ROUGHNESS, Files, Prop
from textfield3d.geometry.sidecars import flipped_uvs
from textfield3d.pictures import encode_png

# Blender takes roughness from Ns, and other programs from Pr. Kd multiplies the texture, and so is white.
_SURFACE = f"Kd 1 1 1\nKs 0 0 0\nNs {1000 * (1 - ROUGHNESS) ** 2:g}\nPr {ROUGHNESS}\nPm 0\nd 1\nillum 2\n"


def encode(prop: Prop, stem: str) -> Files:
    """Positions are shared across seams and creases, so the mesh is closed as it is read."""
    lines, library, pictures = [f"# TextField3D {prop.record_line}\nmtllib {stem}.mtl\n"], [], {}
    written = np.zeros(3, np.int64)  # positions, UVs and normals
    for name, mesh in zip(prop.level_names + prop.hull_names, prop.levels + prop.hulls, strict=True):
        positions, places = mesh.welded()
        lines.append(f"o {name}\ng {name}\n{_rows('v %.9g %.9g %.9g', positions)}")
        if mesh.textures:
            picture = f"{stem}{name.removeprefix(prop.name)}_albedo.png"
            pictures[picture] = encode_png(mesh.textures[0].pixels)
            library.append(f"newmtl {name}\n{_SURFACE}map_Kd {picture}\n")
            corners = np.stack([places, mesh.faces, mesh.faces], -1) + written + 1
            lines += _rows("vt %.7f %.7f", flipped_uvs(mesh.uvs)), _rows("vn %.5f %.5f %.5f", mesh.normals)
            lines.append(f"usemtl {name}\ns 1\n{_rows('f' + ' %d/%d/%d' * 3, corners)}")
            written[1:] += len(mesh.uvs)
        else:
            lines.append(f"usemtl Collider\ns off\n{_rows('f %d %d %d', places + written[0] + 1)}")
        written[0] += len(positions)
    library += ["newmtl Collider\nKd 1 1 1\nd 0\n"] * bool(prop.hulls)
    return Files("".join(lines).encode(), {f"{stem}.mtl": "\n".join(library).encode(), **pictures})


def _rows(pattern: str, values: np.ndarray) -> str:
    return (f"{pattern}\n" * len(values)) % tuple(values.ravel().tolist())
