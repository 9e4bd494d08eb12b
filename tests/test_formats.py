"""Every format, as its consumers see it. The simulators and USD have tests of their own."""

import io
import json
import re
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from helpers import ROOT, assert_closed, need
from PIL import Image

from textfield3d import TextField3DError, extras, load, read_mesh, save_preview
from textfield3d.export.formats import EXTENSIONS
from textfield3d.geometry.colour import to_srgb
from textfield3d.geometry.views import render
from textfield3d.pipeline.preview import read_shown

CONSUMERS = ROOT / "tests/consumers"
PROMPT = 'a red armchair with "blue" <legs> & é -- end_header'
pytestmark = pytest.mark.filterwarnings("ignore::textfield3d.UnfamiliarPromptWarning")


@pytest.fixture(scope="module")
def plain(model):
    return model.generate(PROMPT, seed=3, texture_seed=4, faces=2000, texture_size=256, size=0.9, collider_parts=3)


@pytest.fixture(scope="module")
def full(model, plain):
    return model.generate(**plain.request.record(), lods=3, collider=True, name="Seat")


def glb_document(data):
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_each_format_holds_the_same_closed_upright_object(full, tmp_path, extension):
    mesh = read_shown(full.save(tmp_path / f"my chair é{extension.upper()}"))
    assert len(mesh.faces) == len(full.mesh.faces)
    assert_closed(mesh.vertices, mesh.faces)
    np.testing.assert_allclose(mesh.bounds, full.mesh.bounds, atol=1e-6)
    found, expected = (render(one, size=96).astype(float) for one in (mesh, full.mesh))
    np.testing.assert_array_less(((found < 255).any(-1) != (expected < 255).any(-1)).mean(), 0.005)
    assert extension == ".stl" or np.abs(found - expected).mean() < (3 if extension == ".ply" else 1.5)


@pytest.mark.parametrize("extension", [".obj", ".ply", ".stl"])
def test_another_reader_finds_it_watertight(plain, tmp_path, extension):
    solid = trimesh.load_mesh(plain.save(tmp_path / f"a{extension}"))
    solid.merge_vertices(merge_tex=True, merge_norm=True)
    assert solid.is_volume
    assert solid.bounds[0, 2 if extension == ".stl" else 1] == pytest.approx(0, abs=1e-7)
    assert solid.extents.max() == pytest.approx(0.9)


def test_each_file_records_what_makes_it_again(model, plain, tmp_path):
    glb, obj, ply, stl = (plain.save(tmp_path / f"a.{word}").read_bytes() for word in ("glb", "obj", "ply", "stl"))
    record = glb_document(glb)["asset"]["extras"]
    assert record == json.loads(obj.splitlines()[0].removeprefix(b"# TextField3D "))
    assert record == json.loads(b"".join(re.findall(rb"comment TextField3D (.*)", ply)))
    tag = stl.split()[1].decode()
    assert record == json.loads((tmp_path / f"a-{tag}.json").read_bytes())
    assert stl.startswith(f"TextField3D {tag} {record.pop('version')} {record.pop('model')} 3 a red armchair".encode())
    assert record.pop("model_digest") and record["prompt"] == PROMPT
    assert model.generate(**record).to_glb() == glb


def test_a_record_names_a_model_without_its_path(tiny_model):
    record = load(str(tiny_model)).generate("a ball", faces=200, texture_size=64).record
    assert record["model"] == tiny_model.name


def test_levels_and_colliders_are_named_for_engines(plain, full):
    document = glb_document(full.to_glb())
    names = [node["name"] for node in document["nodes"]]
    hulls = [f"UCX_Seat_LOD0_{n:02}-convcolonly" for n in range(len(full.collision_parts))]
    assert names == ["Seat_LOD0", "Seat_LOD1", "Seat_LOD2", *hulls, "Seat"] and 1 <= len(hulls) <= 3
    np.testing.assert_array_equal(full.mesh.vertices, plain.mesh.vertices)
    for budget, level in zip((1000, 500), full.lods, strict=True):
        assert 0.95 * budget <= len(assert_closed(level.vertices, level.faces).faces) <= budget
        assert np.abs(render(level, size=64) / 255 - render(full.mesh, size=64) / 255).mean() < 0.02


@pytest.mark.parametrize(
    ("changes", "pattern"),
    [
        ({"prompt": "a steering wheel"}, "ASteeringWheel_[0-9a-f]{8}"),
        ({"prompt": "2 cafés"}, "Asset2Cafes_[0-9a-f]{8}"),
        ({"prompt": "椅子"}, "Asset_[0-9a-f]{8}"),
        ({"name": "SM_Crate-2"}, "SM_Crate_2"),
        ({"name": "world"}, "Asset_world"),
        ({"name": "07"}, "Asset_07"),
        ({"name": "椅子-1"}, "Asset1_[0-9a-f]{8}"),
    ],
)
def test_names_are_identifiers(plain, changes, pattern):
    assert re.fullmatch(pattern, replace(plain, request=replace(plain.request, **changes)).name)


def test_sidecars_replace_nothing_and_stay_with_their_file(model, plain, tmp_path):
    other = model.generate("a green ball", seed=0, faces=200, texture_size=64)
    (tmp_path / "a_albedo.png").write_text("the user's own")
    for asset in (plain, other, other):
        mesh = read_mesh(asset.save(tmp_path / "a.obj"))
        np.testing.assert_array_equal(mesh.textures[0].pixels, asset.mesh.textures[0].pixels)
    assert (tmp_path / "a_albedo.png").read_text() == "the user's own"
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".mtl"] * 2 + [".obj"] + [".png"] * 3


def test_a_failed_save_leaves_no_sidecars(plain, tmp_path):
    (tmp_path / "a.obj").mkdir()
    with pytest.raises(TextField3DError, match="cannot write"):
        plain.save(tmp_path / "a.obj")
    assert [path.name for path in tmp_path.iterdir()] == ["a.obj"]


def test_a_download_is_the_saved_files(full, tmp_path):
    full.save(tmp_path / "Seat.obj")
    name, _, data = full.download("obj")
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert name == "Seat-obj.zip"
    assert {one: archive.read(one) for one in archive.namelist()} == {
        p.name: p.read_bytes() for p in tmp_path.iterdir()
    }


def test_a_turntable_goes_round(plain, tmp_path):
    animation = Image.open(save_preview(plain.save(tmp_path / "a.stl"), tmp_path / "a.gif"))
    outlines = []
    for frame in (3, 21, 33):  # From 60, 240 and 0 degrees.
        animation.seek(frame)
        outlines.append(np.asarray(animation.convert("L")) < 250)
    assert animation.n_frames == 36
    assert (outlines[2] != outlines[2][:, ::-1]).mean() < 0.02 < (outlines[0] != outlines[1]).mean()


@pytest.mark.parametrize(("extension", "package"), [("usdz", "usd-core"), ("urdf", "coacd")])
def test_a_missing_extra_gives_its_install_command(plain, tmp_path, monkeypatch, extension, package):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(TextField3DError, match=rf'extra: pip install "{package}>=[\d.]+"$'):
        plain.save(tmp_path / f"a.{extension}")
    assert not list(tmp_path.iterdir())


def test_khronos_validator_finds_nothing(model, plain, full, tmp_path):
    need("node", (CONSUMERS / "node_modules").is_dir())
    assets = plain, full, *(model.generate("a tree", seed=1, faces=n, texture_size=128) for n in (200, 100_000))
    files = [asset.save(tmp_path / f"{n}.glb") for n, asset in enumerate(assets)]
    output = subprocess.check_output(["node", CONSUMERS / "validate.js", *files])
    assert [issues["messages"] for issues in json.loads(output)] == [[]] * 4


def test_blender_imports_glb_and_obj_upright_and_coloured(full, tmp_path):
    need("blender")
    files = [full.save(tmp_path / f"my chair.{extension}") for extension in ("glb", "obj")]
    command = ["blender", "--background", "--factory-startup", "--python", CONSUMERS / "blender_import.py", "--"]
    # The PATH keeps it from the virtual environment's Python.
    output = subprocess.check_output([*command, *files], text=True, env={"PATH": "/usr/bin:/bin"})
    mesh, (x, y, z) = full.mesh, full.mesh.bounds[1]
    colours = to_srgb(mesh.albedo(np.arange(len(mesh.faces)), np.full(mesh.faces.shape, 1 / 3)))
    for objects in map(json.loads(output.split("FOUND")[1].splitlines()[0]).get, map(str, files)):
        assert len(objects) == 3 + len(full.collision_parts)
        found = objects["Seat_LOD0"]
        np.testing.assert_allclose([found["low"], found["high"]], [(-x, -z, 0), (x, z, y)], atol=1e-5)
        assert (found["metallic"], found["roughness"]) == pytest.approx((0, 0.85))
        assert np.abs(found["colours"] - colours).mean() < 0.01
