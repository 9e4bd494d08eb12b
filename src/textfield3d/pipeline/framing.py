"""Where the object is in a photo, and a square crop around it.

Photos are RGB or RGBA, as `read_photo` returns them. A box is (left, top, right, bottom) in pixels, as in Pillow.
The search runs on a square grid of cells, whatever the photo's shape. Colour differences are in levels of 255.
"""

import math

import numpy as np
from numpy.polynomial.legendre import legvander
from PIL import Image, ImageFilter
from scipy import ndimage

from textfield3d.geometry.camera import SUBJECT_FILL

Box = tuple[int, int, int, int]

_CELLS = 192  # a side; an object 3% of the frame wide still covers five
_DEGREE = 4  # A quadratic misses the corners of a vignette, and higher degrees fit a blurred room.
_HAZE = 48  # alpha


def find_object(photo: Image.Image) -> Box | None:
    """The object's box, if transparency or a plain background shows it. Else any inner photo's box, or None."""
    if photo.mode == "RGBA":
        alpha = photo.getchannel("A")
        haze = min(_HAZE, np.asarray(alpha).max() // 2)
        solid = alpha.point(lambda opacity: 255 * int(opacity > haze))
        cover = np.asarray(_grid(solid))
        if cover.mean() < 0.99 * 255:  # A few clear pixels, as in a screenshot's round corners, outline nothing.
            return _cut_out(solid, cover)
        photo = photo.convert("RGB")
    grid = _grid(photo)
    bars = _inside_bars(photo, grid)
    if bars is None:
        return _on_plain_background(photo, grid)
    inner = photo.crop(bars)
    box = _on_plain_background(inner, _grid(inner))
    return bars if box is None else _moved(box, bars)


def framed(photo: Image.Image, box: Box | None, size: int = 224) -> np.ndarray:
    """An opaque square [size, size, 3] centred on `box`, which nearly fills it. With None, the whole photo fits."""
    corners = np.reshape(box or (0, 0, *photo.size), (2, 2))
    scale = size * (SUBJECT_FILL if box else 1) / np.ptp(corners, axis=0).max()
    origin = corners.mean(axis=0) - size / 2 / scale
    # The photo lands on whole pixels of the square, and the source is cut to match, so that nothing stretches.
    start = np.ceil(-origin * scale - 1e-6).clip(0, size // 2).astype(int)
    stop = np.floor((photo.size - origin) * scale + 1e-6).clip(start + 1, size).astype(int)
    source = (origin + np.array([start, stop]) / scale).clip(0, photo.size)
    patch = _resized(photo, source, stop - start)

    where = np.s_[start[1] : stop[1], start[0] : stop[0]]
    if photo.mode == "RGBA":
        colour, alpha = patch[..., :3], patch[..., 3:] / 255
        white = (alpha[..., 0] * (colour.min(axis=2) >= 220 * alpha[..., 0])).sum()
        backdrop = 128 if white > 0.85 * alpha.sum() else 255
        square = np.full((size, size, 3), backdrop, np.uint8)
        square[where] = (colour + (1 - alpha) * backdrop).round().clip(0, 255)
        return square

    background = np.ones(patch.shape[:2], bool)
    (left, top), (right, bottom) = ((corners - origin) * scale - start).round().clip(0).astype(int)
    background[top:bottom, left:right] = False
    overall = np.median(np.concatenate(_sides(patch)), axis=0)
    square = np.empty((size, size, 3), np.uint8)
    margins = square[: start[1]], square[stop[1] :], square[:, : start[0]], square[:, stop[0] :]
    for margin, side, clear in zip(margins, _sides(patch), _sides(background), strict=True):
        margin[:] = np.median(side[clear], axis=0) if clear.any() else overall
    square[where] = patch
    return square


def _resized(photo: Image.Image, corners: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The part between fractional `corners` [2, 2], with any alpha premultiplied."""
    if photo.mode == "RGBA":  # Pillow would premultiply the whole photo, and then ignore `reducing_gap`.
        start = np.floor(corners[0])
        photo, corners = photo.crop((*start, *np.ceil(corners[1]))).convert("RGBa"), corners - start
    return np.asarray(photo.resize(size.tolist(), Image.Resampling.BICUBIC, tuple(corners.flat), reducing_gap=2))


def _cut_out(solid: Image.Image, cover: np.ndarray) -> Box | None:
    box = _main_pieces(cover > min(16, cover.max() // 2), solid.size)
    tight = box and solid.crop(box).getbbox()
    return _moved(tight, box) if box and tight else None


def _inside_bars(photo: Image.Image, grid: Image.Image) -> Box | None:
    """What lies between two like bars of one colour, each ending in a straight edge."""
    cells = np.asarray(grid, np.int16)
    differs = _distance(cells, cells[0, 0]) > 6
    for axis, lines in enumerate((differs.T, differs)):
        share = lines.mean(axis=1)
        inner = np.flatnonzero(share > 0.02)
        if len(inner) < 8 or inner[0] == 0 or abs(inner[0] + inner[-1] + 1 - _CELLS) > 4:
            continue
        if min(share[inner[2]], share[inner[-3]]) > 0.6 and lines[inner][:, [0, -1]].mean(axis=0).min() > 0.3:
            length = photo.size[axis]
            strip = photo.resize((length, 16) if axis == 0 else (16, length), Image.Resampling.NEAREST)
            kept = np.flatnonzero((_distance(np.asarray(strip, np.int16), cells[0, 0]) > 6).mean(axis=axis) > 0.5)
            if len(kept):
                first, last = int(kept[0]), int(kept[-1]) + 1
                return (first, 0, last, photo.height) if axis == 0 else (0, first, photo.width, last)
    return None


def _on_plain_background(photo: Image.Image, grid: Image.Image) -> Box | None:
    cells = np.asarray(grid.filter(ImageFilter.BoxBlur(1)), np.float32)
    background = _smooth_surround(cells)
    reach = [side.mean() for side in _sides(background, inset=2)]
    if np.mean(reach) < 0.6 or min(reach) < 0.1:  # What covers a whole side is a floor or a table.
        return None
    shading = _shading(cells, background)
    difference = _distance(cells, shading)
    if (difference[background] > 10).mean() > 0.2:
        return None
    box = _main_pieces((~background & (difference > 4)) | (difference > 40), photo.size, least_share=0.1)
    return box and _tightened(photo, box, shading)


def _smooth_surround(cells: np.ndarray) -> np.ndarray:
    """Which cells [N, N] can be reached from the border's main colour without crossing an edge."""
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)), "edge")
    slope = np.maximum(_distance(padded[2:, 1:-1], padded[:-2, 1:-1]), _distance(padded[1:-1, 2:], padded[1:-1, :-2]))
    grain = np.median(_sides(slope, inset=2))
    if grain > 4:
        return np.zeros(slope.shape, bool)
    regions, _ = ndimage.label(slope <= 2 + 2 * grain)
    owners, colours = np.concatenate(_sides(regions, inset=2)), np.concatenate(_sides(cells, inset=2))
    # An object that touches two sides cuts the background into several regions.
    main = np.bincount(owners[owners > 0]).argmax()
    alike = _distance(colours, np.median(colours[owners == main], axis=0)) < 12
    return np.isin(regions, [main, *owners[alike & (owners > 0)]])


def _shading(cells: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The background's colour [N, N, 3], continued behind the object by a polynomial."""
    powers = legvander(np.linspace(-1, 1, _CELLS), _DEGREE)
    rows, columns = (index[::23] for index in np.nonzero(background))
    terms, colours = (powers[rows, :, None] * powers[columns, None]).reshape(len(rows), -1), cells[rows, columns]
    order = np.add.outer(np.arange(_DEGREE + 1), np.arange(_DEGREE + 1)).ravel()
    stiffness = np.diag(np.where(order > _DEGREE, 1e6, 1e-3 * order**2))
    weights = np.ones((len(rows), 1))
    for _ in range(3):  # Reweighting keeps a soft shadow from bending the fit.
        fit = np.linalg.solve(terms.T @ (weights * terms) + stiffness, terms.T @ (weights * colours))
        weights = 1 / (1 + (_distance(terms @ fit, colours)[:, None] / 4) ** 2)
    return (powers @ fit.T.reshape(3, _DEGREE + 1, -1) @ powers.T).transpose(1, 2, 0).astype(np.float32)


def _main_pieces(mask: np.ndarray, size: tuple[int, int], least_share: float = 0) -> Box | None:
    """A box around the main piece of `mask` [N, N] and those that are large or near, in a photo of `size`.

    None if the main piece has under `least_share` of the mask, as in a pattern.
    """
    pieces, count = ndimage.label(mask, np.ones((3, 3)))
    if not count:
        return None
    boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(pieces)])
    starts, stops, areas = boxes[:, :2], boxes[:, 2:], np.bincount(pieces.ravel())[1:]
    # A watermark by the border may well be larger than a small object.
    peripheral = np.abs((starts + stops) / _CELLS - 1).max(axis=1) > 0.75
    weights = areas * np.where(peripheral, 0.1, 1)
    if weights.max() < least_share * weights.sum():
        return None
    main = weights.argmax()
    kept = (areas >= 0.15 * areas[main]) & (~peripheral | (areas > 0.02 * mask.size))
    kept[main] = True
    while True:
        start, stop = starts[kept].min(axis=0), stops[kept].max(axis=0)
        gaps = np.maximum(starts - stop, start - stops).max(axis=1)
        sizable = (areas >= 0.01 * areas[main]) & ~peripheral
        near = ~kept & (gaps <= np.where(sizable, 0.15 * (stop - start).max(), 1))
        if not near.any():
            break
        kept |= near
    (left, top), (right, bottom) = (start * size // _CELLS).tolist(), (-(-stop * size // _CELLS)).tolist()
    return left, top, right, bottom


def _tightened(photo: Image.Image, box: Box, shading: np.ndarray) -> Box:
    """`box` without the few cells that blurring added, which are much of a small object."""
    corners, cell = np.reshape(box, (2, 2)), np.divide(photo.size, _CELLS)
    block = math.ceil(np.ptp(corners, axis=0).max() / _CELLS)
    pixels = np.asarray(photo.reduce(block, box), np.float32)
    rows = ((box[1] + block * np.arange(pixels.shape[0])) / cell[1]).astype(int)
    columns = ((box[0] + block * np.arange(pixels.shape[1])) / cell[0]).astype(int)
    difference = _distance(pixels, shading[rows][:, columns])
    tight = Image.fromarray(difference >= min(32, difference.max() / 2)).getbbox()
    moved = corners[0] + block * np.reshape(tight or box, (2, 2))
    # The limit saves a pale part, which has an edge but little contrast.
    left, top = np.minimum(moved[0], corners[0] + 3 * cell).astype(int).tolist()
    right, bottom = np.ceil(moved[1].clip(corners[1] - 3 * cell, corners[1])).astype(int).tolist()
    return left, top, right, bottom


def _grid(picture: Image.Image) -> Image.Image:
    return picture.resize((_CELLS, _CELLS), Image.Resampling.BILINEAR, reducing_gap=1)


def _sides(array: np.ndarray, inset: int = 0) -> list[np.ndarray]:
    """Top, bottom, left and right. An `inset` steps over a thin line around the picture."""
    return [array[inset], array[-1 - inset], array[:, inset], array[:, -1 - inset]]


def _distance(colours: np.ndarray, others: np.ndarray) -> np.ndarray:
    red, green, blue = np.moveaxis(np.abs(colours - others), -1, 0)
    return np.maximum(np.maximum(red, green), blue)  # `max` over so short an axis is ten times slower.


def _moved(box: Box, into: Box) -> Box:
    return box[0] + into[0], box[1] + into[1], box[2] + into[0], box[3] + into[1]
