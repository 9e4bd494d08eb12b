import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import run_cli

import textfield3d
from textfield3d.pipeline.batch import Batch
from textfield3d.pipeline.destination import Destination
from textfield3d.pipeline.prompts import read_rows

SMALL = {"faces": 200, "texture_size": 64}


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return textfield3d.load(tiny_model)


def start(folder, table, previews=(), report=pytest.fail, **options):
    (folder / "list.csv").write_text(table, "utf-8")
    return Batch(
        folder / "list.csv", Destination(f"{folder}/out/", None, True, previews), None, 1, SMALL | options, report
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def listed(folder, name="manifest.jsonl"):
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


def test_rows_set_options_and_bad_ones_do_not_stop_the_rest(tiny_model, tmp_path):
    (tmp_path / "list.csv").write_text(
        "prompt,name,count,size,mass,format\n"
        "a ball,Ball,2,0.2,0.4,\n"
        "a plank,,,big,,\n"
        "a cone,ball-1,,,,\n"
        "a plank,../CON,,3,,obj\n"
        "a cone, a tall one,,,,,,7\n"
        "a cone,,0,,,\n"
    )
    command = "generate", "--prompts", "list.csv", "-o", "out", "--model", tiny_model, "--texture-size", 64
    result = run_cli(*command, "--density", 100, "--json", cwd=tmp_path)
    assert result.returncode == 1
    assert [line.removeprefix("error: list.csv ") for line in result.stderr.splitlines()] == [
        "line 3: size must be a number, not 'big'",
        "line 4: line 2 already has the name ball-1",
        "line 6: it has more cells than the header; quote text that has a ','",
        "line 7: count must be a whole number from 1 to 100,000, not 0",
    ]
    entries = listed(tmp_path / "out")
    assert [(one["path"], one["line"], one.get("mass"), one.get("density")) for one in entries] == [
        ("Ball-1.glb", 2, 0.4, None),
        ("Ball-2.glb", 2, 0.4, None),
        ("CON_asset.obj", 5, None, 100),
    ]
    meshes = [textfield3d.read_mesh(tmp_path / json.loads(line)["path"]) for line in result.stdout.splitlines()]
    assert [np.ptp(mesh.bounds, axis=0).max() for mesh in meshes] == pytest.approx([0.2, 0.2, 3])


def test_a_killed_command_resumes_without_duplicates(tiny_model, tmp_path):
    (tmp_path / "list.txt").write_text("a ball\na plank\na ball\n")
    command = "generate", "--prompts", "list.txt", "-o", "out/", "--model", str(tiny_model), "--count", "3", "--preview"
    with subprocess.Popen([sys.executable, "-m", "textfield3d", *command], cwd=tmp_path, stdout=subprocess.PIPE) as job:
        job.stdout.readline()
        job.kill()
    result = run_cli(*command, cwd=tmp_path)
    assert result.returncode == 0 and 1 <= result.stdout.count("made earlier") < 9
    entries = listed(tmp_path / "out")
    assert [one["seed"] - one["row_seed"] for one in entries] == [0, 1, 2] * 3
    files = {path.name for path in (tmp_path / "out").glob("[!.]*")}
    assert files == {"manifest.jsonl", *(one[key] for one in entries for key in ("path", "preview"))}
    assert len(files) == 19


def test_only_what_is_new_or_missing_is_made(tiny, tmp_path):
    def run(table, **options):
        return [is_new for _, is_new in start(tmp_path, table, **options).run(tiny, None)]

    assert run("prompt,count\na ball,1\na cone,1\n") == [True, True]
    first = contents(tmp_path / "out")
    next((tmp_path / "out").glob("a-cone*")).unlink()
    assert run("prompt,count\na ball,1\na cone,1\n") == [False, True]
    assert contents(tmp_path / "out") == first
    with (tmp_path / "out/manifest.jsonl").open("a") as manifest:
        manifest.write('{"path": "cut sho')
    assert run("count,prompt\n1,a plank\n2,a cone\n1,a ball\n") == [True, False, True, False]
    assert run("count,prompt\n1,a plank\n") == [False]
    assert run("count,prompt\n1,a plank\n", size=2) == [True]


def test_a_named_row_can_grow_and_gain_previews(tiny, tmp_path):
    list(start(tmp_path, "prompt,name\na ball,Ball\n").run(tiny, None))
    (tmp_path / "out/Ball.png").write_text("the user's own")
    for _ in range(2):
        made = [one for one, _ in start(tmp_path, "prompt,name,count\na ball,Ball,2\n", ["preview"]).run(tiny, None)]
    assert sorted(path.name for path in (tmp_path / "out").glob("*.glb")) == ["Ball-2.glb", "Ball.glb"]
    assert len({one["preview"] for one in made} - {str(tmp_path / "out/Ball.png")}) == 2
    assert len(list((tmp_path / "out").glob("*.png"))) == 3


def test_a_row_that_cannot_be_written_does_not_stop_the_rest(tiny, tmp_path):
    faults, table = [], "prompt,name,size\na ball,Speck.xml,0.0001\na cone,Cone,\n"
    ((made, _),) = start(tmp_path, table, report=faults.append, collider_parts=1).run(tiny, None)
    assert made["name"] == "Cone" and "line 2: the object is too small" in faults[0]


def test_a_name_that_passed_to_another_asset_is_not_taken_for_the_first(tiny, tmp_path):
    list(start(tmp_path, "prompt,name\na ball,thing\n").run(tiny, None))
    (tmp_path / "out/thing.glb").unlink()
    list(start(tmp_path, "prompt,name\na cone,thing\n").run(tiny, None))
    ((made, is_new),) = start(tmp_path, "prompt,name\na ball,thing\n").run(tiny, None)
    assert is_new and made["path"].endswith("thing-2.glb")


def test_another_programs_manifest_is_left_alone(tiny, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/manifest.jsonl").write_text('{"path": "mine"}\n[1]\n')
    for expected in (True, False):
        assert [is_new for _, is_new in start(tmp_path, "prompt\na ball\n").run(tiny, None)] == [expected]
    assert listed(tmp_path / "out") == [{"path": "mine"}, [1]]
    assert len(listed(tmp_path / "out", "manifest-2.jsonl")) == 1


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("size", "0,5", {"size": 0.5}),
        ("size", "1.250", {"size": 1.25}),
        ("size", "45 cm", {"size": 0.45}),
        ("Size (cm)", "45", {"size": 0.45}),
        ("Size [cm]", "2m", {"size": 2}),
        ("size in metres", ".5", {"size": 0.5}),
        ("size_in", "10", {"size": 0.254}),
        ("Mass_g", "1,250.5", {"mass": 1.2505}),
        ("MASS", "1.250,5 kg", {"mass": 1250.5}),
        ("mass", "1\u00a0200", {"mass": 1200}),
        ("mass", "5E-02", {"mass": 0.05}),
        ("faces", "5,000", {"faces": 5000}),
        ("Qty", "3.0", {"count": 3}),
        ("TextureSize", "512px", {"texture_size": 512}),
        ("collider", "FALSE", {"collider": False}),
        ("mix", "25%", {"mix": 0.25}),
        ("name", "007", {"name": "007"}),
        ("mass", "1,500", "two ways; write 1500 or 1.5"),
        ("faces", "5.000", "two ways; write 5000"),
        ("mass;size", "1.500;0,5", {"mass": 1500, "size": 0.5}),
        ("mass;size", "1,500;0,5", {"mass": 1.5, "size": 0.5}),
        ("mass;size", "1,500;0.5", {"mass": 1500, "size": 0.5}),
        ("mass;size;friction", "1.500;0,5;0.5", "two ways"),
        ("seed", "1.23457E+14", "lost digits"),
        ("size", "2 kg", "cannot be given in 'kg'"),
        ("size (yards)", "2", "cannot be given in 'yards'"),
        ("size", "6'", {"size": 1.8288}),
        ("size", "6'2", "cannot be given in"),
        ("size", "2 3", "must be a number"),
        ("size (mm)", "1.200", "two ways"),
        ("size (mm)", "1,200", {"size": 1.2}),
        ("Size (longest side)", "2", {"size": 2}),
        ("Size (longest side, in cm)", "2", {"size": 0.02}),
        ("size", "1.2.3", "must be a number"),
        ("size", "#N/A", "must be a number"),
    ],
)
def test_cells_as_spreadsheets_save_them(tmp_path, heading, cell, expected):
    (tmp_path / "a.csv").write_text(f"Prompt;{heading}\n# a remark\na cup;{cell}\nTotal;4\n", "utf-8")
    good, bad = read_rows(tmp_path / "a.csv")
    assert expected in bad[3] if isinstance(expected, str) else good == {3: {"prompt": "a cup", **expected}}


def test_a_column_that_sets_nothing_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("prompt,weight\na cup,2\n")
    with pytest.warns(UserWarning, match="columns that set nothing: weight"):
        assert read_rows(tmp_path / "a.csv").good == {2: {"prompt": "a cup"}}
