"""Rehearsing what a model knew while it learns new objects: on the old prompts, it must answer as it did before."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import l1_loss, mse_loss

from textfield3d.model.binding import PhotoBinding
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.training.memory import Memory
from textfield3d.training.texts import Texts

_SAME_NAME = 0.9  # the cosine of two centred embeddings
_EDITED = 0.6


class Replay:
    def __init__(self, teacher: StemGenerator, memory: Memory, texts: Texts) -> None:
        """`texts` are the new captions. An old name that a new object takes is left to the new object."""
        device = texts.weights.device
        self.teacher, self.texts = teacher, texts
        self.names = teacher.text_field.centred(memory.names.embeddings.to(device))
        self.w1, self.w2, self.name_rows, self.pictures = (
            tensor.to(device) for tensor in (memory.w1, memory.w2, memory.name_rows, memory.pictures)
        )
        taken = torch.stack([(self.names @ new.T).amax(1) for new in texts[texts.firsts].split(1024)]).amax(0)
        self.weights = memory.weights.to(device) * (taken < _SAME_NAME)[self.name_rows] + 1e-9

    def mapping_loss(self, student: StemGenerator, count: int, blurred: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
        """`blurred` gives t~ for embeddings, given others to blend into them."""
        rows = torch.multinomial(self.weights, count, replacement=True)
        w1, w2, names = self.w1[rows], self.w2[rows], self.names[self.name_rows[rows]]
        # Only plain names are kept. What "a red ..." adds to a new name, it would add to an old one too.
        captions = torch.multinomial(self.texts.weights, count, replacement=True)
        t = self.texts.edited(names, captions).where(torch.rand_like(names[:, :1]) < _EDITED, names)
        noisy_text, teacher = blurred(t, names), self.teacher
        with torch.no_grad():
            scale, palette = teacher.geometry_branch(w1, noisy_text)[1], teacher.texture_branch(w2, noisy_text)
        loss = (
            student.f_geo.loss(w1, noisy_text, teacher.f_geo)
            + student.f_tex.loss(w2, torch.cat([noisy_text, w1], -1), teacher.f_tex)
            + l1_loss(student.geometry_branch(w1, noisy_text)[1], scale)
            + l1_loss(student.texture_branch(w2, noisy_text), palette)
        )
        if student.leeway and teacher.leeway:
            loss = loss + l1_loss(student.leeway.root(noisy_text), teacher.leeway.root(noisy_text))
        if student.named_parts and teacher.named_parts:
            loss = loss + l1_loss(student.named_parts.find(w1).sigmoid(), teacher.named_parts.find(w1).sigmoid())
        return loss

    def binding_loss(self, student: StemGenerator, cameras: Tensor) -> Tensor:
        """On blends of remembered pictures, one for each of `cameras` [B, 2]."""
        old, new = self.teacher.binding, student.binding
        if not (isinstance(old, PhotoBinding) and isinstance(new, PhotoBinding) and len(self.pictures)):
            return cameras.new_zeros(())
        first, second = self.pictures[torch.randint(len(self.pictures), (2, len(cameras)), device=cameras.device)]
        pictures = first.lerp(second, torch.rand_like(first[:, :1]) / 2)
        with torch.no_grad():
            before = old.worded(old(pictures, cameras))
        return mse_loss(new.worded(new(pictures, cameras)), before)
