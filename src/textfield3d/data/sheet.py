"""The contact sheet of a dataset: what was read, which way up, and what it is called."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from textfield3d.data.dataset import Item
from textfield3d.data.options import DataSettings
from textfield3d.data.shards import Shard
from textfield3d.files import replace_file
from textfield3d.geometry.camera import training_camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.renderer import Pictures
from textfield3d.geometry.views import render
from textfield3d.pictures import contact_sheet, encode_png, unaccented

SHEET = "sheet.png"
MAX_OBJECTS = 96
_COLUMNS = 8
_WIDTH, _PICTURE, _HEADING = 224, 160, 32  # pixels
_FILE_LETTERS = 34
_AZIMUTH = 30


def write_sheet(dataset: Path, items: list[Item], settings: DataSettings, read: Callable[[str], Mesh]) -> None:
    """Of a large dataset, objects spread evenly over it. The model-labelled come first, and get at least half."""
    labelled, named = ([item for item in items if bool(item.model_labelled) == kind] for kind in (True, False))
    shown = _spread(labelled, max(MAX_OBJECTS // 2, MAX_OBJECTS - len(named)))
    shown += _spread(named, MAX_OBJECTS - len(shown))
    pictures = (
        _stored_view(dataset, item, settings.view_size)
        if settings.views
        else render(read(item.file), training_camera(_AZIMUTH, 20), _PICTURE)
        for item in shown
    )
    captions = [item.model_labelled[-1] if item.model_labelled else item.plain_caption for item in shown]
    sheet = contact_sheet(list(map(_tile, shown, pictures)), captions, _COLUMNS)
    replace_file(dataset / SHEET, encode_png(sheet))


def _spread(items: Sequence[Item], most: int) -> list[Item]:
    count = min(len(items), most)
    return [items[number * len(items) // count] for number in range(count)]


def _stored_view(dataset: Path, item: Item, size: int) -> np.ndarray:
    """The one that is most nearly from the front."""
    shard = Shard(dataset / "objects" / item.shard)
    number = int((shard.tensors["cameras"][item.row, :, 0] - _AZIMUTH).deg2rad().cos().argmax())
    return to_bytes(Pictures.unstacked(shard.view(item.row, number, size)[None]).on_white()[0].permute(1, 2, 0).numpy())


def _tile(item: Item, picture: np.ndarray) -> np.ndarray:
    tile = Image.new("RGB", (_WIDTH, _HEADING + _PICTURE), "white")
    tile.paste(Image.fromarray(picture).resize((_PICTURE, _PICTURE)), ((_WIDTH - _PICTURE) // 2, _HEADING))
    draw, font = ImageDraw.Draw(tile), ImageFont.load_default(11)
    file = item.file if len(item.file) <= _FILE_LETTERS else f"...{item.file[3 - _FILE_LETTERS :]}"
    draw.text((_WIDTH // 2, 6), unaccented(file), "#777", font, "ma")
    if item.model_labelled:
        draw.text((_WIDTH // 2, 19), "model-labelled", "#c50", font, "ma")
    return np.asarray(tile)
