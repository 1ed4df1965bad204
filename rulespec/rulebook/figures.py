"""The rulebook's pictures of the setup, each with a form in plain Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulespec.cards.drawing import INK, Element, box, label, picture, view_of
from rulespec.cards.plain import draw_token
from rulespec.interface.game import Game
from rulespec.rulebook.board_drawing import draw_board, legend
from rulespec.rulebook.markup import bullets, fenced, inline
from rulespec.rulebook.opening import opening
from rulespec.table.grammar import with_copies
from rulespec.table.scene import Area, Board, Cell, Heap

_WIDTH = 1200
_SPOT, _ROW, _TITLE = 118, 140, 36  # the width and height of a place, and the height of its area's name
_PER_ROW = _WIDTH // _SPOT
_MOST_NAMED = 20
_MOST_PARTS = 20
_BOARD_SCALE = 0.55  # pixels to a unit of the drawing


class Figure(NamedTuple):
    drawing: Element
    markdown: str
    width: float  # in pixels, where there is room
    caption: str = ""


def setup_figures(game: Game) -> Iterator[Figure | str]:
    scene, is_one_of_many = opening(game)
    areas = [*scene.shared, *scene.players]
    areas += [Area("Beside the board", [*one.above, *one.below]) for one in scene.boards]
    areas = [area for area in areas if area.heaps]
    if scene.boards or areas:
        yield f"{'One way that the table can look' if is_one_of_many else 'The table'} as the first turn begins:"
    for board in scene.boards:
        drawing = draw_board(board, with_pieces=True)
        markdown = "\n\n".join(filter(None, [_as_text(board), bullets(_regions(board))]))
        yield Figure(drawing, markdown, view_of(drawing)[2] * _BOARD_SCALE, " ".join(legend(board)))
    if areas:
        lines = (f"{area.title}: {', '.join(map(_in_words, area.heaps))}." for area in areas)
        drawing = _draw_areas([Area(area.title, list(_spread(area.heaps))) for area in areas])
        yield Figure(drawing, bullets(map(inline, lines)), _WIDTH * _BOARD_SCALE)


def _listed_parts(heap: Heap) -> list[Heap]:
    parts = [part for part in heap.parts if not part.is_empty]
    return parts if len(parts) <= _MOST_PARTS else []


def _in_words(heap: Heap) -> str:
    parts = "; ".join(f"{part.title}: {_contents(part)}" for part in _listed_parts(heap))
    return f"{heap.title} ({parts or _contents(heap)})"


def _spread(heaps: list[Heap]) -> Iterator[Heap]:
    for heap in heaps:
        parts = [replace(part, title=f"{heap.title}: {part.title}") for part in _listed_parts(heap)]
        yield from parts or [heap]


def _contents(heap: Heap, most_named: int = _MOST_NAMED) -> str:
    said = with_copies(piece.name for piece in heap.pieces)
    if len(said) > most_named:
        said = [f"{len(heap.pieces)} in all"]
    if heap.face_down:
        said.append(f"{heap.face_down} face down")
    return ", ".join(said) or heap.value or ("none" if heap.shape in ("value", "set") else "empty")


def _draw_areas(areas: list[Area]) -> Element:
    parts: list[Element] = []
    x = y = row_height = 0
    for area in areas:
        across = min(len(area.heaps), _PER_ROW) * _SPOT
        down = -(-len(area.heaps) // _PER_ROW) * _ROW + _TITLE
        if x + across > _WIDTH:
            x, y, row_height = 0, y + row_height + 10, 0
        parts.append(box(x + 1, y + 1, across, down, 10, "none", INK))
        parts += label(area.title, x + across / 2, y + _TITLE / 2 + 2, (across - 8, _TITLE - 6), 20)
        for position, heap in enumerate(area.heaps):
            row, column = divmod(position, _PER_ROW)
            parts += _draw_heap(heap, x + (column + 0.5) * _SPOT, y + _TITLE + row * _ROW)
        x, row_height = x + across + 10, max(row_height, down)
    return picture(parts, (0, 0, _WIDTH, y + row_height + 2), "The setup")


def _draw_heap(heap: Heap, x: float, top: float) -> list[Element]:
    title = label(heap.title, x, top + 114, (_SPOT - 8, 42), 17)
    if heap.pieces or heap.face_down:
        colour = "blue" if heap.face_down else heap.pieces[0].colour if len(heap.pieces) == 1 else ""
        return [*draw_token(_contents(heap, 5), "card", colour, x, top + 46, 88, largest=22), *title]
    if heap.value:
        return [*label(heap.value, x, top + 46, (_SPOT - 8, 80), 32), *title]
    return [box(x - 44, top + 2, 88, 88, 7, "none", "#b8bec6"), *title]


def _regions(board: Board) -> Iterator[str]:
    for name in dict.fromkeys(region.name for cell in board.cells for region in cell.regions):
        cells = (cell.name for cell in board.cells if any(region.name == name for region in cell.regions))
        yield inline(f"{name}: {', '.join(cells)}.")


def _as_text(board: Board) -> str:
    """Each space's name, with where it leads and the marks of what is on it."""
    if board.layout == "graph":
        return bullets(inline(_place_in_words(board, cell)) for cell in range(len(board.cells)))
    leads = {start: f"→{board.cells[end].name}" for start, end in board.arrows}
    texts = [cell.name + leads.get(position, "") + _marks(cell) for position, cell in enumerate(board.cells)]
    step = 2 * (max(map(len, texts)) // 2 + 1)  # even, as rows of hexagons lie half a step apart
    rows: dict[float, str] = {}
    for cell, text in sorted(zip(board.cells, texts, strict=True), key=lambda pair: (pair[0].y, pair[0].x)):
        rows[cell.y] = rows.get(cell.y, "").ljust(round(cell.x * step)) + text
    names = {one.mark: one.name for cell in board.cells for heap in cell.heaps for one in heap.pieces}
    key = [f"{mark} is {name}." for mark, name in names.items() if mark != name]
    key += ["→ shows where a space leads."] if leads else []
    return "\n\n".join(filter(None, [fenced("\n".join(rows.values())), inline(" ".join(key))]))


def _marks(cell: Cell) -> str:
    marks = [piece.name for piece in cell.tiles]
    marks += [mark for heap in cell.heaps for mark in (*(piece.mark for piece in heap.pieces), heap.value) if mark]
    return f":{','.join(marks)}" if marks else ""


def _place_in_words(board: Board, position: int) -> str:
    cell = board.cells[position]
    near = [
        board.cells[other if one == position else one].name for one, other in board.links if position in (one, other)
    ]
    contents = "".join(f" Its {heap.title}: {_contents(heap)}." for heap in cell.heaps)
    return f"{cell.name} is next to {', '.join(near) or 'nothing'}.{contents}"
