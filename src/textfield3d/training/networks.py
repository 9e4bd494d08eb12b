"""Everything that a run learns, and where it starts from."""

import copy
import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from textfield3d.data.album import Album
from textfield3d.data.dataset import Dataset
from textfield3d.errors import TextField3DError
from textfield3d.model.architecture import MAX_PART_NAMES
from textfield3d.model.generator import Generator
from textfield3d.model.stem_backbone import Adapter
from textfield3d.model.stem_generator import StemGenerator
from textfield3d.model.store import create_generator, load_model, locate_model
from textfield3d.storage import read_tensors, reading
from textfield3d.training.checkpoint import FILE_NAME, WORK_FOLDER, read_run
from textfield3d.training.discriminators import create_discriminators
from textfield3d.training.distil import Student
from textfield3d.training.fit import initial_codes
from textfield3d.training.memory import Memory
from textfield3d.training.settings import Settings

_ADAPTER_WIDTHS = 64, 1536  # Between these, an adapter has three units for each of its objects.
_HIDDEN_AXES = {"generator.f_geo.up.weight": 0, "generator.f_geo.up.bias": 0, "generator.f_geo.down.weight": 1}


@dataclass(frozen=True)
class Start:
    """A model to start from."""

    name: str
    generator: Generator
    encoder: str
    memory: Memory | None
    folder: Path

    @classmethod
    def load(cls, name: str) -> "Start":
        folder = locate_model(name)
        return cls(name, *load_model(folder), Memory.load(folder), folder)

    @property
    def checkpoint(self) -> Path:
        """Of the run that made it, which need not have been kept."""
        return self.folder / WORK_FOLDER / FILE_NAME

    def digest(self) -> str:
        digest = hashlib.sha256()
        for tensor in self.generator.state_dict().values():
            digest.update(tensor.contiguous().numpy().data)
        return digest.hexdigest()

    def state(self, dataset: Dataset, data: str) -> dict[str, Tensor]:
        """Its weights, any discriminators, and its codes if it has one for all of `dataset`, whose digest is `data`."""
        kept = {}
        if self.memory and (rows := self.memory.rows_of(dataset)).min() >= 0:
            kept["codes"] = self.memory.codes[rows]
        if self.checkpoint.exists():
            useful = ("discriminators.", "codes") if read_run(self.checkpoint).data == data else ("discriminators.",)
            with reading(f"the checkpoint {self.checkpoint}"):
                kept |= {name: one for name, one in read_tensors(self.checkpoint).items() if name.startswith(useful)}
        return kept | self.generator.state_dict(prefix="generator.")


def _part_names(known: tuple[str, ...], dataset: Dataset) -> tuple[str, ...]:
    names = tuple(dict.fromkeys([*known, *(name for item in dataset.items for name in item.parts)]))
    if len(names) > MAX_PART_NAMES:
        raise TextField3DError(f"a model can learn {MAX_PART_NAMES} names of parts, and there are {', '.join(names)}")
    return names


class Networks:
    """Those that the `stages` need, freshly initialised.

    `known` is the `start` and its objects that the dataset lacks. They are rehearsed, and a fit goes into an `adapter`.
    """

    def __init__(
        self, dataset: Dataset, settings: Settings, stages: Collection[str], device: torch.device, start: Start | None
    ) -> None:
        torch.manual_seed(settings.seed)
        self.dataset, self.settings, self.stages, self.start = dataset, settings, stages, start
        sizes = settings.architecture
        has_codes = sizes.backbone == "stem" and any(name in stages for name in ("fit", "map", "bind"))
        self.codes = initial_codes(dataset, sizes.code_size).to(device) if has_codes else None

        self.known: tuple[StemGenerator, Memory] | None = None
        if start and start.memory and settings.replay and (others := start.memory.apart_from(dataset)):
            assert isinstance(start.generator, StemGenerator)
            self.known = start.generator if device.type == "cpu" else copy.deepcopy(start.generator).to(device), others
        adapts = "fit" in stages and bool(self.known or sizes.adapters)
        if adapts:
            adapter_width = min(max(3 * len(dataset), _ADAPTER_WIDTHS[0]), _ADAPTER_WIDTHS[1])
            sizes = sizes.model_copy(update={"adapters": (*sizes.adapters, adapter_width)})
        # Each new object gets a hidden unit. A run on an earlier dataset may be an earlier release's, which added none.
        self.grows = bool(self.known) and "map" in stages and dataset.version > 3
        if self.grows:
            hidden = sizes.geometry_mapping_hidden
            sizes = sizes.model_copy(update={"geometry_mapping_hidden": hidden + min(len(dataset), hidden // 2)})
        if "map" in stages:
            sizes = sizes.model_copy(update={"leeway": True, "part_names": _part_names(sizes.part_names, dataset)})
        if "bind" in stages and not sizes.binding_width:
            sizes = sizes.model_copy(update={"binding_width": settings.bind.width})

        width = dataset.embeddings([dataset.items[0].plain_caption]).shape[1]
        self.generator = create_generator(sizes, width).to(device)
        self.adapter = [one for one in self.generator.modules() if isinstance(one, Adapter)][-1] if adapts else None
        self.student, self.discriminators = None, {}
        if settings.has_discriminators:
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

    def memory(self, album: Album | None) -> Memory | None:
        """What the trained model should remember."""
        if self.codes is None:
            return self.start.memory if self.start else None
        own = Memory.of(self.dataset, self.codes, album)
        return self.known[1].followed_by(own) if self.known else own

    def inherit(self, data: str) -> None:
        """Take what the start has learned. Layers that it lacks stay fresh."""
        start = self.start
        if not start:
            return
        theirs, ours = start.state(self.dataset, data), self.state()
        for name, axis in _HIDDEN_AXES.items() if self.grows else ():
            added = ours[name].shape[axis] - self.settings.architecture.geometry_mapping_hidden
            theirs[name] = torch.cat([theirs[name], 0 * theirs[name].narrow(axis, 0, added)], axis)
        for name, tensor in theirs.items():
            if name.startswith("generator.") and (name not in ours or ours[name].shape != tensor.shape):
                raise TextField3DError(f"the architecture settings do not fit {name} of the model {start.name}")
        judges = [name for name in ours if name.startswith("discriminators.")]
        has_judges = all(name in theirs and theirs[name].shape == ours[name].shape for name in judges)
        if judges and self.settings.adversarial.discriminators.frozen and not has_judges:
            raise TextField3DError(
                f"the setting adversarial.discriminators.frozen needs the same discriminators in {start.checkpoint}"
            )
        if "codes" in ours and "codes" not in theirs and "fit" not in self.stages:
            raise TextField3DError(
                f"the setting fit.steps cannot be 0: {next(iter(self.stages))} needs this dataset's codes, "
                f"which the model {start.name} lacks"
            )
        if self.adapter and self.codes is not None:
            taken = start.memory.codes if start.memory else self.codes
            theirs["codes"] = self.adapter.claim(taken.to(self.codes), self.codes)
        for name in ours.keys() & theirs.keys():
            if has_judges or name not in judges:
                ours[name].copy_(theirs[name])
