"""Which objects a text should give, judged by the encoder on pictures of them as well as by their names.

Departure: this is Eq. 2, on prompts that need no 3D data. The generator's designs are finite, so the softmax over their
pictures is taken once and sampled, where the paper renders and differentiates at every step.
"""

from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.album import Album
from textfield3d.data.captions import loose_caption
from textfield3d.training.texts import Texts

_TYPICAL_LIKENESS = 0.28  # the cosine of a name and its object's pictures, both centred: rather under the usual
_UNCOLOURED = 0.03  # is taken from that cosine, since such an object comes out in one borrowed colour
_MARGIN, _NAMESAKE_TEMPERATURE = 0.05, 0.06  # Namesakes within the margin of the best are drawn alike.
_ADOPTERS, _ADOPTION_TEMPERATURE = 8, 0.017
_LIKE = 0.8  # the weight of what a loose prompt is said to be like, beside the prompt's 1
_CHUNK = 1024


class Pairing:
    def __init__(self, texts: Texts, album: Album | None, picture_weight: float) -> None:
        """`picture_weight` is beside 1 for the name."""
        self.texts, self.album, self.picture_share = texts, album, picture_weight / (1 + picture_weight)
        self.handicaps = texts.weights.new_tensor([_UNCOLOURED * (not item.coloured) for item in texts.dataset.items])

    @cached_property
    def looks(self) -> Tensor:
        """[N, d]: the centred mean of each object's uncluttered pictures, or else what its name predicts of that."""
        looks = _TYPICAL_LIKENESS * self.texts[self.texts.firsts]
        if self.album:
            plain = normalize(self.album.embeddings[:, ::2].mean(1, dtype=torch.float32), dim=-1)
            looks[self.album.objects] = normalize(plain - plain.mean(0), dim=-1).to(looks)
        return looks

    @cached_property
    def keys(self) -> Tensor:
        return self.texts[self.texts.firsts].lerp(self.looks, self.picture_share)

    def favour_the_recognisable(self) -> None:
        """Share each caption's weight among its objects by how much they look like it."""
        texts = self.texts
        chunks = torch.arange(len(texts), device=texts.owners.device).split(_CHUNK)
        scores = torch.cat([(texts[rows] * self.looks[texts.owners[rows]]).sum(1) for rows in chunks])
        scores -= self.handicaps[texts.owners]
        shortfalls = (texts.by_wording(scores, "amax")[texts.wordings] - scores - _MARGIN).relu()
        weights = texts.weights * (-shortfalls / _NAMESAKE_TEMPERATURE).exp()
        texts.weights = weights * (texts.by_wording(texts.weights) / texts.by_wording(weights))[texts.wordings]

    def adopt(self, share: float) -> None:
        """Give the dataset's loose prompts to the objects that suit them best, with this `share` of all weight."""
        texts, prompts = self.texts, self.texts.dataset.prompts
        embeddings, likes = texts.centred(list(prompts)), texts.centred(list(prompts.values()))
        chunks = normalize(embeddings + _LIKE * likes, dim=-1).split(_CHUNK)
        scores, owners = map(torch.cat, zip(*map(self._best, chunks), strict=True))
        # A prompt that no object suits has little to teach.
        weights = (scores / _ADOPTION_TEMPERATURE).softmax(1) * scores[:, :1].clamp(min=1e-3) ** 2
        weights *= share / (1 - share) * texts.weights.sum() / weights.sum()
        texts.extend(list(map(loose_caption, prompts)), embeddings, owners, weights)

    def draw(self, t: Tensor) -> Tensor:
        """[B]: an object that suits each of the unit embeddings `t` [B, d], which need be of no real text."""
        scores, owners = self._best(t)
        return owners.gather(1, torch.multinomial((scores / _ADOPTION_TEMPERATURE).softmax(1), 1))[:, 0]

    def _best(self, queries: Tensor) -> tuple[Tensor, Tensor]:
        return (queries @ self.keys.T - self.handicaps).topk(min(_ADOPTERS, len(self.keys)))
