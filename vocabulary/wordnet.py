"""Write a table of prompts that need no 3D data: common names of things in WordNet, and their definitions.

    python vocabulary/wordnet.py WORDNET/dict assets/ -o assets/prompts.csv --without my-test-prompts.txt

Where WordNet says that a word is a kind of something in the asset folder, the `like` column names that thing.
"""

import argparse
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from textfield3d.data.captions import has_finish, with_article
from textfield3d.data.catalogue import catalogue
from textfield3d.model.encoder import DEFAULT_ENCODER, Encoder
from textfield3d.pipeline.prompts import read_prompts

_THINGS = {"05", "06", "13", "17", "20"}  # WordNet's files of animals, artefacts, foods, natural objects and plants
_PEOPLE = "18"
_LEVELS = 2  # Further up, everything is a "device" or a "container".
_MAX_KINDS = 150  # A word with more kinds under it than this says nothing of their shape.
_DEFINITION_WORDS = 18


class Sense(NamedTuple):
    file: str
    words: list[str]
    parents: list[str]
    definition: str


def read_senses(folder: Path) -> tuple[dict[str, Sense], dict[str, list[str]]]:
    """The senses of nouns by their offsets, and each word's offsets, commonest first."""
    senses = {}
    for line in _entries(folder / "data.noun"):
        head, _, gloss = line.partition(" | ")
        offset, file, _, count, *rest = head.split()
        words = [word.replace("_", " ") for word in rest[: 2 * int(count, 16) : 2]]
        definition = " ".join(re.sub(r"\(.*?\)", "", gloss.partition(";")[0]).lower().split())
        senses[offset] = Sense(file, words, re.findall(r" @ (\d{8})", head), definition)
    index = (line.split() for line in _entries(folder / "index.noun"))
    return senses, {fields[0].replace("_", " "): fields[-int(fields[2]) :] for fields in index}


def prompts(folder: Path, known: set[str], tokens: Callable[[str], int]) -> Iterator[tuple[str, str]]:
    """Prompts, each with the `known` name that it is like or with none. A word of few `tokens` is a common one."""
    senses, index = read_senses(folder)

    def meant(word: str) -> str | None:
        return next((offset for offset in index.get(word, [])[:3] if senses[offset].file in {*_THINGS, _PEOPLE}), None)

    def above(offset: str) -> set[str]:
        return {one for parent in senses[offset].parents for one in (parent, *above(parent))}

    names = {meant(name): name for name in sorted(known, key=lambda name: (-len(name), name))}
    kinds = Counter(one for offset in senses for one in above(offset))

    def nearest(offset: str, levels: int) -> str:
        if offset in names and (levels == _LEVELS or kinds[offset] <= _MAX_KINDS):
            return names[offset]
        return next(filter(None, (nearest(one, levels - 1) for one in senses[offset].parents if levels)), "")

    for offset, sense in senses.items():
        like = nearest(offset, _LEVELS)
        if sense.file not in _THINGS and not (sense.file == _PEOPLE and offset in names):
            continue
        most = 4 if offset in names else 2  # Without a known thing to be like, a compound is seldom of use.
        words = [word for word in sense.words if re.fullmatch("[a-z -]{3,}", word) and meant(word) == offset]
        common = [word for word in words if tokens(word) <= most and (like or word.isalpha())]
        common = [word for word in common if word in known or not has_finish(word)]  # A "red drum" is a fish.
        for word in common:
            yield with_article(word), with_article(like) if like and word not in known else ""
        if (
            common
            and len(sense.definition.split()) <= _DEFINITION_WORDS
            and like
            and (offset in names or common[0].isalpha())
        ):
            yield sense.definition, with_article(names.get(offset, common[0]))


def _entries(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="ascii").splitlines() if not line.startswith(" ")]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("wordnet", type=Path, help="the folder of data.noun and index.noun")
    parser.add_argument("assets", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--without", type=Path, nargs="*", default=[], help="files of prompts to leave out")
    arguments = parser.parse_args()

    entries = [entry for entry in catalogue(arguments.assets).entries if entry.split in ("train", "")]
    encoder = Encoder(DEFAULT_ENCODER)
    left_out = {_plain(one) for file in arguments.without for one in read_prompts(file)}
    known = {name for entry in entries for name in (entry.name, entry.category)}
    found = dict(prompts(arguments.wordnet, known, lambda word: encoder.count_tokens(word) - 1))
    rows = [row for row in found.items() if _plain(row[0]) not in left_out]
    with arguments.output.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([("prompt", "like"), *rows])
    print(f"Wrote {len(rows):,} prompts to {arguments.output}")
