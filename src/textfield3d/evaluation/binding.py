"""Pictures as prompts: Tables 3 and 7, and whether the result is the thing in the picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn.functional import normalize

from textfield3d.data.backdrops import cluttered_backdrop
from textfield3d.data.dataset import Dataset, Item
from textfield3d.data.staging import cut_outs
from textfield3d.errors import TextField3DError
from textfield3d.evaluation.exported import reread
from textfield3d.evaluation.judges import Features
from textfield3d.evaluation.likeness import chamfer_distance, main_colour
from textfield3d.evaluation.metrics import frechet_distance, mean_of
from textfield3d.evaluation.report import PICTURE_ENTRANTS, PictureScores, Sheet, ViewScores
from textfield3d.evaluation.shapes import TrainingShapes, occupancy
from textfield3d.geometry.camera import Camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.views import render
from textfield3d.pictures import contact_sheet
from textfield3d.pipeline.asset import Asset
from textfield3d.pipeline.meshing import build_mesh
from textfield3d.pipeline.model import Model
from textfield3d.pipeline.photo import read_photo
from textfield3d.team import Team

_SIDE = 400  # of a picture; the object takes up to 256 pixels of it
_ON_SHEET = 24
_VIEW_OBJECTS, _VIEW_GROUPS, _VIEW_ELEVATION = 55, 3, 15


class _Outcome(NamedTuple):
    same_category: bool
    same_colour: bool
    chamfer: float
    features: Tensor


def read_backgrounds(folder: Path) -> list[Image.Image]:
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp"))
    if not files:
        raise TextField3DError(f"{folder} is not a folder of JPEG, PNG or WebP pictures")
    return [ImageOps.cover(read_photo(file).convert("RGB"), (_SIDE, _SIDE)) for file in files]


def score_pictures(
    model: Model,
    items: Sequence[Item],
    training: TrainingShapes,
    features: Features,
    backgrounds: Sequence[Image.Image],
    team: Team,
) -> tuple[dict[str, PictureScores], Sheet]:
    """Each of the held-out `items`, made again from one random view, in each of the ways in PICTURE_ENTRANTS."""

    def attempt(seed: int) -> tuple[Tensor, list[_Outcome], list[np.ndarray]]:
        truth = training.dataset.mesh(items[seed])
        plain, cluttered = _pictures(truth, backgrounds, np.random.default_rng(seed))
        bound = model.generate(image=plain, seed=seed)
        assets = _from_raw_features(model, plain, bound), bound, model.generate(image=cluttered, seed=seed)
        colour, outcomes, shown = main_colour(truth), [], []
        for mesh in map(reread, assets):
            same_category = training.nearest(mesh, occupancy(mesh))[0].category == items[seed].category
            shown.append(render(mesh))
            outcomes.append(
                _Outcome(same_category, main_colour(mesh) == colour, chamfer_distance(mesh, truth), features(shown[-1]))
            )
        first, second = (np.asarray(picture.resize(shown[0].shape[:2])) for picture in (plain, cluttered))
        return features(render(truth)), outcomes, [first, *shown[:2], second, shown[2]] * (seed < _ON_SHEET)

    real, outcomes, rows = zip(*team.map(attempt, range(len(items)), "From pictures"), strict=True)
    categories = {item.category for item in training.dataset.items}
    known, scores = np.array([item.category in categories for item in items]), {}
    for entrant, column in zip(PICTURE_ENTRANTS, zip(*outcomes, strict=True), strict=True):
        same_category, same_colour, chamfer, made = zip(*column, strict=True)
        scores[entrant] = PictureScores(
            len(items),
            int(known.sum()),
            mean_of(100 * np.array(same_category)[known]) if known.any() else None,
            mean_of(100 * np.array(same_colour)),
            mean_of(100 * np.array(chamfer)),
            frechet_distance(torch.stack(real), torch.stack(made)),
        )
    labels = [label for item in items[:_ON_SHEET] for label in (item.name, "raw features", "bound", item.name, "bound")]
    sheet = contact_sheet([picture for row in rows for picture in row], labels, 10)
    return scores, Sheet("pictures.png", "Held-out objects from one picture", sheet)


def score_views(model: Model, dataset: Dataset, items: Sequence[Item], team: Team) -> dict[str, ViewScores]:
    """Table 3, on groups of objects of different categories: the real ones, and samples of their names."""
    distinct = list({item.category: item for item in items}.values())[: _VIEW_OBJECTS * _VIEW_GROUPS]
    size = min(_VIEW_OBJECTS, len(distinct))
    cameras = [Camera(azimuth, _VIEW_ELEVATION) for azimuth in (0, 180)]
    angles = torch.tensor([(camera.azimuth_degrees, camera.elevation_degrees) for camera in cameras])

    def codes(item: Item) -> Tensor:
        meshes = dataset.mesh(item), reread(model.generate(item.plain_caption, seed=0))
        assert model.generator.binding
        pictures = (Image.fromarray(render(mesh, camera)) for mesh in meshes for camera in cameras)
        raw = torch.cat([model.see(picture).embeddings for picture in pictures])
        bound = normalize(model.generator.binding(raw, angles.repeat(2, 1).to(raw)), dim=-1)
        return torch.stack([raw, bound]).unflatten(1, (2, 2)).cpu()

    found = torch.stack(team.map(codes, distinct[: len(distinct) // size * size], "Opposite views"), -2)
    scores = {}
    for feature, pairs in zip(("raw", "bound"), found, strict=True):
        for source, views in zip(("real", "generated"), pairs, strict=True):
            front, back = views.unflatten(1, (-1, size))
            cosines, own = front @ back.mT, torch.arange(size)
            hits = ((cosines.argmax(2) == own).double() + (cosines.argmax(1) == own)) / 2
            scores[f"{source}_{feature}"] = ViewScores(
                size, mean_of(100 * cosines[:, own, own].flatten().numpy()), mean_of(100 * hits.flatten().numpy())
            )
    return scores


def _pictures(
    mesh: Mesh, backgrounds: Sequence[Image.Image], random: np.random.Generator
) -> tuple[Image.Image, Image.Image]:
    """One view from the paper's range of cameras, on white and on a background."""
    views = (cut_outs(mesh, [Camera(random.uniform(0, 360), random.uniform(0, 30))])[0] for _ in range(100))
    view = next(view for view in views if view.getbbox())  # A sheet seen edge on is no picture.
    left, top = ((_SIDE - np.array(view.size)) * random.uniform(0.25, 0.75, 2)).astype(int).tolist()
    if backgrounds:
        chosen = backgrounds[int(random.integers(len(backgrounds)))]
        cluttered = ImageOps.fit(chosen, (_SIDE, _SIDE), centering=(random.random(), random.random()))
    else:
        cluttered = Image.fromarray(to_bytes(cluttered_backdrop(_SIDE, random, [])))
    plain = Image.new("RGB", cluttered.size, "white")
    for picture in (plain, cluttered):
        picture.paste(view, (left, top), view)
    return plain, cluttered


@torch.no_grad()
def _from_raw_features(model: Model, picture: Image.Image, bound: Asset) -> Asset:
    """The first row of Table 7: the picture's embedding in place of t~. Centring it gives it its best chance."""
    generator, request = model.generator, bound.request
    assert generator.binding
    field = generator.conditioned(generator.binding.centred(model.see(picture).embeddings), request.seed, request.seed)
    return Asset(build_mesh(field, request.faces, request.texture_size), request)
