"""`load` and `generate`."""

import os
import warnings
from collections.abc import Sequence
from typing import overload

import torch
from PIL import Image
from torch import Tensor

from textfield3d.errors import TextField3DError, UnfamiliarPromptWarning
from textfield3d.geometry.views import render
from textfield3d.hardware import find_device
from textfield3d.model.binding import Look
from textfield3d.model.encoder import Encoder
from textfield3d.model.generator import Field, Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.model.store import load_model, load_vocabulary, locate_model
from textfield3d.model.vocabulary import Candour
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_mesh, draft_mesh
from textfield3d.pipeline.photo import digest, read_photo
from textfield3d.pipeline.request import DEFAULT_FACES, DEFAULT_TEXTURE_SIZE, Request, plan
from textfield3d.pipeline.subject import read_subject

ImageSource = str | os.PathLike[str] | Image.Image


def load(model: str | os.PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The bundled model, or the one in a folder or with a Hugging Face hub id."""
    hardware = find_device(device)
    folder = locate_model(model)
    generator, encoder = load_model(folder)
    vocabulary = load_vocabulary(folder)
    candour = Candour(generator, vocabulary) if vocabulary and isinstance(generator, StemGenerator) else None
    return Model(generator.to(hardware), Encoder(encoder, hardware), candour)


class Model:
    def __init__(self, generator: Generator, encoder: Encoder, candour: Candour | None = None) -> None:
        self.generator = generator
        self.encoder = encoder
        self.candour = candour

    @overload
    def generate(
        self,
        prompt: str | None = ...,
        *,
        image: ImageSource | None = ...,
        camera: Sequence[float] | None = ...,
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
        prompt: str | None = ...,
        *,
        image: ImageSource | None = ...,
        camera: Sequence[float] | None = ...,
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
        prompt: str | None = None,
        *,
        image: ImageSource | None = None,
        camera: Sequence[float] | None = None,
        seed: int | None = None,
        texture_seed: int | None = None,
        count: int | None = None,
        faces: int = DEFAULT_FACES,
        texture_size: int = DEFAULT_TEXTURE_SIZE,
        size: float = 1.0,
        best_of: int = 1,
    ) -> Asset | list[Asset]:
        """An asset for `prompt`, `image` or both; or, given a `count`, a list with seeds counting up from `seed`.

        `image` is a path or a PIL image, and `camera` its azimuth and elevation in degrees, if they are known.
        Without a `seed` one is drawn, and `asset.request.seed` tells which. `texture_seed` changes only the colours.
        `faces` is the most triangles, `texture_size` is in pixels, and `size` is the longest side in metres.
        With `best_of`, each asset is the one of that many seeds whose picture the encoder finds nearest the request.
        """
        photo = None if image is None else read_photo(image)
        options = seed, texture_seed, 1 if count is None else count, faces, texture_size, size, best_of
        planned = plan(prompt, *options, digest(photo) if photo else None, camera)
        look = self.see(photo) if photo else None
        assets = [self.make(candidates, look) for candidates in planned]
        return assets[0] if count is None else assets

    def make(self, candidates: Sequence[Request], look: Look | None = None) -> Asset:
        """The best of `candidates`, which share a prompt and a picture. Only the winner of the drafts is finished."""
        text = self.embed(candidates[0].prompt) if candidates[0].prompt else None
        wanted = torch.stack([*([] if text is None else [text]), *(look.embeddings.cpu() if look else [])]).sum(0)

        def field(request: Request) -> Field:
            if look:
                return self.generator.sample_picture(look, text, request.seed, request.texture_seed, request.camera)
            return self.generator.sample(wanted, request.seed, request.texture_seed)

        def likeness(request: Request) -> float:
            return float(self.encoder.embed_images([render(draft_mesh(field(request)))])[0] @ wanted)

        best = max(candidates, key=likeness) if len(candidates) > 1 else candidates[0]
        # Words beside a picture need not name a thing.
        nearest = () if look or not self.candour else self.candour.nearest_if_unfamiliar(wanted)
        if nearest:
            message = f"{best.prompt!r} is far from what the model learned; nearest are: {'; '.join(nearest)}"
            warnings.warn(message, UnfamiliarPromptWarning, stacklevel=3)
        return Asset(build_mesh(field(best), best.faces, best.texture_size, best.size), best, nearest)

    def see(self, photo: Image.Image) -> Look:
        """What the model reads in a `photo` from `read_photo`."""
        if self.generator.binding is None:
            raise TextField3DError("this model has not learned pictures; train it again with the bind stage")
        return read_subject(photo, self.encoder, self.generator.binding)

    def embed(self, prompt: str) -> Tensor:
        if self.encoder.count_tokens(prompt) > self.encoder.max_tokens:
            message = f"only the first {self.encoder.max_tokens} tokens of the prompt {prompt[:30]!r}... are read"
            warnings.warn(message, stacklevel=4)
        embedding = self.encoder.embed_texts([prompt])[0]
        if embedding.shape != self.generator.text_field.centre.shape:
            raise TextField3DError(f"the model was not trained with the encoder that is now at {self.encoder.name}")
        return embedding
