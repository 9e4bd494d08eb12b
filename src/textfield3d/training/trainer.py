"""The trainer: runs the stages in order, logs them, and resumes where the last call stopped."""

import math
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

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
from textfield3d.training.networks import Networks, Start
from textfield3d.training.settings import STAGES, Settings
from textfield3d.training.sheets import fit_sheet, text_sheet
from textfield3d.training.stage import Stage

_CHECKPOINT_SECONDS = 180
_LOG_STEPS = 50
_SHEET_STEPS = 2000
_TIME_SHARES = {"fit": 0.7, "map": 0.3, "distil": 0.02, "adversarial": 0.3}  # relative, among the stages of a run


class Trainer:
    """A run that keeps its checkpoint and logs in `folder`. All of `team` hold the same weights after every update."""

    def __init__(
        self, dataset: Dataset, folder: Path, settings: Settings, minutes: float | None, team: Team, start: Start | None
    ) -> None:
        self.dataset, self.folder, self.settings, self.team, self.start = dataset, folder, settings, team, start
        self.checkpoint, self.data = folder / FILE_NAME, data_digest(dataset)
        if team.gather(self.checkpoint.exists())[0]:
            self.run = read_run(self.checkpoint)
            check_same_data(self.run, self.data, dataset.settings, folder.parent)
            self.networks = Networks(dataset, settings, team.device)
            restore_state(self.checkpoint, self.networks.state())
        else:
            steps = {name: self._steps_in(name, minutes) for name in settings.steps} if minutes else settings.steps
            self.run = Run(
                settings=settings,
                minutes=minutes,
                data=self.data,
                views=dataset.settings if settings.reads_views else None,
                start=start.digest() if start else None,
                steps=steps,
                done=dict.fromkeys(steps, 0),
                seconds=dict.fromkeys(steps, 0.0),
            )
            self._initialise()
            if team.leader:  # From here on the plan holds, however soon the run is stopped.
                make_folder(folder)
                save_checkpoint(self.checkpoint, self.run, self.networks.state(), [])

    def train(self) -> Generator:
        with ExitStack() as stack:
            log = None
            if self.team.leader:
                remove_unfinished(self.folder)
                log = stack.enter_context(SummaryWriter(str(self.folder / "logs")))
            for name, steps in self.run.steps.items():
                if self.run.done[name] < steps:
                    self._run_stage(name, log)
        return self.networks.generator

    def _initialise(self) -> None:
        self.networks = Networks(self.dataset, self.settings, self.team.device)
        if self.start:
            self.networks.inherit(self.start, self.data)

    def _stage(self, name: str) -> Stage:
        networks, common = self.networks, (self.dataset, self.settings, self.team)
        if name == "adversarial":
            return Adversarial(networks.generator, networks.discriminators, networks.student or self._embed, *common)
        if name == "distil":
            assert networks.student
            return Distil(networks.student, *common)
        assert isinstance(networks.generator, StemGenerator) and networks.codes is not None
        return (Fit if name == "fit" else Map)(networks.generator, networks.codes, *common)

    def _embed(self, pictures: Tensor) -> Tensor:
        return self._encoder.embed_pixels(pictures, self.settings.adversarial.encoder_size)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.dataset.encoder, self.team.device)

    def _steps_in(self, name: str, minutes: float) -> int:
        """Time a stage on throwaway weights, to find how many steps fill its share of `minutes`."""
        self._initialise()
        stage, times = self._stage(name), [time.perf_counter()]
        while self.team.gather(len(times) < 5 or times[-1] - times[2] < min(3, minutes))[0]:
            self._step(stage, name, len(times), 1000)
            times.append(time.perf_counter())
        share = _TIME_SHARES[name] / sum(_TIME_SHARES[other] for other in self.settings.steps)
        return self.team.gather(max(1, int(60 * minutes * share / np.median(np.diff(times)))))[0]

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

    def _run_stage(self, name: str, log: SummaryWriter | None) -> None:
        stage, first, steps = self._stage(name), self.run.done[name], self.run.steps[name]
        if first:
            restore_optimisers(self.checkpoint, stage.optimisers)
            restore_state(self.checkpoint, stage.state())
        recent: dict[str, list[float]] = defaultdict(list)
        saved = time.monotonic()
        for done in track(range(first + 1, steps + 1), f"Stage {name}", steps, first):
            figures, last = self._step(stage, name, done - 1, steps), done == steps
            if last:
                stage.finish()
            if not log:
                continue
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
            if (done % _SHEET_STEPS == 0 or last) and name != "distil":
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
