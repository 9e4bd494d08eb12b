import math

import numpy as np
import pytest
import torch
from helpers import ROOT, assert_closed, small_paper_settings, surface_colours
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import textfield3d
from textfield3d import TextField3DError
from textfield3d.data.dataset import Dataset
from textfield3d.model.store import load_model
from textfield3d.storage import read_tensors
from textfield3d.team import Team
from textfield3d.training.networks import Start
from textfield3d.training.settings import resolve_settings
from textfield3d.training.texts import info_nce
from textfield3d.training.train import train
from textfield3d.training.trainer import Trainer

PLAIN = {"colour", "mask"}
TERMS = {
    "get3d": PLAIN,
    "table2-a": PLAIN,
    "table2-b": PLAIN | {"l_img"},
    "table2-c": PLAIN | {"l_img", "l_txt"},
    "table2-d": PLAIN | {"l_img", "l_txt", "points"},
    "table6-img": PLAIN | {"l_img"},
    "table6-txt": PLAIN | {"l_txt"},
    "c6-separate": {"colour_camera", "colour_text", "mask_camera", "mask_text", "l_img", "l_txt", "points"},
    "c6-depth": {"colour", "nearness", "l_img", "l_txt"},
}


def logged(model):
    return {
        tag.removeprefix("adversarial/")
        for tag in EventAccumulator(str(model / "training/logs")).Reload().Tags()["scalars"]
    }


def stage_of(dataset, folder, settings):
    trainer = Trainer(Dataset(dataset), folder, settings, None, Team(), None)
    return trainer, trainer._stage("adversarial")


@pytest.mark.parametrize("config", TERMS)
def test_each_experiment_trains_its_own_terms_and_exports(paper_dataset, tmp_path, config):
    train(paper_dataset, tmp_path, small_paper_settings(config))
    judges = TERMS[config] - {"l_img", "l_txt"}
    always = {"sdf", "emptiness", "coverage", "variance", "variance_spread"}
    assert logged(tmp_path) - always == TERMS[config] | {
        f"{k}_{name}" for k in ("discriminator", "r1") for name in judges
    }
    model = textfield3d.load(tmp_path)
    ball, cone = (model.generate(prompt, seed=0, faces=200, texture_size=64).mesh for prompt in ("a ball", "a cone"))
    assert_closed(ball.vertices, ball.faces)
    assert len(ball.faces) <= 200
    assert np.array_equal(ball.vertices, cone.vertices) == (config == "get3d")


@pytest.mark.parametrize("config", sorted((ROOT / "configs").glob("*.toml")), ids=lambda path: path.stem)
def test_every_settings_file_is_valid(config):
    preset = "laptop" if config.stem.startswith(("noise", "bundled")) else "paper"
    assert resolve_settings(preset, [config]).steps


def test_taps3d_tunes_an_unconditional_run_against_its_frozen_discriminators(paper_dataset, tmp_path):
    train(paper_dataset, tmp_path / "get3d", small_paper_settings("get3d"))
    settings, start = small_paper_settings("get3d", "table5-taps3d"), Start.load(str(tmp_path / "get3d"))
    train(paper_dataset, tmp_path / "taps3d", settings, start=start)
    before, after = (read_tensors(tmp_path / run / "training/checkpoint.safetensors") for run in ("get3d", "taps3d"))
    judges = [name for name in before if name.startswith("discriminators.")]
    assert judges and all(torch.equal(before[name], after[name]) for name in judges)
    assert 0 < (before["generator.backbone.constant"] - after["generator.backbone.constant"]).abs().max() < 0.05
    assert "l_img" in logged(tmp_path / "taps3d")

    start.checkpoint.unlink()
    with pytest.raises(TextField3DError, match="frozen needs the same discriminators"):
        train(paper_dataset, tmp_path / "other", settings, start=start)


def test_the_stage_polishes_only_the_shared_layers_of_a_fitted_model(tiny_model, paper_dataset, tmp_path):
    start, changes = Start.load(str(tiny_model)), {"fit": {"steps": 0}, "map": {"steps": 0}}
    changes["adversarial"] = {"anchor_weight": 1, "colour_moves_vertices": True, "detail_weight": 1}
    settings = resolve_settings("tiny", [ROOT / "tests/data/smallest.toml"], changes, start.generator.sizes)
    train(paper_dataset, tmp_path, settings, start=start)
    before, after = start.generator.state_dict(), load_model(tmp_path)[0].state_dict()
    moved = {name.split(".")[1] for name in before if not torch.allclose(before[name], after[name], atol=1e-6)}
    assert moved == {"refine", "decoder", "head"}
    assert {"anchor", "detail", "discriminator_detail"} <= logged(tmp_path)
    assert surface_colours(textfield3d.load(tmp_path).generate("a ball", seed=0).mesh)[1].mean(0).argmax() == 0


def test_discriminators_alone_teach_a_colour(assets, clip, tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/ball.ply").write_bytes((assets / "ball.ply").read_bytes())
    settings = small_paper_settings(
        "get3d", adversarial={"steps": 200, "rate": 0.01, "discriminators": {"rate": 0.01, "r1_gamma": 0.1}}
    )
    train(tmp_path / "assets", tmp_path / "model", settings, encoder=clip)
    mesh = textfield3d.load(tmp_path / "model").generate("anything", seed=0).mesh
    np.testing.assert_allclose(surface_colours(mesh)[1].mean(0), np.array([220, 30, 30]) / 255, atol=0.2)


def test_info_nce_ignores_repeats_of_a_caption():
    texts = images = torch.eye(3)[[0, 0, 1]]
    expected = (2 * math.log(1 + 1 / math.e**2) + math.log(1 + 2 / math.e**2)) / 3
    assert info_nce(5 * texts, images, torch.tensor([7, 7, 3]), 0.5).item() == pytest.approx(expected)


def test_r1_is_lazy_and_the_model_is_the_running_average(paper_dataset, tmp_path):
    trainer, stage = stage_of(paper_dataset, tmp_path, small_paper_settings(adversarial={"average_half_life_steps": 1}))
    before = stage.trained[-1].detach().clone()
    assert "r1_mask" not in trainer._step(stage, "adversarial", 101, 1000)
    halfway = (before + stage.trained[-1].detach()) / 2
    assert not torch.equal(before, halfway)
    stage.finish()
    torch.testing.assert_close(stage.trained[-1].detach(), halfway)
    assert trainer._step(stage, "adversarial", 102, 1000)["r1_mask"] > 0


def test_views_are_paired_only_with_captions_that_need_no_edit(dataset, tmp_path):
    settings = small_paper_settings("table2-a")
    _, stage = stage_of(dataset, tmp_path, settings)
    used = {caption.text for caption, weight in zip(stage.texts.captions, stage.weights, strict=True) if weight}
    colours = {text.split()[-2:][0] for text in used if text.endswith("ball")} & {
        "red",
        "blue",
        "green",
        "pink",
        "black",
    }
    assert {"a ball", "a red ball"} <= used
    assert colours == {"red"}
    assert len(used) < len(stage.texts.captions)
