"""A prepared dataset, mapped from disk. docs/formats.md describes the files."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.captions import Caption
from textfield3d.data.samples import POINT
from textfield3d.errors import TextField3DError
from textfield3d.storage import check_version, read_notes, read_tensors, reading

FORMAT_VERSION = 1
INDEX = "dataset.json"


@dataclass(frozen=True)
class Item:
    file: str
    name: str
    category: str
    split: str
    coloured: bool
    captions: list[Caption]  # The first is its plain name.
    shard: str
    row: int


class Dataset:
    """The objects of one split."""

    def __init__(self, folder: Path, split: str = "train") -> None:
        if not (folder / INDEX).is_file():
            raise TextField3DError(f"{folder} is not a prepared dataset; make one with `textfield3d prepare`")
        with reading(f"the dataset {folder}"):
            index = json.loads((folder / INDEX).read_bytes())
            check_version(index["format_version"], FORMAT_VERSION, f"the dataset {folder}")
            self.source = (folder / index["source"]).resolve()
            self.encoder: str = index["encoder"]
            self.items = [
                Item(**{**item, "captions": [Caption(**caption) for caption in item["captions"]]})
                for item in index["items"]
                if item["split"] == split
            ]
            read = cache(read_tensors)
            self._shards = [read(folder / "objects" / item.shard) for item in self.items]
            self._embeddings: dict[str, Tensor] = {}
            for shard in (folder / "texts" / name for name in index["text_shards"]):
                self._embeddings.update(zip(read_notes(shard)["texts"], read(shard)["embeddings"], strict=True))
        if not self.items:
            raise TextField3DError(f"the dataset {folder} has no object in its {split} split")

    def __len__(self) -> int:
        return len(self.items)

    def points(self, index: int) -> np.ndarray:
        """One object's `Samples.points`."""
        return self._shards[index]["points"].numpy()[self.items[index].row].view(POINT)

    def column(self, name: str) -> Tensor:
        """Any other field of `Samples`, for all objects: [N, ...] float32."""
        return torch.stack(
            [shard[name][item.row] for shard, item in zip(self._shards, self.items, strict=True)]
        ).float()

    def embeddings(self, texts: list[str]) -> Tensor:
        """[len(texts), d], for texts among the captions."""
        return torch.stack([self._embeddings[text] for text in texts]).float()
