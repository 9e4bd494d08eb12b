"""Captions for training: what an object is called, what was measured on it, and edits that teach attributes.

The word tables here label training data. Generation never reads them.
"""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

# sRGB
COLOURS = {
    "red": (200, 35, 35),
    "orange": (240, 130, 30),
    "yellow": (240, 210, 45),
    "green": (60, 155, 60),
    "blue": (45, 95, 205),
    "purple": (130, 60, 175),
    "pink": (240, 140, 180),
    "brown": (120, 75, 45),
    "black": (28, 28, 30),
    "white": (240, 240, 238),
    "grey": (130, 130, 132),
    "gray": (130, 130, 132),
    "golden": (218, 170, 50),
    "silver": (188, 192, 198),
    "turquoise": (50, 195, 190),
    "beige": (220, 200, 165),
    "wooden": (165, 115, 70),
}
# Factors on x, y and z.
STRETCHES = {"tall": (1.0, 1.45, 1.0), "short": (1.0, 0.72, 1.0), "wide": (1.45, 1.0, 1.0), "narrow": (0.7, 1.0, 1.0)}
# Tags that change an object's whole look, and so belong in every one of its captions.
_STYLE_TAGS = ("voxel",)
_PHRASINGS = ("{a}", "{a}", "{a}", "{a}", "{bare}", "a 3d model of {a}", "a photo of {a}", "{a} game asset")
_FINISHES = {
    **COLOURS,
    "gold": COLOURS["golden"],
    "metal": (150, 155, 162),
    "steel": (165, 172, 180),
    "stone": (140, 138, 130),
    "brick": (165, 75, 55),
    "copper": (185, 110, 65),
    "rusty": (140, 72, 42),
    "dark blue": (25, 45, 115),
    "light blue": (145, 195, 235),
    "dark green": (30, 85, 45),
    "dark red": (120, 22, 28),
}
_MANNERS = ("simple", "nice", "plain", "typical", "small", "large", "old", "new", "low poly", "stylized", "cartoon")
_SETTINGS = (
    *("{a}",) * 8,
    *_PHRASINGS[4:],
    "a picture of {a}",
    "a render of {a}",
    "{a} for a video game",
    "{a} prop",
    "{a} on a white background",
    "{a} standing on the ground",
    "make me {a}",
)
_SCENES = (
    *("on a wooden table", "on a white shelf", "on the floor", "on a red carpet", "on green grass", "in the snow"),
    *("in a forest", "in a dark room", "in a kitchen", "in a shop window", "on a city street", "by the sea"),
    *("in a dungeon", "under a blue sky", "in front of a brick wall", "beside a window", "near some trees"),
    *("with people around it", "with mountains in the background", "left outside in the rain", "seen from close up"),
    *("from a fantasy game", "for my level, with clean detail", "that somebody has left behind", "on display"),
)
_FINISHED = ("{a} in {finish}", "{a}, {finish}", "{a} that is {finish}", "{a} with a {finish} finish")
_REMARKS = ("{word}", "this, but {word}", "make it {word}", "the same, only {word}", "a {word} one")
_FINISH_REMARKS = ("in {word}", "this, in {word}", "this in {word}", "paint it {word}")
_COMPARATIVES = {"tall": "taller", "short": "shorter", "wide": "wider", "narrow": "narrower"}
_PART_PHRASES = (*("{a_part}",) * 8, "{a_painted_part} painted {finish}", "{a_painted_part} in {finish}")
_PART_JOINS = (*("{a} with {parts}",) * 6, "{a} that has {parts}", "{a}, {parts}", "{a} having {parts}")
_PART_SYNONYMS = {
    "top": ("top surface", "tabletop", "surface"),
    "back": ("backrest",),
    "seat": ("cushion",),
    "legs": ("frame", "base"),
    "leaves": ("foliage",),
    "wheels": ("tyres",),
}
_PART_FINISHES = (*COLOURS, *COLOURS, *_FINISHES)
_PART_CAPTIONS, _PARTS_WEIGHT = 10, 5.0
_REWORDINGS_WEIGHT = 5.0  # of all of an object's together
_MEASURED_TOLERANCE = 55  # The sRGB distance within which a colour takes a word's name.


@dataclass(frozen=True, slots=True)
class Caption:
    """A text, and how the object must be edited for it to be true."""

    text: str
    weight: float = 1.0
    colour: tuple[int, int, int] | None = None
    stretch: tuple[float, float, float] = (1.0, 1.0, 1.0)
    # These follow from the text, so a dataset's digest does without them.
    parts: dict[str, tuple[int, int, int]] = field(default_factory=dict, repr=False)  # the colours of named parts
    remark: bool = field(default=False, repr=False)  # whether it names no object, as "in blue" beside a picture

    def is_true_of(self, main_colour: list[float]) -> bool:
        """Whether an object of this sRGB colour needs no edit."""
        painted = self.colour and any(abs(mine - its) > 1.5 for mine, its in zip(self.colour, main_colour, strict=True))
        return not painted and not self.parts and all(factor == 1 for factor in self.stretch)


def with_article(phrase: str) -> str:
    """'an oak', 'a bed', 'flowers'."""
    if phrase.split()[0] in ("a", "an", "the") or (phrase.endswith("s") and not phrase.endswith(("ss", "us"))):
        return phrase
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def listed(phrases: Sequence[str]) -> str:
    """'a drawer, a shelf and four legs'."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def captions_for(name: str, category: str, tags: list[str], main_colour: np.ndarray | None) -> list[Caption]:
    """An object's captions. `main_colour` [3] is the sRGB colour of most of its surface, if one is.

    The random choices depend on the name alone, so namesakes share captions, each of which is costly to embed.
    """
    subject, kind = _styled(name, tags), _styled(category, tags)
    chance = random.Random(name)

    def phrased(phrase: str, phrasings: tuple[str, ...] = _PHRASINGS) -> str:
        return chance.choice(phrasings).format(a=with_article(phrase), bare=phrase)

    captions = [Caption(with_article(subject), 3.0)]
    if kind != subject:
        captions.append(Caption(with_article(kind), 1.5))
    if chance.random() < 0.4:
        captions.append(Caption(phrased(subject, _PHRASINGS[4:])))
    words = set(name.split())
    if not words & STRETCHES.keys() and chance.random() < 0.2:
        word = chance.choice(list(STRETCHES))
        captions.append(Caption(phrased(f"{word} {subject}"), stretch=STRETCHES[word]))
    if words & COLOURS.keys():
        return captions
    # A name that many objects are likely to share gets more recolourings.
    for word in chance.sample(list(COLOURS), 2 if name == category else 1):
        captions.append(Caption(phrased(f"{word} {subject}"), colour=COLOURS[word]))
    if main_colour is not None:
        distance, word = min((np.linalg.norm(main_colour - np.array(rgb)), word) for word, rgb in COLOURS.items())
        if distance < _MEASURED_TOLERANCE:
            red, green, blue = map(int, main_colour)
            captions.append(Caption(with_article(f"{word} {kind}"), 0.5, (red, green, blue)))
    return captions


def rewordings(name: str, category: str, tags: list[str], count: int) -> list[Caption]:
    """`count` more captions, which combine edits and idle words. They too depend on the names alone."""
    chance, words, captions = random.Random(f"{name} reworded"), set(name.split()), []
    for _ in range(count):
        subject = _styled(category if chance.random() < 0.25 else name, tags)
        finish = chance.choice(list(_FINISHES)) if chance.random() < 0.6 and not has_finish(name) else ""
        stretch = chance.choice(list(STRETCHES)) if chance.random() < 0.2 and not words & STRETCHES.keys() else ""
        manner = chance.choice(_MANNERS) if chance.random() < 0.35 else ""
        if remark := bool(finish) != bool(stretch) and chance.random() < 0.05:
            word = finish or chance.choice([stretch, _COMPARATIVES[stretch]])
            text = chance.choice(_REMARKS + _FINISH_REMARKS * bool(finish)).format(word=word)
        else:
            trailing = finish and chance.random() < 0.2
            phrase = " ".join(filter(None, [manner, stretch, "" if trailing else finish, subject]))
            text = chance.choice(_FINISHED if trailing else _SETTINGS).format(
                a=with_article(phrase), bare=phrase, finish=finish
            )
            text += f" {chance.choice(_SCENES)}" if chance.random() < 0.3 else ""
        edits = _FINISHES.get(finish), STRETCHES.get(stretch, (1.0, 1.0, 1.0))
        captions.append(Caption(text, _REWORDINGS_WEIGHT / count, *edits, remark=remark))
    return captions


def part_captions(name: str, category: str, parts: Collection[str], seed: str) -> list[Caption]:
    """Such as "a round table with red legs and a blue top", for an object with these named `parts`."""
    chance, captions = random.Random(seed), []

    def phrase(part: str, finish: str) -> str:
        word = chance.choice([part] * 3 + list(_PART_SYNONYMS.get(part, ())))
        return chance.choice(_PART_PHRASES).format(
            a_part=with_article(f"{finish} {word}"), a_painted_part=with_article(word), finish=finish
        )

    for _ in range(_PART_CAPTIONS if parts else 0):
        chosen = chance.sample(list(parts), min(len(parts), chance.choice([1, 2, 2, 2, 2, 3])))
        finishes = {part: chance.choice(_PART_FINISHES) for part in chosen}
        subject, _, features = chance.choice([name, name, category]).partition(" with ")
        main = chance.choice(_PART_FINISHES) if len(chosen) < len(parts) and chance.random() < 0.3 else ""
        phrases = [phrase(*pair) for pair in finishes.items()] + [features] * (chance.random() < 0.2 and bool(features))
        text = chance.choice(_PART_JOINS).format(a=with_article(f"{main} {subject}".strip()), parts=listed(phrases))
        # "A blue table with red legs" is blue in every other part.
        colours = {part: _FINISHES[word] for part in parts if (word := finishes.get(part, main))}
        captions.append(Caption(text, _PARTS_WEIGHT / _PART_CAPTIONS, _FINISHES.get(main), parts=colours))
    return captions


def has_finish(name: str) -> bool:
    return bool(set(name.split()) & _FINISHES.keys())


def loose_caption(text: str) -> Caption:
    """For a prompt that came without an object. The colour that it starts with, if any, is one to paint in."""
    words = text.removeprefix("an ").removeprefix("a ")
    finish = max((word for word in _FINISHES if words.startswith(f"{word} ")), key=len, default="")
    return Caption(text, colour=_FINISHES.get(finish))


def _styled(name: str, tags: list[str]) -> str:
    return " ".join([*(tag for tag in tags if tag in _STYLE_TAGS), name])
