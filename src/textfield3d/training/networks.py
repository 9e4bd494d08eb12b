"""Everything that a run learns, and where it starts from."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from textfield3d.data.dataset import Dataset
from textfield3d.errors import TextField3DError
from textfield3d.model.generator import Generator
from textfield3d.model.store import create_generator, load_model, locate_model
from textfield3d.storage import read_tensors, reading
from textfield3d.training.checkpoint import FILE_NAME, WORK_FOLDER, read_run
from textfield3d.training.discriminators import create_discriminators
from textfield3d.training.distil import Student
from textfield3d.training.fit import initial_codes
from textfield3d.training.settings import Settings


@dataclass(frozen=True)
class Start:
    """A model to start from."""

    name: str
    generator: Generator
    encoder: str
    checkpoint: Path  # of the run that made it, which need not have been kept

    @classmethod
    def load(cls, name: str) -> "Start":
        folder = locate_model(name)
        return cls(name, *load_model(folder), folder / WORK_FOLDER / FILE_NAME)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for tensor in self.generator.state_dict().values():
            digest.update(tensor.numpy().data)
        return digest.hexdigest()

    def state(self, data: str) -> dict[str, Tensor]:
        """Its weights, and what its checkpoint adds. The codes belong to the dataset whose digest is `data` alone."""
        kept = {}
        if self.checkpoint.exists():
            useful = ("discriminators.", "codes") if read_run(self.checkpoint).data == data else ("discriminators.",)
            with reading(f"the checkpoint {self.checkpoint}"):
                kept = {name: one for name, one in read_tensors(self.checkpoint).items() if name.startswith(useful)}
        return kept | self.generator.state_dict(prefix="generator.")


class Networks:
    """Those that the settings' stages need, freshly initialised."""

    def __init__(self, dataset: Dataset, settings: Settings, device: torch.device) -> None:
        torch.manual_seed(settings.seed)
        self.settings, stages = settings, settings.steps
        has_codes = bool(stages.keys() & {"fit", "map"})
        self.codes = initial_codes(dataset, settings.architecture.code_size).to(device) if has_codes else None
        width = dataset.embeddings([dataset.items[0].captions[0].text]).shape[1]
        self.generator = create_generator(settings.architecture, width).to(device)
        self.student, self.discriminators = None, {}
        if "adversarial" in stages:
            created = create_discriminators(settings.adversarial, width)
            self.discriminators = {name: network.to(device) for name, network in created.items()}
        if "distil" in stages:
            self.student = Student(settings.adversarial.image_size, settings.distil.width, width).to(device)

    def state(self) -> dict[str, Tensor]:
        modules: dict[str, nn.Module | None] = {"generator": self.generator, "student": self.student}
        modules |= {f"discriminators.{name}": one for name, one in self.discriminators.items()}
        state = {} if self.codes is None else {"codes": self.codes}
        for name, module in modules.items():
            state |= module.state_dict(prefix=f"{name}.") if module else {}
        return state

    def inherit(self, start: Start, data: str) -> None:
        """Take what `start` has learned. Layers that it lacks stay fresh."""
        theirs, ours = start.state(data), self.state()
        for name, tensor in theirs.items():
            if name.startswith("generator.") and (name not in ours or ours[name].shape != tensor.shape):
                raise TextField3DError(f"the architecture settings do not fit {name} of the model {start.name}")
        judges = [name for name in ours if name.startswith("discriminators.")]
        has_judges = all(name in theirs and theirs[name].shape == ours[name].shape for name in judges)
        if judges and self.settings.adversarial.discriminators.frozen and not has_judges:
            raise TextField3DError(
                f"the setting adversarial.discriminators.frozen needs the same discriminators in {start.checkpoint}"
            )
        if "codes" in ours and "codes" not in theirs and "fit" not in self.settings.steps:
            raise TextField3DError(
                f"the setting fit.steps cannot be 0: map needs this dataset's codes, which {start.checkpoint} lacks"
            )
        for name in ours.keys() & theirs.keys():
            if has_judges or name not in judges:
                ours[name].copy_(theirs[name])
