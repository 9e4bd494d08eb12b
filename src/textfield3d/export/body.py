"""What URDF and MJCF share: one rigid body, Z up, whose meshes lie in files beside the XML."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import ArrayLike

from textfield3d.export import obj, stl
from textfield3d.export.inertia import inertia
from textfield3d.export.prop import Files, Prop
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.reader import read_mesh


class Body:
    """`visual`, `texture` and `hulls` name its files. The two formats write the same ones, and so can share them."""

    def __init__(self, prop: Prop, stem: str) -> None:
        mesh = prop.levels[0].z_up()
        self.inertia = inertia(mesh, prop.density, prop.mass)
        # Under the bare stem, a later OBJ export of that name would replace it with a mesh that is Y up.
        visual, sidecars = obj.encode(replace(prop, levels=(mesh,), hulls=()), f"{stem}_visual")
        self.visual = f"{stem}_visual.obj"
        (self.texture,) = (name for name in sidecars if name.endswith(".png"))
        self.hulls = {f"{prop.name}_hull{n:02}": f"{stem}_hull{n:02}.stl" for n in range(len(prop.hulls))}
        hulls = (stl.encode_mesh(hull.z_up()) for hull in prop.hulls)
        self._sidecars = {self.visual: visual, **sidecars, **dict(zip(self.hulls.values(), hulls, strict=True))}

    def files(self, root: ElementTree.Element) -> Files:
        ElementTree.indent(root)
        # ROS passes the file to lxml as a string, which it refuses if there is a declaration. UTF-8 needs none.
        return Files(ElementTree.tostring(root, "utf-8") + b"\n", self._sidecars)


def add(parent: ElementTree.Element, tag: str, **attributes: str | ArrayLike) -> ElementTree.Element:
    """A new child, whose attributes may be numbers or arrays."""
    return ElementTree.SubElement(parent, tag, {key: _text(value) for key, value in attributes.items()})


def _text(value: str | ArrayLike) -> str:
    return value if isinstance(value, str) else " ".join(f"{number:.9g}" for number in np.ravel(value))


def read_named_mesh(path: Path, element: str, attribute: str) -> Mesh:
    """The mesh that the first such `element` of an XML file refers to."""
    return read_mesh(path.parent / ElementTree.parse(path).findall(element)[0].attrib[attribute])
