"""The full state of a run, for resuming it exactly."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from textfield3d.model.architecture import Section
from textfield3d.storage import check_version, read_notes, read_tensors, reading, write_tensors
from textfield3d.training.settings import Settings

FORMAT_VERSION = 1
FILE_NAME = "checkpoint.safetensors"
STAGES = ("fit", "map")


class Run(Section):
    """What a run is, and how far it has come."""

    settings: Settings
    minutes: float | None
    data: str  # a digest of the dataset
    steps: dict[str, int]  # planned for each stage; `minutes` becomes these once
    done: dict[str, int] = dict.fromkeys(STAGES, 0)
    seconds: dict[str, float] = dict.fromkeys(STAGES, 0.0)


def save_checkpoint(
    path: Path, run: Run, state: dict[str, Tensor], optimisers: Sequence[torch.optim.Optimizer]
) -> None:
    moments = {
        f"optimiser.{number}.{parameter}.{name}": value
        for number, optimiser in enumerate(optimisers)
        for parameter, values in optimiser.state_dict()["state"].items()
        for name, value in values.items()
    }
    write_tensors(path, state | moments, {"format_version": FORMAT_VERSION, "run": run.model_dump()})


def read_run(path: Path) -> Run:
    with reading(f"the checkpoint {path}"):
        notes = read_notes(path)
        check_version(notes["format_version"], FORMAT_VERSION, f"the checkpoint {path}")
        return Run(**notes["run"])


def restore_state(path: Path, state: dict[str, Tensor]) -> None:
    """Fill the tensors of `state` in place."""
    with reading(f"the checkpoint {path}"):
        stored = read_tensors(path)
        for name, tensor in state.items():
            tensor.copy_(stored[name])


def restore_optimisers(path: Path, optimisers: Sequence[torch.optim.Optimizer]) -> None:
    with reading(f"the checkpoint {path}"):
        states: list[dict[int, dict[str, Any]]] = [defaultdict(dict) for _ in optimisers]
        for key, value in read_tensors(path).items():
            if key.startswith("optimiser."):
                _, number, parameter, name = key.split(".")
                states[int(number)][int(parameter)][name] = value.clone()
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
