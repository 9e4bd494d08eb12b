"""The bundled model and the real encoder, through Python."""

import socket
import warnings

import numpy as np
import pytest
from helpers import assert_closed, surface_colours

import textfield3d
from textfield3d import TextField3DError, UnfamiliarPromptWarning
from textfield3d.evaluation.fitted import count_distinct
from textfield3d.evaluation.obedience import part_colours
from textfield3d.evaluation.shapes import occupancy
from textfield3d.geometry.views import render
from textfield3d.model.store import BUNDLED

pytestmark = pytest.mark.filterwarnings("ignore::textfield3d.UnfamiliarPromptWarning")


@pytest.fixture(scope="module")
def armchair(model, tmp_path_factory):
    return model.generate("a red armchair", seed=0).save(tmp_path_factory.mktemp("made") / "armchair.glb")


def test_bundled_model_is_small():
    sizes = [file.stat().st_size for file in BUNDLED.iterdir()]
    assert max(sizes) < 16 * 2**20
    assert sum(sizes) <= 60e6


def test_default_file_follows_the_conventions(armchair):
    mesh = textfield3d.read_mesh(armchair)
    low, high = mesh.bounds
    assert 4998 <= len(mesh.faces) <= 5000
    assert mesh.textures[0].pixels.shape == (1024, 1024, 3)
    np.testing.assert_allclose(
        [low[1], low[0] + high[0], low[2] + high[2], (high - low).max()], [0, 0, 0, 1], atol=1e-6
    )
    assert mesh.vertices[mesh.vertices[:, 1] > 0.9 * high[1], 2].mean() < 0  # The backrest is behind, so it faces +Z.


@pytest.mark.parametrize(("word", "channel"), [("red", 0), ("green", 1), ("blue", 2)])
def test_colour_words_are_obeyed(model, word, channel):
    colour = np.median(surface_colours(model.generate(f"a {word} armchair", seed=0, texture_size=128).mesh)[1], 0)
    assert colour[channel] > 1.5 * np.delete(colour, channel).max()


@pytest.mark.parametrize(
    "prompt", ["a chandelier", "a spider web", "a needle", "smoke", "xqzzy 7", "一把椅子", "the idea of justice"]
)
@pytest.mark.parametrize("faces", [200, 5000])
def test_any_prompt_gives_a_closed_mesh_without_specks(model, prompt, faces):
    mesh = model.generate(prompt, seed=faces, faces=faces, texture_size=64).mesh
    assert len(mesh.faces) <= faces
    areas = [piece.area for piece in assert_closed(mesh.vertices.astype(np.float32), mesh.faces).split(repair=False)]
    assert min(areas) > 0.02 * max(areas)


def test_the_papers_table(model):
    mesh = model.generate("a round table with red legs and a blue top surface", seed=0, texture_size=256).mesh
    assert part_colours(mesh, "table") == {"top": "blue", "legs": "red"}
    width = np.ptp(mesh.bounds, axis=0)[[0, 2]].max()
    assert np.hypot(*mesh.vertices[:, [0, 2]].T).max() < 0.56 * width  # A square's corners would be at 0.71.


def test_a_vague_prompt_gives_many_shapes(model):
    chairs = model.generate("a chair", seed=0, count=6, faces=1500, texture_size=64)
    assert count_distinct([occupancy(chair.mesh) for chair in chairs]) >= 5


def test_only_an_unfamiliar_prompt_warns_and_names_what_is_nearest(model):
    with pytest.warns(UnfamiliarPromptWarning, match="'a harp' is far from what the model learned; nearest are: an? "):
        asset = model.generate("a harp", seed=0, texture_size=64)
    assert len(asset.nearest_known) == 3 and set(asset.nearest_known) <= set(model.candour.vocabulary.texts)
    with warnings.catch_warnings(action="error", category=UnfamiliarPromptWarning):
        for prompt in ("a tall golden chair", "Hatchet", "a barrel in a cellar"):
            assert model.generate(prompt, seed=0, texture_size=64).nearest_known == ()


def test_seeds(model):
    drawn = model.generate("a car", texture_size=64)
    assert model.generate("a car", seed=drawn.request.seed, texture_size=64).to_glb() == drawn.to_glb()
    first, second = model.generate("a car", seed=7, count=2, texture_size=64)
    assert second.to_glb() == model.generate("a car", seed=8, texture_size=64).to_glb()
    assert not np.array_equal(first.mesh.vertices, second.mesh.vertices)


def test_texture_seeds_change_only_the_texture(model):
    first, *others = (model.generate("a car", seed=0, texture_seed=seed, texture_size=64).mesh for seed in range(5))
    for other in others:
        np.testing.assert_array_equal(first.vertices, other.vertices)
        np.testing.assert_array_equal(first.uvs, other.uvs)
        assert not np.array_equal(first.textures[0].pixels, other.textures[0].pixels)


def test_size_is_the_longest_side(model):
    assert np.ptp(model.generate("a door", size=2.1, texture_size=64).mesh.bounds, axis=0).max() == pytest.approx(2.1)


def test_a_long_prompt_warns(model):
    with pytest.warns(UserWarning, match="first 64 tokens"):
        model.generate("a very " * 40 + "old chair", texture_size=64)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"prompt": " \n\u200b"}, "empty"),
        ({"prompt": "?!"}, "no words"),
        ({"prompt": "a" * 2001}, "2,000"),
        ({"prompt": 5}, "must be text"),
        ({"prompt": None}, "a prompt, an image or both"),
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "whole number"),
        ({"count": 0}, "count"),
        ({"faces": 10}, "faces"),
        ({"texture_size": 8193}, "8,192"),
        ({"size": float("nan")}, "size"),
        ({"lods": 4, "faces": 300}, "4 lods need 400"),
        ({"mass": 0}, "mass"),
        ({"mass": 2, "density": 300}, "not both"),
        ({"collider": "no"}, "true or false"),
        ({"name": "../"}, "letter or digit"),
        ({"mix": 0.5}, "something to blend with"),
        ({"blend": "a mug", "mix": 1.5}, "from 0 to 1"),
        ({"blend": " "}, "blend with is empty"),
        ({"blend_seed": 1, "best_of": 2}, "best of several"),
    ],
)
def test_bad_arguments(model, arguments, cause):
    with pytest.raises(TextField3DError, match=cause):
        model.generate(**{"prompt": "a cup"} | arguments)


def test_no_connection_is_tried_once_the_encoder_is_here(armchair, monkeypatch):
    tried = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: tried.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda *address: tried.append(address))
    assert textfield3d.load().generate("a red armchair", seed=0).to_glb() == armchair.read_bytes()
    assert not tried


def test_best_of_passes_over_a_poor_seed_and_names_the_one_that_it_kept(model):
    options = {"faces": 1000, "texture_size": 128}
    singles = model.generate("a bridge", seed=0, count=6, **options)
    scores = model.encoder.embed_images([render(one.mesh) for one in singles]) @ model.embed("a bridge")
    for first, best in zip((0, 3), model.generate("a bridge", seed=0, count=2, best_of=3, **options), strict=True):
        assert best.request.seed in range(first, first + 3)
        assert best.to_glb() == singles[best.request.seed].to_glb()
        assert scores[best.request.seed] > scores[first : first + 3].max() - 0.02  # Drafts are ranked.
