"""Holding objects out by family, so that a test object has no variant among the training objects."""

import hashlib
from dataclasses import replace

from textfield3d.data.catalogue import Entry

DEFAULT_HELD_OUT = 0.1
_MIN_FAMILIES = 20  # Fewer are too precious to hold out, and too few to score.


def with_splits(entries: list[Entry], held_out: float) -> list[Entry]:
    """`entries`, with about `held_out` of their families in val and test, unless the metadata gave any a split.

    A family's split depends only on its name, so adding files moves no others.
    """
    decided = any(entry.split for entry in entries) or len({entry.family for entry in entries}) < _MIN_FAMILIES

    def split(family: str) -> str:
        chance = int.from_bytes(hashlib.sha256(family.encode(errors="replace")).digest()[:4]) / 2**32
        return "train" if decided or chance >= held_out else "val" if chance < held_out / 2 else "test"

    return [replace(entry, split=entry.split or split(entry.family)) for entry in entries]
