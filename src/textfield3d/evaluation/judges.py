"""Image networks that no model here is trained on: a classifier, and features for the Fréchet distance."""

import re
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textfield3d.errors import TextField3DError
from textfield3d.hub import locate
from textfield3d.model.pretrained import load_network, load_pretrained

DEFAULT_JUDGE = "google/vit-base-patch16-224"
DEFAULT_FEATURES = "facebook/dinov2-small"
_TOP = 5


class _ImageNetwork:
    def __init__(self, name: str, architecture: str, kind: str, device: torch.device) -> None:
        folder = locate(name, ["config.json", "*.safetensors", "preprocessor_config.json"], kind)
        self.name, self.device = name, device
        self.processor = load_pretrained("AutoImageProcessor", folder, kind)
        self.network = load_network(architecture, folder, kind, device)

    def read(self, picture: np.ndarray) -> Any:
        pixels = self.processor(images=[picture], return_tensors="pt").pixel_values
        return self.network(pixel_values=pixels.to(self.device, self.network.dtype))


class Judge(_ImageNetwork):
    """An ImageNet classifier."""

    def __init__(self, device: torch.device) -> None:
        super().__init__(DEFAULT_JUDGE, "AutoModelForImageClassification", "judge", device)
        self._classes: dict[tuple[str, ...], set[int]] = {}
        for number, label in self.network.config.id2label.items():
            for synonym in label.split(","):
                self._classes.setdefault(_words(synonym), set()).add(number)

    def classes_named(self, prompt: str) -> set[int]:
        """Those that have the longest name with which `prompt` ends: "a yellow school bus" names the school bus."""
        words = _words(prompt)
        return next((self._classes[words[n:]] for n in range(len(words)) if words[n:] in self._classes), set())

    def accepts(self, picture: np.ndarray, prompt: str) -> bool | None:
        """Whether a class that `prompt` names is among the top five; None if it names none."""
        named = self.classes_named(prompt)
        return bool(named & set(self.read(picture).logits[0].topk(_TOP).indices.tolist())) if named else None


class Features(_ImageNetwork):
    def __init__(self, name: str, device: torch.device) -> None:
        super().__init__(name, "AutoModel", "feature network", device)
        if self.network.main_input_name != "pixel_values":
            raise TextField3DError(f"the feature network {name} is not an image model")

    def __call__(self, picture: np.ndarray) -> Tensor:
        return self.read(picture).pooler_output.flatten().float().cpu()


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.lower()))
