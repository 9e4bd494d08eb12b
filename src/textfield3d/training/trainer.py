"""The trainer: runs the stages in order, logs them, and resumes where the last call stopped."""

import math
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from textfield3d.data.album import Album, open_album
from textfield3d.data.dataset import Dataset
from textfield3d.errors import TextField3DError
from textfield3d.files import make_folder, remove_unfinished, replace_file
from textfield3d.model.encoder import Encoder
from textfield3d.model.generator import Generator
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.pictures import encode_png
from textfield3d.progress import track
from textfield3d.team import Team
from textfield3d.training.adversarial import Adversarial
from textfield3d.training.adversarial_bind import AdversarialBind
from textfield3d.training.bind import Bind
from textfield3d.training.checkpoint import (
    FILE_NAME,
    Run,
    check_same_data,
    data_digest,
    read_run,
    restore_optimisers,
    restore_state,
    save_checkpoint,
)
from textfield3d.training.distil import Distil
from textfield3d.training.fit import Fit
from textfield3d.training.map import Map
from textfield3d.training.memory import Memory
from textfield3d.training.networks import Networks, Start
from textfield3d.training.schedule import Reporter, fill, pace
from textfield3d.training.settings import STAGES, Settings
from textfield3d.training.sheets import fit_sheet, text_sheet
from textfield3d.training.stage import Stage

_CHECKPOINT_SECONDS = 180
_LOG_STEPS = 50
_SHEET_STEPS = 2000
_TRIAL_PICTURES = 8


class Trainer:
    """A run that keeps its checkpoint and logs in `folder`. All of `team` hold the same weights after every update."""

    def __init__(
        self,
        dataset: Dataset,
        folder: Path,
        settings: Settings,
        minutes: float | None,
        team: Team,
        start: Start | None,
        began: float | None = None,
    ) -> None:
        self.dataset, self.folder, self.settings, self.team, self.start = dataset, folder, settings, team, start
        self.checkpoint, self.data = folder / FILE_NAME, data_digest(dataset)
        if team.gather(self.checkpoint.exists())[0]:
            self.run = read_run(self.checkpoint).model_copy(update={"settings": settings})
            check_same_data(self.run, self.data, dataset.settings, folder.parent)
            self.networks = Networks(dataset, settings, self.run.steps, team.device, start)
            restore_state(self.checkpoint, self.networks.state())
        else:
            self.run = self._plan(minutes, began or time.monotonic())
            self._initialise(self.run.steps)
            if team.leader:  # From here on the plan holds, however soon the run is stopped.
                make_folder(folder)
                save_checkpoint(self.checkpoint, self.run, self.networks.state(), [])

    def train(self, say: Callable[[str], object] = lambda _: None) -> Generator:
        with ExitStack() as stack:
            log = None
            if self.team.leader:
                remove_unfinished(self.folder)
                log = stack.enter_context(SummaryWriter(str(self.folder / "logs")))
            for name, steps in self.run.steps.items():
                if self.run.done[name] < steps:
                    self._run_stage(name, log, say)
        return self.networks.generator

    def memory(self) -> Memory | None:
        return self.networks.memory(self._album if self.run.pictures else None)

    def _plan(self, minutes: float | None, began: float) -> Run:
        settings, steps, paces = self.settings, self.settings.steps, {}
        pictures = min(settings.bind.pictures, settings.bind.pictures_per_object * len(self.dataset))
        if "bind" not in steps or settings.binds_adversarially:
            pictures = 0
        elif not self._can_bind(steps):
            del steps["bind"]
            pictures = 0
        if minutes:
            paces = self._paces(steps, bool(pictures), minutes)
            steps = fill(minutes, time.monotonic() - began, paces, bool(self.networks.adapter))
            steps, paces = self.team.gather((steps, paces))[0]
            pictures = min(pictures, max(2, steps.pop("pictures", 0)))
        return Run(
            settings=settings,
            minutes=minutes,
            data=self.data,
            views=self.dataset.settings if settings.reads_views else None,
            start=self.start.digest() if self.start else None,
            steps=steps,
            pictures=pictures,
            paces=paces,
            done=dict.fromkeys(steps, 0),
            seconds=dict.fromkeys(steps, 0.0),
        )

    def _can_bind(self, steps: dict[str, int]) -> bool:
        """A dataset may be on a machine without its meshes or the encoder. The other stages need neither."""
        if "map" not in steps and len(steps) > 1:  # Binding follows the mapping, or is a run of its own.
            return False
        try:
            for path in (self.dataset.source / item.file for item in self.dataset.items):
                if not path.is_file():
                    raise TextField3DError(f"the bind stage needs the meshes, and {path} is missing")
            return bool(self._encoder)
        except TextField3DError as error:
            if len(steps) == 1:
                raise
            warnings.warn(f"this run will not learn pictures: {error}", stacklevel=2)
            return False

    def _paces(self, steps: dict[str, int], stages_pictures: bool, minutes: float) -> dict[str, float]:
        """The seconds that a step of each stage takes, and a picture, on throwaway weights."""
        paces, album = {}, None
        for _ in range(2 * stages_pictures):  # The first time loads the encoder.
            with tempfile.TemporaryDirectory() as scratch:
                start = time.perf_counter()
                album = open_album(self.dataset, Path(scratch), _TRIAL_PICTURES, self._encoder, None)
                paces["pictures"] = (time.perf_counter() - start) / _TRIAL_PICTURES / self.team.size
        self._initialise(steps)
        for name in steps:
            paces[name] = pace(partial(self._step, self._stage(name, album), name, steps=1000), minutes, self.team)
        return paces

    def _initialise(self, stages: Collection[str]) -> None:
        self.networks = Networks(self.dataset, self.settings, stages, self.team.device, self.start)
        self.networks.inherit(self.data)

    def _stage(self, name: str, album: Album | None = None) -> Stage:
        networks, common = self.networks, (self.dataset, self.settings, self.team)
        generator, codes = networks.generator, networks.codes
        if name == "adversarial" or (name == "bind" and self.settings.binds_adversarially):
            kind = Adversarial if name == "adversarial" else AdversarialBind
            return kind(generator, networks.discriminators, networks.student or self._embed, *common)
        if name == "distil":
            assert networks.student
            return Distil(networks.student, *common)
        assert isinstance(generator, StemGenerator) and codes is not None
        if name == "fit":
            return Fit(generator, codes, *common, networks.adapter)
        if name == "map":
            pictured = self.settings.map.picture_weight and (album or self.run.pictures)
            return Map(generator, codes, *common, networks.known, (album or self._album) if pictured else None)
        return Bind(generator, codes, album or self._album, *common, networks.known)

    def _embed(self, pictures: Tensor) -> Tensor:
        return self._encoder.embed_pixels(pictures, self.settings.adversarial.encoder_size)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.dataset.encoder, self.team.device)

    @cached_property
    def _album(self) -> Album:
        folder = self.folder / f"pictures-{self.data[:8]}-{self.run.pictures}"
        return open_album(self.dataset, folder, self.run.pictures, self._encoder, self.team)

    def _step(self, stage: Stage, name: str, step: int, steps: int) -> dict[str, float]:
        # Seeding each step from its number leaves no random state to save.
        entropy = [self.settings.seed, STAGES.index(name), step, self.team.rank]
        torch.manual_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))
        factor = min(1, (step + 1) / min(100, steps / 10), (steps - step) / max(stage.decay * steps, 1))
        figures: dict[str, float] = {}
        for optimisers, found in stage.step(step, factor):
            groups = [group for optimiser in optimisers for group in optimiser.param_groups]
            parameters = [parameter for group in groups for parameter in group["params"]]
            for parameter in (parameter for parameter in parameters if parameter.grad is None):
                parameter.grad = torch.zeros_like(parameter)  # Every process must send the same list.
            values = torch.stack([value.detach().float() for value in found.values()])
            self.team.average([values, *(parameter.grad for parameter in parameters)])
            for figure, value in zip(found, values.tolist(), strict=True):
                if not math.isfinite(value):
                    raise _diverged(f"the {name} stage's {figure} is", step)
                figures[figure] = value
            for group in groups:
                group["lr"] = factor * group.setdefault("full_lr", group["lr"])
            for optimiser in optimisers:
                optimiser.step()
        return figures

    def _run_stage(self, name: str, log: SummaryWriter | None, say: Callable[[str], object]) -> None:
        stage, first, steps = self._stage(name), self.run.done[name], self.run.steps[name]
        if first:
            restore_optimisers(self.checkpoint, stage.optimisers)
            restore_state(self.checkpoint, stage.state())
        recent: dict[str, list[float]] = defaultdict(list)
        saved, reporter = time.monotonic(), Reporter(say, self.run, name)
        for done in track(range(first + 1, steps + 1), f"Stage {name}", steps, first):
            figures, last = self._step(stage, name, done - 1, steps), done == steps
            if last:
                stage.finish()
            if not log:
                continue
            reporter.reached(done)
            for figure, value in figures.items():
                recent[figure].append(value)
            if done % _LOG_STEPS == 0 or last:
                for figure, values in recent.items():
                    log.add_scalar(f"{name}/{figure}", np.mean(values), done)
                log.flush()
                recent.clear()
            if (elapsed := time.monotonic() - saved) > _CHECKPOINT_SECONDS or last:
                saved = time.monotonic()
                self.run.done[name] = done
                self.run.seconds[name] += elapsed
                self._save(None if last else stage, done)
            if (done % _SHEET_STEPS == 0 or last) and name not in ("distil", "bind"):
                sheet = self._sheet(stage)
                log.add_image(f"{name}/samples", sheet, done, dataformats="HWC")
                replace_file(self.folder / f"{name}.png", encode_png(sheet))

    def _save(self, unfinished: Stage | None, step: int) -> None:
        state = self.networks.state() | (unfinished.state() if unfinished else {})
        # A finite loss can have a gradient that is not, which only the next step would show.
        if not all(tensor.sum().isfinite() for tensor in state.values()):
            raise _diverged("the weights are", step)
        save_checkpoint(self.checkpoint, self.run, state, unfinished.optimisers if unfinished else [])

    def _sheet(self, stage: Stage) -> np.ndarray:
        if isinstance(stage, Fit):
            return fit_sheet(stage.generator, stage.codes, self.dataset)
        return text_sheet(stage.average if isinstance(stage, Adversarial) else self.networks.generator, self.dataset)


def _diverged(subject: str, step: int) -> TextField3DError:
    return TextField3DError(
        f"{subject} not finite at step {step}, and the last good checkpoint is kept; "
        "train into another folder with lower rates in --config"
    )
