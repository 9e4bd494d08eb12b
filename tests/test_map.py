"""What the map stage adds: named parts, prompts without objects, leeway, and regrown units."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import trimesh
from helpers import as_mesh

from textfield3d import TextField3DError
from textfield3d.data.album import Album
from textfield3d.data.captions import COLOURS, loose_caption, part_captions
from textfield3d.data.catalogue import catalogue
from textfield3d.data.dataset import Dataset
from textfield3d.data.loose_prompts import read_loose_prompts
from textfield3d.data.options import DataSettings
from textfield3d.data.prepare import prepare
from textfield3d.evaluation.likeness import chamfer_distance
from textfield3d.evaluation.obedience import part_colours
from textfield3d.model.architecture import FieldArchitecture
from textfield3d.model.heads import Leeway
from textfield3d.model.mapping import Mapping
from textfield3d.model.palettes import further_parts, seen_shares
from textfield3d.model.store import load_model
from textfield3d.model.text_field import NoisyTextField
from textfield3d.pipeline.meshing import build_mesh
from textfield3d.training.pairing import Pairing
from textfield3d.training.regrowth import regrow
from textfield3d.training.settings import resolve_settings
from textfield3d.training.texts import Texts
from textfield3d.training.train import train


def table(top, legs):
    board, post = trimesh.creation.box((3, 0.6, 3)), trimesh.creation.box((1, 2, 1)).apply_translation((0, -1.2, 0))
    board.visual.vertex_colors, post.visual.vertex_colors = top, legs
    return trimesh.util.concatenate([board, post])


@pytest.fixture(scope="module")
def furnished(clip, tmp_path_factory):
    """A table with named parts, a ball, and two prompts without objects."""
    assets, folder = tmp_path_factory.mktemp("assets"), tmp_path_factory.mktemp("dataset")
    table((52, 112, 200), (128, 80, 44)).export(assets / "table.ply")
    ball = trimesh.creation.icosphere(2)
    ball.visual.vertex_colors = (220, 30, 30)
    ball.export(assets / "ball.ply")
    (assets / "metadata.csv").write_text("file_name,parts\ntable.ply,top=#3470C8; legs = #80502c\n")
    (assets / "more.csv").write_text("prompt,like\nAn  Orb,a ball\na desk,a table\n")
    prepare(assets, folder, clip, settings=DataSettings(views=0, prompts="more.csv", held_out=0))
    return Dataset(folder)


def test_a_model_learns_named_parts_and_loose_prompts(furnished, tmp_path):
    changes = {"map": {"steps": 600, "regrowth_interval": 100}, "bind": {"steps": 0}}
    train(furnished.folder, tmp_path, resolve_settings("tiny", overrides=changes))
    generator = load_model(tmp_path)[0]

    def made(text):
        return build_mesh(generator.sample(furnished.embeddings([text])[0], 0, 0), 800, 64)

    words = {colour: word for word, colour in COLOURS.items()}
    asked = [
        one
        for one in furnished.items[1].captions
        if len(one.parts) == 2 and {*map(tuple, one.parts.values())} <= {*words}
    ]
    assert asked
    for caption in asked:
        wanted = as_mesh(shape := table(caption.parts["top"], caption.parts["legs"]))
        wanted = replace(wanted, colours=(shape.visual.vertex_colors[:, :3] / 255) ** 2.2)
        assert part_colours(made(caption.text), "table") == part_colours(wanted, "table"), caption.text
    for prompt, item in zip(("an orb", "a desk"), furnished.items, strict=True):
        assert chamfer_distance(made(prompt), furnished.mesh(item)) < 0.03


def test_a_part_whose_colour_is_not_in_its_mesh_is_named(furnished, tmp_path):
    folder = shutil.copytree(furnished.folder, tmp_path / "dataset")
    index = json.loads((folder / "dataset.json").read_text())
    index["items"][1]["parts"]["legs"] = [0, 255, 0]
    (folder / "dataset.json").write_text(json.dumps(index))
    settings = resolve_settings("tiny", overrides={"fit": {"steps": 1}, "map": {"steps": 1}, "bind": {"steps": 0}})
    with pytest.warns(
        UserWarning, match=r"1 named parts have a colour that their mesh lacks, such as legs in table\.ply"
    ):
        train(folder, tmp_path / "model", settings)


def test_part_captions_say_what_they_paint():
    captions = [one for seed in range(20) for one in part_captions("round table", "table", ["top", "legs"], str(seed))]
    plain = [one for one in captions if one.text.endswith("red legs") and "dark red" not in one.text]
    assert plain and all(one.parts["legs"] == COLOURS["red"] for one in plain)
    assert all(one.parts["top"] == one.colour or one.parts["legs"] == one.colour for one in captions if one.colour)
    assert part_captions("ball", "ball", [], "") == []


@pytest.mark.parametrize(
    ("cell", "parts"), [("#12 screws", {}), ("Top: #FF0000;", {"top": (255, 0, 0)}), ("top=#f00", None)]
)
def test_the_parts_column(tmp_path, cell, parts):
    trimesh.creation.box().export(tmp_path / "box.ply")
    (tmp_path / "metadata.csv").write_text(f"file_name,parts\nbox.ply,{cell}\n")
    if parts is None:
        with pytest.raises(TextField3DError, match=r"line 2: parts is .* write it like"):
            catalogue(tmp_path)
    else:
        assert catalogue(tmp_path).entries[0].parts == parts


def test_a_table_of_loose_prompts(tmp_path):
    (tmp_path / "prompts.csv").write_text('\ufeffPrompt;Like\r\n"A hatchet, small";an axe\r\n\r\na golden egg;\r\n```')
    prompts = read_loose_prompts(tmp_path / "prompts.csv")
    assert prompts == {"a hatchet, small": "an axe", "a golden egg": "a golden egg"}
    assert [loose_caption(text).colour for text in prompts] == [None, COLOURS["golden"]]


def test_a_loose_prompt_goes_to_the_object_that_looks_like_it(furnished):
    for owner in (0, 1):
        texts = Texts(furnished, NoisyTextField(24, FieldArchitecture()), "off")
        look = texts.centred(["an orb"]) + 0.8 * texts.centred(["a ball"])
        pictures = torch.cat([look, -look]).roll(owner, 0)[:, None]
        own_rows, before = len(texts), texts.weights.sum()
        Pairing(texts, Album(torch.arange(2), pictures, *[None] * 3), 5).adopt(0.25)
        assert texts.weights.sum() == pytest.approx(before / 0.75)
        assert texts.captions[own_rows].text == "an orb" and texts.owners[own_rows] == owner
        assert texts.weights[own_rows] > 100 * texts.weights[own_rows + 1]


def test_leeway_keeps_round_things_round():
    leeway = Leeway(4)
    leeway.root[0][-1].bias.data = 0.1 * torch.eye(3).flatten()
    coin, brick = torch.tensor([[1, 0.25, 1], [1, 0.3, 0.6]]).log()
    changes = leeway(torch.zeros(2, 4), torch.stack([coin, brick]), torch.tensor([[1.0, -9, 0]] * 2))
    np.testing.assert_allclose(changes.detach(), [[0.05, -0.15, 0.05], [0.1, -0.15, 0]], atol=1e-6)


def test_a_colour_spreads_until_it_is_the_main_one():
    parts = torch.zeros(4, 4, 4, dtype=torch.long)
    parts[1:3, 0, 1:3], parts[:, 3] = 1, 2  # a patch underneath, and a roof
    shares = seen_shares(-torch.ones(4, 4, 4), parts, torch.tensor([1, 0.5, 1]))
    assert shares[:3].tolist() == pytest.approx([0.36 / 1.12, 0, 0.76 / 1.12])
    for painted, further in ((0, [2]), (2, [])):
        assert further_parts(torch.arange(8) == painted, shares).nonzero()[:, 0].tolist() == further


def test_regrowth_gives_dead_units_to_the_objects_that_a_mapping_fails_on():
    torch.manual_seed(0)
    mapping, codes, conditions = Mapping(128, 8, 192, 200), torch.randn(60, 128), torch.zeros(60, 8)
    optimiser = torch.optim.Adam(mapping.parameters(), 5e-3)
    mapping.up.bias.data[120:] = -1e3
    for _ in range(150):
        optimiser.zero_grad()
        mapping.loss(codes[:20].repeat(4, 1), conditions[:20].repeat(4, 1)).backward()
        optimiser.step()

    alive = mapping.up.weight[:120].clone()
    assert regrow(mapping, codes, conditions, torch.arange(60.0), 0) >= 40
    x = mapping.mixed(0.5 * codes + 0.5 * torch.randn_like(codes), torch.full((60, 1), 0.5), conditions)
    awake = mapping.up(torch.rms_norm(x, x.shape[1:]))[:, 120:160] > 0
    assert awake[20:].any(1).float().mean() > 0.9
    assert awake.float().mean() < 0.08
    assert torch.equal(mapping.up.weight[:120], alive)
