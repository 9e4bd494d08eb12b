"""A dataset's captions as tensors, and the losses that tie the text field to them."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from textfield3d.data.captions import Caption
from textfield3d.data.dataset import Dataset
from textfield3d.model.text_field import NoisyTextField
from textfield3d.training.real import load_embeddings, mean_view_embedding
from textfield3d.training.settings import CATEGORY_POWER, Coverage
from textfield3d.training.stage import object_weights

_COVERAGE_WEIGHT = 0.1


class Texts:
    """One row for each caption of each object. A text field that has no centre yet is given theirs."""

    def __init__(
        self, dataset: Dataset, field: NoisyTextField, coverage: Coverage, power: float = CATEGORY_POWER
    ) -> None:
        self.dataset, self.field, self.coverage = dataset, field, coverage
        device, items = field.centre.device, dataset.items
        self.captions = [caption for item in items for caption in item.captions]
        self.counts = torch.tensor([len(item.captions) for item in items], device=device)
        self.firsts = self.counts.cumsum(0) - self.counts
        self.owners = torch.repeat_interleave(self.counts)
        shares = [caption.weight / sum(c.weight for c in item.captions) for item in items for caption in item.captions]
        self.weights = object_weights(dataset, power).to(device)[self.owners] * torch.tensor(shares, device=device)

        distinct = {text: number for number, text in enumerate(dict.fromkeys(one.text for one in self.captions))}
        self.wordings = torch.tensor([distinct[caption.text] for caption in self.captions], device=device)
        embeddings = dataset.embeddings(list(distinct)).to(device)
        if not field.centre.any():
            field.centre.copy_(self.wordings.bincount().float() @ embeddings / len(self.wordings))
        self._embeddings = field.centred(embeddings)
        if coverage == "renders":
            # Without this shift, the constant gap between texts and pictures would be most of what there is to cover.
            self._gap = mean_view_embedding(dataset).to(device) - field.centre

    def __len__(self) -> int:
        return len(self.captions)

    def __getitem__(self, rows: Tensor) -> Tensor:
        """t [B, d]."""
        return self._embeddings[self.wordings[rows]]

    def centred(self, texts: list[str]) -> Tensor:
        return self.field.centred(self.dataset.embeddings(texts).to(self.weights))

    def extend(self, captions: list[Caption], t: Tensor, owners: Tensor, weights: Tensor) -> None:
        """Add rows for M `captions` with embeddings `t` [M, d], each of K `owners` with `weights` [M, K]."""
        count, first = owners.shape[1], len(self._embeddings)
        self.captions += [caption for caption in captions for _ in range(count)]
        wordings = torch.arange(first, first + len(t), device=t.device).repeat_interleave(count)
        self.wordings, self._embeddings = torch.cat([self.wordings, wordings]), torch.cat([self._embeddings, t])
        self.owners, self.weights = torch.cat([self.owners, owners.ravel()]), torch.cat([self.weights, weights.ravel()])

    def edited(self, t: Tensor, rows: Tensor) -> Tensor:
        """`t` [B, d] with what the captions in `rows` add to their objects' names, such as "red" or "on a shelf"."""
        captions, names = self[rows], self[self.firsts[self.owners[rows]]]
        return normalize(captions + (captions * names).sum(1, keepdim=True) * (t - names), dim=-1)

    def by_wording(self, values: Tensor, reduction: str = "sum") -> Tensor:
        """`values` [rows, ...], reduced over the rows of each distinct text."""
        index = self.wordings.view(-1, *[1] * (values.ndim - 1)).expand_as(values)
        empty = values.new_zeros(len(self._embeddings), *values.shape[1:])
        return empty.scatter_reduce(0, index, values, reduction, include_self=False)

    def noisy(self, t: Tensor, noise: Tensor) -> Tensor:
        """t~ [B, d], from `t` and standard normal `noise` of that shape."""
        return self.field(t, noise, trains_sigma=self.coverage == "off")

    @torch.no_grad()
    def variance_figures(self, t: Tensor) -> dict[str, Tensor]:
        variances = self.field.variance(t).mean(1)
        return {"variance": variances.mean(), "variance_spread": variances.std(correction=0)}

    def coverage_loss(self, rows: Tensor) -> Tensor:
        """Each text's field should cover another caption of its object, or a render of it."""
        if self.coverage == "off" or self.field.kind.noise != "learned":
            return self.weights.new_zeros(())
        objects = self.owners[rows]
        if self.coverage == "captions":
            places = (torch.rand(len(rows), device=rows.device) * self.counts[objects]).long()
            other = self[self.firsts[objects] + places]
        else:
            other = self.field.centred(load_embeddings(self.dataset, objects.tolist(), rows.device)[0] - self._gap)
        return _COVERAGE_WEIGHT * self.field.coverage_loss(self[rows], other)


def info_nce(noisy_text: Tensor, images: Tensor, wordings: Tensor, temperature: float) -> Tensor:
    """Eq. 2: each of `noisy_text` [B, d] should pick its own of the unit `images` [B, d].

    Pictures of the same caption, which `wordings` [B] names, are no rivals.
    """
    logits = normalize(noisy_text.float(), dim=-1) @ images.float().T / temperature
    repeats = (wordings[:, None] == wordings).fill_diagonal_(False)
    return cross_entropy(logits.masked_fill(repeats, -torch.inf), torch.arange(len(logits), device=logits.device))
