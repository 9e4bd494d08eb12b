"""`train`: an asset folder or a prepared dataset becomes a model folder."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from textfield3d.data.dataset import FORMAT_VERSION, INDEX, Dataset
from textfield3d.data.prepare import Summary, prepare
from textfield3d.errors import TextField3DError
from textfield3d.files import check_writable, replace_file
from textfield3d.model.encoder import canonical_name
from textfield3d.model.store import MANIFEST, load_record, save_model
from textfield3d.pictures import encode_png
from textfield3d.team import Team
from textfield3d.training.checkpoint import FILE_NAME, WORK_FOLDER, Run, check_same_command, read_run
from textfield3d.training.networks import Start
from textfield3d.training.settings import Settings, check_data
from textfield3d.training.sheets import comparison_sheet
from textfield3d.training.trainer import Trainer

COMPARISON = "before-and-after.png"
_CAPTION_SHARE = 0.4  # of the minutes, at most


def train(
    source: Path,
    output: Path,
    settings: Settings,
    minutes: float | None = None,
    encoder: str | None = None,
    device: str = "cpu",
    on_prepared: Callable[[Summary], object] = lambda _: None,
    start: Start | None = None,
    say: Callable[[str], object] = lambda _: None,
    began: float | None = None,
) -> Run:
    """Train, or resume. If `source` is an asset folder, `on_prepared` hears what became of it before the first step.

    `say` hears of progress. The `minutes` count from `began`, on the monotonic clock, or else from this call.
    """
    work, encoder, began = output / WORK_FOLDER, encoder or settings.encoder, began or time.monotonic()
    _check_command(output, settings, minutes, start)
    if start and encoder and canonical_name(encoder) != start.encoder:
        raise TextField3DError(f"the model {start.name} was made with the encoder {start.encoder}, not {encoder}")
    team = Team(device)

    if not (source / INDEX).exists():
        check_data(settings, settings.data)
        if output.resolve() == source.resolve():
            raise TextField3DError(f"{output} is the asset folder, which is never written to; choose another folder")
        resumes, folder = team.gather((work / FILE_NAME).exists())[0], work / "dataset"
        # An earlier release named objects by other rules, and its run must go on with the names that it had.
        if not (resumes and (folder / INDEX).exists() and Dataset(folder).version < FORMAT_VERSION):
            # Whoever trains straight from their assets wants every one of them learned.
            data = settings.data.model_copy(update={"held_out": settings.data.held_out or 0.0})
            seconds = math.inf if not minutes else 0 if resumes else 60 * minutes * _CAPTION_SHARE
            on_prepared(prepare(source, folder, start.encoder if start else encoder, device, data, seconds))
        source = folder
    dataset = Dataset(source)
    if start:
        dataset.check_encoder(start.encoder, f"the model {start.name} was made with")
    elif encoder:
        dataset.check_encoder(canonical_name(encoder), "this run is set to use")
    check_data(settings, dataset.settings)

    trainer = Trainer(dataset, work, settings, minutes, team, start, began)
    generator, memory = trainer.train(say), trainer.memory()
    if team.leader:
        notes = {"objects": len(dataset), **trainer.run.model_dump()}
        notes |= {"before": load_record(start.folder)} if start else {}
        save_model(output, generator, dataset.encoder, notes, *((memory.tensors(), memory.names) if memory else ()))
        if start:
            replace_file(output / COMPARISON, encode_png(comparison_sheet(start.generator, generator, dataset)))
    team.wait()
    return trainer.run


def _check_command(output: Path, settings: Settings, minutes: float | None, start: Start | None) -> None:
    """Whatever can be refused before the data is read."""
    if minutes is not None and not 0 < minutes < math.inf:
        raise TextField3DError(f"minutes must be above 0, not {minutes}")
    if not start and settings.adversarial.steps and settings.adversarial.discriminators.frozen:
        raise TextField3DError("the setting adversarial.discriminators.frozen needs --from, a model to take them from")
    if not start and settings.architecture.backbone == "stem":
        for stage, needs in (("map", "fit"), ("adversarial", "map")):
            if stage in settings.steps and needs not in settings.steps:
                raise TextField3DError(f"the setting {needs}.steps cannot be 0 before the {stage} stage without --from")
    if not start and settings.steps.keys() <= {"bind", "distil"}:
        raise TextField3DError("the bind stage alone needs --from, a model that has learned text")
    if start and output.resolve().is_relative_to(start.folder.resolve()):
        raise TextField3DError(
            f"{output} is in the model {start.name}, which is never written to; choose another folder"
        )
    checkpoint = output / WORK_FOLDER / FILE_NAME
    if checkpoint.exists():
        check_same_command(read_run(checkpoint), settings, minutes, start.digest() if start else None, output)
    elif (output / MANIFEST).exists():
        raise TextField3DError(f"{output} already holds a model; choose another folder")
    check_writable(output)
