import json
import shutil

import numpy as np
import pytest
import torch
from helpers import assert_one_line_error, run_cli, surface_colours, welded
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import textfield3d
from textfield3d import TextField3DError
from textfield3d.storage import read_tensors
from textfield3d.training.edits import recoloured
from textfield3d.training.networks import Start
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train


@pytest.fixture
def short(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text("[fit]\nsteps = 6\n[map]\nsteps = 6\n", "utf-8-sig")
    return resolve_settings("tiny", [path])


@pytest.mark.parametrize(
    ("prompt", "channel", "extents", "fullness"),
    [("a ball", 0, (1, 1, 1), np.pi / 6), ("a cone", 1, (1, 1, 1), np.pi / 12), ("a plank", 2, (1, 1 / 3, 1 / 3), 1)],
)
def test_tiny_preset_learns_its_objects(tiny_model, prompt, channel, extents, fullness):
    mesh = textfield3d.load(tiny_model).generate(prompt, seed=0, faces=1000, texture_size=128).mesh
    solid = welded(mesh.vertices, mesh.faces)
    np.testing.assert_allclose(solid.extents, extents, atol=0.12)
    assert solid.volume / solid.extents.prod() == pytest.approx(fullness, rel=0.2)
    points, colours = surface_colours(mesh)
    assert colours.mean(0).argmax() == channel
    # No light is baked in: each side is as bright as its opposite.
    for side in (points > np.median(points, 0)).T:
        assert colours[side, channel].mean() == pytest.approx(colours[~side, channel].mean(), abs=0.02)


def test_curves_and_sheets_are_logged(tiny_model):
    log = EventAccumulator(str(tiny_model / "training/logs")).Reload()
    for stage in ("fit", "map"):
        assert log.Scalars(f"{stage}/loss")[-1].value < log.Scalars(f"{stage}/loss")[0].value
        assert log.Images(f"{stage}/samples")


def test_other_runs_and_models_are_never_overwritten(tiny_model, dataset, short, tmp_path):
    with pytest.raises(TextField3DError, match=r"different settings \(fit.steps was 200 and is now 6\)"):
        train(dataset, tiny_model, short)
    shutil.copytree(tiny_model, tmp_path / "model", ignore=shutil.ignore_patterns("training"))
    with pytest.raises(TextField3DError, match="already holds a model"):
        train(dataset, tmp_path / "model", short)


def test_command_trains_from_assets_by_the_minute(assets, clip, tmp_path):
    result = run_cli(
        "train", assets, "-o", tmp_path, "--preset", "tiny", "--minutes", 0.01, "--encoder", clip, "--seed", 5
    )
    assert (result.returncode, result.stderr) == (0, "")
    record = json.loads((tmp_path / "model.json").read_text())["training"]
    assert (record["objects"], record["minutes"], record["settings"]["seed"]) == (3, 0.01, 5)
    assert record["done"] == record["steps"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[fit]\nstep = 5", "fit.step: there is no such"),
        ("[map]\nrate = -1", "map.rate"),
        ("[fit", "TOML"),
        ("[adversarial]\nimage_size = 48", "adversarial.image_size: it should be a power of two"),
        ("[adversarial.discriminators]\nshape_image = 'normal'", "adversarial.discriminators.shape_image"),
        ("[architecture]\nbackbone = 'style'", "fit.steps: it must be 0"),
        ("[data]\nembedded_views = 9", "data: embedded_views"),
        ("[fit]\nsteps = 0\n[map]\nsteps = 0\n[bind]\nsteps = 0", "steps: it is 0 in every stage"),
        ("[seed]\na = 1", "seed"),
    ],
)
def test_bad_settings_name_the_field(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(TextField3DError, match=cause):
        resolve_settings("tiny", [tmp_path / "a.toml"])


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"adversarial": {"steps": 1}}, "adversarial.image_size needs .* data.view_size of 512"),
        ({"adversarial": {"steps": 1, "image_size": 32}}, "adversarial.real_weight needs .* data.embedded_views"),
        ({"coverage": "renders"}, "coverage needs .* data.embedded_views"),
        ({"fit": {"steps": 0}}, "fit.steps cannot be 0"),
        ({"adversarial": {"steps": 1, "discriminators": {"frozen": True}}}, "frozen needs --from"),
        ({"encoder": "some/other"}, "prepared with the encoder .* some/other"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_any_work(dataset, tmp_path, overrides, cause):
    with pytest.raises(TextField3DError, match=cause):
        train(dataset, tmp_path / "model", resolve_settings("tiny", overrides=overrides))
    assert not (tmp_path / "model").exists()


def test_a_model_and_a_dataset_must_share_an_encoder(dataset, tmp_path):
    assert_one_line_error(run_cli("train", dataset, "--from", "bundled", "-o", tmp_path), "prepared with the encoder")
    assert_one_line_error(run_cli("evaluate", "--data", dataset, "-o", tmp_path), "prepared with the encoder")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("coverage", "narrows"), [("off", True), ("renders", False)])
def test_sigma_sinks_unless_it_must_cover_something(paper_dataset, tmp_path, coverage, narrows):
    settings = resolve_settings("tiny", overrides={"coverage": coverage, "fit": {"steps": 30}, "map": {"steps": 100}})
    train(paper_dataset, tmp_path, settings)
    variance = EventAccumulator(str(tmp_path / "training/logs")).Reload().Scalars("map/variance")[-1].value
    assert variance < 0.2 if narrows else variance > 1


def test_map_can_run_again_on_the_codes_of_an_earlier_run(tiny_model, dataset, assets, tmp_path):
    changes = {"fit": {"steps": 0}, "map": {"steps": 3}, "architecture": {"text_field": {"noise": "none"}}}
    settings, start = resolve_settings("tiny", overrides=changes), Start.load(str(tiny_model))
    train(dataset, tmp_path / "again", settings, start=start)
    before, after = (
        read_tensors(model / "training/checkpoint.safetensors") for model in (tiny_model, tmp_path / "again")
    )
    assert torch.equal(before["codes"], after["codes"])
    (tmp_path / "assets").mkdir()
    shutil.copy(assets / "plank.ply", tmp_path / "assets/ball.ply")
    with pytest.raises(TextField3DError, match="needs this dataset's codes"):
        train(tmp_path / "assets", tmp_path / "other", settings, start=start)


def test_recolouring_paints_the_body_and_its_shades_but_not_the_tyres():
    car = torch.tensor([[(0.05, 0.05, 0.05), (0.1, 0.2, 0.8), (0.07, 0.15, 0.6), (0.9, 0.9, 0.9)]])
    red = recoloured(car, torch.tensor([[0.45, 0.35, 0.1, 0.1]]), torch.tensor([(0.8, 0.0, 0.0)]))[0]
    torch.testing.assert_close(red[[0, 3]], car[0, [0, 3]])
    assert red[1].tolist() == pytest.approx([0.8, 0, 0])
    assert 0.5 < red[2, 0] < 0.8
