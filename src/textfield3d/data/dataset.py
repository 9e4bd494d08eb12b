"""A prepared dataset, mapped from disk. docs/formats.md describes the files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.captions import Caption
from textfield3d.data.observations import SURFACE_UNIT
from textfield3d.data.options import DataSettings
from textfield3d.data.samples import POINT
from textfield3d.data.shards import Shard
from textfield3d.data.upright import read_upright
from textfield3d.errors import TextField3DError
from textfield3d.geometry.mesh import Mesh
from textfield3d.storage import check_version, read_notes, read_tensors, reading

FORMAT_VERSION = 4
INDEX = "dataset.json"
_OBJECTS_IN_MEMORY = 8192  # 1 GB of distances, which would otherwise be decompressed for every step


@dataclass(frozen=True, slots=True)
class Item:
    file: str
    name: str
    category: str
    split: str
    coloured: bool
    captions: list[Caption]  # The first is its name alone, such as "an oak table".
    shard: str
    row: int
    laplacian: float | None = None
    model_labelled: Sequence[str] = ()  # what the captioner wrote: a short caption, and perhaps a detailed one
    parts: dict[str, tuple[int, int, int]] = field(default_factory=dict)  # the sRGB colour of each named part

    @property
    def plain_caption(self) -> str:
        return self.captions[0].text


class Dataset:
    """The objects of one split."""

    def __init__(self, folder: Path, split: str = "train") -> None:
        if not (folder / INDEX).is_file():
            raise TextField3DError(f"{folder} is not a prepared dataset; make one with `textfield3d prepare`")
        self.folder = folder
        with reading(f"the dataset {folder}"):
            index = json.loads((folder / INDEX).read_bytes())
            check_version(index["format_version"], FORMAT_VERSION, f"the dataset {folder}")
            self.version: int = index["format_version"]
            self.source = (folder / index["source"]).resolve()
            self.encoder: str = index["encoder"]
            self.settings = DataSettings(**index.get("settings", {"views": 0}))
            self.splits: set[str] = {item["split"] for item in index["items"]}
            self.items = [
                Item(**{**item, "captions": [Caption(**caption) for caption in item["captions"]]})
                for item in index["items"]
                if item["split"] == split
            ]
            self.prompts: dict[str, str] = index.get("prompts", {})  # without objects; each with a text that it is like
            self._embeddings: dict[str, tuple[Tensor, int]] = {}
            for shard in (folder / "texts" / name for name in index["text_shards"]):
                table = read_tensors(shard)["embeddings"]
                self._embeddings.update((text, (table, row)) for row, text in enumerate(read_notes(shard)["texts"]))
        if not self.items:
            raise TextField3DError(f"the dataset {folder} has no object in its {split} split")
        self._view_embeddings = index.get("view_embeddings")
        self._open = cache(lambda *parts: Shard(folder.joinpath(*parts)))
        self.points = lru_cache(_OBJECTS_IN_MEMORY)(self._points)

    def __len__(self) -> int:
        return len(self.items)

    def coloured_items(self) -> list[Item]:
        """Or all of them, if none has colours."""
        return [item for item in self.items if item.coloured] or self.items

    def coloured(self) -> Tensor:
        """[N]: whether each object has colours."""
        return torch.tensor([item.coloured for item in self.items])

    def check_encoder(self, encoder: str, whose: str) -> None:
        if encoder != self.encoder:
            raise TextField3DError(
                f"{self.folder} was prepared with the encoder {self.encoder}, but {whose} {encoder}; "
                "prepare it again with that --encoder"
            )

    def mesh(self, item: Item) -> Mesh:
        """The object's own file as it was sampled, with Y up. It must still be in the asset folder."""
        return read_upright(self.source / item.file, self.settings.up)

    def _points(self, index: int) -> np.ndarray:
        """One object's `Samples.points`."""
        return self._shard(index).records("points", self.items[index].row, POINT)

    def surface(self, index: int) -> Tensor:
        """[SURFACE_POINTS, 3], in random order."""
        points = self._shard(index).records("surface", self.items[index].row, np.dtype((np.int16, 3)))
        return torch.from_numpy(points * np.float32(SURFACE_UNIT))

    def view(self, index: int, number: int) -> Tensor:
        """[4 or 5, view_size, view_size]: the channels of `Pictures`."""
        return self._shard(index).view(self.items[index].row, number, self.settings.view_size)

    def view_embeddings(self, index: int) -> Tensor:
        """[embedded_views, d], of the object's first views."""
        item = self.items[index]
        return self._open(self._view_embeddings, item.shard).tensors["embeddings"][item.row].float()

    def row(self, name: str, index: int) -> Tensor:
        """One object's `cameras`, or any field of `Samples` but `points`, as float32."""
        return self._shard(index).tensors[name][self.items[index].row].float()

    def column(self, name: str) -> Tensor:
        """`row` for all objects."""
        return torch.stack([self.row(name, index) for index in range(len(self))])

    def embeddings(self, texts: list[str]) -> Tensor:
        """[len(texts), d], for texts among the captions."""
        return torch.stack([table[row] for table, row in map(self._embeddings.__getitem__, texts)]).float()

    def _shard(self, index: int) -> Shard:
        return self._open("objects", self.items[index].shard)


def fixed_sample(total: int, most: int) -> list[int]:
    """Up to `most` random places among `total`, the same ones every time."""
    return np.random.default_rng(0).permutation(total)[:most].tolist()
