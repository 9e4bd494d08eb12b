"""Which mesh formats are read, and how to convert the others."""

import re
from collections.abc import Collection

MESH_SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".stl", ".dae")
AXISLESS_SUFFIXES = (".obj", ".ply", ".stl")  # These neither fix nor declare which way is up.

_REMEDIES = {
    "import it into Blender and export it as glTF 2.0 (.glb)": ".fbx .usd .usda .usdc .usdz .abc .3ds .x3d .wrl",
    "open it in Blender and export it as glTF 2.0 (.glb)": ".blend",
    "export it as .glb or .obj from the program that made it": (
        ".max .ma .mb .c4d .skp .3dm .lwo .ztl .vox .bbmodel .3mf .off .uasset"
    ),
    "export it as .obj or .stl from a CAD program, such as FreeCAD": ".step .stp .iges .igs .fcstd .sldprt .f3d",
    "unpack it first": ".zip .7z .rar .tar .tgz .unitypackage",
}
UNREAD_BECAUSE = {
    suffix: f"{suffix} files are not read; {remedy}"
    for remedy, suffixes in _REMEDIES.items()
    for suffix in suffixes.split()
}
_UNSHOWN = re.compile(r"^U(CX|BX|SP|CP)_|[-_$](conv)?colonly$|_LOD0*[1-9]\d*$", re.IGNORECASE)


def unshown(names: Collection[str]) -> set[str]:
    """Of the names of a file's objects, those that engines take for colliders or coarser levels, unless all are."""
    found = set(filter(_UNSHOWN.search, names))
    return found if found != set(names) else set()
