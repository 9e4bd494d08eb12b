"""Two real processes on loopback."""

import json
import os
import socket
import subprocess
import sys

import torch
from helpers import ROOT, small_paper_settings

from textfield3d.data.dataset import Dataset
from textfield3d.evaluation.evaluate import evaluate

SMALLEST = ROOT / "tests/data/smallest.toml"


def torchrun(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = "torch.distributed.run", "--nproc-per-node", 2, "--master-addr", "127.0.0.1", "--master-port", port
    command = [sys.executable, "-m", *map(str, (*launcher, *arguments))]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_two_processes_prepare_the_same_dataset(assets, clip, paper_dataset, tmp_path):
    options = "--preset", "paper", "--config", SMALLEST, "--config", ROOT / "configs/c6-depth.toml", "--encoder", clip
    assert (
        torchrun("-m", "textfield3d", "prepare", assets, "-o", tmp_path, *options).count("5 objects ready (5 new)") == 1
    )
    assert len(list((tmp_path / "objects").iterdir())) == 2
    for split in ("train", "val"):
        shared, alone = Dataset(tmp_path, split), Dataset(paper_dataset, split)
        assert shared.settings == small_paper_settings("c6-depth").data
        for index in range(len(alone)):
            assert torch.equal(shared.view(index, 3), alone.view(index, 3))
            torch.testing.assert_close(shared.view_embeddings(index), alone.view_embeddings(index), atol=0.02, rtol=0)


def test_two_processes_see_different_samples_and_keep_the_same_weights(paper_dataset, tmp_path):
    torchrun(ROOT / "tests/train_in_team.py", paper_dataset, tmp_path)
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert first["weights"] == second["weights"]
    assert first["steps"] == second["steps"]
    assert first["last_random"] != second["last_random"]
    assert json.loads((tmp_path / "model/model.json").read_text())["training"]["done"] == first["steps"]


def test_two_processes_write_the_same_report(tiny_model, dataset, tmp_path):
    (tmp_path / "prompts.txt").write_text("a plank\na ball\na cone\n")
    options = "--model", tiny_model, "--prompts", tmp_path / "prompts.txt", "--data", dataset, "--seeds", 1
    torchrun("-m", "textfield3d", "evaluate", *options, "--measures", "novelty", "-o", tmp_path / "shared")
    alone = evaluate(
        tmp_path / "alone", str(tiny_model), tmp_path / "prompts.txt", dataset, seeds=1, measures=["novelty"]
    )
    shared = json.loads((tmp_path / "shared/report.json").read_text())
    assert shared["nearest_files"] == alone.nearest_files == ["plank.ply", "ball.ply", "cone.ply"]
    assert abs(shared["image_text"]["generated"]["value"] - alone.image_text["generated"].value) < 0.5
