"""The names that a model was trained on, and telling that a prompt is like none of them. They shape no mesh."""

from functools import cached_property
from itertools import islice
from typing import NamedTuple

from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.model.stem_generator import StemGenerator

_FAMILIAR = 0.45  # of the response to a typical name; docs/results.md has its calibration
_SAME_NAME = 0.75  # a cosine. A name that fine-tuning added may stir the mapping little.
_MANY_NAMES = 500  # With fewer, the calibration does not hold.
_SAMPLE, _SHOWN = 64, 3


class Vocabulary(NamedTuple):
    texts: list[str]  # A name from a model of format version 3 has only its embedding, and is empty here.
    embeddings: Tensor  # [M, d]


class Candour:
    """Adjectives and scenery take a prompt far from its name in the encoder's space, but the mapping sees past them."""

    def __init__(self, generator: StemGenerator, vocabulary: Vocabulary) -> None:
        self.generator, self.vocabulary = generator, vocabulary

    def nearest_if_unfamiliar(self, embedding: Tensor) -> tuple[str, ...]:
        """The few names nearest a prompt's `embedding` [d], if the model knows nothing like it. Otherwise none."""
        texts, names = self.vocabulary
        if len(texts) < _MANY_NAMES or self.familiarity(embedding) >= _FAMILIAR:
            return ()
        centre = names.mean(0)
        cosines, rows = (normalize(names - centre, dim=1) @ normalize(embedding - centre, dim=0)).sort(descending=True)
        return () if cosines[0] >= _SAME_NAME else tuple(islice(filter(None, (texts[row] for row in rows)), _SHOWN))

    def familiarity(self, embedding: Tensor) -> float:
        return float(self._responses(embedding[None]) / self._typical)

    @cached_property
    def _typical(self) -> Tensor:
        names = self.vocabulary.embeddings
        return self._responses(names[:: -(-len(names) // _SAMPLE)]).log().mean().exp()

    def _responses(self, embeddings: Tensor) -> Tensor:
        field = self.generator.text_field
        t = field.centred(embeddings.to(field.centre))
        return self.generator.f_geo.response(field(t, 0 * t))
