"""`train`: an asset folder or a prepared dataset becomes a model folder."""

import math
from collections.abc import Callable
from pathlib import Path

from textfield3d.data.dataset import INDEX, Dataset
from textfield3d.data.prepare import Summary, prepare
from textfield3d.errors import TextField3DError
from textfield3d.hardware import find_device
from textfield3d.model.encoder import canonical_name
from textfield3d.model.store import MANIFEST, save_model
from textfield3d.training.checkpoint import FILE_NAME, Run
from textfield3d.training.settings import Settings
from textfield3d.training.trainer import Trainer


def train(
    source: Path,
    output: Path,
    settings: Settings,
    minutes: float | None = None,
    encoder: str | None = None,
    device: str = "cpu",
    on_prepared: Callable[[Summary], object] = lambda _: None,
) -> Run:
    """Train, or resume. If `source` is an asset folder, `on_prepared` hears what became of it before the first step."""
    if minutes is not None and not 0 < minutes < math.inf:
        raise TextField3DError(f"minutes must be above 0, not {minutes}")
    work = output / "training"
    if (output / MANIFEST).exists() and not (work / FILE_NAME).exists():
        raise TextField3DError(f"{output} already holds a model; choose another folder")
    hardware = find_device(device)

    if not (source / INDEX).exists():
        on_prepared(prepare(source, work / "dataset", encoder, device))
        source = work / "dataset"
    dataset = Dataset(source)
    if encoder and canonical_name(encoder) != dataset.encoder:
        raise TextField3DError(
            f"{source} was prepared with the encoder {dataset.encoder}; prepare it again with --encoder {encoder}"
        )

    trainer = Trainer(dataset, work, settings, minutes, hardware)
    save_model(output, trainer.train(), dataset.encoder, {"objects": len(dataset), **trainer.run.model_dump()})
    return trainer.run
