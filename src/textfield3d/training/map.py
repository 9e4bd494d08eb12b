"""The map stage: on a frozen backbone, learn the text field, both mappings and the text's route into both branches."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.album import Album
from textfield3d.data.dataset import Dataset
from textfield3d.hardware import mixed_precision
from textfield3d.model.heads import NamedParts
from textfield3d.model.stem_generator import StemGenerator, geometry_code, texture_code
from textfield3d.team import Team
from textfield3d.training.attributes import Attributes
from textfield3d.training.edits import recoloured
from textfield3d.training.memory import Memory, palettes_of
from textfield3d.training.pairing import Pairing
from textfield3d.training.regrowth import regrow
from textfield3d.training.replay import Replay
from textfield3d.training.settings import Settings
from textfield3d.training.stage import Stage, Update
from textfield3d.training.texts import Texts

_DONORS = 8
_BORROW = 0.3
_CODE_NOISE = 0.3  # The texture mapping will meet sampled shape codes, which are near the fitted ones but not on them.
_MANY_OBJECTS = 200
_OTHERS = 256
_EDITED, _REMARKS = 0.35, 0.04  # shares of the texts drawn
_MIXTURES_BLUR = 0.6
_HEADS_BLUR, _PARTS_BLUR = 0.5, 0.25  # Which colour goes with which part is a faint signal.


class Map(Stage):
    def __init__(
        self,
        generator: StemGenerator,
        codes: Tensor,
        dataset: Dataset,
        settings: Settings,
        team: Team,
        known: tuple[StemGenerator, Memory] | None = None,
        album: Album | None = None,
    ) -> None:
        """`codes` is [N, code_size]. `known` is a model, and what it remembers, that must not be forgotten."""
        self.generator, self.batch_size, self.settings = generator, team.portion(settings.map.batch_size), settings.map
        device, items = codes.device, dataset.items

        # One row for each caption of each object.
        self.texts = Texts(dataset, generator.text_field, settings.coverage, settings.map.category_power)
        own_rows, self.pairing = len(self.texts), Pairing(self.texts, album, settings.map.picture_weight)
        if album:
            self.pairing.favour_the_recognisable()
        if dataset.prompts:
            self.pairing.adopt(settings.map.loose_share)
        # A remark must leave the shape open, so it is drawn often, and each time with any object.
        self.remarks = torch.tensor([caption.remark for caption in self.texts.captions], device=device)
        share = 0 if known else _REMARKS / max(1, int(self.remarks.sum()))
        self.texts.weights[self.remarks] = share * self.texts.weights.sum()
        self.replay = Replay(*known, self.texts) if known else None
        # Few objects' captions span few directions, so the same length would go much further along each.
        self.distraction = (
            settings.map.distraction
            * min(1, (len(items) + (len(known[1].files) if known else 0)) / _MANY_OBJECTS) ** 0.5
        )

        # One row for each object.
        self.w1 = geometry_code(codes, dataset.column("proportions").to(device))
        self.coloured = dataset.coloured().to(device)
        self.palettes, self.shares = (column.to(device) for column in palettes_of(dataset))
        self.donors = self._find_donors()
        self.attributes = Attributes(generator, self.texts, self.w1, own_rows)

        # Embedding every edit of every text would take days, so a text can borrow another's.
        self.unedited, owners = self.attributes.unedited(), self.texts.owners.tolist()
        named = [
            items[owners[row]].name in one.text and not one.parts
            for row, one in enumerate(self.texts.captions[:own_rows])
        ]
        self.lenders = torch.tensor(named, device=device).index_fill(0, self.texts.firsts, False).nonzero()[:, 0]

        frozen = ("backbone.", "binding.", *["text_field."] * bool(known))
        frozen += ("named_parts.",) * (not len(self.attributes.part_rows))
        generator.requires_grad_(False)
        self.parameters = [p.requires_grad_() for n, p in generator.named_parameters() if not n.startswith(frozen)]
        self.optimisers = [
            torch.optim.AdamW(self.parameters, settings.map.rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        ]

    def _find_donors(self) -> Tensor:
        """[N, K]: objects whose main colour each object may wear, or the object itself.

        An object that is mostly one colour borrows from namesakes that are too: so texture seeds give a car the colours
        of other cars, and leave a banana yellow. An uncoloured object borrows from the nearest names.
        """
        names = self.texts[self.texts.firsts]
        plain = self.shares[:, 0] > 0.45
        own = torch.arange(len(names), device=names.device)
        lenders = own[self.coloured & plain]
        if not len(lenders):
            return own[:, None]
        nearest = [(chunk @ names[lenders].T).topk(min(_DONORS, len(lenders))) for chunk in names.split(1024)]
        similarity, index = (torch.cat(column) for column in zip(*nearest, strict=True))
        return lenders[index].where((similarity > 0.999) & plain[:, None] | ~self.coloured[:, None], own[:, None])

    def _blurred(self, t: Tensor, others: Tensor, amount: float = 1.0) -> Tensor:
        """t~ of `t` [B, d], after a departure: a random blend of `others` [K, d] is added first.

        A new wording differs from a caption along the few directions that texts use, which even noise hardly visits.
        """
        blend = normalize(torch.randn(len(t), len(others), device=t.device) @ others, dim=-1)
        distracted = normalize(t + amount * self.distraction * torch.rand_like(t[:, :1]) * blend, dim=-1)
        return self.texts.noisy(distracted, amount * torch.randn_like(t))

    def _edits(self, rows: Tensor) -> Tensor:
        """The caption whose edits each of `rows` takes: mostly itself."""
        if not len(self.lenders):
            return rows
        borrows = self.unedited[rows] & (torch.rand(len(rows), device=rows.device) < _EDITED)
        return self.lenders[torch.randint_like(rows, len(self.lenders))].where(borrows, rows)

    def _mixtures(self, count: int, others: Tensor) -> tuple[Tensor, Tensor]:
        """t~ [count, d] of stand-ins for prompts about several things, and the objects that suit them.

        Texts are drawn evenly and mixed well. Or a vague one would be taught only the few objects that suit it best.
        """
        first, second = self.texts[torch.randint(len(self.texts), (2, count), device=others.device)]
        t = normalize(first + torch.empty_like(first[:, :1]).uniform_(0.4, 1) * second, dim=-1)
        noisy_text = self._blurred(t, others, _MIXTURES_BLUR)
        return noisy_text, self.pairing.draw(normalize(noisy_text, dim=-1))

    def _texture_codes(self, objects: Tensor) -> Tensor:
        chance = torch.rand(2, len(objects), device=objects.device)
        palette, shares = self.palettes[objects], self.shares[objects]
        donors = self.donors[objects, (chance[0] * self.donors.shape[1]).long()]
        borrows = (donors != objects) & ((chance[1] < _BORROW) | ~self.coloured[objects])
        borrowed = recoloured(palette, shares, self.palettes[donors, 0])
        return texture_code(borrowed.where(borrows[:, None, None], palette), shares)

    def _regrow(self, number: int) -> None:
        texts, replay = self.texts, self.replay
        w1, t = self.w1, texts[texts.firsts]
        if replay:
            w1, t = torch.cat([w1, replay.w1]), torch.cat([t, replay.names[replay.name_rows]])
        weights = torch.zeros_like(w1[:, 0]).index_add(0, texts.owners, texts.weights)
        regrow(self.generator.f_geo, w1, texts.field(t, 0 * t), weights, number)

    def _part_loss(self, head: NamedParts, rows: Tensor, text: Tensor, others: Tensor) -> Tensor:
        """Captions that name parts are rare, so they get a batch of their own. `text` embeds the usual `rows`."""
        part_rows = self.attributes.part_rows
        chosen = torch.randint(len(part_rows), (-(-len(rows) // 2),), device=rows.device)
        naming = self._blurred(self.texts[part_rows[chosen]], others, _PARTS_BLUR)
        return self.attributes.part_loss(head, chosen, naming, text[~torch.isin(rows, part_rows)][: len(chosen)])

    def step(self, number: int, rate_factor: float) -> Iterator[Update]:
        generator, texts, interval = self.generator, self.texts, self.settings.regrowth_interval
        if (self.replay and number == 0) or (interval and number % interval == 0 and rate_factor == 1):
            self._regrow(number)
        rows = torch.multinomial(texts.weights, self.batch_size, replacement=True)
        objects = torch.randint_like(rows, len(self.w1)).where(self.remarks[rows], texts.owners[rows])
        edits, w1 = self._edits(rows), self.w1[objects]
        t = texts[rows].where((edits == rows)[:, None], texts.edited(texts[rows], edits))
        few = -(-len(rows) // 2)  # All but the geometry's mapping learn soon enough from half the batch.
        w2 = self._texture_codes(objects[:few])

        with mixed_precision(t.device):
            captions = self.replay.names if self.replay else texts
            others = captions[torch.randint(len(captions), (_OTHERS,), device=t.device)]
            noisy_text, text = self._blurred(t, others), self._blurred(t[:few], others, _HEADS_BLUR)
            if mixed := int(self.settings.mixed_share * len(rows)):
                noisy_text[-mixed:], suited = self._mixtures(mixed, others)
                w1[-mixed:] = self.w1[suited]
            seen_w1 = w1[:few] + _CODE_NOISE * torch.randn_like(w1[:few])
            losses = {
                "geometry": generator.f_geo.loss(w1, noisy_text),
                "texture": generator.f_tex.loss(w2, torch.cat([noisy_text[:few], seen_w1], -1)),
                "coverage": texts.coverage_loss(rows[:few]),
                **self.attributes.losses(rows[:few], edits[:few], w2, text),
            }
            if generator.named_parts and len(self.attributes.part_rows):
                losses["parts"] = self._part_loss(generator.named_parts, rows[:few], text, others)
            if self.replay:
                replayed = self.replay.mapping_loss(generator, len(rows), self._blurred)
                losses["replay"] = self.settings.replay_weight * replayed
        loss = torch.stack(list(losses.values())).sum()
        generator.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        yield Update(self.optimisers, {"loss": loss, **losses, **texts.variance_figures(t)})
