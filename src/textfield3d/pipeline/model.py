"""`load` and `generate`."""

import os
import warnings
from collections.abc import Sequence
from typing import overload

from torch import Tensor

from textfield3d.errors import TextField3DError
from textfield3d.geometry.views import render
from textfield3d.hardware import find_device
from textfield3d.model.encoder import Encoder
from textfield3d.model.generator import Generator
from textfield3d.model.store import load_model, locate_model
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_mesh, draft_mesh
from textfield3d.pipeline.request import DEFAULT_FACES, DEFAULT_TEXTURE_SIZE, Request, plan


def load(model: str | os.PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The bundled model, or the one in a folder or with a Hugging Face hub id."""
    hardware = find_device(device)
    generator, encoder = load_model(locate_model(model))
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
        best_of: int = ...,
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
        best_of: int = ...,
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
        best_of: int = 1,
    ) -> Asset | list[Asset]:
        """An asset for `prompt`; or, given a `count`, a list of them with seeds counting up from `seed`.

        Without a `seed` one is drawn, and `asset.request.seed` tells which. `texture_seed` changes only the colours.
        `faces` is the most triangles, `texture_size` is in pixels, and `size` is the longest side in metres.
        With `best_of`, each asset is the one of that many seeds whose picture the encoder finds nearest the prompt.
        """
        planned = plan(prompt, seed, texture_seed, 1 if count is None else count, faces, texture_size, size, best_of)
        assets = [self.make(candidates) for candidates in planned]
        return assets[0] if count is None else assets

    def make(self, candidates: Sequence[Request]) -> Asset:
        """The best of `candidates`, which share a prompt. Drafts are ranked, and only the winner is finished."""
        embedding = self.embed(candidates[0].prompt)

        def likeness(request: Request) -> float:
            draft = draft_mesh(self.generator.sample(embedding, request.seed, request.texture_seed))
            return float(self.encoder.embed_images([render(draft)])[0] @ embedding)

        best = max(candidates, key=likeness) if len(candidates) > 1 else candidates[0]
        field = self.generator.sample(embedding, best.seed, best.texture_seed)
        return Asset(build_mesh(field, best.faces, best.texture_size, best.size), best)

    def embed(self, prompt: str) -> Tensor:
        if self.encoder.count_tokens(prompt) > self.encoder.max_tokens:
            message = f"only the first {self.encoder.max_tokens} tokens of the prompt {prompt[:30]!r}... are read"
            warnings.warn(message, stacklevel=4)
        embedding = self.encoder.embed_texts([prompt])[0]
        if embedding.shape != self.generator.text_field.centre.shape:
            raise TextField3DError(f"the model was not trained with the encoder that is now at {self.encoder.name}")
        return embedding
