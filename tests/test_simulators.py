import json
from dataclasses import replace
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
import trimesh
from helpers import as_mesh, assert_closed, surface_colours

from benchmarks.simulators import FLOOR, drop_ball, misfit, scene, simulate, tilts
from textfield3d import TextField3DError
from textfield3d.export import mjcf, urdf
from textfield3d.export.collider import convex_parts
from textfield3d.export.inertia import inertia
from textfield3d.geometry.mesh import Mesh

both_formats = pytest.mark.parametrize("extension", ["xml", "urdf"])
AWKWARD = "a <b>table</b> --> & \"ça\" --- 桌子 ]]> ${1/0} \\-- 'x'"


@pytest.fixture(scope="module")
def table(model):
    return model.generate("a table", seed=0, size=1.5, texture_size=256, friction=0.3)


@pytest.fixture(scope="module")
def bowl(model):
    return model.generate("a bowl", seed=0, size=0.2, texture_size=256, mass=0.4)


def asking(asset, **changes):
    return replace(asset, request=replace(asset.request, **{"collider_parts": 1, **changes}))


def scaled(mesh, factor):
    return replace(mesh, vertices=mesh.vertices * factor)


def assert_usable(parts, most):
    assert 1 <= len(parts) <= most
    for part in parts:
        solid = assert_closed((part.vertices / np.abs(part.vertices).max()).astype(np.float32), part.faces)
        assert len(solid.vertices) == len(part.vertices) <= 64
        assert solid.volume == pytest.approx(solid.convex_hull.volume, rel=1e-4)


def test_inertia_of_a_turned_box_and_a_cone():
    pose = trimesh.transformations.compose_matrix(angles=(0.3, 0.5, 0.7), translate=(5, -2, 1))
    mass, centre, tensor = inertia(as_mesh(trimesh.creation.box((1, 2, 3), pose)), 10)
    assert mass == pytest.approx(60)
    assert centre == pytest.approx((5, -2, 1))
    assert tensor == pytest.approx(pose[:3, :3] @ np.diag([13, 10, 5]) @ pose[:3, :3].T * 60 / 12)

    mass, centre, tensor = inertia(as_mesh(trimesh.creation.cone(1, 2, 512)), 10, mass=4)
    assert mass == 4
    assert centre == pytest.approx((0, 0, 0.5))
    assert tensor == pytest.approx(4 * np.diag([3 / 20 + 3 / 20, 3 / 20 + 3 / 20, 3 / 10]), abs=1e-3)


@pytest.mark.parametrize(("most", "gap"), [(1, 0.2), (3, 0.1), (16, 0.015), (64, 0.015)])
def test_parts_are_convex_and_follow_the_mesh(bowl, most, gap):
    parts = convex_parts(bowl.mesh, most)
    assert_usable(parts, most)
    assert np.less(misfit(bowl.mesh, parts), (gap, 0.02)).all()
    assert Mesh.join(parts).bounds[0, 1] == 0


@pytest.mark.parametrize(("prompt", "faces"), [("a dead tree", 200), ("a rug", 5000), ("a ladder", 50_000)])
def test_thin_and_flat_things_get_parts(model, prompt, faces):
    asset = model.generate(prompt, seed=0, faces=faces, texture_size=256)
    assert_usable(asset.collision_parts, 16)
    assert misfit(asset.mesh, asset.collision_parts)[1] < 0.03


def test_separate_pieces_get_a_part_each():
    boxes = [as_mesh(trimesh.creation.box(bounds=[(x, 0, 0), (x + 1, 1, 1)])) for x in (0, 2, 5)]
    volumes = [assert_closed(part.vertices, part.faces).volume for part in convex_parts(Mesh.join(boxes), 16)]
    assert volumes == pytest.approx([1, 1, 1], abs=0.01)


def test_parts_depend_on_neither_size_nor_threads_and_are_found_in_silence(table, monkeypatch, capfd):
    expected = Mesh.join(table.collision_parts)
    for factor, threads in ((1, "3"), (1e-4 / 1.5, "1"), (1e4 / 1.5, "2")):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found = Mesh.join(convex_parts(scaled(table.mesh, factor), 16))
        assert np.array_equal(found.faces, expected.faces)
        assert np.abs(found.vertices / factor - expected.vertices).max() <= (factor != 1) * 1e-12
    assert capfd.readouterr() == ("", "")


def test_a_crash_in_coacd_is_a_one_line_error(table, tmp_path, monkeypatch):
    (tmp_path / "coacd.py").write_text("import os; os.write(2, b'terminate called\\n  Wrong clip\\n'); os._exit(134)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(TextField3DError, match=r"^CoACD failed on this mesh \(Wrong clip\); [^\n]+$"):
        convex_parts(table.mesh, 16)


def test_what_is_too_small_for_mujoco_is_refused(table, tmp_path):
    small = asking(replace(table, mesh=scaled(table.mesh, 0.01)))
    assert mujoco.MjModel.from_xml_path(str(small.save(tmp_path / "small.xml"))).nbody == 2
    with pytest.raises(TextField3DError, match="too small or light for MuJoCo"):
        replace(small, mesh=scaled(table.mesh, 0.0005)).save(tmp_path / "tiny.xml")


@both_formats
def test_a_table_stands_upright_on_its_legs(table, tmp_path, extension):
    world = scene([table.save(tmp_path / f"table.{extension}")]).compile()
    data = simulate(world, 3)
    assert tilts(data)[0] < 0.1
    assert np.abs(data.xpos[1]).max() < 0.002
    assert np.abs(data.qvel).max() < 0.001
    assert len({tuple(np.sign(contact.pos[:2])) for contact in data.contact}) == 4
    colliding = np.isin(np.arange(6), world.geom_group[-1]).astype(np.uint8)
    headroom = mujoco.mj_ray(world, data, np.array([0, 0, 0.01]), np.array([0.0, 0, 1]), colliding, 0, -1, None)
    assert headroom > table.mesh.bounds[1, 1] / 2


@both_formats
def test_a_ball_dropped_into_a_bowl_stays_in_it(bowl, tmp_path, extension):
    drop = drop_ball(bowl.save(tmp_path / f"bowl.{extension}"), bowl.mesh)
    assert drop.stayed
    assert drop.rest < 0.5
    assert not drop_ball(asking(bowl).save(tmp_path / f"lidded.{extension}"), bowl.mesh).stayed


@pytest.mark.parametrize("way", ["include", "xml", "urdf"])
def test_a_hundred_objects_load_into_one_scene(model, tmp_path, way):
    kinds = [model.generate(prompt, seed=0, faces=200, texture_size=64) for prompt in ("a crate", "a barrel")]
    extension = "urdf" if way == "urdf" else "xml"
    paths = [asking(kinds[n % 2], seed=n).save(tmp_path / "props" / f"{n}.{extension}") for n in range(100)]
    if way == "include":
        includes = "".join(f'<include file="props/{path.name}"/>' for path in paths)
        (tmp_path / "scene.xml").write_text(f"<mujoco>{FLOOR}{includes}</mujoco>")
        world = mujoco.MjModel.from_xml_path(str(tmp_path / "scene.xml"))
        world.qpos0[::7] = 1.5 * np.arange(100)
    else:
        world = scene(paths).compile()
    assert (world.nbody, world.njnt, world.nmesh) == (101, 100, 200)
    data = simulate(world, 0.2)
    assert tilts(data).max() < 2
    assert np.abs(data.xpos[:, 2]).max() < 0.01


@both_formats
def test_mujoco_gets_the_mass_inertia_and_visual_from_any_folder(table, bowl, tmp_path, monkeypatch, extension):
    monkeypatch.chdir(tmp_path)
    for asset in table, bowl:
        asset.save(f"my props/é 桌/thing {asset.name} ü.{extension}")
        (path,) = tmp_path.rglob(f"*{asset.name} ü.{extension}")
        world = mujoco.MjModel.from_xml_path(str(path.relative_to(tmp_path)))
        solid, body = assert_closed(asset.mesh.z_up().vertices, asset.mesh.faces), world.body(asset.name)
        solid.density = 0.4 / solid.volume if asset is bowl else 500
        axes = trimesh.transformations.quaternion_matrix(body.iquat)[:3, :3]
        assert body.mass == pytest.approx(solid.mass)
        assert body.ipos == pytest.approx(solid.center_mass, abs=1e-8)
        assert axes * body.inertia @ axes.T == pytest.approx(solid.moment_inertia, abs=1e-4 * body.inertia.max())
        visual = world.geom(f"{asset.name}_visual")
        assert visual.contype == visual.conaffinity == 0
        assert world.mesh_facenum[visual.dataid] == len(asset.mesh.faces)
        assert world.geom_contype.sum() == len(asset.collision_parts)


def test_friction_is_where_each_simulator_looks(table, tmp_path):
    world = mujoco.MjModel.from_xml_path(str(table.save(tmp_path / "table.xml")))
    assert set(world.geom_friction[world.geom_contype > 0, 0]) == {0.3}
    robot = ElementTree.parse(table.save(tmp_path / "table.urdf"))
    assert robot.find("link/contact/lateral_friction").get("value") == "0.3"
    assert [mu.text for mu in robot.find(f"gazebo[@reference='{table.name}']")] == ["0.3", "0.3"]


def test_mujoco_shows_the_textured_mesh_and_hides_the_hulls(table, tmp_path):
    world = mujoco.MjModel.from_xml_path(str(table.save(tmp_path / "table.xml")))
    assert list(mujoco.MjvOption().geomgroup[world.geom_group]) == [1] + [0] * len(table.collision_parts)
    assert world.mat_texid[world.geom_matid[0], mujoco.mjtTextureRole.mjTEXROLE_RGB] == 0
    assert np.array_equal(world.tex_data, table.mesh.textures[0].pixels.ravel())
    uvs = world.mesh_texcoord[world.mesh_facetexcoord[: world.mesh_facenum[0]]]
    assert np.abs(uvs - table.mesh.uvs[table.mesh.faces]).max() < 1e-6


@pytest.mark.parametrize("module", [mjcf, urdf])
def test_the_visual_is_read_back_z_up(table, tmp_path, module):
    stored = module.read_visual(table.save(tmp_path / f"table.{module.__name__[-4:]}"))
    for found, expected in zip(surface_colours(stored.upright("z")), surface_colours(table.mesh), strict=True):
        assert found == pytest.approx(expected, abs=1e-3)


def test_any_prompt_stays_text(table, tmp_path):
    asset = asking(table, prompt=AWKWARD)
    spec = mujoco.MjSpec.from_file(str(asset.save(tmp_path / "a.xml")))
    assert json.loads(spec.text(f"{asset.name}_record").data) == asset.record
    path = asset.save(tmp_path / "a.urdf")
    robot = ElementTree.parse(path, ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True)))
    assert json.loads(robot.getroot()[0].text.removeprefix(" TextField3D ")) == asset.record
    assert mujoco.MjModel.from_xml_path(str(path)).body(1).name == asset.name
