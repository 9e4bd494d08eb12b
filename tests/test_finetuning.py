import hashlib
import shutil

import numpy as np
import pytest
import torch
import trimesh
from helpers import assert_one_line_error, run_cli, surface_colours, welded
from PIL import Image

import textfield3d
from textfield3d import TextField3DError
from textfield3d.data.prepare import prepare
from textfield3d.evaluation.likeness import chamfer_distance, main_colour
from textfield3d.geometry.views import render
from textfield3d.model.store import BUNDLED
from textfield3d.training.memory import Memory
from textfield3d.training.networks import Start
from textfield3d.training.schedule import fill
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train

SMALL = {"seed": 0, "faces": 1500, "texture_size": 128}


def contents(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def folder_of(folder, **shapes):
    folder.mkdir()
    for name, (shape, colour) in shapes.items():
        shape.visual.vertex_colors = colour
        shape.export(folder / f"{name}.ply")
    return folder


def cross():
    return trimesh.util.concatenate([trimesh.creation.box(np.roll((3, 0.8, 0.8), axis)) for axis in range(3)])


def test_the_bundled_model_learns_a_new_thing_and_keeps_the_old(model, tmp_path):
    assets = folder_of(tmp_path / "assets", zorblat=(cross(), (130, 50, 180)))
    short = "[fit]\nsteps = 120\n[map]\nsteps = 150\nbatch_size = 32\n[bind]\nsteps = 20\nbatch_size = 16\npictures = 4"
    (tmp_path / "short.toml").write_text(short)
    untouched = contents(assets), contents(BUNDLED)
    result = run_cli(
        "train", assets, "--from", "bundled", "--config", tmp_path / "short.toml", "-o", tmp_path / "model"
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert Image.open(tmp_path / "model/before-and-after.png").size == (224, 3 * 256)
    assert untouched == (contents(assets), contents(BUNDLED))

    tuned = textfield3d.load(tmp_path / "model")
    for prompt, colour in (("a zorblat", "purple"), ("a yellow zorblat", "yellow")):
        mesh = tuned.generate(prompt, **SMALL).mesh
        assert chamfer_distance(mesh, textfield3d.read_mesh(assets / "zorblat.ply")) < 0.025
        assert main_colour(mesh) == colour
    known = ["a toilet", "a banana", "a fire hydrant", "a police car", "a spider"]
    pictures = model.encoder.embed_images([render(tuned.generate(prompt, **SMALL).mesh) for prompt in known])
    assert (pictures @ model.encoder.embed_texts(known).T).argmax(1).tolist() == [0, 1, 2, 3, 4]


def test_fine_tuning_twice_keeps_every_object(tiny_model, tmp_path):
    settings, start = resolve_settings("tiny"), Start.load(str(tiny_model))
    for name, shape in (("cross", cross()), ("ring", trimesh.creation.torus(1, 0.3))):
        assets = folder_of(tmp_path / name, **{name: (shape, (200, 200, 30))})
        own = settings.model_copy(update={"architecture": start.generator.sizes})
        train(assets, tmp_path / f"with-{name}", own, start=start)
        start = Start.load(str(tmp_path / f"with-{name}"))
    assert start.memory.files == ["ball.ply", "cone.ply", "plank.ply", "cross.ply", "ring.ply"]

    first = Start.load(str(tiny_model))
    codes = first.memory.w1[:, :-3]
    assert torch.equal(first.generator.backbone(codes), start.generator.backbone(codes))
    model = textfield3d.load(start.folder)
    for name in ("cross", "ring"):
        truth = textfield3d.read_mesh(tmp_path / name / f"{name}.ply")
        assert chamfer_distance(model.generate(f"a {name}", **SMALL).mesh, truth) < 0.04
    ball = model.generate("a ball", **SMALL).mesh
    assert welded(ball.vertices, ball.faces).volume == pytest.approx(np.pi / 6, rel=0.25)
    assert surface_colours(ball)[1].mean(0).argmax() == 0


def test_generating_never_needs_the_memory(tiny_model, tmp_path):
    copy = shutil.copytree(tiny_model, tmp_path / tiny_model.name)  # A file records the folder's name.
    (shard,) = copy.glob("memory-*")
    shard.unlink()
    assert len({textfield3d.load(one).generate("a ball", **SMALL).to_glb() for one in (tiny_model, copy)}) == 1
    with pytest.raises(TextField3DError, match="is missing"):
        Memory.load(copy)


def test_neither_the_assets_nor_the_base_model_can_be_the_output(assets, tiny_model):
    assert_one_line_error(run_cli("train", assets, "--from", tiny_model, "-o", tiny_model / "more"), "never written")
    assert_one_line_error(run_cli("train", assets, "--from", tiny_model, "-o", assets), "never written")


def test_a_dataset_without_its_meshes_still_learns_text(assets, clip, tmp_path):
    prepare(shutil.copytree(assets, tmp_path / "assets"), tmp_path / "dataset", clip)
    shutil.rmtree(tmp_path / "assets")
    settings = resolve_settings("tiny", overrides={"fit": {"steps": 3}, "map": {"steps": 3}})
    with pytest.warns(UserWarning, match="will not learn pictures: .* is missing"):
        assert train(tmp_path / "dataset", tmp_path / "model", settings).done == {"fit": 3, "map": 3}


def test_minutes_count_the_time_that_preparing_took():
    paces = {"fit": 0.1, "map": 0.05, "pictures": 0.07, "bind": 0.04}
    planned = {spent: sum(paces[name] * n for name, n in fill(10, spent, paces, True).items()) for spent in (60, 900)}
    assert 540 < 60 + planned[60] < 580
    assert planned[900] == pytest.approx(150, abs=1)
