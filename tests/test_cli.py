import json
import socket
import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_one_line_error, run_cli
from PIL import Image

from textfield3d import TextField3DError, read_mesh
from textfield3d.files import replace_file
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.views import render
from textfield3d.pipeline.prompts import read_prompts


def test_command_and_python_write_the_same_bytes(model, tmp_path):
    (tmp_path / "chair.glb").write_text("old")
    (tmp_path / "chair.png").write_text("the user's own")
    result = run_cli("generate", "a red armchair", "-o", "chair.glb", "--preview", "--json", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    made = json.loads(result.stdout)
    assert (tmp_path / made["path"]).read_bytes() == model.generate("a red armchair", seed=made["seed"]).to_glb()
    assert (tmp_path / "chair.png").read_text() == "the user's own"
    expected = render(read_mesh(tmp_path / "chair.glb"), Camera(elevation_degrees=25), 512)
    np.testing.assert_array_equal(Image.open(tmp_path / made["preview"]), expected)


def test_batches_get_safe_names_that_replace_nothing(tiny_model, tmp_path):
    (tmp_path / "list.txt").write_text("../A Ball?\n\na ball\n")
    options = "--count", 2, "--seed", 4, "--model", tiny_model, "--texture-size", 64
    assert run_cli("generate", "--prompts", "list.txt", "-o", "props", *options, cwd=tmp_path).returncode == 0
    assert {path.name for path in (tmp_path / "props").iterdir()} == {
        "manifest.jsonl",
        *(f"a-ball-{end}.glb" for end in ("4", "5", "4-2", "5-2")),
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["", "-o", "a.glb"], "prompt is empty"),
        (["-o", "a.glb"], "either a prompt or --prompts"),
        (["a cup", "-o", "a.xyz"], "unknown extension .xyz"),
        (["a cup", "-o", "cup"], "no extension"),
        (["a cup", "-o", "out/", "--format", "fbx"], "unknown extension .fbx"),
        (["a cup", "-o", "a.glb", "--format", "obj"], "extension must match"),
        (["a cup", "-o", "a.stl", "--lods", "2"], "STL cannot hold lods; use one of glb, obj, usdz"),
        (["a cup", "-o", "a.ply", "--collider"], "PLY cannot hold a collider"),
        (["a cup", "-o", "file/a.glb"], "cannot write in file"),
        (["--prompts", "lost.txt"], "lost.txt"),
        (["a cup", "--model", "."], "no model.json"),
        (["a cup", "--model", "./lost"], "no such folder"),
        (["a cup", "--device", "abacus"], "abacus"),
        (["a cup", "--faces", "many"], "--faces"),
        (["a", "red", "cup"], "extra argument"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    assert_one_line_error(run_cli("generate", *arguments, cwd=tmp_path), cause)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_first_run_without_a_network(tmp_path):
    with socket.socket() as deaf:  # Bound but not listening, so connections are refused.
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        result = run_cli("generate", "a cup", "-o", tmp_path / "a.glb", **hub)
    assert_one_line_error(result, "needs a network connection")
    assert not (tmp_path / "a.glb").exists()


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(TextField3DError, match="cannot write"):
        replace_file(tmp_path / "taken", b"data")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_the_command_starts_without_heavy_imports():
    code = "import sys, textfield3d.cli; print({'torch', 'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffa cup, tall \r\n\r\n# kitchen\r\n\ta\u00a0 café\r\n\x1a"),
        ("a.txt", "a cup, tall\ra cafe\u0301"),
        ("a.CSV", 'Prompt\n"a cup, tall"\n\na café\n'),
        ("a.csv", "prompt\na cup, tall\na café\n"),
        ("a.csv", "Props for level 2\nid;prompt;remarks\n1;a cup, tall;\n2;a café;urgent\n"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*columns that set nothing")
def test_prompt_files_however_they_were_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_prompts(tmp_path / name) == ["a cup, tall", "a café"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prompt,size,Size (cm)\na door,2,5\n", "two columns for size"),
        ("prompt,size\na cup,\n,2\n", "line 3: .* empty"),
    ],
)
def test_prompt_tables_that_cannot_be_followed(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(TextField3DError, match=cause):
        read_prompts(tmp_path / "a.csv")


def test_a_narrow_pipe_takes_any_prompt(tiny_model, tmp_path):
    result = run_cli("generate", "球", "--seed", 0, "--model", tiny_model, cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert result.stdout.startswith("\\u7403-0.glb")
    assert (tmp_path / "球-0.glb").exists()


def test_an_unfamiliar_prompt_is_made_with_a_warning(tmp_path):
    result = run_cli("generate", "a harp", "--count", 2, "--texture-size", 64, "--json", "-o", f"{tmp_path}/")
    first, _ = map(json.loads, result.stdout.splitlines())
    nearest = "; ".join(first["nearest_known"])
    assert result.stderr == f"warning: 'a harp' is far from what the model learned; nearest are: {nearest}\n"
    assert result.returncode == 0 and nearest and len(read_mesh(first["path"]).faces)
