import itertools

import numpy as np
import pytest
import torch
from helpers import assert_closed, small_paper_settings, surface_colours

from textfield3d.evaluation.likeness import chamfer_distance
from textfield3d.model.store import create_generator

SMALL = {"seed": 0, "faces": 1000, "texture_size": 64}
CHAIR, SOFA = "a red chair", "a blue sofa"


def colour(asset):
    return np.median(surface_colours(asset.mesh)[1], 0)


def assert_same(first, second):
    np.testing.assert_array_equal(first.mesh.vertices, second.mesh.vertices)
    np.testing.assert_array_equal(first.mesh.textures[0].pixels, second.mesh.textures[0].pixels)


def test_a_count_steps_from_one_prompt_to_the_other(model):
    steps = model.generate(CHAIR, blend=SOFA, count=4, **SMALL)
    assert_same(steps[0], model.generate(CHAIR, **SMALL))
    assert_same(steps[-1], model.generate(SOFA, **SMALL))

    def progress(step):
        return chamfer_distance(step.mesh, steps[0].mesh) - chamfer_distance(step.mesh, steps[-1].mesh)

    for before, after in itertools.pairwise(steps):
        assert_closed(after.mesh.vertices, after.mesh.faces)
        assert progress(after) > progress(before)
        assert colour(after)[2] > colour(before)[2]
    assert model.generate(**steps[1].request.record()).to_glb() == steps[1].to_glb()
    assert len({step.file_stem() for step in steps}) == 4


@pytest.mark.parametrize("mix", [0, 0.5])
def test_shape_and_texture_are_mixed_apart(model, mix):
    red, blue = model.generate(CHAIR, blend=SOFA, mix=mix, count=2, **SMALL)
    np.testing.assert_array_equal(red.mesh.vertices, blue.mesh.vertices)
    np.testing.assert_array_equal(red.mesh.uvs, blue.mesh.uvs)
    assert (colour(red).argmax(), colour(blue).argmax()) == (0, 2)


def test_a_blend_of_seeds_ends_at_the_other_seed(model):
    assert_same(model.generate("a car", blend_seed=5, mix=1, **SMALL), model.generate("a car", **SMALL | {"seed": 5}))


def test_the_papers_generator_mixes_its_styles():
    torch.manual_seed(0)
    generator = create_generator(small_paper_settings().architecture, 8).eval()
    first, second = (generator.sample(torch.randn(8), seed, seed) for seed in (0, 1))
    points, recoloured = torch.rand(1, 50, 3) - 0.5, generator.blend(first, second, 0, 1)
    torch.testing.assert_close(recoloured.shape(points), first.shape(points))
    assert not torch.allclose(recoloured.colour(points), first.colour(points))
    torch.testing.assert_close(generator.blend(first, second, 1, 1).colour(points), second.colour(points))
