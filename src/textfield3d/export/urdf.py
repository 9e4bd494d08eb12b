"""URDF: one link, with a textured OBJ to draw and convex STL files to collide."""

from pathlib import Path
from xml.etree import ElementTree

from textfield3d.export.body import Body, add, read_named_mesh
from textfield3d.export.prop import Files, Prop
from textfield3d.geometry.mesh import Mesh

_MOMENTS = {"ixx": (0, 0), "ixy": (0, 1), "ixz": (0, 2), "iyy": (1, 1), "iyz": (1, 2), "izz": (2, 2)}


def encode(prop: Prop, stem: str) -> Files:
    body, robot = Body(prop, stem), ElementTree.Element("robot", name=prop.name)
    # xacro would run a prompt's "${...}" anywhere but in a comment. That cannot hold "--", which JSON can escape.
    robot.append(ElementTree.Comment(" TextField3D " + prop.record_line.replace("--", r"-\u002d") + " "))
    # Otherwise MuJoCo drops the visual, and merges the link into the world.
    add(add(robot, "mujoco"), "compiler", discardvisual="false", fusestatic="false")

    link = add(robot, "link", name=prop.name)
    inertial = add(link, "inertial")
    add(inertial, "origin", xyz=body.inertia.centre, rpy=(0, 0, 0))
    add(inertial, "mass", value=body.inertia.mass)
    add(inertial, "inertia", **{name: body.inertia.tensor[place] for name, place in _MOMENTS.items()})
    add(add(add(link, "visual", name=f"{prop.name}_visual"), "geometry"), "mesh", filename=body.visual)
    for name, file in body.hulls.items():
        add(add(add(link, "collision", name=name), "geometry"), "mesh", filename=file)

    # URDF has no friction of its own: the first is PyBullet's, and the second Gazebo's.
    add(add(link, "contact"), "lateral_friction", value=prop.friction)
    gazebo = add(robot, "gazebo", reference=prop.name)
    for direction in ("mu1", "mu2"):
        add(gazebo, direction).text = str(prop.friction)
    return body.files(robot)


def read_visual(path: Path) -> Mesh:
    return read_named_mesh(path, "link/visual/geometry/mesh", "filename")
