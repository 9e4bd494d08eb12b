import json
import shutil

import numpy as np
import pytest
import torch
from helpers import run_cli, surface_colours, welded
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import textfield3d
from textfield3d import TextField3DError
from textfield3d.storage import read_tensors
from textfield3d.training import trainer
from textfield3d.training.checkpoint import read_run
from textfield3d.training.edits import recoloured
from textfield3d.training.fit import Fit
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train

CHECKPOINT = "training/checkpoint.safetensors"


@pytest.fixture
def short(tmp_path):
    path = tmp_path / "short.toml"
    path.write_text("[fit]\nsteps = 6\n[map]\nsteps = 6\n", "utf-8-sig")
    return resolve_settings("tiny", path)


@pytest.mark.parametrize(
    ("prompt", "channel", "extents", "fullness"),
    [("a ball", 0, (1, 1, 1), np.pi / 6), ("a cone", 1, (1, 1, 1), np.pi / 12), ("a plank", 2, (1, 1 / 3, 1 / 3), 1)],
)
def test_tiny_preset_learns_its_objects(tiny_model, prompt, channel, extents, fullness):
    mesh = textfield3d.load(tiny_model).generate(prompt, seed=0, faces=1000, texture_size=128).mesh
    solid = welded(mesh.vertices, mesh.faces)
    np.testing.assert_allclose(solid.extents, extents, atol=0.12)
    assert solid.volume / solid.extents.prod() == pytest.approx(fullness, rel=0.2)
    assert surface_colours(mesh)[1].mean(0).argmax() == channel


def test_curves_and_sheets_are_logged(tiny_model):
    log = EventAccumulator(str(tiny_model / "training/logs")).Reload()
    for stage in ("fit", "map"):
        assert log.Scalars(f"{stage}/loss")[-1].value < log.Scalars(f"{stage}/loss")[0].value
        assert log.Images(f"{stage}/samples")


@pytest.mark.parametrize("stop_after", [3, 6, 9])
def test_resuming_matches_an_unbroken_run(dataset, short, tmp_path, monkeypatch, stop_after):
    monkeypatch.setattr(trainer, "sample_sheet", lambda *_: np.zeros((1, 1, 3), np.uint8))
    train(dataset, tmp_path / "whole", short)
    save = trainer.save_checkpoint

    def save_and_stop(path, run, *state):
        save(path, run, *state)
        if sum(run.done.values()) == stop_after:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer, "save_checkpoint", save_and_stop)
        train(dataset, tmp_path / "broken", short)
    train(dataset, tmp_path / "broken", short)
    torch.testing.assert_close(
        *(read_tensors(tmp_path / run / CHECKPOINT) for run in ("whole", "broken")), rtol=0, atol=0
    )


def test_a_non_finite_loss_keeps_the_last_checkpoint(dataset, short, tmp_path, monkeypatch):
    gradients, losses = Fit.gradients, iter([1, 1, float("nan")])
    monkeypatch.setattr(Fit, "gradients", lambda *arguments: gradients(*arguments) | {"loss": next(losses)})
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(TextField3DError, match="not finite"):
        train(dataset, tmp_path, short)
    assert read_run(tmp_path / CHECKPOINT).done["fit"] == 2


def test_other_runs_and_models_are_never_overwritten(tiny_model, dataset, short, tmp_path):
    with pytest.raises(TextField3DError, match="different settings"):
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
        ("[seed]\na = 1", "seed"),
    ],
)
def test_bad_settings_name_the_field(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(TextField3DError, match=cause):
        resolve_settings("tiny", tmp_path / "a.toml")


def test_recolouring_paints_the_body_and_its_shades_but_not_the_tyres():
    car = torch.tensor([[(0.05, 0.05, 0.05), (0.1, 0.2, 0.8), (0.07, 0.15, 0.6), (0.9, 0.9, 0.9)]])
    red = recoloured(car, torch.tensor([[0.45, 0.35, 0.1, 0.1]]), torch.tensor([(0.8, 0.0, 0.0)]))[0]
    torch.testing.assert_close(red[[0, 3]], car[0, [0, 3]])
    assert red[1].tolist() == pytest.approx([0.8, 0, 0])
    assert 0.5 < red[2, 0] < 0.8
