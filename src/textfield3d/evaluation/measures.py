"""The measures of a report. Each adds its figures, and perhaps a sheet."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.dataset import Dataset, Item
from textfield3d.evaluation.exported import reread
from textfield3d.evaluation.judges import Features, Judge
from textfield3d.evaluation.lookup import nearest_items
from textfield3d.evaluation.metrics import Score, frechet_distance, image_text_score, mean_of, r_precision
from textfield3d.evaluation.report import Report, Rung, Sheet
from textfield3d.evaluation.shapes import COPY_OVERLAP, TrainingShapes, occupancy, spread
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.views import render
from textfield3d.model.encoder import Encoder
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.model import Model
from textfield3d.team import Team

T = TypeVar("T")
SHOTS = 9
_SHEET_COLUMNS = 10
_LADDER_SEEDS = 5
_LADDERS = (
    ("a table", "a round table", "a round table with red legs", "a round table with red legs and a blue top surface"),
    ("a chair", "a wooden chair", "a tall wooden chair", "a tall wooden chair with a square back and no armrests"),
)


class _Seen(NamedTuple):
    """What is kept of one file."""

    picture: np.ndarray | None  # for seed 0
    embedding: Tensor
    accepted: bool | None
    filled: np.ndarray | None
    nearest: tuple[Item, float] | None


class Measures:
    """Scores one sample a prompt and seed on creation. Each method adds a measure to `report` and `sheets`."""

    def __init__(
        self,
        model: Model,
        name: str,
        prompts: list[str],
        seeds: int,
        scorer: Encoder,
        judge: Judge | None,
        training: TrainingShapes | None,
        diversity: bool,
        team: Team,
    ) -> None:
        self.model, self.prompts, self.scorer, self.judge, self.team = model, prompts, scorer, judge, team
        self._texts = cache(lambda encoder: torch.cat([encoder.embed_texts([prompt]) for prompt in prompts]))
        self.sheets: list[Sheet] = []

        def sample(job: tuple[int, str]) -> _Seen:
            seed, prompt = job
            mesh, compared = self._exported(prompt, seed), training if seed == 0 else None
            filled = occupancy(mesh) if diversity or compared else None
            nearest = compared.nearest(mesh, filled) if compared and filled is not None else None
            return self._seen(render(mesh), prompt, seed == 0)._replace(filled=filled, nearest=nearest)

        seen = team.map(sample, list(product(range(seeds), prompts)), "Generating")
        self.report = Report(name, scorer.name, prompts, seeds, self._score(seen))
        self._add("generated", seen, Sheet("sheet.png", "Seed 0", self._sheet(seen, prompts)))
        if judge:
            self.report.judged_prompts = [prompt for prompt in prompts if judge.classes_named(prompt)]
        if diversity:
            shapes = [one.filled for one in seen if one.filled is not None]
            self.report.diversity = mean_of([spread(shapes[n :: len(prompts)]) for n in range(len(prompts))])
        if training:
            self._add_novelty(seen[: len(prompts)], training.dataset)

    def add_lookup(self, dataset: Dataset, shots: int) -> None:
        """The best of `shots` nearest is picked as the model's own 9-shot is."""
        encoder = self.model.encoder

        def best(job: tuple[str, Tensor, list[Item]]) -> tuple[Item, _Seen]:
            prompt, text, items = job
            pictures = [_picture(dataset, item) for item in items]
            winner = int((encoder.embed_images(pictures) @ text).argmax()) if shots > 1 else 0
            return items[winner], self._seen(pictures[winner], prompt)

        texts = self._texts(encoder)
        jobs = list(zip(self.prompts, texts, nearest_items(dataset, texts, shots), strict=True))
        items, seen = zip(*self.team.map(best, jobs, "Looking up"), strict=True)
        if shots > 1:
            self.report.lookup_nine_shot = self._score(seen)
            self._add("lookup_nine_shot", seen)
        else:
            self.report.lookup, self.report.lookup_files = self._score(seen), [item.file for item in items]
            labels = [f"{prompt}: {item.name}" for prompt, item in zip(self.prompts, items, strict=True)]
            self._add("lookup", seen, Sheet("lookup.png", "The look-up baseline", self._sheet(seen, labels)))

    def add_nine_shot(self) -> None:
        def best(prompt: str) -> _Seen:
            return self._seen(render(self._exported(prompt, 0, SHOTS)), prompt)

        seen = self.team.map(best, self.prompts, "Best of nine")
        self.report.nine_shot = self._score(seen)
        self._add("nine_shot", seen, Sheet("nine-shot.png", "The best of nine", self._sheet(seen, self.prompts)))

    def add_frechet(self, test: Dataset, items: list[Item], features: Features) -> None:
        """Test objects against one sample of each one's name."""

        def pair(seed: int) -> Tensor:
            made = self._exported(items[seed].plain_caption, seed)
            return torch.stack([features(_picture(test, items[seed])), features(render(made))])

        real, generated = torch.stack(self.team.map(pair, range(len(items)), "Test objects"), 1)
        self.report.frechet = frechet_distance(real, generated)
        self.report.frechet_features, self.report.frechet_objects = features.name, len(items)

    def add_ladders(self) -> None:
        """C.3: a more detailed prompt should have a narrower field."""
        field = self.model.generator.text_field

        def climb(prompt: str) -> tuple[Rung, list[np.ndarray]]:
            meshes = [self._exported(prompt, seed) for seed in range(_LADDER_SEEDS)]
            variance = field.variance(field.centred(self.model.embed(prompt).to(field.centre)[None])).mean()
            return Rung(prompt, float(variance), spread(list(map(occupancy, meshes)))), list(map(render, meshes))

        rungs = {rung.prompt: (rung, row) for rung, row in self.team.map(climb, sum(_LADDERS, ()), "Ladders")}
        self.report.ladders = [[rungs[prompt][0] for prompt in ladder] for ladder in _LADDERS]
        pictures = [picture for _, row in rungs.values() for picture in row]
        sheet = contact_sheet(pictures, [prompt for prompt in rungs for _ in range(_LADDER_SEEDS)], _LADDER_SEEDS)
        self.sheets.append(Sheet("ladders.png", "Seeds along the ladders", sheet))

    def _add_novelty(self, seen: list[_Seen], dataset: Dataset) -> None:
        items, overlaps = zip(*(one.nearest for one in seen if one.nearest), strict=True)
        self.report.novelty = mean_of(1 - np.array(overlaps))
        self.report.copies = mean_of(100 * (np.array(overlaps) > COPY_OVERLAP))
        self.report.nearest_files = [item.file for item in items]
        found = self.team.map(lambda item: _picture(dataset, item), items, "Nearest objects")
        labels = [f"{item.name}, IoU {overlap:.2f}" for item, overlap in zip(items, overlaps, strict=True)]
        sheet = contact_sheet(_paired(_pictures(seen), found), _paired(self.prompts, labels), _SHEET_COLUMNS)
        self.sheets.append(Sheet("nearest.png", "Each result beside its nearest training object", sheet))

    def _exported(self, prompt: str, seed: int, best_of: int = 1) -> Mesh:
        return reread(self.model.generate(prompt, seed=seed, best_of=best_of))

    def _seen(self, picture: np.ndarray, prompt: str, keep: bool = True) -> _Seen:
        accepted = self.judge.accepts(picture, prompt) if self.judge else None
        return _Seen(picture if keep else None, self.scorer.embed_images([picture])[0], accepted, None, None)

    def _images(self, seen: Sequence[_Seen]) -> Tensor:
        return torch.stack([one.embedding for one in seen]).unflatten(0, (-1, len(self.prompts)))

    def _score(self, seen: Sequence[_Seen]) -> Score:
        return r_precision(self._images(seen), self._texts(self.scorer))

    def _add(self, entrant: str, seen: Sequence[_Seen], sheet: Sheet | None = None) -> None:
        self.report.image_text[entrant] = image_text_score(self._images(seen), self._texts(self.scorer))
        verdicts = np.array([one.accepted for one in seen], float).reshape(-1, len(self.prompts)).mean(0)
        if len(judged := verdicts[np.isfinite(verdicts)]):
            self.report.judge[entrant] = mean_of(100 * judged)
        self.sheets += [sheet] if sheet else []

    def _sheet(self, seen: Sequence[_Seen], labels: list[str]) -> np.ndarray:
        return contact_sheet(_pictures(seen), labels, _SHEET_COLUMNS)


def _picture(dataset: Dataset, item: Item) -> np.ndarray:
    return render(dataset.mesh(item))


def _pictures(seen: Sequence[_Seen]) -> list[np.ndarray]:
    return [one.picture for one in seen if one.picture is not None]


def _paired(firsts: Sequence[T], seconds: Sequence[T]) -> list[T]:
    return [one for pair in zip(firsts, seconds, strict=True) for one in pair]
