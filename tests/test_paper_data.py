import json
import re
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import trimesh
from helpers import ROOT, as_mesh, run_cli

from textfield3d import TextField3DError
from textfield3d.data.catalogue import catalogue
from textfield3d.data.dataset import Dataset
from textfield3d.data.observations import SURFACE_UNIT, mean_laplacian, observe
from textfield3d.data.options import DataSettings
from textfield3d.data.prepare import prepare
from textfield3d.data.splits import with_splits
from textfield3d.geometry.camera import training_camera
from textfield3d.geometry.mesh import Mesh


def test_views_and_points_show_one_object_in_the_papers_frame(dataset):
    data = Dataset(dataset)
    plank = [item.name for item in data.items].index("plank")
    points, cameras = data.surface(plank), data.row("cameras", plank)
    assert points.shape == (8192, 3)
    torch.testing.assert_close(points.abs().amax(0), torch.tensor([0.4, 0.4 / 3, 0.4 / 3]), atol=SURFACE_UNIT, rtol=0)
    assert cameras.shape == (8, 2)
    assert cameras.min() >= 0 and cameras[:, 1].max() <= 30
    assert not torch.equal(cameras, data.row("cameras", 0))
    for number, angles in enumerate(cameras.tolist()):
        view = data.view(plank, number)
        x, y, _ = (training_camera(*angles).project(points.numpy()) * 128).astype(int).T
        assert (view[3, y, x] > 0).float().mean() > 0.98
        assert view[3].sum() < 1.05 * (np.ptp(x) + 1) * (np.ptp(y) + 1)
        assert view[:3].sum((1, 2)).argmax() == 2


def test_a_cube_stays_inside_every_view():
    masks = observe(as_mesh(trimesh.creation.box()), DataSettings(views=32), 0).views[:, 3]
    assert masks[:, 64, 64].all()
    assert not masks[:, [0, -1]].any() and not masks[:, :, [0, -1]].any()


def test_laplacian_is_of_the_welded_mesh():
    sphere = trimesh.creation.icosphere(2, 50)
    smoothed = trimesh.smoothing.laplacian_calculation(sphere) @ sphere.vertices
    expected = np.linalg.norm(sphere.vertices - smoothed, axis=1).mean() * 0.8 / 100
    loose = Mesh.create(sphere.triangles.reshape(-1, 3), np.arange(3 * len(sphere.faces)).reshape(-1, 3))
    assert mean_laplacian(loose) == pytest.approx(expected)


def test_filters_report_what_they_drop_and_need_no_new_sampling(clip, tmp_path):
    ball, source = trimesh.creation.icosphere(2), tmp_path / "assets"
    source.mkdir()
    (ball + ball.copy().apply_translation((1.9, 0, 0))).export(source / "touching.ply")
    (ball + ball.copy().apply_translation((4, 0, 0))).export(source / "apart.ply")
    trimesh.creation.box().export(source / "cube.ply")
    assert prepare(source, tmp_path / "dataset", clip).skipped == {}
    result = run_cli(
        "prepare", source, "-o", tmp_path / "dataset", "--encoder", clip, "--single-objects", "--laplacian-filter"
    )
    assert "1 objects ready (0 new), 2 skipped" in result.stdout
    assert "apart.ply: the multi-object filter found 2 separate objects" in result.stderr
    assert "cube.ply: the Laplacian filter keeps scores from 1e-06 to 0.1, and it has 0.6" in result.stderr


def test_families_are_never_split_and_metadata_has_the_last_word(tmp_path):
    words = [f"{a}{b}ox" for a in "bcdfghjklmnpqrstvwz" for b in "aeiou"]
    for word in words:
        for variant in (f"{word}_01.obj", f"SM_{word.title()}_Red.glb", f"{word}-large-b.stl"):
            (tmp_path / variant).touch()
    entries = with_splits(catalogue(tmp_path)[0], 0.3)
    splits = {word: {entry.split for entry in entries if word in entry.file.lower()} for word in words}
    assert all(len(own) == 1 for own in splits.values())
    assert set.union(*splits.values()) == {"train", "val", "test"}
    assert sum(own == {"train"} for own in splits.values()) == pytest.approx(0.7 * len(words), abs=12)
    assert with_splits(catalogue(tmp_path)[0][:150], 0.3) == entries[:150]
    assert {entry.split for entry in with_splits(catalogue(tmp_path)[0][:9], 0.9)} == {"train"}

    (tmp_path / "metadata.csv").write_text("file_name,split\nbaox_01.obj,test\n")
    assert [entry.file for entry in with_splits(catalogue(tmp_path)[0], 0.3) if entry.split != "train"] == [
        "baox_01.obj"
    ]


def test_preparing_again_upgrades_a_version_1_dataset(clip, tmp_path):
    stored = shutil.copytree(ROOT / "tests/data/version-1", tmp_path / "stored")
    assert Dataset(stored / "dataset").settings.views == 0
    assert prepare(stored / "assets", stored / "dataset", clip).sampled == 1
    assert Dataset(stored / "dataset").view(0, 7)[3].max() == 1
    assert len(list((stored / "dataset/objects").iterdir())) == 1


def test_a_damaged_view_is_named(dataset, tmp_path):
    (shard,) = (shutil.copytree(dataset, tmp_path / "copy") / "objects").iterdir()
    shard.write_bytes(shard.read_bytes()[:-20] + bytes(20))
    with pytest.raises(TextField3DError, match=f"{shard.name} is damaged"):
        Dataset(tmp_path / "copy").view(2, 7)


def test_the_manuals_objaverse_script_makes_a_folder_that_prepare_reads(clip, tmp_path, monkeypatch):
    captions = {"0a1b" * 8: 'A red mug, with a "handle".', "77fe" * 8: "An old chair"}
    files = {uid: tmp_path / f"hf-objaverse-v1/glbs/000-00{n}/{uid}.glb" for n, uid in enumerate(captions)}
    for height, file in enumerate(files.values(), 1):
        file.parent.mkdir(parents=True)
        trimesh.creation.box((1, height, 1)).export(file)
    (tmp_path / "captions.json").write_text(json.dumps(captions))
    downloader = SimpleNamespace(
        BASE_PATH=str(tmp_path), load_objects=lambda uids, **_: {u: str(files[u]) for u in uids}
    )
    monkeypatch.setitem(sys.modules, "objaverse", downloader)
    monkeypatch.chdir(tmp_path)
    exec(re.search("```python(.*?)```", (ROOT / "docs/scaling.md").read_text("utf-8"), re.DOTALL)[1])

    prepare(tmp_path / "hf-objaverse-v1/glbs", tmp_path / "dataset", clip, settings=DataSettings(edits=False))
    found = [caption.text for item in Dataset(tmp_path / "dataset").items for caption in item.captions]
    assert found == [caption.lower() for caption in captions.values()]


def test_preparing_with_other_views_loses_none(assets, clip, tmp_path):
    sizes = [prepare(assets, tmp_path, clip, settings=DataSettings(view_size=size)).sampled for size in (32, 16, 32)]
    assert sizes == [5, 5, 0]
    assert Dataset(tmp_path).view(0, 0).shape == (4, 32, 32)
