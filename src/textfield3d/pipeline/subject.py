"""Finding what a photo is of, and reading it."""

from collections.abc import Callable

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor

from textfield3d.geometry.camera import SUBJECT_FILL
from textfield3d.model.binding import Binding, Look, PhotoBinding
from textfield3d.model.encoder import Encoder
from textfield3d.pipeline.albedo import subject_colours
from textfield3d.pipeline.framing import Box, find_object, framed

_SMALL = 0.35  # of the frame: a subject this small covers too few patches to outline, so it is looked for again
_MARGIN = 0.4  # of a patch: one that the subject only reaches into is not counted


@torch.no_grad()
def read_subject(photo: Image.Image, encoder: Encoder, binding: Binding) -> Look:
    """Crop to the object, and read that. On a real background, only the network can tell where it is."""

    def view(box: Box | None) -> tuple[np.ndarray, Callable[[], Tensor], np.ndarray]:
        """The crop, what gives its embedding, and for each of its patches the chance that it shows the subject."""
        pixels = framed(photo, box)
        embed, patches = encoder.glance(torch.from_numpy(pixels).to(encoder.device).permute(2, 0, 1)[None] / 255)
        logits = binding.locator(patches.float()) if isinstance(binding, PhotoBinding) else 0 * patches[..., 0].float()
        return pixels, embed, logits[0].sigmoid().cpu().numpy()

    box = find_object(photo)
    pixels, embed, chances = view(box)
    for _ in range(0 if box else 2):
        cells = _likeliest(chances)
        if cells is None or (closer := _in_photo(cells, box, photo)) is None:
            break
        box = closer
        pixels, embed, chances = view(box)
        if np.ptp(cells, axis=0).max() > _SMALL:
            break
    embeddings = embed()
    return Look(embeddings, *(torch.from_numpy(one).to(embeddings) for one in subject_colours(pixels, chances)))


def _in_photo(cells: np.ndarray, box: Box | None, photo: Image.Image) -> Box | None:
    """Where `cells` [2, xy] of the crop around `box` lie, unless that is all in the padding."""
    corners = np.reshape(box or (0, 0, *photo.size), (2, 2))
    side = np.ptp(corners, axis=0).max() / (SUBJECT_FILL if box else 1)
    (left, top), (right, bottom) = (corners.mean(0) + (cells - 0.5) * side).clip(0, photo.size).astype(int).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def _likeliest(chances: np.ndarray) -> np.ndarray | None:
    """The corners [2, xy], from 0 to 1, of the largest and most central group of patches that look like a subject."""
    groups, count = ndimage.label(chances > 0.5, np.ones((3, 3)))
    if not count:
        return None
    steps = np.linspace(-1, 1, len(chances)) ** 2
    weights = np.bincount(groups.ravel(), (chances * np.exp(-steps - steps[:, None])).ravel())[1:]
    rows, columns = np.nonzero(np.isin(groups, 1 + np.flatnonzero(weights >= 0.4 * weights.max())))
    corners = np.array([[columns.min(), rows.min()], [columns.max(), rows.max()]])
    return (corners + np.array([[-_MARGIN], [1 + _MARGIN]])) / len(chances)
