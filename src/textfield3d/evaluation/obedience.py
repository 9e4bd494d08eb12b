"""Whether results have the colours that their prompts ask for, as a whole and part by part."""

import random
from collections.abc import Callable, Collection
from itertools import product

import numpy as np
import torch
from torch import Tensor

from textfield3d.data.captions import with_article
from textfield3d.evaluation.exported import reread
from textfield3d.evaluation.likeness import BASIC_COLOURS, colour_word, main_colour
from textfield3d.evaluation.metrics import mean_of
from textfield3d.evaluation.report import Probe, Sheet
from textfield3d.evaluation.shapes import solid_in_cube
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_srgb
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.rasteriser import rasterise
from textfield3d.geometry.views import render, unit_surface
from textfield3d.model.encoder import Encoder
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.model import Model
from textfield3d.team import Team

_COLOURS = BASIC_COLOURS[:10]
# None of these words had a colour beside it in any of the bundled model's training texts.
_OBJECTS = (
    *("lorry", "fiddle", "tortoise", "aeroplane", "motorbike", "bunny", "puppy", "pony", "pail", "cask"),
    *("skillet", "knapsack", "footstool", "streetlight", "trumpet", "hatchet", "handgun", "dinghy", "cottage", "hen"),
)
_TWO_PARTS = 100
_SUBJECTS = {
    "table": ("a table", "a round table", "a square table", "a dining table"),
    "chair": ("a chair", "a chair", "a dining chair", "a simple chair"),
}
# Where a part is taken to be, from a point's x and y across the bounding box (0 to 1) and its normal's y.
_REGIONS: dict[str, dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]]] = {
    "table": {"top": lambda x, y, up: (y > 0.9) & (up > 0.8), "legs": lambda x, y, up: y < 0.35},
    "chair": {
        "seat": lambda x, y, up: (abs(y - 0.475) < 0.225) & (abs(x - 0.5) < 0.25) & (up > 0.8),
        "back": lambda x, y, up: y > 0.85,
        "legs": lambda x, y, up: y < 0.2,
    },
}


def probe_colours(model: Model, scorer: Encoder, captions: Collection[str], team: Team) -> Probe:
    """Each object in each colour, and as often in none. Pairs that no training caption has are also scored apart."""
    pairs = list(product(_OBJECTS, _COLOURS))

    def made(number: int) -> tuple[np.ndarray, str, str, Tensor]:
        (thing, colour), seed = pairs[number], number % len(_COLOURS)
        meshes = [reread(model.generate(with_article(text), seed=seed)) for text in (f"{colour} {thing}", thing)]
        pictures = list(map(render, meshes))
        return pictures[0], _seen_colour(meshes[0]), main_colour(meshes[0]), scorer.embed_images(pictures)

    pictures, seen, all_round, embeddings = zip(*team.map(made, range(len(pairs)), "Colours"), strict=True)
    names = scorer.embed_texts(list(map(with_article, _OBJECTS)))
    ranked_first = (torch.stack(embeddings) @ names.T).argmax(-1).numpy().T
    recognised = ranked_first == np.arange(len(pairs)) // len(_COLOURS)
    asked = np.array([colour for _, colour in pairs])
    words = [set(caption.replace(",", " ").split()) for caption in captions]
    new = np.array([not any(set(pair) <= one for one in words) for pair in pairs])
    figures = {
        "Colour: right in the picture": asked == seen,
        "Colour: right all round": asked == all_round,
        f"Colour: right in the picture, for the {new.sum()} pairs in no caption": (asked == seen)[new & bool(words)],
        "Colour: R-Precision among the objects, with it": recognised[0],
        "Colour: R-Precision among the objects, without it": recognised[1],
    }
    labels = [" ".join(pair[::-1]) + f": {word}" * (word != pair[1]) for pair, word in zip(pairs, seen, strict=True)]
    sheet = Sheet("colours.png", "Each object in each colour", contact_sheet(pictures, labels, len(_COLOURS)))
    return Probe({name: mean_of(100.0 * values) for name, values in figures.items() if len(values)}, [sheet])


def probe_parts(model: Model, captions: Collection[str], team: Team) -> Probe:
    """Tables and chairs with two parts in two colours, in prompts that are none of the training `captions`."""
    chance, wishes = random.Random(0), dict[str, tuple[str, dict[str, str]]]()
    while len(wishes) < _TWO_PARTS:
        kind = list(_REGIONS)[len(wishes) % 2]
        colours = dict(zip(chance.sample(list(_REGIONS[kind]), 2), chance.sample(_COLOURS, 2), strict=True))
        phrases = (with_article(f"{colour} {part}") for part, colour in colours.items())
        if (prompt := f"{chance.choice(_SUBJECTS[kind])} with {' and '.join(phrases)}") not in captions:
            wishes[prompt] = kind, colours

    def made(job: tuple[int, str]) -> tuple[np.ndarray, bool]:
        seed, prompt = job
        mesh, (kind, colours) = reread(model.generate(prompt, seed=seed)), wishes[prompt]
        return render(mesh), colours.items() <= part_colours(mesh, kind).items()

    pictures, right = zip(*team.map(made, list(enumerate(wishes)), "Parts"), strict=True)
    labels = ["wrong: " * (not one) + prompt.partition(" with ")[2] for prompt, one in zip(wishes, right, strict=True)]
    sheet = Sheet("parts.png", "Two parts in two colours", contact_sheet(pictures, labels, 10))
    return Probe({"Two parts: both colours right": mean_of(100.0 * np.array(right))}, [sheet])


def part_colours(mesh: Mesh, kind: str) -> dict[str, str]:
    """The colour word of each part of a "table" or a "chair", found by its place alone."""
    solid = solid_in_cube(mesh)
    colours = solid.colours()
    x, y, _ = (solid.points / np.ptp(solid.mesh.bounds, axis=0) + 0.5).T
    return {part: colour_word(colours[inside(x, y, solid.normals[:, 1])]) for part, inside in _REGIONS[kind].items()}


def _seen_colour(mesh: Mesh) -> str:
    """The word for most pixels of the usual picture, unlit."""
    view = rasterise(Camera().project(unit_surface(mesh).vertices.T.numpy()), mesh.faces, 224)
    covered = view.face >= 0
    return colour_word(to_srgb(mesh.albedo(view.face[covered], view.weights[covered])))
