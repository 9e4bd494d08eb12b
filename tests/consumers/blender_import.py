"""Runs inside Blender: imports the GLB named last and prints what arrived, as JSON."""

import json
import sys

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's importer uses this alias, which Debian's NumPy has dropped.
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[-1])
(thing,) = bpy.context.scene.objects
corners = np.array([thing.matrix_world @ vertex.co for vertex in thing.data.vertices])
shader = thing.active_material.node_tree.nodes["Principled BSDF"]
image = shader.inputs["Base Color"].links[0].from_node.image
pixels = np.array(image.pixels).reshape(*image.size, 4)
columns, rows = (np.array([loop.uv for loop in thing.data.uv_layers[0].data]) * image.size[0]).astype(int).T
found = {
    "low": corners.min(0).tolist(),
    "high": corners.max(0).tolist(),
    "metallic": shader.inputs["Metallic"].default_value,
    "colour": np.median(pixels[rows, columns, :3], 0).tolist(),
}
print("FOUND", json.dumps(found))
