"""`load` and `generate`."""

import os
import warnings
from pathlib import Path
from typing import overload

from textfield3d.errors import TextField3DError
from textfield3d.hardware import find_device
from textfield3d.hub import locate
from textfield3d.model.encoder import Encoder
from textfield3d.model.generator import Generator
from textfield3d.model.store import MANIFEST, load_model
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_mesh
from textfield3d.pipeline.request import DEFAULT_FACES, DEFAULT_TEXTURE_SIZE, Request, plan

BUNDLED = Path(__file__).parents[1] / "bundled"


def load(model: str | os.PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The bundled model, or the one in a folder or with a Hugging Face hub id."""
    hardware = find_device(device)
    if model is None or model == "bundled":
        folder = BUNDLED
    else:
        folder = locate(model if isinstance(model, str) else Path(model), [MANIFEST, "*.safetensors"], "model")
    generator, encoder = load_model(folder)
    return Model(generator.to(hardware), Encoder(encoder, hardware))


class Model:
    def __init__(self, generator: Generator, encoder: Encoder) -> None:
        self.generator = generator
        self.encoder = encoder

    @overload
    def generate(
        self,
        prompt: str,
        *,
        seed: int | None = ...,
        texture_seed: int | None = ...,
        count: None = ...,
        faces: int = ...,
        texture_size: int = ...,
        size: float = ...,
    ) -> Asset: ...

    @overload
    def generate(
        self,
        prompt: str,
        *,
        seed: int | None = ...,
        texture_seed: int | None = ...,
        count: int,
        faces: int = ...,
        texture_size: int = ...,
        size: float = ...,
    ) -> list[Asset]: ...

    def generate(
        self,
        prompt: str,
        *,
        seed: int | None = None,
        texture_seed: int | None = None,
        count: int | None = None,
        faces: int = DEFAULT_FACES,
        texture_size: int = DEFAULT_TEXTURE_SIZE,
        size: float = 1.0,
    ) -> Asset | list[Asset]:
        """An asset for `prompt`; or, given a `count`, a list of them with seeds counting up from `seed`.

        Without a `seed` one is drawn, and `asset.request.seed` tells which. `texture_seed` changes only the colours.
        `faces` is the most triangles, `texture_size` is in pixels, and `size` is the longest side in metres.
        """
        requests = plan(prompt, seed, texture_seed, 1 if count is None else count, faces, texture_size, size)
        assets = [self.make(request) for request in requests]
        return assets[0] if count is None else assets

    def make(self, request: Request) -> Asset:
        if self.encoder.count_tokens(request.prompt) > self.encoder.max_tokens:
            message = (
                f"only the first {self.encoder.max_tokens} tokens of the prompt {request.prompt[:30]!r}... are read"
            )
            warnings.warn(message, stacklevel=3)
        embedding = self.encoder.embed_texts([request.prompt])[0]
        if embedding.shape != self.generator.text_field.centre.shape:
            raise TextField3DError(f"the model was not trained with the encoder that is now at {self.encoder.name}")
        design = self.generator.sample(embedding, request.seed, request.texture_seed)
        return Asset(
            build_mesh(self.generator.backbone, design, request.faces, request.texture_size, request.size), request
        )
