import json
import re
import shutil

import numpy as np
import pytest
import scipy.linalg
import shapes
import torch
import trimesh
from helpers import ROOT, as_mesh, run_cli
from PIL import Image

from textfield3d import TextField3DError
from textfield3d.data.dataset import Dataset
from textfield3d.data.prepare import prepare
from textfield3d.evaluation import fitted, measures, obedience
from textfield3d.evaluation.evaluate import evaluate
from textfield3d.evaluation.judges import Judge
from textfield3d.evaluation.likeness import chamfer_distance, f_score, main_colour
from textfield3d.evaluation.metrics import frechet_distance, r_precision
from textfield3d.evaluation.shapes import occupancy, overlap
from textfield3d.geometry.colour import to_linear
from textfield3d.geometry.views import render


def test_r_precision_counts_first_places():
    texts = torch.eye(100)
    half_wrong = torch.cat([texts[:50], texts[:50]])
    score = r_precision(torch.stack([texts, half_wrong]), texts)
    assert score.percent == 75
    assert (score.low, score.high) == pytest.approx((70.1, 79.9), abs=0.7)  # 1.96 standard errors


def test_report_has_the_baseline_and_sheets(tiny_model, dataset, tmp_path):
    (tmp_path / "prompts.txt").write_text("a plank\na ball\nA Ball\n")
    arguments = "--model", tiny_model, "--data", dataset, "--prompts", tmp_path / "prompts.txt", "--seeds", 1
    arguments += "--measures", "R-Precision"
    result = run_cli("evaluate", *arguments, "-o", tmp_path / "report")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Look-up baseline" in result.stdout
    assert json.loads((tmp_path / "report/report.json").read_text())["lookup_files"] == ["plank.ply", "ball.ply"]
    assert {Image.open(tmp_path / "report" / name).width for name in ("sheet.png", "lookup.png")} == {2 * 224}


def test_bundled_model_makes_what_is_asked(tmp_path):
    things = ["a toilet", "a pine tree", "a police car", "a sword", "a barrel", "a sofa", "a cow", "a burger"]
    (tmp_path / "prompts.txt").write_text("\n".join(things))
    report = evaluate(tmp_path, prompt_file=tmp_path / "prompts.txt", seeds=1, measures=["judge"])
    assert report.generated.percent >= 75
    assert report.judged_prompts == ["a barrel"]


def test_frechet_distance_matches_the_textbook_formula():
    random = np.random.default_rng(0)
    first, second = (random.standard_normal((200, 6)) @ random.standard_normal((6, 6)) + n for n in range(2))
    a, b = np.cov(first.T), np.cov(second.T)
    expected = ((first.mean(0) - second.mean(0)) ** 2).sum() + np.trace(a + b - 2 * scipy.linalg.sqrtm(a @ b))
    found = frechet_distance(torch.tensor(first), torch.tensor(second))
    assert found.low < found.value == pytest.approx(expected.real)
    assert frechet_distance(torch.tensor(first[:4]), torch.tensor(first[:4])).value == pytest.approx(0, abs=1e-9)


def test_overlap_ignores_size_and_place():
    cube, ball = (occupancy(as_mesh(shape)) for shape in (trimesh.creation.box(), trimesh.creation.icosphere()))
    assert overlap(cube, occupancy(as_mesh(trimesh.creation.box(bounds=[(5, 5, 5), (95, 95, 95)])))) == 1
    assert overlap(cube, ball) == pytest.approx(np.pi / 6, abs=0.03)


def test_chamfer_distance_and_main_colour():
    ball = as_mesh(trimesh.creation.icosphere(3), colours=to_linear(np.array([0.1, 0.2, 0.6])))
    assert chamfer_distance(ball, as_mesh(trimesh.creation.icosphere(3, 40))) < 0.015
    assert 0.09 < chamfer_distance(ball, as_mesh(trimesh.creation.box())) < 0.14
    assert main_colour(ball) == "blue"


def test_the_judge_knows_imagenet_names_and_what_they_look_like(model):
    judge, picture = Judge(torch.device("cpu")), render(model.generate("a park bench", seed=0).mesh)
    assert judge.classes_named("A yellow School-Bus.") == {779}
    assert judge.classes_named("a crane") == {134, 517}
    verdicts = [
        judge.accepts(picture, prompt) for prompt in ("a park bench", "a school bus", "a dragon on a barrel cart")
    ]
    assert verdicts == [True, False, None]


@pytest.mark.parametrize(("name", "colour"), sorted(zip(shapes.SHAPES, shapes.COLOURS, strict=True)))
def test_the_procedural_judge_names_true_objects(name, colour):
    mesh = as_mesh(shapes.make_shape(name, 1.07), colours=to_linear(np.array(shapes.COLOURS[colour]) / 255))
    assert (shapes.shape_of(mesh)[0], shapes.colour_of(mesh)) == (name, colour)


def test_the_procedural_judge_names_no_blob():
    mesh = as_mesh(trimesh.creation.icosphere().apply_scale((1, 0.5, 0.8)))
    assert (shapes.shape_of(mesh)[0], shapes.colour_of(mesh)) == (None, None)


def test_the_full_report_has_every_measure_in_one_page(tiny_model, assets, clip, tmp_path, monkeypatch):
    monkeypatch.setattr(measures, "_LADDERS", (("a ball", "a big red ball"),))
    monkeypatch.setattr(measures, "_LADDER_SEEDS", 2)
    source = shutil.copytree(assets, tmp_path / "assets")
    (source / "metadata.csv").write_text("file_name,split\ncan.ply,test\npill.ply,test\n")
    prepare(source, tmp_path / "dataset", clip)
    (tmp_path / "prompts.txt").write_text("a plank\n<script>a tennis ball\n")
    report = evaluate(tmp_path / "report", str(tiny_model), tmp_path / "prompts.txt", tmp_path / "dataset", seeds=2)

    assert report.image_text.keys() == report.judge.keys() == {"generated", "lookup", "nine_shot", "lookup_nine_shot"}
    assert report.image_text["lookup_nine_shot"].value >= report.image_text["lookup"].value
    assert (report.nearest_files[0], report.frechet_objects) == ("plank.ply", 2)
    assert report.frechet.value > 0
    assert [(one.objects, one.known, one.category) for one in report.pictures.values()] == [(2, 0, None)] * 3
    assert report.pictures["bound"].colour.value == 100 > report.pictures["raw"].colour.value
    assert report.views.keys() == {"real_raw", "real_bound", "generated_raw", "generated_bound"}
    assert report.views["real_raw"].retrieval.value == 100
    assert report.novelty.low < 0.3
    assert 0 <= report.diversity.value < 1
    assert [rung.prompt for rung in report.ladders[0] if rung.variance > 0.1] == ["a ball", "a big red ball"]
    page = (tmp_path / "report/report.html").read_text("utf-8")
    assert all(value in page for _, value in report.figures())
    assert re.findall(r'(?:src|href)="([^,"]*)', page) == ["data:image/png;base64"] * 6
    assert "<script" not in page


@pytest.mark.parametrize(
    ("measure", "cause"), [("fid", "no measure 'fid'"), ("frechet", "test split"), ("diversity", "--seeds")]
)
def test_a_measure_that_cannot_be_taken_is_refused(tiny_model, dataset, tmp_path, measure, cause):
    with pytest.raises(TextField3DError, match=cause):
        evaluate(tmp_path, str(tiny_model), data=dataset, seeds=1, measures=[measure])


def test_f_score_is_the_share_of_surface_within_the_tolerance():
    cube = as_mesh(trimesh.creation.box())
    assert f_score(cube, as_mesh(trimesh.creation.box((3, 3, 3)).subdivide()), 0.01) == 1
    assert f_score(cube, as_mesh(trimesh.creation.icosphere()), 0.01) < 0.15
    # Two faces of six are 2% too far in.
    assert f_score(cube, as_mesh(trimesh.creation.box((1, 1, 0.96))), 0.01) == pytest.approx(0.68, abs=0.04)


def test_a_model_of_three_things_fits_them_and_only_copies(tiny_model, dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(fitted, "_VAGUE", ("a ball",))
    monkeypatch.setattr(fitted, "_SEEDS", 3)
    monkeypatch.setattr(fitted, "_TOLERANCE", 0.05)
    report = evaluate(tmp_path, str(tiny_model), data=dataset, seeds=1, measures=["fit", "variety"])
    fit, distinct, copies, designs = (one.value for one in report.probes.values())
    assert fit > 90 and (distinct, copies, designs) == (1, 100, 100)
    assert (tmp_path / "fit.png").exists() and (tmp_path / "variety-ball.png").exists()
    with pytest.raises(TextField3DError, match="need a model that was fitted to"):
        fitted.Fitted(None, ROOT / "tests/data/version-2/finished", Dataset(dataset), None)


def test_the_bundled_model_obeys_colours_and_named_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(obedience, "_OBJECTS", ("kettle", "tractor"))
    monkeypatch.setattr(obedience, "_COLOURS", ("red", "blue", "yellow"))
    monkeypatch.setattr(obedience, "_TWO_PARTS", 6)
    (tmp_path / "prompts.txt").write_text("a toilet\na banana\n")
    report = evaluate(tmp_path / "report", None, tmp_path / "prompts.txt", seeds=1, measures=["colours", "parts"])
    assert len(report.probes) == 5
    assert min(one.value for one in report.probes.values()) > 80
