"""The training objects as the generator has them: how true they are, and how often a result is one of them."""

from functools import cache
from pathlib import Path

import numpy as np
import torch

from textfield3d.data.dataset import Dataset, fixed_sample
from textfield3d.errors import TextField3DError
from textfield3d.evaluation.exported import reread
from textfield3d.evaluation.likeness import f_score
from textfield3d.evaluation.metrics import Estimate, mean_of
from textfield3d.evaluation.report import Probe, Sheet
from textfield3d.evaluation.shapes import COPY_OVERLAP, TrainingShapes, occupancy, overlap
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.views import render
from textfield3d.model.generator import Field
from textfield3d.model.stem_generator import StemGenerator, log_proportions, palette_of, shape_code
from textfield3d.model.store import load_memory
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_mesh, draft_mesh
from textfield3d.pipeline.model import Model
from textfield3d.pipeline.request import plan
from textfield3d.storage import unpack_texts
from textfield3d.team import Team

_TOLERANCE = 0.01
_WORST_SHOWN = 25
_VAGUE = ("a chair", "a tree", "a car", "a house", "a table")
_SEEDS = 100
_SHORTLIST = 6
_LOW_CAMERA = Camera(elevation_degrees=25)  # From higher up, a table hides its legs.


class Fitted:
    def __init__(self, model: Model, folder: Path, dataset: Dataset, team: Team) -> None:
        memory = load_memory(folder) or {}
        self.rows = {file: row for row, file in enumerate(unpack_texts(memory["files"]))} if memory else {}
        if any(item.file not in self.rows for item in dataset.items):
            raise TextField3DError(f"the measures fit and variety need a model that was fitted to {dataset.folder}")
        self.model, self.dataset, self.team = model, dataset, team
        self.w1, self.w2 = memory["w1"].to(team.device), memory["w2"].to(team.device)

    def probe_fit(self, count: int) -> Probe:
        """The F-score of `count` random objects' exported files against their own meshes."""

        def compared(index: int) -> tuple[float, list[np.ndarray], str]:
            item = self.dataset.items[index]
            ((request,),) = plan(item.name, seed=0)
            made = reread(Asset(build_mesh(self._field(index), request.faces, request.texture_size), request))
            truth = self.dataset.mesh(item)
            return f_score(made, truth, _TOLERANCE), [render(made), render(truth)], item.name

        chosen = fixed_sample(len(self.dataset), count)
        results = self.team.map(compared, chosen, "Fitted objects")
        worst = sorted(results, key=lambda one: one[0])[:_WORST_SHOWN]
        labels = [label for score, _, name in worst for label in (f"{score:.2f}", name)]
        pixels = contact_sheet([picture for _, pair, _ in worst for picture in pair], labels, 10)
        figures = {f"Fit: F-score at 1%, of {len(chosen)} objects": mean_of([100 * one[0] for one in results])}
        return Probe(figures, [Sheet("fit.png", "The worst fits, each beside its true mesh", pixels)])

    def probe_variety(self) -> Probe:
        """For many seeds of a few vague prompts: the distinct shapes, and the copies of fitted objects."""
        shapes, draft = TrainingShapes(self.dataset), cache(lambda index: draft_mesh(self._field(index)))
        fitted = cache(lambda index, stretched: occupancy(draft(index), stretched))

        def made(job: tuple[str, int]) -> tuple[np.ndarray, np.ndarray, list[bool]]:
            mesh = reread(self.model.generate(job[0], seed=job[1]))
            filled = occupancy(mesh), occupancy(mesh, stretched=True)
            copied = [
                any(overlap(own, fitted(index, stretched)) > COPY_OVERLAP for index in ranked[:_SHORTLIST])
                for stretched, own, ranked in zip((False, True), filled, shapes.ranked(mesh), strict=True)
            ]
            return render(mesh, _LOW_CAMERA), filled[0], copied

        probe = Probe({}, [])
        for prompt in _VAGUE:
            jobs = [(prompt, seed) for seed in range(_SEEDS)]
            pictures, filled, copied = zip(*self.team.map(made, jobs, prompt), strict=True)
            copies, designs = 100.0 * np.array(copied).T
            probe.figures[f"Variety of {prompt}: distinct shapes"] = Estimate(*[count_distinct(filled)] * 3)
            probe.figures[f"Variety of {prompt}: copies"] = mean_of(copies)
            probe.figures[f"Variety of {prompt}: copies but for their proportions"] = mean_of(designs)
            pixels = contact_sheet(pictures, [str(seed) for _, seed in jobs], 10)
            probe.sheets.append(Sheet(f"variety-{prompt.split()[-1]}.png", f"Seeds of {prompt}", pixels))
        return probe

    @torch.no_grad()
    def _field(self, index: int) -> Field:
        row, generator = [self.rows[self.dataset.items[index].file]], self.model.generator
        assert isinstance(generator, StemGenerator)
        w1, palette = self.w1[row], palette_of(self.w2[row])[0]
        return generator.decoded(shape_code(w1), log_proportions(w1).exp(), palette.clamp(0, 1))


def count_distinct(shapes: tuple[np.ndarray, ...]) -> int:
    """How many are kept, going through them in order, if each must differ from all that were kept before."""
    kept: list[np.ndarray] = []
    for shape in shapes:
        if all(overlap(shape, other) < COPY_OVERLAP for other in kept):
            kept.append(shape)
    return len(kept)
