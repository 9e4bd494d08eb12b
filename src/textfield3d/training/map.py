"""The map stage: on a frozen backbone, learn the text field, both mappings and the text's route into both branches."""

import torch
from torch import Tensor
from torch.nn.functional import l1_loss, normalize

from textfield3d.data.dataset import Dataset
from textfield3d.hardware import mixed_precision
from textfield3d.model.generator import Generator, geometry_code, log_proportions, texture_code
from textfield3d.training.edits import recoloured
from textfield3d.training.settings import MapSettings
from textfield3d.training.stage import object_weights

_DONORS = 8
_BORROW = 0.3
_CODE_NOISE = 0.3  # The texture mapping will meet sampled shape codes, which are near the fitted ones but not on them.
_GREY = 0.7
_MANY_OBJECTS = 200


class Map:
    def __init__(self, generator: Generator, codes: Tensor, dataset: Dataset, settings: MapSettings) -> None:
        self.generator, self.settings = generator, settings
        device = codes.device
        items = dataset.items
        captions = [caption for item in items for caption in item.captions]

        # One row for each caption of each object.
        self.counts = torch.tensor([len(item.captions) for item in items], device=device)
        self.firsts = self.counts.cumsum(0) - self.counts
        self.owners = torch.repeat_interleave(self.counts)
        shares = [caption.weight / sum(c.weight for c in item.captions) for item in items for caption in item.captions]
        self.weights = object_weights(dataset).to(device)[self.owners] * torch.tensor(shares, device=device)
        self.stretches = torch.tensor([caption.stretch for caption in captions], device=device).log()
        self.colours = torch.tensor([caption.colour or (-1, -1, -1) for caption in captions], device=device) / 255
        embeddings = dataset.embeddings([caption.text for caption in captions]).to(device)
        generator.text_field.centre.copy_(embeddings.mean(0))
        self.texts = generator.text_field.centred(embeddings)
        # Few objects' captions span few directions, so the same length would go much further along each.
        self.distraction = settings.distraction * min(1, len(items) / _MANY_OBJECTS) ** 0.5

        # One row for each object.
        self.w1 = geometry_code(codes, dataset.column("proportions").to(device))
        self.coloured = torch.tensor([item.coloured for item in items], device=device)
        self.palettes = dataset.column("palette").to(device).where(self.coloured[:, None, None], _GREY)
        self.shares = dataset.column("shares").to(device)
        self.shares[~self.coloured] = torch.eye(self.shares.shape[1], device=device)[0]
        self.donors = self._find_donors()

        self.parameters = [p for name, p in generator.named_parameters() if not name.startswith("backbone.")]
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(self.parameters, settings.rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        ]

    def _find_donors(self) -> Tensor:
        """[N, K]: objects whose main colour each object may wear, or the object itself.

        An object that is mostly one colour borrows from namesakes that are too: so texture seeds give a car the colours
        of other cars, and leave a banana yellow. An uncoloured object borrows from the nearest names.
        """
        names = self.texts[self.firsts]
        plain = self.shares[:, 0] > 0.45
        own = torch.arange(len(names), device=names.device)
        lenders = own[self.coloured & plain]
        if not len(lenders):
            return own[:, None]
        nearest = [(chunk @ names[lenders].T).topk(min(_DONORS, len(lenders))) for chunk in names.split(1024)]
        similarity, index = (torch.cat(column) for column in zip(*nearest, strict=True))
        return lenders[index].where((similarity > 0.999) & plain[:, None] | ~self.coloured[:, None], own[:, None])

    def _distracted(self, t: Tensor) -> Tensor:
        """Departure: `t` [B, d] plus a random blend of other captions.

        A new wording differs from a caption along the few directions that texts use, which even noise hardly visits.
        """
        others = self.texts[torch.randint(len(self.texts), t.shape[:1], device=t.device)]
        blend = normalize(torch.randn(len(t), len(t), device=t.device) @ others, dim=-1)
        return normalize(t + self.distraction * torch.rand_like(t[:, :1]) * blend, dim=-1)

    def gradients(self, rate_factor: float) -> dict[str, float]:
        generator = self.generator
        rows = torch.multinomial(self.weights, self.settings.batch_size, replacement=True)
        objects = self.owners[rows]
        chance = torch.rand(3, len(rows), device=rows.device)
        t, other = self.texts[rows], self.texts[self.firsts[objects] + (chance[0] * self.counts[objects]).long()]

        w1, palette, shares = self.w1[objects], self.palettes[objects], self.shares[objects]
        donors = self.donors[objects, (chance[1] * self.donors.shape[1]).long()]
        borrows = (donors != objects) & ((chance[2] < _BORROW) | ~self.coloured[objects])
        palette = torch.where(borrows[:, None, None], recoloured(palette, shares, self.palettes[donors, 0]), palette)
        w2 = texture_code(palette, shares)
        colours = self.colours[rows]
        painted = torch.where(colours[:, :1, None] >= 0, recoloured(palette, shares, colours), palette)

        with mixed_precision(t.device):
            noisy_text = generator.text_field(self._distracted(t), torch.randn_like(t))
            seen_w1 = w1 + _CODE_NOISE * torch.randn_like(w1)
            stretch = generator.geometry_branch(w1, noisy_text)[1] - log_proportions(w1)
            colour_errors = (generator.texture_branch(w2, noisy_text) - painted).abs().mean(-1)
            losses = {
                "geometry": generator.f_geo.loss(w1, noisy_text),
                "texture": generator.f_tex.loss(w2, torch.cat([noisy_text, seen_w1], -1)),
                "stretch": l1_loss(stretch, self.stretches[rows]),
                "paint": (colour_errors * shares.sqrt()).sum(1).mean(),
                "coverage": 0.1 * generator.text_field.coverage_loss(t, other),
            }
        loss = torch.stack(list(losses.values())).sum()
        generator.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        figures = {"loss": loss, **losses, "variance": generator.text_field.variance(t).mean()}
        return {name: value.item() for name, value in figures.items()}
