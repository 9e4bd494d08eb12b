"""MuJoCo's MJCF: one free body. It sets no option or default, which would change a scene that includes it."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from textfield3d.errors import TextField3DError
from textfield3d.export.body import Body, add, read_named_mesh
from textfield3d.export.inertia import inertia
from textfield3d.export.prop import ROUGHNESS, Files, Prop
from textfield3d.geometry.mesh import Mesh

_SHOWN, _HIDDEN = 2, 3  # MuJoCo draws the geom groups up to 2.
_MOMENTS = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)
_LEAST = 1e-14  # MuJoCo refuses a volume or a moment of inertia under about this.


def encode(prop: Prop, stem: str) -> Files:
    body, root = Body(prop, stem), ElementTree.Element("mujoco", model=prop.name)
    visual, (mass, centre, tensor) = f"{prop.name}_visual", body.inertia
    if min(*np.linalg.eigvalsh(tensor), *(inertia(hull, density=1).mass for hull in prop.hulls)) < _LEAST:
        raise TextField3DError("the object is too small or light for MuJoCo to load; give a larger size or mass")
    add(add(root, "custom"), "text", name=f"{prop.name}_record", data=prop.record_line)

    assets = add(root, "asset")
    add(assets, "texture", name=prop.name, type="2d", file=body.texture)
    add(assets, "material", name=prop.name, texture=prop.name, specular=0, shininess=1 - ROUGHNESS)
    for name, file in {visual: body.visual, **body.hulls}.items():
        add(assets, "mesh", name=name, file=file)

    free = add(add(root, "worldbody"), "body", name=prop.name)
    add(free, "freejoint", name=prop.name)
    add(free, "inertial", pos=centre, mass=mass, fullinertia=tensor[_MOMENTS])
    ghost = {"contype": 0, "conaffinity": 0, "mass": 0}
    add(free, "geom", name=visual, type="mesh", mesh=visual, material=prop.name, group=_SHOWN, **ghost)
    for name in body.hulls:
        add(free, "geom", name=name, type="mesh", mesh=name, group=_HIDDEN, friction=prop.friction)
    return body.files(root)


def read_visual(path: Path) -> Mesh:
    return read_named_mesh(path, "asset/mesh", "file")
