"""The names that a model was trained on, by which it can tell that a prompt is new to it. They shape no mesh."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from torch import Tensor
from torch.nn.functional import normalize

_FAMILIAR = 0.52  # the cosine to the nearest name; docs/results.md has its calibration
_MANY_NAMES = 500  # The mean of fewer is no stand-in for what all texts share, and the calibration does not hold.
_SHOWN = 3


@dataclass(frozen=True)
class Vocabulary:
    texts: list[str]  # A name from a model of format version 3 has only its embedding, and is empty here.
    embeddings: Tensor  # [M, d]

    def nearest_if_unfamiliar(self, embedding: Tensor) -> tuple[str, ...]:
        """The few names nearest a prompt's `embedding` [d], if none is near. Otherwise none."""
        if len(self.texts) < _MANY_NAMES:
            return ()
        cosines, rows = self.cosines(embedding).sort(descending=True)
        named = (self.texts[row] for row in rows if self.texts[row])
        return () if cosines[0] >= _FAMILIAR else tuple(islice(named, _SHOWN))

    def cosines(self, embedding: Tensor) -> Tensor:
        """[M]."""
        centre, names = self._centred
        return names @ normalize(embedding - centre, dim=0)

    @cached_property
    def _centred(self) -> tuple[Tensor, Tensor]:
        centre = self.embeddings.mean(0)
        return centre, normalize(self.embeddings - centre, dim=1)
