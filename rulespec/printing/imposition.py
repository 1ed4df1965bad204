"""Lays drawings out on pages: a stack in a grid with its backs behind it, and a board over as many as it takes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from rulespec.cards.drawing import WIDTH, Element, view_of
from rulespec.cards.tile_drawing import CELL
from rulespec.printing.options import MARGIN, PrintOptions, Size
from rulespec.rulebook.board_drawing import BORDER

_LINE_MARGIN = 4.0  # a viewer may shrink a page whose marks reach its edge
_LINE_OVERSHOOT = 5.0
_BOARD_MARGIN = 12.0
_LARGEST_CELL = 45.0


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Placed(NamedTuple):
    """`view` is the part of the drawing that fills the frame."""

    drawing: Element
    frame: Rectangle
    view: Rectangle


@dataclass
class Page:
    placed: list[Placed] = field(default_factory=list)
    cut_lines: list[Rectangle] = field(default_factory=list)  # each has no width, or no height
    caption: str = ""


def stack_pages(
    fronts: list[Element], back: Element, size: Size, bleed: float, options: PrintOptions
) -> Iterator[Page]:
    """The grid is centred, so a back lies at the mirror image of its front, once the paper is turned like a book's."""
    paper = options.paper
    pitch = Size(size.width + 2 * bleed, size.height + 2 * bleed)
    columns, rows = (int((side - 2 * MARGIN) // step) for side, step in zip(paper, pitch, strict=True))
    left, top = (paper.width - columns * pitch.width) / 2 + bleed, (paper.height - rows * pitch.height) / 2 + bleed
    slots = [
        Rectangle(left + column * pitch.width, top + row * pitch.height, *size)
        for row, column in product(range(rows), range(columns))
    ]
    right, down = options.back_shift
    for start in range(0, len(fronts), len(slots)):
        filled = list(zip(fronts[start : start + len(slots)], slots, strict=False))
        trims = [slot for _, slot in filled]
        lines = _cut_lines(trims, bleed, paper) if options.has_cut_lines else []
        yield Page([_trimmed_to(slot, front) for front, slot in filled], lines)
        if options.has_backs:
            mirrored = (Rectangle(paper.width - one.left - one.width + right, one.top + down, *size) for one in trims)
            yield Page([_trimmed_to(slot, back) for slot in mirrored])


def _trimmed_to(trim: Rectangle, drawing: Element) -> Placed:
    """The card itself fills the frame, and its bleed lies outside."""
    view = Rectangle(*view_of(drawing))
    scale = trim.width / WIDTH
    frame = Rectangle(
        trim.left + view.left * scale, trim.top + view.top * scale, view.width * scale, view.height * scale
    )
    return Placed(drawing, frame, view)


def _cut_lines(trims: list[Rectangle], bleed: float, paper: Size) -> list[Rectangle]:
    xs = sorted({round(x, 3) for one in trims for x in (one.left, one.left + one.width)})
    ys = sorted({round(y, 3) for one in trims for y in (one.top, one.top + one.height)})
    reach = bleed + _LINE_OVERSHOOT
    left, right = max(xs[0] - reach, _LINE_MARGIN), min(xs[-1] + reach, paper.width - _LINE_MARGIN)
    top, bottom = max(ys[0] - reach, _LINE_MARGIN), min(ys[-1] + reach, paper.height - _LINE_MARGIN)
    return [*(Rectangle(x, top, 0, bottom - top) for x in xs), *(Rectangle(left, y, right - left, 0) for y in ys)]


def board_pages(
    board: Element, name: str, smallest_cell: float, options: PrintOptions, is_exact: bool = False
) -> Iterator[Page]:
    """On as few pages as leave room for the pieces. The cuts run between cells, where the cells are square."""
    view = Rectangle(*view_of(board))
    room = Size(*(side - 2 * _BOARD_MARGIN for side in options.paper))
    across = _strips(view.left, view.width, int(room.width // smallest_cell))
    down = _strips(view.top, view.height, int(room.height // smallest_cell))
    widest, highest = (max(length for _, length in strips) for strips in (across, down))
    scale = min((smallest_cell if is_exact else _LARGEST_CELL) / CELL, room.width / widest, room.height / highest)
    for (row, (top, height)), (column, (left, width)) in product(enumerate(down, 1), enumerate(across, 1)):
        frame = Rectangle((options.paper.width - width * scale) / 2, _BOARD_MARGIN, width * scale, height * scale)
        is_split = len(across) * len(down) > 1
        caption = f"{name}: row {row} of {len(down)}, column {column} of {len(across)}" if is_split else name
        lines = _cut_lines([frame], 0, options.paper) if is_split and options.has_cut_lines else []
        yield Page([Placed(board, frame, Rectangle(left, top, width, height))], lines, caption)
        if options.has_backs:
            yield Page()


def _strips(start: float, length: float, most_cells: int) -> list[tuple[float, float]]:
    """Where each starts, and how long it is."""
    cells = math.ceil(round((length - 2 * BORDER) / CELL, 2))
    pages = math.ceil(cells / most_cells)
    cuts = [start + BORDER + page * math.ceil(cells / pages) * CELL for page in range(1, pages)]
    return [(one, other - one) for one, other in zip([start, *cuts], [*cuts, start + length], strict=True)]
