"""`load` and `generate`."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO, Unpack, overload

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
from textfield3d.model.store import describe_model, load_model, load_vocabulary, locate_model
from textfield3d.model.vocabulary import Candour
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_levels, draft_mesh
from textfield3d.pipeline.photo import digest, read_photo
from textfield3d.pipeline.request import Options, Request, plan
from textfield3d.pipeline.subject import read_subject
from textfield3d.threads import in_order

ImageSource = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image


def load(model: str | os.PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The bundled model, or the one in a folder or with a Hugging Face hub id."""
    hardware = find_device(device)
    folder = locate_model(model)
    generator, encoder = load_model(folder, in_bytes=hardware.type == "cpu")
    vocabulary = load_vocabulary(folder)
    candour = Candour(generator, vocabulary) if vocabulary and isinstance(generator, StemGenerator) else None
    return Model(generator.to(hardware), Encoder(encoder, hardware), candour, describe_model(model, folder))


class Model:
    def __init__(self, generator: Generator, encoder: Encoder, candour: Candour | None, source: dict[str, str]) -> None:
        self.generator = generator
        self.encoder = encoder
        self.candour = candour
        self.source = source  # what its files record of it

    @overload
    def generate(
        self,
        prompt: str | None = ...,
        *,
        image: ImageSource | None = ...,
        count: None = ...,
        **options: Unpack[Options],
    ) -> Asset: ...

    @overload
    def generate(
        self, prompt: str | None = ..., *, image: ImageSource | None = ..., count: int, **options: Unpack[Options]
    ) -> list[Asset]: ...

    def generate(
        self,
        prompt: str | None = None,
        *,
        image: ImageSource | None = None,
        count: int | None = None,
        **options: Unpack[Options],
    ) -> Asset | list[Asset]:
        """An asset for `prompt`, `image` or both; or, given a `count`, a list with seeds counting up from `seed`.

        `image` is a path, bytes or a PIL image, and `camera` its azimuth and elevation in degrees, if they are known.
        Without a `seed` one is drawn, and `asset.request.seed` tells which. `texture_seed` changes only the colours.
        `faces` is the most triangles, `texture_size` is in pixels, and `size` is the longest side in metres.
        With `best_of`, each asset is the one of that many seeds whose picture the encoder finds nearest the request.

        `lods` is the number of levels of detail, and `collider` adds at most `collider_parts` convex parts. Simulators
        get the `friction`, and the `mass` in kg or else the `density` in kg/m^3. `name` names it inside its files.

        `blend` and `blend_seed` give a second prompt and seed. The shape is `mix` of the way there, and the colours
        `texture_mix`. A `count` then steps from one end to the other.
        """
        photo = None if image is None else read_photo(image)
        planned = plan(prompt, digest(photo) if photo else None, 1 if count is None else count, **options)
        look = self.see(photo) if photo else None
        assets = list(self.make_all(planned, look))
        return assets[0] if count is None else assets

    def make_all(self, planned: Iterable[Sequence[Request]], look: Look | None = None) -> Iterator[Asset]:
        """`make` for each, several at a time."""
        return in_order(partial(self.make, candidates, look) for candidates in planned)

    def make(self, candidates: Sequence[Request], look: Look | None = None) -> Asset:
        """The best of `candidates`, which share a prompt and a picture. Only the winner of the drafts is finished."""
        best = candidates[0]
        texts = {prompt: self.embed(prompt) for prompt in dict.fromkeys((best.prompt, best.blend)) if prompt}

        def field(request: Request) -> Field:
            text, seeds = texts.get(request.prompt), (request.seed, request.texture_seed)
            if look and request.image:
                return self.generator.sample_picture(look, text, *seeds, request.camera)
            return self.generator.sample(texts[request.prompt], *seeds)

        def scored(request: Request) -> tuple[float, Request, Field]:
            wanted = torch.stack([*texts.values(), *(look.embeddings.cpu() if look else [])]).sum(0)
            drawn = field(request)
            return float(self.encoder.embed_images([render(draft_mesh(drawn))])[0] @ wanted), request, drawn

        if len(candidates) > 1:
            _, best, made = max(in_order(partial(scored, request) for request in candidates), key=lambda one: one[0])
        else:
            made = field(best)
        # Words beside a picture need not name a thing.
        doubts = [self._doubt(prompt, text) for prompt, text in texts.items() if not look or prompt == best.blend]
        if best.mix is not None and best.texture_mix is not None:
            made = self.generator.blend(made, field(best.other_end()), best.mix, best.texture_mix)
        mesh, *lods = build_levels(made, best.faces, best.texture_size, best.size, best.lods)
        return Asset(mesh, best, next(filter(None, doubts), ()), tuple(lods), self.source)

    def _doubt(self, prompt: str, embedding: Tensor) -> tuple[str, ...]:
        nearest = self.candour.nearest_if_unfamiliar(embedding) if self.candour else ()
        if nearest:
            message = f"{prompt!r} is far from what the model learned; nearest are: {'; '.join(nearest)}"
            warnings.warn(message, UnfamiliarPromptWarning, stacklevel=1)
        return nearest

    def see(self, photo: Image.Image) -> Look:
        """What the model reads in a `photo` from `read_photo`."""
        if self.generator.binding is None:
            raise TextField3DError("this model has not learned pictures; train it again with the bind stage")
        return read_subject(photo, self.encoder, self.generator.binding)

    def embed(self, prompt: str) -> Tensor:
        if self.encoder.count_tokens(prompt) > self.encoder.max_tokens:
            message = f"only the first {self.encoder.max_tokens} tokens of the prompt {prompt[:30]!r}... are read"
            warnings.warn(message, stacklevel=1)
        embedding = self.encoder.embed_texts([prompt])[0]
        if embedding.shape != self.generator.text_field.centre.shape:
            raise TextField3DError(f"the model was not trained with the encoder that is now at {self.encoder.name}")
        return embedding
