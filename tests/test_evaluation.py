import json

import pytest
import torch
from helpers import run_cli
from PIL import Image

from textfield3d.evaluation.evaluate import evaluate
from textfield3d.evaluation.metrics import r_precision


def test_r_precision_counts_first_places():
    texts = torch.eye(100)
    half_wrong = torch.cat([texts[:50], texts[:50]])
    score = r_precision(torch.stack([texts, half_wrong]), texts)
    assert score.percent == 75
    assert (score.low, score.high) == pytest.approx((70.1, 79.9), abs=0.7)  # 1.96 standard errors


def test_report_has_the_baseline_and_sheets(tiny_model, dataset, tmp_path):
    (tmp_path / "prompts.txt").write_text("a plank\na ball\nA Ball\n")
    arguments = "--model", tiny_model, "--data", dataset, "--prompts", tmp_path / "prompts.txt", "--seeds", 1
    result = run_cli("evaluate", *arguments, "-o", tmp_path / "report")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Look-up baseline" in result.stdout
    assert json.loads((tmp_path / "report/report.json").read_text())["lookup_files"] == ["plank.ply", "ball.ply"]
    assert {Image.open(tmp_path / "report" / name).width for name in ("sheet.png", "lookup.png")} == {2 * 224}


def test_bundled_model_makes_what_is_asked(tmp_path):
    things = ["a toilet", "a pine tree", "a police car", "a sword", "a barrel", "a sofa", "a cow", "a burger"]
    (tmp_path / "prompts.txt").write_text("\n".join(things))
    assert evaluate(tmp_path, prompt_file=tmp_path / "prompts.txt", seeds=1).generated.percent >= 75
