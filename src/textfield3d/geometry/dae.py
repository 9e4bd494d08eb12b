"""Reading COLLADA.

Vertex colours and textures are sRGB. Material colours are taken as linear, which is how Blender and Maya write them.
"""

import io
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import collada
import numpy as np

from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.mesh import Mesh, check_triangle_count
from textfield3d.geometry.polygons import triangulate
from textfield3d.geometry.sidecars import Sidecars, flipped_uvs


def read_dae(path: Path, sidecars: Sidecars) -> Iterator[Mesh]:
    """The file states its up axis, so it is turned to Y up."""
    document = collada.Collada(io.BytesIO(path.read_bytes()), ignore=[collada.common.DaeUnsupportedError])
    up = str(document.assetInfo.upaxis).removesuffix("_UP").lower()
    scene = document.scene or document.scenes[0]
    skinned = (controller.geometry for controller in scene.objects("controller") if hasattr(controller, "skin"))
    for geometry in (*scene.objects("geometry"), *skinned):
        for bound in geometry.primitives():
            if isinstance(bound, collada.lineset.BoundLineSet) or not len(bound):
                continue
            check_triangle_count(len(bound))
            diffuse = bound.material.effect.diffuse if bound.material else None
            colours = uvs = texture = None
            if isinstance(diffuse, collada.material.Map) and bound.texcoordset:
                texture = sidecars.texture(unquote(diffuse.sampler.surface.image.path).removeprefix("file://"))
                uvs = flipped_uvs(bound.texcoordset[0][bound.texcoord_indexset[0].ravel()])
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
