"""The frozen vision-language encoder, SigLIP or CLIP. Each tower is loaded when it is first used."""

import json
import string
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import interpolate, layer_norm, normalize, pad

from textfield3d.errors import TextField3DError, reason
from textfield3d.hub import locate
from textfield3d.model.pretrained import load_pretrained
from textfield3d.model.towers import ImageTower, TextTower

DEFAULT_ENCODER = "google/siglip-base-patch16-224"
_PIXEL_STATISTICS = {
    "siglip": {"image_mean": [0.5] * 3, "image_std": [0.5] * 3},
    "clip": {"image_mean": [0.48145466, 0.4578275, 0.40821073], "image_std": [0.26862954, 0.26130258, 0.27577711]},
}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


class Sight(NamedTuple):
    embeddings: Tensor  # [N, d]
    patches: Tensor  # [N, rows, columns, d]: cut or padded to that width


class _Tokenizer(NamedTuple):
    encode: Callable[[str], list[int]]  # with the token that ends a text
    padding: int


def canonical_name(name: str) -> str:
    """A hub id as it is, and a folder as a path that holds from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


class Encoder:
    """Turns texts and pictures into unit vectors of one space. `name` is a hub id or a folder."""

    def __init__(self, name: str, device: torch.device | None = None) -> None:
        self.name = canonical_name(name)
        self.device = device or torch.device("cpu")
        self.batch_size = 16 if self.device.type == "cpu" else 256
        self._folder = locate(name, ["config.json", "*.safetensors", "tokenizer_config.json"], "encoder")
        try:
            self._config = self._json("config.json")
            self._statistics = _PIXEL_STATISTICS[self._config["model_type"]] | self._json("preprocessor_config.json")
        except (OSError, ValueError, KeyError) as error:
            raise TextField3DError(f"the encoder {name} is not a SigLIP or CLIP model: {reason(error)}") from error

    @property
    def max_tokens(self) -> int:
        return len(self._text_tower.positions)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text.lower()))

    @torch.no_grad()
    def embed_texts(self, texts: Sequence[str]) -> Tensor:
        """[N, d] on the CPU. SigLIP was trained on lower case, padded to full length."""
        encoded = (self._tokenizer.encode(text.lower()) for text in texts)
        rows = [[*row[:-1][: self.max_tokens - 1], row[-1]] for row in encoded]
        tokens = torch.tensor([row + [self._tokenizer.padding] * (self.max_tokens - len(row)) for row in rows])
        return normalize(self._text_tower(tokens, torch.tensor(list(map(len, rows)))).float(), dim=-1).cpu()

    @torch.no_grad()
    def embed_images(self, images: Sequence[np.ndarray]) -> Tensor:
        """[N, d] on the CPU, from square [S, S, 3] uint8 sRGB pictures."""
        size = (self._image_tower.config["image_size"],) * 2
        pixels = np.array([Image.fromarray(image).resize(size, Image.Resampling.BICUBIC) for image in images])
        return self.embed_pixels(torch.from_numpy(pixels).to(self.device).permute(0, 3, 1, 2) / 255).cpu()

    def embed_pixels(self, pictures: Tensor, size: int | None = None) -> Tensor:
        return self.look(pictures, size).embeddings

    def look(self, pictures: Tensor, size: int | None = None) -> Sight:
        """Features with gradients, of square sRGB `pictures` [N, 3, H, W] from 0 to 1 on the encoder's device.

        They are read at `size` pixels, or else at the encoder's own size. The cost goes with the area.
        """
        finish, patches = self.glance(pictures, size)
        return Sight(finish(), patches)

    def glance(self, pictures: Tensor, size: int | None = None) -> tuple[Callable[[], Tensor], Tensor]:
        """As `look`, but the embeddings, which are a quarter of the work, wait until they are called for."""
        tower = self._image_tower
        size = size or tower.config["image_size"]
        resized = interpolate(pictures, size, mode="bilinear", antialias=size < pictures.shape[-1])
        mean, deviation = pictures.new_tensor([self._statistics[f"image_{one}"] for one in ("mean", "std")])
        tokens, patches = tower.begin((resized - mean[:, None, None]) / deviation[:, None, None])
        patches = pad(layer_norm(patches, patches.shape[-1:]), (0, tower.width - patches.shape[-1]))
        return lambda: normalize(tower.finish(tokens).float(), dim=-1), patches

    @cached_property
    def _tokenizer(self) -> _Tokenizer:
        with self._loading():
            if self._json("tokenizer_config.json").get("tokenizer_class") == "SiglipTokenizer":
                from sentencepiece import SentencePieceProcessor

                pieces = SentencePieceProcessor(model_proto=(self._folder / "spiece.model").read_bytes(), add_eos=True)
                return _Tokenizer(
                    lambda text: pieces.encode(" ".join(text.translate(_NO_PUNCTUATION).split())), pieces.eos_id()
                )
        other = load_pretrained("AutoTokenizer", self._folder, "encoder")
        return _Tokenizer(lambda text: other(text, verbose=False).input_ids, other.pad_token_id)

    @cached_property
    def _text_tower(self) -> TextTower:
        with self._loading():
            return TextTower(self._folder, self._config, self.device)

    @cached_property
    def _image_tower(self) -> ImageTower:
        with self._loading():
            return ImageTower(self._folder, self._config, self.device)

    def _json(self, name: str) -> dict[str, Any]:
        return json.loads((self._folder / name).read_bytes()) if (self._folder / name).exists() else {}

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each file format's parser has its own exception.
            raise TextField3DError(f"cannot load the encoder from {self._folder}: {reason(error)}") from error
