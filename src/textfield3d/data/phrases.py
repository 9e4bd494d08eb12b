"""A captioner's words as noun phrases about the object, with nothing about the picture."""

import re
from typing import NamedTuple

from textfield3d.data.captions import COLOURS, listed, with_article
from textfield3d.data.catalogue import UNNAMED

_PREAMBLE = re.compile(
    r"^(?:(?:(?:the|this) (?:image|picture) (?:shows|depicts|is)|(?:this|it) is|an?|the|[23]-?d"
    r"|(?:two|three)-dimensional|(?:\S+ )?(?:model|render|rendering|image|picture|representation) of)(?: |$))*"
)
_SCENERY = re.compile(
    r" (?:(?:set|placed|standing|sitting|isolated) )?(?:on|against|in front of|in|with|and) (?:an?|the) "
    r"(?:[\w-]+ ){0,3}(?:background|backdrop|image|picture)\b"
)
_ASIDE = re.compile(
    r" (?:which|that|(?:and )?(?:appears|is|seems)|designed|typically|suggesting|indicating|giving)\b.*"
)
_ABOUT_THE_PICTURE = re.compile(
    r"\b(?:background|backdrop|image|picture|[23]-?d|dimensional|render\w*|model|shadows?|visible|no|been)\b"
)
_COLOUR = re.compile(rf"\b(?:(?:light|dark) )?(?:{'|'.join(COLOURS)}|colou?r\w*)\b")
_DANGLING = re.compile(r"(?:(?:^| )(?:an?|the|and|or|of|with|in|on|for|made))+$")


class Label(NamedTuple):
    name: str  # "couch"
    detail: str  # "a couch with a red seat and two cushions"; empty if it would say no more than the name


def label_from(subject: str, features: str, coloured: bool) -> Label:
    """From the ends of "This is a ..." and "It has ...". Unless it is `coloured`, an object's grey is not its own."""
    name = _ASIDE.sub("", _PREAMBLE.sub("", re.split("[,.;:]", _plain(subject))[0]))
    name = _DANGLING.sub("", " ".join((name if coloured else _COLOUR.sub("", name)).split()))
    name = re.sub("^(?:and|or) ", "", name) or UNNAMED

    # A reply that ran out of tokens has no full stop, and its last clause is cut short.
    sentence, finished, _ = _ASIDE.sub(".", _plain(features)).partition(".")
    clauses = re.split(r", and |, (?=an? |no |\S+s\b)| and (?=an? |no )", sentence)
    kept = [
        clause
        for clause in dict.fromkeys(clause.strip(", ") for clause in (clauses if finished else clauses[:-1]))
        if len(clause) > 2 and not _ABOUT_THE_PICTURE.search(clause) and (coloured or not _COLOUR.search(clause))
    ]
    return Label(name, f"{with_article(name)} {'and' if ' with ' in name else 'with'} {listed(kept)}" if kept else "")


def _plain(text: str) -> str:
    return _SCENERY.sub("", " ".join(text.lower().split()))
