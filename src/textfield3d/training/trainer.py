"""The trainer: runs the stages in order, logs them, and resumes where the last call stopped."""

import hashlib
import math
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from textfield3d.data.dataset import Dataset
from textfield3d.errors import TextField3DError
from textfield3d.files import make_folder, replace_file
from textfield3d.model.generator import Generator
from textfield3d.pictures import encode_png
from textfield3d.progress import track
from textfield3d.training.checkpoint import (
    FILE_NAME,
    STAGES,
    Run,
    read_run,
    restore_optimisers,
    restore_state,
    save_checkpoint,
)
from textfield3d.training.fit import Fit, initial_codes
from textfield3d.training.map import Map
from textfield3d.training.settings import Settings
from textfield3d.training.sheets import sample_sheet
from textfield3d.training.stage import Stage

_CHECKPOINT_SECONDS = 180
_LOG_STEPS = 50
_SHEET_STEPS = 2000
_DECAY = 0.45  # The share of a stage over which its rates fall to zero.
_TIME_SHARES = {"fit": 0.7, "map": 0.3}


class Trainer:
    """A run that keeps its checkpoint and logs in `folder`."""

    def __init__(
        self, dataset: Dataset, folder: Path, settings: Settings, minutes: float | None, device: torch.device
    ) -> None:
        self.dataset, self.folder, self.settings, self.device = dataset, folder, settings, device
        self.checkpoint = folder / FILE_NAME
        digest = hashlib.sha256(
            dataset.column("coarse").numpy().tobytes() + dataset.column("palette").numpy().tobytes()
        )
        digest.update(
            repr([dataset.encoder, *((item.category, item.coloured, item.captions) for item in dataset.items)]).encode()
        )
        make_folder(folder)
        if self.checkpoint.exists():
            self.run = read_run(self.checkpoint)
            for name, now in {"settings": settings, "minutes": minutes, "data": digest.hexdigest()}.items():
                if getattr(self.run, name) != now:
                    raise TextField3DError(
                        f"{folder.parent} holds a run with different {name}; "
                        "repeat its command to resume it, or choose another folder"
                    )
            self._initialise()
            restore_state(self.checkpoint, self._state())
        else:
            steps = {
                name: self._steps_in(name, minutes) if minutes else getattr(settings, name).steps for name in STAGES
            }
            self.run = Run(settings=settings, minutes=minutes, data=digest.hexdigest(), steps=steps)
            self._initialise()

    def train(self) -> Generator:
        with SummaryWriter(str(self.folder / "logs")) as log:
            for name in STAGES:
                if self.run.done[name] < self.run.steps[name]:
                    self._run_stage(name, log)
        return self.generator

    def _initialise(self) -> None:
        torch.manual_seed(self.settings.seed)
        self.codes = initial_codes(self.dataset, self.settings.architecture.code_size).to(self.device)
        text_width = self.dataset.embeddings([self.dataset.items[0].captions[0].text]).shape[1]
        self.generator = Generator(self.settings.architecture, text_width).to(self.device)

    def _state(self) -> dict[str, Tensor]:
        return {"codes": self.codes, **self.generator.state_dict(prefix="generator.")}

    def _stage(self, name: str) -> Stage:
        if name == "fit":
            return Fit(self.generator.backbone, self.codes, self.dataset, self.settings.fit)
        return Map(self.generator, self.codes, self.dataset, self.settings.map)

    def _steps_in(self, name: str, minutes: float) -> int:
        """Time a stage on throwaway weights, to find how many steps fill its share of `minutes`."""
        self._initialise()
        stage, times = self._stage(name), [time.perf_counter()]
        while len(times) < 5 or times[-1] - times[2] < min(3, minutes):
            self._step(stage, name, 0, 1)
            times.append(time.perf_counter())
        return max(1, int(60 * minutes * _TIME_SHARES[name] / np.median(np.diff(times))))

    def _step(self, stage: Stage, name: str, step: int, steps: int) -> dict[str, float]:
        # Seeding each step from its number leaves no random state to save.
        torch.manual_seed(
            int(np.random.SeedSequence([self.settings.seed, STAGES.index(name), step]).generate_state(1)[0])
        )
        factor = min(1, (step + 1) / min(100, steps / 10), (steps - step) / (_DECAY * steps))
        figures = stage.gradients(factor)
        if not math.isfinite(figures["loss"]):
            raise TextField3DError(
                f"the {name} loss is not finite at step {step}; lower the learning rates with --config"
            )
        for optimiser in stage.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = factor * group.setdefault("full_lr", group["lr"])
            optimiser.step()
        return figures

    def _run_stage(self, name: str, log: SummaryWriter) -> None:
        stage, first, steps = self._stage(name), self.run.done[name], self.run.steps[name]
        if first:
            restore_optimisers(self.checkpoint, stage.optimisers)
        recent: list[dict[str, float]] = []
        saved = time.monotonic()
        for done in track(range(first + 1, steps + 1), f"Stage {name}", steps, first):
            recent.append(self._step(stage, name, done - 1, steps))
            if done % _LOG_STEPS == 0 or done == steps:
                for figure in recent[0]:
                    log.add_scalar(f"{name}/{figure}", np.mean([figures[figure] for figures in recent]), done)
                log.flush()
                recent = []
            if (elapsed := time.monotonic() - saved) > _CHECKPOINT_SECONDS or done == steps:
                saved = time.monotonic()
                self.run.done[name] = done
                self.run.seconds[name] += elapsed
                save_checkpoint(self.checkpoint, self.run, self._state(), stage.optimisers if done < steps else [])
            if done % _SHEET_STEPS == 0 or done == steps:
                sheet = sample_sheet(name, self.generator, self.codes, self.dataset)
                log.add_image(f"{name}/samples", sheet, done, dataformats="HWC")
                replace_file(self.folder / f"{name}.png", encode_png(sheet))
