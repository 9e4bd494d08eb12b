import base64
import json

import numpy as np
import pytest
import trimesh
from helpers import assert_closed, surface_colours
from PIL import Image

from textfield3d import TextField3DError, read_mesh
from textfield3d.geometry.mesh import Texture

ORANGE, TEAL = (255, 128, 0), (0, 128, 128)
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
TEXTURED_OBJ = f"mtllib paint job.mtl\n{SQUARE}usemtl old paint\nf 1/1 2/2 3/3 4/4\n"


@pytest.fixture
def picture(tmp_path):
    """Orange above teal."""
    path = tmp_path / "two tone.png"
    Image.fromarray(np.repeat(np.array([[ORANGE], [TEAL]], np.uint8), 32, 0)).save(path)
    return path


def assert_orange_above_teal(mesh):
    points, colours = surface_colours(mesh)
    assert np.abs(colours[np.abs(points[:, 1] - 0.75) < 0.2] * 255 - ORANGE).max() < 1
    assert np.abs(colours[np.abs(points[:, 1] - 0.25) < 0.2] * 255 - TEAL).max() < 1


@pytest.mark.parametrize("suffix", ["obj", "ply", "stl", "dae", "glb", "STL"])
def test_shape_in_the_files_units(tmp_path, suffix):
    trimesh.creation.box((2, 40, 6)).export(tmp_path / f"box.{suffix}")
    mesh = read_mesh(tmp_path / f"box.{suffix}")
    np.testing.assert_allclose(mesh.bounds, [(-1, -20, -3), (1, 20, 3)])
    assert assert_closed(mesh.vertices, mesh.faces).volume == pytest.approx(480)


@pytest.mark.parametrize(
    ("suffix", "kind"), [("ply", "vertex_colors"), ("ply", "face_colors"), ("obj", "vertex_colors")]
)
def test_painted_colours_are_srgb(tmp_path, suffix, kind):
    shape = trimesh.creation.box()
    setattr(shape.visual, kind, ORANGE)
    shape.export(tmp_path / f"box.{suffix}")
    np.testing.assert_allclose(surface_colours(read_mesh(tmp_path / f"box.{suffix}"))[1][0] * 255, ORANGE, atol=1)


def test_stl_has_no_colour(tmp_path):
    trimesh.creation.box().export(tmp_path / "box.stl")
    assert not read_mesh(tmp_path / "box.stl").coloured


@pytest.mark.parametrize(
    "material",
    [
        "map_Kd two tone.png",
        "Kd 0 0 0\nmap_Kd two tone.png",
        "\tMAP_KD -bm 1.0 -s 1 1 1 -clamp off two tone.png",
        "map_Kd C:\\Users\\artist\\Two Tone.PNG",
        "map_Kd .\\two tone.png  # the paint",
    ],
)
def test_obj_texture_is_at_full_brightness(tmp_path, picture, material):
    (tmp_path / "paint job.mtl").write_text(f"newmtl old paint\n{material}\n", "utf-8-sig", newline="\r\n")
    (tmp_path / "a.obj").write_text(TEXTURED_OBJ, "utf-8-sig", newline="\r\n")
    assert_orange_above_teal(read_mesh(tmp_path / "a.obj"))


def test_obj_materials_and_relative_indices(tmp_path):
    (tmp_path / "m.mtl").write_text("newmtl a\nKd 0.5 0 0\nnewmtl b\nKd 0 0 1\n")
    (tmp_path / "a.obj").write_text(f"mtllib m.mtl\n{SQUARE}usemtl a\nf -4 -3 -2\nusemtl b\nf 1//1 3//1 4//1\n")
    mesh = read_mesh(tmp_path / "a.obj")
    np.testing.assert_allclose(mesh.albedo(np.arange(2), np.full((2, 3), 1 / 3)), [(0.5, 0, 0), (0, 0, 1)])
    np.testing.assert_array_equal(mesh.vertices[mesh.faces[0]], [(0, 0, 0), (1, 0, 0), (1, 1, 0)])


@pytest.mark.parametrize("uv", [1, 7, -3])
def test_obj_uv_numbers_without_uvs_do_not_move_faces(tmp_path, uv):
    (tmp_path / "a.obj").write_text(f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 5 5\nf 1/{uv} 2/{uv} 3/{uv}\n")
    mesh = read_mesh(tmp_path / "a.obj")
    np.testing.assert_array_equal(mesh.vertices[mesh.faces[0]], [(0, 0, 0), (1, 0, 0), (0, 1, 0)])


@pytest.mark.parametrize("start", range(6))
def test_obj_concave_polygon_keeps_its_outline(tmp_path, start):
    corners = np.roll([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], start, 0)
    (tmp_path / "l.obj").write_text("".join(f"v {x} 0 {z}\n" for x, z in corners) + "f 1 2 3 4 5 6\n")
    mesh = read_mesh(tmp_path / "l.obj")
    assert trimesh.Trimesh(mesh.vertices, mesh.faces).area == pytest.approx(3)


def test_missing_texture_is_named(tmp_path):
    (tmp_path / "paint job.mtl").write_text("newmtl old paint\nmap_Kd gone.png\n")
    (tmp_path / "a.obj").write_text(TEXTURED_OBJ)
    with pytest.raises(TextField3DError, match=r"gone\.png, which is missing"):
        read_mesh(tmp_path / "a.obj")


def test_textured_ply(tmp_path, picture):
    columns = "".join(f"property float {name}\n" for name in "xyzst")
    (tmp_path / "a.ply").write_text(
        f"ply\nformat ascii 1.0\ncomment TextureFile two tone.png\nelement vertex 4\n{columns}element face 1\n"
        "property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n0 1 0 0 1\n4 0 1 2 3\n"
    )
    assert_orange_above_teal(read_mesh(tmp_path / "a.ply"))


def test_ply_colours_beside_uvs(tmp_path):
    columns = "".join(f"property float {n}\n" for n in "xyzst") + "".join(
        f"property uchar {n}\n" for n in ("red", "green", "blue")
    )
    rows = "".join(f"{x} {y} 0 {x} {y} 255 128 0\n" for x, y in [(0, 0), (1, 0), (1, 1)])
    (tmp_path / "a.ply").write_text(
        f"ply\nformat ascii 1.0\nelement vertex 3\n{columns}element face 1\n"
        f"property list uchar int vertex_indices\nend_header\n{rows}3 0 1 2\n"
    )
    np.testing.assert_allclose(surface_colours(read_mesh(tmp_path / "a.ply"))[1][0] * 255, ORANGE, atol=1)


def test_collada_is_turned_upright_and_textured(tmp_path, picture):
    import collada
    from collada import material, scene, source

    document = collada.Collada()
    document.assetInfo.upaxis = "Z_UP"
    image = material.CImage("image", "two%20tone.png")
    surface = material.Surface("surface", image)
    sampler = material.Sampler2D("sampler", surface)
    effect = material.Effect("effect", [surface, sampler], "lambert", diffuse=material.Map(sampler, "UV"))
    paint = material.Material("paint", "paint", effect)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    positions = source.FloatSource("positions", np.insert(corners, 1, 0, axis=1).ravel(), tuple("XYZ"))
    shape = collada.geometry.Geometry(
        document, "shape", "shape", [positions, source.FloatSource("uvs", corners.ravel(), tuple("ST"))]
    )
    inputs = source.InputList()
    inputs.addInput(0, "VERTEX", "#positions")
    inputs.addInput(0, "TEXCOORD", "#uvs", "0")
    shape.primitives.append(shape.createPolylist(np.arange(4), np.array([4]), inputs, "slot"))
    placed = scene.GeometryNode(shape, [scene.MaterialNode("slot", paint, [])])
    document.scene = scene.Scene("scene", [scene.Node("node", [placed], [scene.TranslateTransform(5, 0, 0)])])
    for library, entry in {
        "images": image,
        "effects": effect,
        "materials": paint,
        "geometries": shape,
        "scenes": document.scene,
    }.items():
        getattr(document, library).append(entry)
    document.write(str(tmp_path / "a.dae"))

    mesh = read_mesh(tmp_path / "a.dae")
    np.testing.assert_allclose(mesh.bounds, [(5, 0, 0), (6, 1, 0)])
    assert_orange_above_teal(mesh)


def write_gltf(path, material=None, **changes):
    """A unit square whose UVs have v = y, so that the picture is upside down on it."""
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], "<f4")
    data = np.insert(corners, 2, 0, axis=1).tobytes() + corners.tobytes()
    document = {
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": material or {}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "two%20tone.png"}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind}
            for offset, kind in [(0, "VEC3"), (48, "VEC2")]
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(data).decode()}],
    }
    path.write_text(json.dumps(document | changes))
    return path


@pytest.mark.parametrize("transform", [{"scale": [1, -1], "offset": [0, 1]}, {"rotation": np.pi}, {"offset": [0, 0.5]}])
def test_gltf_texture_transform(tmp_path, picture, transform):
    material = {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}}
    assert_orange_above_teal(read_mesh(write_gltf(tmp_path / "a.gltf", material)))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"extensionsRequired": ["EXT_meshopt_compression"]}, "EXT_meshopt_compression"),
        ({"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}, "two parents"),
        ({"buffers": [{"uri": "lost.bin"}]}, "lost.bin"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 20}]}, "cut short"),
        ({"accessors": [{"componentType": 5126, "count": 10**9, "type": "VEC3"}]}, "10,000,000 triangles"),
        ({"nodes": []}, "no triangles"),
    ],
)
def test_bad_gltf_is_refused_by_cause(tmp_path, changes, cause):
    with pytest.raises(TextField3DError, match=cause):
        read_mesh(write_gltf(tmp_path / "a.gltf", **changes))


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.obj", "a.ply", "a.stl", "a.dae", "a.fbx"])
@pytest.mark.parametrize("content", [b"", b"glTF\2\0\0\0\xff\xfe rubbish"])
def test_rubbish_gives_one_line(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TextField3DError, match=f"^cannot read .*{name}: [^\n]+$"):
        read_mesh(tmp_path / name)


@pytest.mark.parametrize(("wrap", "red"), [("repeat", [0, 1, 0.5]), ("clamp", [1, 1, 0.5]), ("mirror", [1, 0, 0.5])])
def test_textures_wrap_and_filter_in_linear_light(wrap, red):
    texture = Texture(np.array([[(0, 0, 0), (255, 0, 0)]], np.uint8), (wrap, wrap))
    np.testing.assert_allclose(texture.sample(np.array([(1.25, 0.5), (1.75, 0.5), (0.5, 0.5)]))[:, 0], red)


def test_an_emptied_material_library_is_named(tmp_path):
    (tmp_path / "a.mtl").touch()
    (tmp_path / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl oak\nf 1 2 3\n")
    with pytest.raises(TextField3DError, match=r"material oak, but a\.mtl defines none"):
        read_mesh(tmp_path / "a.obj")
