"""The register of families, and the seeded choices that make their members differ."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from procedural.colours import distance
from procedural.parts import Part
from textfield3d.data.captions import listed

T = TypeVar("T")
Parts = Iterator[Part]
Maker = Callable[["Dice"], Parts]


class Dice:
    """Random choices for one member of a family. Calling it draws a number from a range."""

    def __init__(self, key: str, index: int, seed: int) -> None:
        self._random = random.Random(f"{seed}/{key}/{index}")
        self._family, self._index = f"{seed}/{key}", index

    def __call__(self, low: float, high: float) -> float:
        return self._random.uniform(low, high)

    def chance(self, probability: float = 0.5) -> bool:
        return self(0, 1) < probability

    def pick(self, *options: T) -> T:
        return self._random.choice(options)

    def deal(self, *options: T) -> T:
        """Like `pick`, but consecutive members go through all the options before any repeats."""
        order = random.Random(f"{self._family}/{options}").sample(options, len(options))
        return order[self._index % len(order)]

    def unlike(self, palette: Sequence[str], *others: str) -> str:
        """A colour of `palette` that is clearly different from each of `others`."""
        return self.pick(*(colour for colour in palette if all(distance(colour, other) > 70 for other in others)))


@dataclass
class Prop:
    parts: list[Part]
    name: str
    named_colours: dict[str, str] = field(default_factory=dict)  # of the parts that a prompt can name


@dataclass(frozen=True)
class Family:
    make: Callable[[Dice], Prop]
    count: int


FAMILIES: dict[str, Family] = {}


def broad(count: int) -> Callable[[Callable[[Dice], Prop]], Callable[[Dice], Prop]]:
    """Registers a large family whose members describe themselves."""

    def register(make: Callable[[Dice], Prop]) -> Callable[[Dice], Prop]:
        FAMILIES[make.__name__] = Family(make, count)
        return make

    return register


def family(parts: Maker) -> Maker:
    """Registers five props named after the function, each stretched a little differently."""
    return _register(parts, 5, lambda r: r(0.92, 1.08))


def small(parts: Maker) -> Maker:
    """Registers three props named after the function: a squat one, a tall one and one in between."""
    return _register(parts, 3, lambda r: r.deal(0.89, 1, 1.11))


def _register(parts: Maker, count: int, draw_height: Callable[[Dice], float]) -> Maker:
    def make(r: Dice) -> Prop:
        height = draw_height(r)
        return Prop([part.scaled(1, height, 1) for part in parts(r)], parts.__name__.replace("_", " "))

    FAMILIES[parts.__name__] = Family(make, count)
    return parts


def build(key: str, index: int, seed: int = 0) -> Prop:
    return FAMILIES[key].make(Dice(key, index, seed))


def describe(noun: str, features: Sequence[str]) -> str:
    """Such as "table with four legs, a drawer and a shelf"."""
    return f"{noun} with {listed(features)}" if features else noun
