"""Packing charts by their outlines, largest first, on a grid of cells. Small ones go into the holes that others leave.

Places are complex numbers, whose imaginary parts count downwards.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from textfield3d.export.cover import cover

_LEAST_CELLS = 256
_EXPECTED_FILL = 0.8  # the share of the square that charts and their margins take
_WIDER, _AMPLE = (2, 1.75, 1.5, 1.25), 0.64  # Gaps are this many times wider if charts should still use this much.
_RETRIED = (0.4, 0.555)  # When they use this much, a slower try follows. Less is down to their margins.
_QUICK, _THOROUGH = (0.92, 3), (0.97, 3)  # the share of the square's height that will do, and the most scales to test
_MOST_STRETCH = 1.08  # A packing that stops short of the bottom is stretched towards it.


class _Shapes(NamedTuple):
    points: np.ndarray  # [W]
    owner: np.ndarray  # [W]
    corners: np.ndarray  # [F, 3], chart by chart
    firsts: np.ndarray  # [C + 1]: each chart's first face
    boxes: np.ndarray  # [C, 2]: width and height
    order: np.ndarray  # [C]


def pack(
    points: np.ndarray, owner: np.ndarray, faces: np.ndarray, outline: float, gap: float, least_gap: float
) -> np.ndarray:
    """UVs [W, 2] for `points` [W], sorted by the chart that is their `owner`. Each chart's box starts at 0.

    `faces` [F, 3] index the points and have an area of one, and `outline` is the length of all the charts' borders.
    Charts are turned, moved and scaled alike, and end at least `gap` apart along one axis or the other; or
    `least_gap`, if they would otherwise use too little of the square.
    """
    numbers = np.arange(owner[-1] + 2)
    boxes = np.maximum.reduceat(_pairs(points), np.searchsorted(owner, numbers[:-1]))
    faces = faces[np.argsort(owner[faces[:, 0]], kind="stable")]
    order = np.argsort(-boxes.prod(1) - 0.05 * boxes[:, 0] ** 2, kind="stable")
    shapes = _Shapes(points, owner, points[faces], np.searchsorted(owner[faces[:, 0]], numbers), boxes, order)

    cells = max(round(2 / gap), _LEAST_CELLS)

    def expected_scale(gap: float, cells: int) -> float:
        """Margins add an area that goes with the outline, and one for each chart's corners."""
        rim = (gap + 1 / cells) / 2
        return np.roots([1, outline * rim, min(3 * rim**2 * len(boxes) - _EXPECTED_FILL, -0.1)]).max()

    # Room that is to spare goes to wider gaps, which keep charts apart in smaller mipmaps.
    wide = next((gap * n for n in _WIDER if expected_scale(gap * n, cells) ** 2 > _AMPLE), gap)
    uvs, use = _fit(shapes, wide, cells, expected_scale(wide, cells), *_QUICK)
    if _RETRIED[0] < use < _RETRIED[1]:
        again, more = _fit(shapes, least_gap, 3 * cells // 2, 1.03 * use**0.5, *_THOROUGH)
        return again if more > use else uvs
    return uvs


def _fit(shapes: _Shapes, gap: float, cells: int, scale: float, full: float, tests: int) -> tuple[np.ndarray, float]:
    """UVs and the share of the square that they use, at the best of the scales tested, starting with `scale`."""
    uvs, use, largest = np.empty(0), 0.0, (1 - gap - 1 / cells) / shapes.boxes.max()
    while tests > 0 or not use:
        scale, tests = min(scale, largest), tests - 1
        turns, offsets, rows = _arrange(shapes, scale * cells, gap / 2 * cells, cells)
        stretch = min(cells / rows, _MOST_STRETCH)
        if rows <= cells and scale**2 * stretch > use:
            uvs = _pairs(scale * shapes.points * turns[shapes.owner] + offsets[shapes.owner] / cells) * (1, stretch)
            use = scale**2 * stretch
        if rows <= cells and (rows >= full * cells or scale == largest):
            break
        scale *= ((1 + full) / 2 * cells / rows) ** 0.55
    return uvs, use


def _pairs(places: np.ndarray) -> np.ndarray:
    return places[..., None].view(np.float64)


def _arrange(shapes: _Shapes, scale: float, margin: float, cells: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Each chart's turn [C] and offset [C] on a strip `cells` wide, and the rows taken. It is twice as high."""
    room, widest = np.tile(np.arange(cells, -1, -1, dtype=np.int32), (2 * cells, 1)), np.full(2 * cells, cells)
    inset, sizes = margin * (1 + 1j), (shapes.boxes * scale + 2 * margin).astype(np.int64) + 1
    corners, places = _pairs(shapes.corners * scale + inset), np.zeros((len(sizes), 3), np.int64)
    rows = row = 0
    for chart in shapes.order:
        width, height = sizes[chart].tolist()
        mask = np.full((height, width), -1, np.int32)
        cover(corners[shapes.firsts[chart] : shapes.firsts[chart + 1]], margin + 0.5, mask)
        runs = np.empty((4, mask.size // 2 + max(width, height), 3), np.int32)
        counts = _find_runs(mask, runs)
        # Going on from the last chart's row saves searching the rows that it found full.
        for first, limit in ((row, rows), (0, len(room))):
            turn, column, row, end = _find_place(runs, counts, height, width, room, widest, first, limit)
            if end:
                break
        else:
            rows = len(room)
            break
        _take(runs[turn, : counts[turn % 2]], column, row, room, widest)
        places[chart], rows = (turn, column, row), max(rows, end)
    turns = np.array([1, 1j, -1, -1j])[places[:, 0]]
    shifts = places[:, 1:] - _pairs(sizes @ (1, 1j) * turns).clip(max=0)
    return turns, shifts @ (1, 1j) + inset * turns, rows


@njit(cache=True, nogil=True)
def _find_runs(mask: np.ndarray, runs: np.ndarray) -> tuple[int, int]:
    """Note the row, column and length of each of the `runs` [4, N, 3] in each quarter turn of `mask`.

    Returns how many the even turns have, and the odd.
    """
    height, width = mask.shape
    even = count = 0
    for turn in range(2):
        rows, columns = (width, height) if turn else (height, width)
        even, count = count, 0
        for row in range(rows):
            length = 0
            for column in range(columns + 1):
                if column < columns and (mask[height - 1 - column, row] if turn else mask[row, column]) >= 0:
                    length += 1
                elif length:
                    runs[turn, count, 0], runs[turn + 2, count, 0] = row, rows - 1 - row
                    runs[turn, count, 1], runs[turn + 2, count, 1] = column - length, columns - column
                    runs[turn, count, 2] = runs[turn + 2, count, 2] = length
                    count, length = count + 1, 0
    return even, count


@njit(cache=True, nogil=True)
def _find_place(
    runs: np.ndarray,
    counts: tuple[int, int],
    height: int,
    width: int,
    room: np.ndarray,
    widest: np.ndarray,
    first: int,
    limit: int,
) -> tuple[int, int, int, int]:
    """The turn, column and row, from row `first` on, at which a chart ends soonest, and that end; up to `limit`.

    `room` holds how many cells are free from each one rightwards, or else minus how many to skip, and `widest` each
    row's most. The end is 0 if there is no place.
    """
    best = 0, 0, 0, 0
    for turn in range(4):
        rows, columns = (width, height) if turn % 2 else (height, width)
        count, longest = counts[turn % 2], 0
        for run in range(count):
            if runs[turn, run, 2] > runs[turn, longest, 2]:
                longest = run
        for row in range(first, limit - rows + 1):
            if widest[row + runs[turn, longest, 0]] < runs[turn, longest, 2]:
                continue
            column, passed, run = 0, 0, longest
            while passed < count and column + columns < room.shape[1]:
                free = room[row + runs[turn, run, 0], column + runs[turn, run, 1]]
                if free < runs[turn, run, 2]:
                    column, passed = column + abs(free), 0
                else:
                    passed, run = passed + 1, run + 1 if run + 1 < count else 0
            if passed == count:
                best, limit = (turn, column, row, row + rows), row + rows - 1
                break
    return best


@njit(cache=True, nogil=True)
def _take(runs: np.ndarray, column: int, row: int, room: np.ndarray, widest: np.ndarray) -> None:
    """Bring `room` and `widest` up to date with `runs` placed at `column` and `row`."""
    for run in range(len(runs)):
        y, start = row + runs[run, 0], column + runs[run, 1]
        end = start + runs[run, 2]
        beyond = end - min(room[y, end], 0)
        for x in range(start, end):
            room[y, x] = x - beyond
        x = start - 1
        while x >= 0 and room[y, x] > 0:
            room[y, x] = start - x
            x -= 1
        x = widest[y] = 0
        while x < room.shape[1] - 1:
            widest[y] = max(widest[y], room[y, x])
            x += abs(room[y, x])
