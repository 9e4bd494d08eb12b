"""Appendix B.2: a vision-language model says what a render shows.

The paper asks one model for a short caption and another for a detailed one. Here one reply holds both, so that the
picture is encoded once: the model completes "This is a 3D model of a ... It has ...".
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from textfield3d.errors import TextField3DError, reason
from textfield3d.hub import locate
from textfield3d.model.pretrained import load_network, load_pretrained

_QUESTION = "What is this object?"
_OPENING = " This is a 3D model of a"
_BRIDGE = " It has"
_NAME_TOKENS = 8
_REPLY_TOKENS = 32


class Captioner:
    """`name` is the hub id or folder of a Transformers image-text-to-text model that has a chat template."""

    def __init__(self, name: str, device: torch.device) -> None:
        self.name = name
        folder = locate(name, ["config.json", "*.safetensors", "tokenizer_config.json"], "captioner")
        self._model = load_network("AutoModelForImageTextToText", folder, "captioner", device)
        # Cut into tiles, as SmolVLM would have it, a picture costs 17 times as much.
        self._processor = load_pretrained("AutoProcessor", folder, "captioner", do_image_splitting=False)
        if tile := getattr(self._processor.image_processor, "max_image_size", None):
            self._processor.image_processor.size = tile  # It would be enlarged for tiling, only to be shrunk again.
        tokenizer = self._processor.tokenizer
        tokenizer.padding_side = "left"
        self._bridge = tokenizer.encode(_BRIDGE, add_special_tokens=False)
        self._full_stop = tokenizer.convert_tokens_to_ids(".")
        self._ends = np.atleast_1d(self._model.generation_config.eos_token_id).tolist()

    def describe(self, pictures: Sequence[np.ndarray], hints: Sequence[str]) -> list[tuple[str, str]]:
        """What each of `pictures` [H, W, 3] shows and what that has, in the model's words. A hint may be empty."""
        try:
            texts, images = list(map(self._prompt, hints)), [[picture] for picture in pictures]
            inputs = self._processor(text=texts, images=images, padding=True, return_tensors="pt")
            start = inputs.input_ids.shape[1]
            tokens = self._model.generate(
                **inputs.to(self._model.device, self._model.dtype),
                max_new_tokens=_REPLY_TOKENS,
                do_sample=False,
                logits_processor=[lambda tokens, scores: self._steered(tokens[:, start:], scores)],
            )
        except (ValueError, TypeError) as error:
            raise TextField3DError(f"the captioner {self.name} cannot chat about pictures: {reason(error)}") from error
        replies = self._processor.batch_decode(tokens[:, start:], skip_special_tokens=True)
        return [reply.partition(_BRIDGE)[::2] for reply in replies]

    def _prompt(self, hint: str) -> str:
        question = f"This is {hint}. {_QUESTION}" if hint else _QUESTION
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": question}]}]
        prompt = self._processor.apply_chat_template(chat, add_generation_prompt=True)
        return prompt + (_OPENING.lstrip() if prompt[-1].isspace() else _OPENING)

    def _steered(self, replies: Tensor, scores: Tensor) -> Tensor:
        """`scores` [N, vocabulary] for the next token, changed so that each of `replies` [N, T] keeps to the form."""
        for reply, row in zip(replies.tolist(), scores, strict=True):
            if self._full_stop not in reply:
                if len(reply) >= _NAME_TOKENS or int(row.argmax()) in self._ends:
                    row[self._full_stop] = torch.inf
            elif (since := len(reply) - reply.index(self._full_stop) - 1) < len(self._bridge):
                row[self._bridge[since]] = torch.inf
            elif reply[-1] == self._full_stop:
                row[self._ends[0]] = torch.inf
        return scores
