import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import ROOT, assert_closed, run_cli, small_paper_settings, surface_colours
from PIL import Image

import textfield3d
from textfield3d import TextField3DError
from textfield3d.cli import app
from textfield3d.data.dataset import Dataset
from textfield3d.geometry.views import render
from textfield3d.model.store import load_model
from textfield3d.pipeline.meshing import build_mesh
from textfield3d.storage import read_tensors
from textfield3d.training import trainer
from textfield3d.training.adversarial import Adversarial
from textfield3d.training.checkpoint import read_run
from textfield3d.training.networks import Start
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train

CHECKPOINT = "training/checkpoint.safetensors"
SMALLEST = ROOT / "tests/data/smallest.toml"


def all_stages():
    changes = {stage: {"steps": 4} for stage in ("fit", "map", "distil", "adversarial", "bind")}
    changes["adversarial"] |= {"anchor_weight": 1}
    return resolve_settings("tiny", [SMALLEST], changes)


def assert_same_weights(first, second):
    torch.testing.assert_close(read_tensors(first / CHECKPOINT), read_tensors(second / CHECKPOINT), rtol=0, atol=0)


@pytest.mark.parametrize(
    "settings", [all_stages(), small_paper_settings(adversarial={"chunk_size": 2})], ids=["stem", "style"]
)
def test_stopping_after_every_step_matches_an_unbroken_run(paper_dataset, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer.Trainer, "_sheet", lambda *_: np.zeros((1, 1, 3), np.uint8))
    train(paper_dataset, tmp_path / "whole", settings)
    save = trainer.save_checkpoint

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(trainer, "save_checkpoint", save_and_stop)
    for _ in range(1 + sum(settings.steps.values())):
        with pytest.raises(KeyboardInterrupt):
            train(paper_dataset, tmp_path / "broken", settings)
    train(paper_dataset, tmp_path / "broken", settings)
    assert_same_weights(tmp_path / "whole", tmp_path / "broken")


def test_a_killed_command_keeps_the_steps_that_its_minutes_became(paper_dataset, clip, tmp_path):
    arguments = ["train", paper_dataset, "--preset", "paper", "--config", SMALLEST, "--encoder", clip, "-o"]
    by_the_minute = [*arguments, tmp_path / "killed", "--minutes", 0.03]
    with subprocess.Popen([sys.executable, "-m", "textfield3d", *map(str, by_the_minute)]) as process:
        while process.poll() is None and not (tmp_path / "killed" / CHECKPOINT).exists():
            time.sleep(0.01)
        process.kill()
    planned = read_run(tmp_path / "killed" / CHECKPOINT)
    assert planned.done != planned.steps
    litter = tmp_path / "killed/training" / f".{'0' * 32}.tmp"
    litter.touch()

    assert run_cli(*by_the_minute).returncode == 0
    train(paper_dataset, tmp_path / "whole", small_paper_settings(adversarial={"steps": planned.steps["adversarial"]}))
    assert_same_weights(tmp_path / "whole", tmp_path / "killed")
    assert not litter.exists()


@pytest.mark.parametrize("poisoned", ["loss", "gradient"])
def test_a_non_finite_step_keeps_the_last_good_checkpoint(paper_dataset, tmp_path, monkeypatch, poisoned):
    step = Adversarial.step

    def spoiled(stage, number, factor):
        for update in step(stage, number, factor):
            if number == 2 and "sdf" in update.figures:
                (update.figures["sdf"] if poisoned == "loss" else stage.trained[-1].grad).fill_(torch.nan)
            yield update

    monkeypatch.setattr(Adversarial, "step", spoiled)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(TextField3DError, match="not finite"):
        train(paper_dataset, tmp_path, small_paper_settings(adversarial={"steps": 5}))
    assert read_run(tmp_path / CHECKPOINT).done["adversarial"] == 2
    assert all(tensor.isfinite().all() for tensor in read_tensors(tmp_path / CHECKPOINT).values())
    assert not (tmp_path / "model.json").exists()


def test_a_run_that_blows_up_ends_with_a_message(paper_dataset, tmp_path):
    settings = small_paper_settings(adversarial={"steps": 20, "rate": 1e30, "anchor_weight": 1})
    with pytest.raises(TextField3DError, match="not finite"):
        train(paper_dataset, tmp_path, settings)
    assert read_run(tmp_path / CHECKPOINT).done == {"adversarial": 0}


@pytest.mark.parametrize(
    ("version", "source", "prepared", "done"),
    [
        (1, "dataset", "dataset", {"fit": 30, "map": 0}),
        (2, "assets", "stopped/training/dataset", {"fit": 30, "map": 0}),
        (3, "assets", "stopped/training/dataset", {"fit": 60, "map": 30}),
    ],
)
def test_an_earlier_dataset_checkpoint_and_model_still_open(tmp_path, version, source, prepared, done):
    stored = shutil.copytree(ROOT / f"tests/data/version-{version}", tmp_path / "stored")
    points = Dataset(stored / prepared).points(0)
    radii = np.linalg.norm((points["cell"] + 0.5) / 256 - 0.5, axis=1)
    assert ((points["sdf"] < 0) == (radii < 0.445)).mean() > 0.9

    assert read_run(stored / "stopped" / CHECKPOINT).done == done
    for _ in range(2):
        run = train(stored / source, stored / "stopped", resolve_settings("tiny", [stored / "settings.toml"]))
        assert run.done == {"fit": 60, "map": 60}
    for model in ("stopped", "finished"):
        field = load_model(stored / model)[0].sample(Dataset(stored / prepared).embeddings(["a ball"])[0], 0, 0)
        mesh = build_mesh(field, 500, 64)
        np.testing.assert_allclose(np.linalg.norm(mesh.vertices - (0, 0.5, 0), axis=1).mean(), 0.5, atol=0.08)


def test_an_earlier_model_keeps_its_memory():
    memory = Start.load(str(ROOT / "tests/data/version-3/finished")).memory
    assert (memory.files, memory.names.texts, memory.names.embeddings.shape) == (["ball.ply"], [""], (1, 24))


@pytest.fixture
def version_4(tmp_path, monkeypatch):
    """Works in a copy, from which the files find their encoder."""
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/data/version-4", tmp_path / "stored"))


def assert_makes_the_ball_and_the_plank(folder):
    model, small = textfield3d.load(folder), {"seed": 0, "faces": 500, "texture_size": 64}
    for name, sides, channel in ("ball", (1, 1, 1), 0), ("plank", (1, 1 / 3, 1 / 3), 2):
        picture = Image.fromarray(render(textfield3d.read_mesh(f"assets/{name}.ply")))
        for asset in model.generate(f"a {name}", **small), model.generate(image=picture, **small):
            solid = assert_closed(asset.mesh.vertices, asset.mesh.faces)
            np.testing.assert_allclose(solid.extents, sides, atol=0.15)
            assert surface_colours(asset.mesh)[1].mean(0).argmax() == channel


def test_a_version_4_dataset_opens_whole(version_4):
    dataset, (held_out,) = Dataset(Path("dataset")), Dataset(Path("dataset"), "val").items
    assert [item.name for item in dataset.items] == ["ball", "plank"]
    assert (held_out.parts, dataset.prompts) == ({"body": [30, 200, 30]}, {"a globe": "a ball"})
    points = dataset.points(0)
    radii = np.linalg.norm((points["cell"] + 0.5) / 256 - 0.5, axis=1)
    assert ((points["sdf"] < 0) == (radii < 0.445)).mean() > 0.9
    np.testing.assert_allclose(dataset.surface(0).norm(dim=1), 0.4, atol=0.01)
    assert dataset.view(1, 1)[:3].sum((1, 2)).argmax() == 2
    embeddings = torch.cat([dataset.view_embeddings(0), dataset.embeddings(["a ball", "a globe"])])
    np.testing.assert_allclose(embeddings.norm(dim=1), 1, atol=0.01)


def test_a_version_4_model_opens_whole_and_generates(version_4):
    memory = Start.load("finished").memory
    assert (memory.files, memory.names.texts) == (["ball.ply", "plank.ply"], ["a ball", "a plank"])
    assert memory.pictures.shape == (2, 24)
    assert_makes_the_ball_and_the_plank("finished")


def test_a_version_4_checkpoint_resumes_in_the_middle_of_a_stage(version_4):
    stopped = Path("stopped")
    assert read_run(stopped / CHECKPOINT).done == {"fit": 200, "map": 300, "bind": 50}
    pictures = {path: path.read_bytes() for path in stopped.glob("training/pictures-*/*")}
    run = train(Path("dataset"), stopped, resolve_settings("tiny", [Path("settings.toml")]))
    assert run.done == {"fit": 200, "map": 300, "bind": 100}
    assert pictures and pictures == {path: path.read_bytes() for path in stopped.glob("training/pictures-*/*")}
    assert_makes_the_ball_and_the_plank(stopped)


def test_a_version_1_manifest_resumes_its_batch(version_4, capsys):
    before = sorted(Path("batch").iterdir())
    app(["generate", "--prompts", "props.csv", "--model", "finished", "-o", "batch/"], standalone_mode=False)
    assert capsys.readouterr().out.endswith("made earlier)\n")
    assert sorted(Path("batch").iterdir()) == before
