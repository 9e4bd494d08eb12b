"""The frozen vision-language encoder, SigLIP or CLIP. Each tower is loaded when it is first used."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.errors import TextField3DError, reason
from textfield3d.hardware import fast_dtype
from textfield3d.hub import locate

DEFAULT_ENCODER = "google/siglip-base-patch16-224"


class _Tower(NamedTuple):
    architecture: str
    output: str


_TOWERS = {
    "siglip": (_Tower("SiglipTextModel", "pooler_output"), _Tower("SiglipVisionModel", "pooler_output")),
    "clip": (
        _Tower("CLIPTextModelWithProjection", "text_embeds"),
        _Tower("CLIPVisionModelWithProjection", "image_embeds"),
    ),
}


def canonical_name(name: str) -> str:
    """A hub id as it is, and a folder as a path that holds from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


class Encoder:
    """Turns texts and pictures into unit vectors of one space. `name` is a hub id or a folder."""

    def __init__(self, name: str, device: torch.device | None = None) -> None:
        self.name = canonical_name(name)
        self.device = device or torch.device("cpu")
        self._folder = locate(name, ["config.json", "*.safetensors", "tokenizer_config.json"], "encoder")
        try:
            family = json.loads((self._folder / "config.json").read_bytes())["model_type"]
            self._text_tower, self._image_tower = _TOWERS[family]
        except (OSError, ValueError, KeyError) as error:
            raise TextField3DError(f"the encoder {name} is not a SigLIP or CLIP model: {reason(error)}") from error

    @property
    def max_tokens(self) -> int:
        return int(self._text_model.config.max_position_embeddings)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text.lower(), verbose=False).input_ids)

    @torch.no_grad()
    def embed_texts(self, texts: Sequence[str]) -> Tensor:
        """[N, d] on the CPU. SigLIP was trained on lower case, padded to full length, with no attention mask."""
        lowered = [text.lower() for text in texts]
        tokens = self._tokenizer(
            lowered, padding="max_length", truncation=True, max_length=self.max_tokens, return_tensors="pt"
        )
        output = self._text_model(input_ids=tokens.input_ids.to(self.device))
        return normalize(output[self._text_tower.output].float(), dim=-1).cpu()

    @torch.no_grad()
    def embed_images(self, images: Sequence[np.ndarray]) -> Tensor:
        """[N, d] on the CPU, from [H, W, 3] uint8 sRGB pictures."""
        pixels = self._image_processor(images=list(images), return_tensors="pt").pixel_values
        output = self._image_model(pixel_values=pixels.to(self.device, self._image_model.dtype))
        return normalize(output[self._image_tower.output].float(), dim=-1).cpu()

    @cached_property
    def _tokenizer(self) -> Any:
        return self._load("AutoTokenizer")

    @cached_property
    def _image_processor(self) -> Any:
        return self._load("AutoImageProcessor")

    @cached_property
    def _text_model(self) -> Any:
        return self._load(self._text_tower.architecture, dtype=fast_dtype(self.device)).to(self.device)

    @cached_property
    def _image_model(self) -> Any:
        return self._load(self._image_tower.architecture, dtype=fast_dtype(self.device)).to(self.device)

    def _load(self, kind: str, **options: Any) -> Any:
        import transformers

        # Loading one tower would otherwise list every weight of the other as unexpected.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            return getattr(transformers, kind).from_pretrained(self._folder, **options)
        except Exception as error:  # Each file format's parser has its own exception.
            raise TextField3DError(f"cannot load the encoder from {self._folder}: {reason(error)}") from error
