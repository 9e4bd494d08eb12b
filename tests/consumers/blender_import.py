"""Runs inside Blender: imports each GLB or OBJ named after `--`, and prints what arrived as JSON."""

import json
import sys

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's importer uses this alias, which Debian's NumPy has dropped.


def described(thing):
    corners = np.array([thing.matrix_world @ vertex.co for vertex in thing.data.vertices])
    shader = thing.active_material.node_tree.nodes["Principled BSDF"]
    found = {"low": corners.min(0).tolist(), "high": corners.max(0).tolist(), "faces": len(thing.data.polygons)}
    found |= {name.lower(): shader.inputs[name].default_value for name in ("Metallic", "Roughness")}
    for link in shader.inputs["Base Color"].links:
        image = link.from_node.image
        pixels = np.array(image.pixels).reshape(*image.size, 4)
        uvs = np.array([loop.uv for loop in thing.data.uv_layers[0].data]).reshape(-1, 3, 2).mean(1)
        columns, rows = (uvs * image.size[0]).astype(int).T
        found["colours"] = pixels[rows, columns, :3].tolist()
    return found


files = {}
for file in sys.argv[sys.argv.index("--") + 1 :]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.wm.obj_import if file.endswith(".obj") else bpy.ops.import_scene.gltf)(filepath=file)
    files[file] = {thing.name: described(thing) for thing in bpy.context.scene.objects if thing.type == "MESH"}
print("FOUND", json.dumps(files))
