import io
import json

import numpy as np
import pytest
import torch
from helpers import assert_closed, assert_one_line_error, run_cli, small_paper_settings
from PIL import Image

import textfield3d
from textfield3d import TextField3DError
from textfield3d.data.backdrops import cluttered_backdrop
from textfield3d.data.staging import cut_outs, stage
from textfield3d.evaluation.likeness import main_colour
from textfield3d.evaluation.shapes import occupancy, overlap
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.views import render
from textfield3d.model.palettes import repainted
from textfield3d.model.store import load_model
from textfield3d.pipeline.albedo import subject_colours
from textfield3d.storage import read_tensors
from textfield3d.training.bind import binding_losses
from textfield3d.training.networks import Start
from textfield3d.training.settings import BindSettings
from textfield3d.training.train import train

SMALL = {"seed": 0, "faces": 1500, "texture_size": 128}
THINGS = ["a red sofa", "a green pine tree", "a white toilet", "a blue car"]


@pytest.fixture(scope="module")
def cut_out(model):
    return {
        thing: cut_outs(model.generate(thing, seed=1, texture_size=256).mesh, [Camera(40, 20)])[0] for thing in THINGS
    }


def laid_on(picture, view, corner):
    picture.paste(view, corner, view)
    return picture


def named(model, mesh):
    """Which of THINGS the mesh looks most like."""
    texts = model.encoder.embed_texts([thing.split(maxsplit=2)[2] for thing in THINGS])
    return THINGS[int((model.encoder.embed_images([render(mesh)]) @ texts.T).argmax())]


@pytest.mark.parametrize("thing", THINGS)
@pytest.mark.parametrize("setting", ["transparent", "small on white", "small in clutter"])
def test_a_picture_gives_its_object_in_its_colour(model, cut_out, thing, setting):
    picture = cut_out[thing]
    if setting == "small on white":
        picture = laid_on(Image.new("RGB", (3000, 1200), "white"), picture, (2200, 200))
    elif setting == "small in clutter":
        backdrop = cluttered_backdrop(700, np.random.default_rng(3), [])
        picture = laid_on(Image.fromarray(to_bytes(backdrop)), picture, (330, 120))
    mesh = model.generate(image=picture, **SMALL).mesh
    assert_closed(mesh.vertices, mesh.faces)
    assert (named(model, mesh), main_colour(mesh)) == (thing, thing.split()[1])


def test_words_amend_a_picture(model, cut_out):
    plain, blue, tall = (
        model.generate(words, image=cut_out["a red sofa"], **SMALL).mesh
        for words in (None, "this, in blue", "make it taller")
    )
    assert [main_colour(mesh) for mesh in (plain, blue, tall)] == ["red", "blue", "red"]
    assert overlap(occupancy(plain), occupancy(blue)) > 0.97
    assert tall.bounds[1, 1] > 1.2 * plain.bounds[1, 1]


def test_a_path_a_pil_image_and_the_command_give_the_same_bytes(model, cut_out, tmp_path):
    path = tmp_path / "My Sofa.png"
    cut_out["a red sofa"].save(path)
    result = run_cli("generate", "--image", path, "--camera", 40, 20, "--seed", 3, "--json", "-o", f"{tmp_path}/")
    assert (result.returncode, result.stderr, json.loads(result.stdout)["camera"]) == (0, "", [40, 20])
    data = (tmp_path / "my-sofa-3.glb").read_bytes()
    assert all(model.generate(image=one, camera=(40, 20), seed=3).to_glb() == data for one in (path, Image.open(path)))
    assert b"sofa" not in data[:2000].lower()


def test_a_photo_stored_sideways_gives_the_upright_result(model, cut_out):
    upright, file, tags = cut_out["a blue car"], io.BytesIO(), Image.Exif()
    tags[0x0112] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save(file, "PNG", exif=tags)
    assert model.generate(image=Image.open(file), **SMALL).to_glb() == model.generate(image=upright, **SMALL).to_glb()


def test_the_best_of_several_is_made_again_by_its_seed(model, cut_out):
    best = model.generate(image=cut_out["a blue car"], best_of=2, **SMALL)
    assert model.generate(image=cut_out["a blue car"], **SMALL | {"seed": best.request.seed}).to_glb() == best.to_glb()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--image", "blank.png"], "blank"), (["--image", "no.png"], "no.png"), (["a cat", "--camera", 0, 0], "image")],
)
def test_a_bad_picture_gets_one_line_and_no_file(tmp_path, arguments, cause):
    Image.new("RGB", (64, 64), "white").save(tmp_path / "blank.png")
    assert_one_line_error(run_cli("generate", *arguments, "-o", "a.glb", cwd=tmp_path), cause)
    assert not (tmp_path / "a.glb").exists()


@pytest.mark.parametrize("camera", [(0,), (0, 91), (float("nan"), 0), "front", 5])
def test_a_bad_camera_is_refused(model, cut_out, camera):
    with pytest.raises(TextField3DError, match="camera must be"):
        model.generate(image=cut_out["a blue car"], camera=camera)


def test_staged_pictures_show_the_object_where_the_mask_says(assets):
    staged = stage(textfield3d.read_mesh(assets / "plank.ply"), 20, [], np.random.default_rng(0))
    small = np.stack([Image.fromarray(picture).reduce(8) for picture in staged.pictures]).astype(int)
    blue = small[..., 2] > small[..., :2].max(-1) + 40
    assert blue[staged.masks > 0.9].mean() > 0.5 > 0.15 > blue[staged.masks == 0].mean()


def test_shading_and_background_are_left_out_of_the_colours():
    pixels, chances = np.full((224, 224, 3), (90, 140, 60), np.uint8), np.zeros((14, 14), np.float32)
    pixels[40:180, 40:180] = np.linspace(0.6, 1, 140)[:, None, None] * (230, 120, 30)
    chances[2:12, 2:12] = 0.8
    palette, shares = subject_colours(pixels, chances)
    assert shares[0] > 0.95
    np.testing.assert_allclose(palette[0] * 255, (230, 120, 30), atol=12)


def test_leaves_stay_green_though_the_trunk_be_larger():
    brown, green, dark_brown, lime = torch.tensor([(0.5, 0.3, 0.1), (0.1, 0.6, 0.1), (0.3, 0.2, 0.1), (0.5, 0.9, 0.1)])
    tree, seen, shares = torch.stack([brown, green]), torch.stack([lime, dark_brown]), torch.tensor([0.55, 0.45])
    assert torch.equal(repainted(tree, shares, seen, shares), seen.flip(0))
    assert torch.equal(repainted(tree, shares, seen, torch.tensor([1.0, 0])), torch.stack([lime, lime]))


def test_l_bind_on_codes_that_are_bound_perfectly():
    codes = torch.eye(4)
    losses = binding_losses(BindSettings(temperature=1), codes, codes, (codes, codes), torch.arange(4))
    assert losses["l_view"] == pytest.approx(-(2**0.5), abs=1e-4)
    assert losses["l_ntf"] == pytest.approx(-np.log(np.e / (np.e + 3)))


@pytest.mark.parametrize("config", ["table7-ntf", "table7-view", "table7-both"])
def test_eq_7_trains_the_generator_and_f_view_but_not_the_text_field(paper_dataset, assets, tmp_path, config):
    train(paper_dataset, tmp_path / "text", small_paper_settings())
    picture = cut_outs(textfield3d.read_mesh(assets / "ball.ply"), [Camera()])[0]
    with pytest.raises(TextField3DError, match="has not learned pictures"):
        textfield3d.load(tmp_path / "text").generate(image=picture)

    settings = small_paper_settings(config, bind={"steps": 2, "width": 8})
    train(paper_dataset, tmp_path / "image", settings, start=Start.load(str(tmp_path / "text")))
    before = load_model(tmp_path / "text")[0].state_dict(prefix="generator.")
    after = read_tensors(tmp_path / "image/training/checkpoint.safetensors")
    assert {name.split(".")[1] for name in before if not torch.equal(before[name], after[name])} == {
        "f_geo",
        "f_tex",
        "backbone",
    }
    assert after["generator.binding.down.weight"].any()
    assert len(textfield3d.load(tmp_path / "image").generate(image=picture, **SMALL).mesh.faces)
