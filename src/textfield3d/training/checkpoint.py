"""The full state of a run, for resuming it exactly."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from pydantic import Field
from torch import Tensor

from textfield3d.data.dataset import Dataset
from textfield3d.data.options import DataSettings
from textfield3d.errors import TextField3DError
from textfield3d.model.architecture import Section
from textfield3d.storage import check_version, read_notes, read_tensors, reading, write_tensors
from textfield3d.training.settings import Settings, first_difference

FORMAT_VERSION = 4
WORK_FOLDER = "training"
FILE_NAME = "checkpoint.safetensors"
_SINCE_VERSION_4 = "generator.leeway."  # Left fresh, it changes nothing.


class Run(Section):
    """What a run is, and how far it has come."""

    settings: Settings
    minutes: float | None
    data: str  # a digest of the dataset
    views: DataSettings | None = None  # how the dataset was prepared, if the run reads its views
    start: str | None = None  # a digest of the model that the run started from
    steps: dict[str, int]  # planned for each stage that has any; `minutes` becomes these once
    pictures: int = 0  # staged for the bind stage
    paces: dict[str, float] = Field(default_factory=dict)  # the seconds a step took when `minutes` were shared out
    done: dict[str, int]
    seconds: dict[str, float]


def data_digest(dataset: Dataset) -> str:
    """Changes with the objects, their order, their captions or the encoder."""
    digest = hashlib.sha256()
    for name in ("coarse", "palette"):
        for index in range(len(dataset)):
            digest.update(dataset.row(name, index).numpy().data)
    digest.update(
        repr([dataset.encoder, *((item.category, item.coloured, item.captions) for item in dataset.items)]).encode()
    )
    return digest.hexdigest()


def check_same_command(run: Run, settings: Settings, minutes: float | None, start: str | None, folder: Path) -> None:
    if "bind" not in run.settings.model_fields_set:  # A run from before that stage goes on without it.
        settings = settings.model_copy(update={"bind": run.settings.bind})
    if difference := first_difference(run.settings, settings):
        raise _another_run(folder, f"settings ({difference})")
    if run.minutes != minutes:
        raise _another_run(folder, f"minutes (it had {run.minutes or 'none'})")
    if run.start != start:
        raise _another_run(folder, "weights to start from")


def check_same_data(run: Run, data: str, views: DataSettings, folder: Path) -> None:
    if run.data != data:
        raise _another_run(folder, "data")
    if run.views and (difference := first_difference(run.views, views)):
        raise _another_run(folder, f"data (data.{difference})")


def _another_run(folder: Path, what: str) -> TextField3DError:
    return TextField3DError(
        f"{folder} holds a run with different {what}; repeat its command to resume it, or choose another folder"
    )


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


@torch.no_grad()
def restore_state(path: Path, state: dict[str, Tensor]) -> None:
    """Fill the tensors of `state` in place."""
    with reading(f"the checkpoint {path}"):
        stored = read_tensors(path)
        for name, tensor in state.items():
            if name in stored or not name.startswith(_SINCE_VERSION_4):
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
            # A fused optimiser takes it on trust that a moment lies in memory as its parameter does.
            for tensor, moments in optimiser.state.items():
                moments |= {name: torch.empty_like(tensor).copy_(one) for name, one in moments.items() if one.ndim}
