"""Each quick route against its plain reference."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers
from torch.nn.functional import layer_norm, normalize

from textfield3d.hub import locate
from textfield3d.model import towers
from textfield3d.model.architecture import Architecture
from textfield3d.model.byte_linear import ByteLinear
from textfield3d.model.encoder import DEFAULT_ENCODER, Encoder
from textfield3d.model.stem_backbone import StemBackbone
from textfield3d.threads import in_order, in_ranges

TEXTS = ["A red, half-open DOOR / gate", "café  椅子 🙂 ½ <it's>", "a very " * 50 + "long one"]


@pytest.mark.parametrize("family", ["siglip", "clip"])
@torch.no_grad()
def test_the_encoder_agrees_with_transformers(clip, family, monkeypatch):
    monkeypatch.setattr(towers, "fast_dtype", lambda device: torch.float32)
    folder = locate(clip if family == "clip" else DEFAULT_ENCODER, [], "encoder")
    ours, theirs = Encoder(str(folder)), transformers.AutoModel.from_pretrained(folder)
    texts = TEXTS if family == "siglip" else ["a ball", TEXTS[-1]]
    lengths = {"padding": "max_length", "truncation": True, "max_length": ours.max_tokens, "return_tensors": "pt"}
    tokens = transformers.AutoTokenizer.from_pretrained(folder)([text.lower() for text in texts], **lengths).input_ids
    expected = normalize(theirs.get_text_features(tokens).pooler_output, dim=1)
    torch.testing.assert_close(ours.embed_texts(texts), expected, atol=1e-4, rtol=0)

    picture = np.random.default_rng(0).integers(0, 256, (9, 9, 3), np.uint8).repeat(16, 0).repeat(16, 1)
    processor = transformers.AutoImageProcessor.from_pretrained(folder)
    for size in (theirs.config.vision_config.image_size, 48):
        pixels = processor(picture, size={"height": size, "width": size}, do_center_crop=False, return_tensors="pt")
        output = theirs.get_image_features(**pixels, interpolate_pos_encoding=True, output_hidden_states=True)
        mean, deviation = torch.tensor([processor.image_mean, processor.image_std])[..., None, None]
        embeddings, patches = ours.look(pixels.pixel_values * deviation + mean, size)
        torch.testing.assert_close(embeddings, normalize(output.pooler_output, dim=1), atol=1e-4, rtol=0)
        hidden = output.hidden_states[len(output.hidden_states) * 3 // 4][0, -1]
        expected = layer_norm(hidden, hidden.shape)[: patches.shape[-1]]
        torch.testing.assert_close(patches[0, -1, -1], expected, atol=1e-3, rtol=0)
        assert size == 48 or ours.embed_images([picture])[0] @ embeddings[0] > 0.9999


def test_an_encoder_without_safetensors(clip, tmp_path):
    weights = shutil.copytree(clip, tmp_path / "older") / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), weights.with_name("pytorch_model.bin"))
    weights.unlink()
    assert torch.equal(*(Encoder(str(folder)).embed_texts(["a ball"]) for folder in (clip, weights.parent)))


@pytest.mark.parametrize("shape", [(1,), (3,), (2, 13)])
@pytest.mark.parametrize("awake", [0, 0.02, 1])
def test_a_layer_in_bytes(shape, awake):
    torch.manual_seed(0)
    rows, scales = torch.randint(-127, 128, (9001, 701), dtype=torch.int8), torch.rand(9001, 1) / 1000
    x, bias = torch.randn(*shape, 701) * (torch.rand(701) < awake), torch.randn(9001)
    torch.testing.assert_close(
        ByteLinear(rows, scales, bias)(x), x @ (rows * scales).T + bias, atol=1e-4 if len(shape) == 1 else 0.05, rtol=0
    )


@pytest.mark.parametrize("width", [21, 64])
@torch.no_grad()
def test_the_quick_decoder(width):
    torch.manual_seed(0)
    backbone = StemBackbone(Architecture(stem_width=8, plane_cells=4, plane_channels=5, decoder_width=width))
    planes, points = torch.randn(1, 3, 8, 8, 5), 1.2 * (torch.rand(1, 5003, 3) - 0.5)
    torch.testing.assert_close(backbone.reader(planes)(points), backbone.decode(planes, points), atol=1e-4, rtol=0)
    assert backbone.reader(planes)(torch.full((1, 1, 3), torch.nan))[0].isfinite()


def test_threads_cover_the_work_once_and_keep_its_order():
    before, counts = torch.get_num_threads(), np.zeros(1001)
    in_ranges(lambda start, stop: np.add.at(counts, slice(start, stop), 1), len(counts), 8)
    assert (counts == 1).all()
    assert list(in_order(lambda n=n: (n, torch.get_num_threads()) for n in range(9))) == [(n, 1) for n in range(9)]
    assert torch.get_num_threads() == before


def test_generating_imports_nothing_slow():
    slow = "{'transformers', 'torch._dynamo', 'trimesh', 'textfield3d.training'}"
    code = f"import sys, textfield3d; textfield3d.load().generate('a cup').to_glb(); print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
