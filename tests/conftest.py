import string

import pytest
import torch
import trimesh
from helpers import small_paper_settings

import textfield3d
from textfield3d.data.prepare import prepare
from textfield3d.training.settings import resolve_settings
from textfield3d.training.train import train


@pytest.fixture(scope="session")
def model():
    return textfield3d.load()


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """The folder of a small CLIP with random weights, which reads text letter by letter."""
    from transformers import CLIPConfig, CLIPModel, CLIPTokenizer

    folder = tmp_path_factory.mktemp("clip")
    letters = string.ascii_lowercase + string.digits
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    CLIPTokenizer(vocab={token: index for index, token in enumerate(tokens)}, merges=[]).save_pretrained(folder)
    tower = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "projection_dim": 24,
    }
    last = len(tokens) - 1
    text = {"vocab_size": len(tokens), "bos_token_id": last - 1, "eos_token_id": last, "pad_token_id": last}
    torch.manual_seed(0)
    config = CLIPConfig(
        text_config=tower | text, vision_config=tower | {"image_size": 32, "patch_size": 8}, projection_dim=24
    )
    CLIPModel(config).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(
        '{"image_processor_type": "CLIPImageProcessor", "size": 32, "crop_size": 32}'
    )
    return str(folder)


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    """A red ball, a long blue plank and a green cone, with two more objects held out."""
    folder = tmp_path_factory.mktemp("assets")
    shapes = {
        "ball": (trimesh.creation.icosphere(2), (220, 30, 30)),
        "plank": (trimesh.creation.box((3, 1, 1)), (30, 30, 220)),
        "cone": (trimesh.creation.cone(1, 2), (30, 200, 30)),
        "can": (trimesh.creation.cylinder(1, 3), (200, 200, 30)),
        "pill": (trimesh.creation.capsule(), (200, 30, 200)),
    }
    for name, (shape, colour) in shapes.items():
        shape.visual.vertex_colors = colour
        shape.export(folder / f"{name}.ply")
    (folder / "metadata.csv").write_text("file_name,split\ncan.ply,val\npill.ply,val\n")
    return folder


@pytest.fixture(scope="session")
def dataset(assets, clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    prepare(assets, folder, clip)
    return folder


@pytest.fixture(scope="session")
def paper_dataset(assets, clip, tmp_path_factory):
    """With all that any of the paper's experiments needs."""
    folder = tmp_path_factory.mktemp("paper-dataset")
    prepare(assets, folder, clip, settings=small_paper_settings("c6-depth").data)
    return folder


@pytest.fixture(scope="session")
def tiny_model(dataset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train(dataset, folder, resolve_settings("tiny"))
    return folder
