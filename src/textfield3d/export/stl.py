"""Binary STL, Z up."""

import numpy as np

from textfield3d.export.prop import Files, Prop, digest
from textfield3d.geometry.mesh import Mesh, area_vectors, unit

_HEADER_BYTES = 80


def encode(prop: Prop, stem: str) -> Files:
    """The header holds only the start of the record, so the whole goes in a JSON file, by the digest in both."""
    tag = digest(prop.record)
    title = f"{tag} " + " ".join(str(prop.record.get(key, "")) for key in ("version", "model", "seed", "prompt"))
    return Files(encode_mesh(prop.levels[0].z_up(), title), {f"{stem}-{tag}.json": f"{prop.record_line}\n".encode()})


def encode_mesh(mesh: Mesh, title: str = "") -> bytes:
    triangles = np.zeros(len(mesh.faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
    triangles["normal"] = unit(area_vectors(mesh.vertices, mesh.faces))
    triangles["corners"] = mesh.vertices[mesh.faces]
    # In lower case, no words can be taken for the "COLOR=" that some readers look for.
    header = f"TextField3D {title.lower()}".encode("ascii", "backslashreplace")[:_HEADER_BYTES].ljust(_HEADER_BYTES)
    return header + len(triangles).to_bytes(4, "little") + triangles.tobytes()
