"""Teaching the heads that read the text beside the mappings: proportions, leeway, paint, and paint for named parts."""

import warnings

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, l1_loss

from textfield3d.data.captions import has_finish
from textfield3d.data.dataset import Dataset
from textfield3d.model.architecture import MAX_PART_NAMES
from textfield3d.model.heads import NamedParts
from textfield3d.model.stem_generator import StemGenerator, log_proportions, palette_of
from textfield3d.training.edits import recoloured
from textfield3d.training.memory import palettes_of
from textfield3d.training.texts import Texts

_SAME_COLOUR = 0.08  # the sRGB distance within which an entry of a palette is a named part
_LEEWAY_SHARE, _MOST_LEEWAY = 0.7, 0.1  # of the deviation among a caption's objects; and its limit
_FEW, _MANY = 4, 16  # The objects of a caption: too few to show how they vary, and enough.
_LEEWAY_WEIGHT = 3.0
_CODE_NOISE = 0.4


class Attributes:
    def __init__(self, generator: StemGenerator, texts: Texts, w1: Tensor, own_rows: int) -> None:
        """`w1` is [objects, code_size + 3]. The rows of `texts` after the `own_rows` are loose prompts."""
        self.generator, self.texts, self.w1 = generator, texts, w1
        captions, names = texts.captions, generator.sizes.part_names
        self.stretches = w1.new_tensor([caption.stretch for caption in captions]).log()
        self.colours = w1.new_tensor([caption.colour or (-1, -1, -1) for caption in captions]) / 255
        items, owners = texts.dataset.items, texts.owners.tolist()
        # "A red mug" may be a name, which needs no paint. That must not teach that those words ask for none.
        told = [
            bool(one.colour) or not has_finish(items[owner].name) for one, owner in zip(captions, owners, strict=True)
        ]
        self.told = torch.tensor(told, device=w1.device)
        self.leeways = _leeways(texts, log_proportions(w1))
        self.leeways[own_rows:] = self.leeways[texts.firsts[texts.owners[own_rows:]]]

        self.part_rows = torch.tensor([row for row, one in enumerate(captions) if one.parts], device=w1.device).long()
        self.wishes = _named([captions[row].parts for row in self.part_rows.tolist()], names).to(w1)
        self.places = _places(texts.dataset, names).to(w1)

    def unedited(self) -> Tensor:
        """[rows]: whether a caption asks for its object as it is."""
        return ((self.colours[:, 0] < 0) & ~self.stretches.any(1) & self.told).index_fill(0, self.part_rows, False)

    def losses(self, rows: Tensor, edits: Tensor, w2: Tensor, text: Tensor) -> dict[str, Tensor]:
        """`text` [B, d] embeds the captions in `rows` with the edits of those in `edits`, for texture codes `w2`."""
        generator, colours, (palette, shares) = self.generator, self.colours[edits], palette_of(w2)
        painted = torch.where(colours[:, :1, None] >= 0, recoloured(palette, shares, colours), palette)
        colour_errors = (generator.texture_branch(w2, text) - painted).abs().mean(-1)
        losses = {
            "stretch": l1_loss(generator.stretch(text).float(), self.stretches[edits]),
            "paint": (colour_errors * shares.sqrt()).sum(1).mul(self.told[edits]).mean(),
        }
        if generator.leeway:
            losses["leeway"] = _LEEWAY_WEIGHT * l1_loss(generator.leeway.root(text).float(), self.leeways[rows])
        return losses

    def part_loss(self, head: NamedParts, chosen: Tensor, text: Tensor, others: Tensor) -> Tensor:
        """`text` embeds the `chosen` of `part_rows`, and `others` are texts that name no part."""
        owners, wishes = self.texts.owners[self.part_rows[chosen]], self.wishes[chosen]
        (wanted, colours), given = head.wishes(torch.cat([text, others])), wishes[..., 0] >= 0
        found = head.find(self.w1[owners] + _CODE_NOISE * torch.randn_like(self.w1[owners])).float()
        named = torch.cat([given, given.new_zeros(len(others), MAX_PART_NAMES)]).float()
        return (
            (colours[: len(text)] - wishes).abs()[given].mean()
            + binary_cross_entropy_with_logits(wanted, named)
            + binary_cross_entropy_with_logits(found, self.places[owners]) * 4
        )


def _named(colours: list[dict[str, tuple[int, int, int]]], names: tuple[str, ...]) -> Tensor:
    """[N, MAX_PART_NAMES, 3]: each of `colours` as sRGB from 0 to 1, and negative for a part that it lacks."""
    padded = (*names, *[""] * (MAX_PART_NAMES - len(names)))
    table = [[one.get(name, (-255,) * 3) for name in padded] for one in colours]
    return torch.tensor(table).view(-1, MAX_PART_NAMES, 3) / 255


def _places(dataset: Dataset, names: tuple[str, ...]) -> Tensor:
    """[N, PARTS, MAX_PART_NAMES]: whether each entry of an object's palette is each named part."""
    colours = _named([item.parts for item in dataset.items], names)
    places = torch.cdist(palettes_of(dataset)[0], colours) < _SAME_COLOUR
    if lost := ((colours[..., 0] >= 0) & ~places.any(1)).nonzero().tolist():
        example = f"{names[lost[0][1]]} in {dataset.items[lost[0][0]].file}"
        warnings.warn(f"{len(lost):,} named parts have a colour that their mesh lacks, such as {example}", stacklevel=1)
    return places


def _leeways(texts: Texts, logs: Tensor) -> Tensor:
    """[rows, 3, 3]: the root of the covariance of the log proportions `logs` [N, 3] among each text's objects."""
    logs, wordings = (logs - logs.mean(1, keepdim=True))[texts.owners], texts.wordings
    shares = (texts.weights / texts.by_wording(texts.weights)[wordings]).nan_to_num()[:, None]
    apart = logs - texts.by_wording(shares * logs)[wordings]
    variances, axes = torch.linalg.eigh(texts.by_wording((shares * apart)[:, None] * apart[..., None]))
    evidence = ((wordings.bincount() - _FEW) / (_MANY - _FEW)).clamp(0, 1)[:, None]
    deviations = evidence * (_LEEWAY_SHARE * variances.relu().sqrt()).clamp(max=_MOST_LEEWAY)
    return (axes * deviations[:, None] @ axes.mT)[wordings]
