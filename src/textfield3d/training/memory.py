"""What a model keeps of its training objects, so that later training can rehearse them. Generating never reads it."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from textfield3d.data.album import Album
from textfield3d.data.dataset import Dataset
from textfield3d.model.stem_generator import geometry_code, log_proportions, shape_code, texture_code
from textfield3d.model.store import load_memory, load_vocabulary
from textfield3d.model.vocabulary import Vocabulary
from textfield3d.storage import pack_texts, unpack_texts
from textfield3d.training.stage import object_weights

_PICTURES = 1024
_SAME_PROPORTIONS = 0.02
_GREY = 0.7


@dataclass(frozen=True)
class Memory:
    """N objects under M names."""

    files: list[str]
    w1: Tensor  # [N, code_size + 3]
    w2: Tensor  # [N, 4 PARTS]
    weights: Tensor  # [N]: how often each is drawn
    name_rows: Tensor  # [N]
    names: Vocabulary  # the plain captions
    pictures: Tensor  # [P, d]: the embeddings of some pictures

    @classmethod
    def load(cls, folder: Path) -> "Memory | None":
        tensors = load_memory(folder)
        if tensors is None:
            return None
        # Format version 3 kept the names' embeddings here, without their texts.
        names = load_vocabulary(folder) or Vocabulary([""] * len(tensors["names"]), tensors.pop("names"))
        return cls(files=unpack_texts(tensors.pop("files")), names=names, **tensors)

    @classmethod
    def of(cls, dataset: Dataset, codes: Tensor, album: Album | None) -> "Memory":
        plain = [item.plain_caption for item in dataset.items]
        rows = {text: row for row, text in enumerate(dict.fromkeys(plain))}
        names = dataset.embeddings(list(rows))
        return cls(
            [item.file for item in dataset.items],
            geometry_code(codes.cpu(), dataset.column("proportions")),
            texture_code(*palettes_of(dataset)),
            object_weights(dataset),
            torch.tensor([rows[text] for text in plain]),
            Vocabulary(list(rows), names),
            album.embeddings[:, 0][:_PICTURES].float() if album else names[:0],
        )

    @property
    def codes(self) -> Tensor:
        """[N, code_size]: `w1` without the proportions."""
        return shape_code(self.w1)

    def tensors(self) -> dict[str, Tensor]:
        """All but the `names`, which are stored apart because generating reads them."""
        return {name: one for name, one in vars(self).items() if name != "names"} | {"files": pack_texts(self.files)}

    def rows_of(self, dataset: Dataset) -> Tensor:
        """[len(dataset)]: each object's row, or -1. The proportions tell apart two files of one name."""
        places = {file: row for row, file in enumerate(self.files)}
        rows = torch.tensor([places.get(item.file, -1) for item in dataset.items])
        error = (log_proportions(self.w1[rows]) - dataset.column("proportions").log()).abs().amax(1)
        return rows.where(error < _SAME_PROPORTIONS, -1)

    def apart_from(self, dataset: Dataset) -> "Memory | None":
        """The objects that `dataset` lacks, if there are any."""
        kept = (~torch.isin(torch.arange(len(self.files)), self.rows_of(dataset))).nonzero()[:, 0]
        if not len(kept):
            return None
        used, name_rows = self.name_rows[kept].unique(return_inverse=True)
        files = [self.files[row] for row in kept.tolist()]
        names = Vocabulary([self.names.texts[row] for row in used.tolist()], self.names.embeddings[used])
        return Memory(files, self.w1[kept], self.w2[kept], self.weights[kept], name_rows, names, self.pictures)

    def followed_by(self, later: "Memory") -> "Memory":
        return Memory(
            self.files + later.files,
            torch.cat([self.w1, later.w1]),
            torch.cat([self.w2, later.w2]),
            torch.cat([self.weights, later.weights]),
            torch.cat([self.name_rows, later.name_rows + len(self.names.texts)]),
            Vocabulary(
                self.names.texts + later.names.texts, torch.cat([self.names.embeddings, later.names.embeddings])
            ),
            torch.cat([self.pictures, later.pictures]),
        )


def palettes_of(dataset: Dataset) -> tuple[Tensor, Tensor]:
    """Each object's palette [N, PARTS, 3] and shares [N, PARTS]. An uncoloured one is all one grey part."""
    coloured, shares = dataset.coloured(), dataset.column("shares")
    shares[~coloured] = torch.eye(shares.shape[1])[0]
    return dataset.column("palette").where(coloured[:, None, None], _GREY), shares
