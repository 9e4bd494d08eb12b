"""SigLIP's and CLIP's two transformers, frozen, straight from their files.

The Transformers library takes longer to import than a whole command should. The tests hold these to its answers.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn.functional import conv2d, gelu, interpolate, layer_norm, linear, scaled_dot_product_attention

from textfield3d.hardware import fast_dtype
from textfield3d.hub import OLDER_WEIGHTS, WEIGHTS

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": gelu,
    "gelu_pytorch_tanh": partial(gelu, approximate="tanh"),
    "quick_gelu": lambda x: x * (1.702 * x).sigmoid(),
}
# What a configuration means by leaving a key out.
_SIGLIP = {"hidden_act": "gelu_pytorch_tanh", "layer_norm_eps": 1e-6, "num_attention_heads": 12, "image_size": 224}
_CLIP = _SIGLIP | {"hidden_act": "quick_gelu", "layer_norm_eps": 1e-5}
_TOKENS = "embeddings.token_embedding.weight"


def _mapped(folder: Path, prefixes: tuple[str, ...]) -> Iterator[tuple[str, Tensor]]:
    """The weights whose names have those `prefixes`, mapped from disk."""
    if not any(folder.glob(WEIGHTS)):
        older = torch.load(folder / OLDER_WEIGHTS, "cpu", weights_only=True, mmap=True)
        yield from ((key, tensor) for key, tensor in older.items() if key.startswith(prefixes))
        return
    for file in sorted(folder.glob("model-*.safetensors")) or [folder / "model.safetensors"]:
        keys = sorted(key for key in list(safe_open(file, "pt").keys()) if key.startswith(prefixes))
        # Each layer has its own mapping, whose pages go once it has been converted.
        for _, group in groupby(keys, lambda key: key.split(".")[:4]):
            with safe_open(file, "pt") as tensors:
                yield from ((key, tensors.get_tensor(key)) for key in group)


class _Tower:
    def __init__(self, folder: Path, config: dict[str, Any], side: str, device: torch.device) -> None:
        self.is_clip, self.device, self.dtype = config["model_type"] == "clip", device, fast_dtype(device)
        defaults = (_CLIP | {"num_attention_heads": 8} if side == "text" else _CLIP) if self.is_clip else _SIGLIP
        self.config: dict[str, Any] = defaults | config.get(f"{side}_config", {})
        self.activation = _ACTIVATIONS[self.config["hidden_act"]]
        self.weights: dict[str, Tensor] = {}
        for key, tensor in _mapped(folder, (f"{side}_model.", "text_projection" if side == "text" else "visual_proj")):
            name = key.removeprefix(f"{side}_model.")
            self.weights[name] = tensor if name == _TOKENS else tensor.to(device, self.dtype)
        self.positions = self.weights["embeddings.position_embedding.weight"]
        self.depth = sum(name.endswith("layer_norm1.weight") for name in self.weights)

    def layer(self, number: int, x: Tensor, causal: bool = False, only_last: bool = False) -> Tensor:
        """[B, N, W]; or with `only_last`, the last token's [B, 1, W]."""
        name = f"encoder.layers.{number}"
        normed = self.norm(f"{name}.layer_norm1", x)
        x, asking = (x[:, -1:], normed[:, -1:]) if only_last else (x, normed)
        sources = zip("qkv", (asking, normed, normed), strict=True)
        attended = self.attend(*(self.linear(f"{name}.self_attn.{k}_proj", one) for k, one in sources), causal=causal)
        x = x + self.linear(f"{name}.self_attn.out_proj", attended)
        return x + self.mlp(f"{name}.mlp", self.norm(f"{name}.layer_norm2", x))

    def attend(self, *qkv: Tensor, causal: bool = False) -> Tensor:
        q, k, v = (x.unflatten(-1, (self.config["num_attention_heads"], -1)).transpose(1, 2) for x in qkv)
        if q.is_cpu and not causal:  # On so few tokens, the fused operation takes twice as long.
            attended = (q * q.shape[-1] ** -0.5 @ k.mT).softmax(-1) @ v
        else:
            attended = scaled_dot_product_attention(q, k, v, is_causal=causal)
        return attended.transpose(1, 2).flatten(2)

    def mlp(self, name: str, x: Tensor) -> Tensor:
        return self.linear(f"{name}.fc2", self.activation(self.linear(f"{name}.fc1", x)))

    def linear(self, name: str, x: Tensor) -> Tensor:
        return linear(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def norm(self, name: str, x: Tensor) -> Tensor:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return layer_norm(x, gain.shape, gain, bias, self.config["layer_norm_eps"])


class TextTower(_Tower):
    def __init__(self, folder: Path, config: dict[str, Any], device: torch.device) -> None:
        super().__init__(folder, config, "text", device)

    def __call__(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """[B, d], of `tokens` [B, N] that are padded after their `lengths` [B]. SigLIP reads the padding too."""
        x = self.weights[_TOKENS][tokens].to(self.device, self.dtype) + self.positions
        for number in range(self.depth):
            x = self.layer(number, x, self.is_clip, only_last=not self.is_clip and number == self.depth - 1)
        pooled = x[torch.arange(len(x)), lengths - 1] if self.is_clip else x[:, -1]
        return self.linear("text_projection" if self.is_clip else "head", self.norm("final_layer_norm", pooled))


class ImageTower(_Tower):
    def __init__(self, folder: Path, config: dict[str, Any], device: torch.device) -> None:
        super().__init__(folder, config, "vision", device)
        # In the last layers a patch says more about the whole picture than about its own place.
        self._patch_depth = (self.depth + 1) * 3 // 4
        self.width = len(self.weights["visual_projection.weight" if self.is_clip else "post_layernorm.weight"])

    def begin(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Of standardised square `pixels` [B, 3, S, S]: tokens [B, N, W], and as patches [B, rows, columns, W]."""
        kernel, bias = (self.weights.get(f"embeddings.patch_embedding.{kind}") for kind in ("weight", "bias"))
        assert kernel is not None
        grid = conv2d(pixels.to(self.dtype), kernel, bias, kernel.shape[-1])
        side, first = grid.shape[-1], int(self.is_clip)  # CLIP's first token stands for the whole picture.
        places = self.positions[first:]
        if len(places) != side**2:
            square = places.T.unflatten(1, (round(len(places) ** 0.5), -1))[None]
            places = interpolate(square, side, mode="bicubic")[0].flatten(1).T
        x = (grid.flatten(2).mT + places).contiguous()
        if self.is_clip:
            whole = (self.weights["embeddings.class_embedding"] + self.positions[0]).expand(len(x), 1, -1)
            x = self.norm("pre_layrnorm", torch.cat([whole, x], 1))  # The checkpoints spell it so.
        for number in range(self._patch_depth):
            x = self.layer(number, x)
        return x, x[:, first:].unflatten(1, (side, side))

    def finish(self, x: Tensor) -> Tensor:
        """Embeddings [B, d], from the tokens that `begin` gave."""
        for number in range(self._patch_depth, self.depth):
            x = self.layer(number, x)
        x = self.norm("post_layernorm", x)
        return self.linear("visual_projection", x[:, 0]) if self.is_clip else self._pooled(x)

    def _pooled(self, x: Tensor) -> Tensor:
        """SigLIP has one learned query attend to all the patches."""
        weights, biases = (self.weights[f"head.attention.in_proj_{kind}"].chunk(3) for kind in ("weight", "bias"))
        sources = self.weights["head.probe"].expand(len(x), -1, -1), x, x
        x = self.linear("head.attention.out_proj", self.attend(*map(linear, sources, weights, biases)))
        return (x + self.mlp("head.mlp", self.norm("head.layernorm", x)))[:, 0]
