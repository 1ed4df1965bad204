"""Draws a board of a scene for paper, with or without what lies on it."""

from __future__ import annotations

import math
from collections.abc import Iterator

from rulespec.cards.drawing import FILLS, INK, PAPER, Element, box, label, picture
from rulespec.cards.plain import draw_token
from rulespec.cards.tile_drawing import CELL, placed
from rulespec.table.scene import Board, Cell, Piece

BORDER = 4
_HEX_ROW = math.sqrt(3) / 2
_GRAPH_SPREAD = 1.5  # cells between the middles of two neighbours
_FAINT = "#5b6673"
_MOST_ON_A_CELL = 4
_ARROW_GAP, _ARROW_HEAD = 8, 20
_NAME_ASIDE, _SHORT_NAME = 28, 3  # so that an upright arrow does not cover it

Point = tuple[float, float]


def draw_board(board: Board, with_pieces: bool) -> Element:
    middles = _middles(board)
    parts = [_line(middles[one], middles[other], INK, 3) for one, other in board.links]
    for cell, middle in zip(board.cells, middles, strict=True):
        parts += _ground(board, cell, middle)
    for start, end in board.arrows:
        parts += _arrow(middles[start], middles[end], FILLS["green" if end > start else "red"])
    for cell, (x, y) in zip(board.cells, middles, strict=True):
        pieces = list(_pieces(cell)) if with_pieces else []
        if not (with_pieces and cell.tiles):
            parts += _name(board, cell.name, x, y, is_alone=not pieces)
        for piece in cell.tiles if with_pieces else ():
            parts += placed(piece.tile, piece.colour, x, y) if piece.tile else []
        parts += _tokens(pieces, x, y + 10)
    half_height = CELL / 2 / (_HEX_ROW if board.layout == "hex" else 1)
    xs, ys = zip(*middles, strict=True)
    left, top = min(xs) - CELL / 2 - BORDER, min(ys) - half_height - BORDER
    size = max(xs) - min(xs) + CELL + 2 * BORDER, max(ys) - min(ys) + 2 * (half_height + BORDER)
    return picture(parts, (left, top, *size), board.title or board.name)


def legend(board: Board) -> list[str]:
    regions = {(one.name, one.colour): None for cell in board.cells for one in cell.regions}
    said = [f"Shaded {colour or 'grey'}: {name}." for name, colour in regions]
    names = {_mark(one): one.name for cell in board.cells for one in _pieces(cell) if one.name}
    said += [f"{mark} is {name}." for mark, name in names.items() if mark != name]
    return [*said, "Arrows show where a space leads."] if board.arrows else said


def _middles(board: Board) -> list[Point]:
    if board.layout == "graph" and not board.is_mapped:
        angles = [math.tau * position / len(board.cells) for position in range(len(board.cells))]
        radius = max(_GRAPH_SPREAD * CELL * len(angles) / math.tau, CELL)
        return [(round(radius * math.sin(angle)), round(-radius * math.cos(angle))) for angle in angles]
    across = CELL * (_GRAPH_SPREAD if board.layout == "graph" else 1)
    down = across * (_HEX_ROW if board.layout == "hex" else 1)
    return [(cell.x * across, round(cell.y * down, 1)) for cell in board.cells]


def _ground(board: Board, cell: Cell, middle: Point) -> Iterator[Element]:
    x, y = middle
    if board.layout == "hex":
        radius = CELL / 2 / _HEX_ROW
        corners = ((x + radius * math.sin(n * math.tau / 6), y + radius * math.cos(n * math.tau / 6)) for n in range(6))
        shape = Element("path", {"d": _outline(list(corners))})
    elif board.layout == "graph":
        shape = Element("circle", {"cx": x, "cy": y, "r": CELL / 2})
    else:
        shape = box(x - CELL / 2, y - CELL / 2, CELL, CELL, 0, PAPER)
    yield shape._replace(attributes={**shape.attributes, "fill": PAPER, "stroke": INK, "stroke-width": 1.5})
    for region in cell.regions:
        tint: dict[str, str | float] = {"fill": FILLS.get(region.colour, FILLS["grey"]), "fill-opacity": 0.25}
        yield shape._replace(attributes=shape.attributes | tint)


def _name(board: Board, name: str, x: float, y: float, is_alone: bool) -> list[Element]:
    if board.layout == "graph" and is_alone:
        return label(name, x, y, (78, 60), 19, _FAINT)
    aside = _NAME_ASIDE if board.arrows and len(name) <= _SHORT_NAME else 0
    room = 64 if board.layout in ("hex", "graph") else 92
    return label(name, x - aside, y - 33, (room, 24), 19, _FAINT)


def _pieces(cell: Cell) -> Iterator[Piece]:
    for heap in cell.heaps:
        yield from heap.pieces
        yield from [Piece("", "?", "square", "grey")] if heap.face_down else []
        yield from [Piece(heap.value, heap.value, "disc")] if heap.value else []


def _mark(piece: Piece) -> str:
    return piece.mark if piece.shape == "pyramid" else piece.caption or piece.mark


def _tokens(pieces: list[Piece], x: float, y: float) -> Iterator[Element]:
    if len(pieces) > _MOST_ON_A_CELL:
        pieces = [*pieces[: _MOST_ON_A_CELL - 1], Piece("", f"+{len(pieces) - _MOST_ON_A_CELL + 1}", "disc")]
    size = 60 if len(pieces) == 1 else 36
    for position, piece in enumerate(pieces):
        row, column = divmod(position, 2)
        across = (column - 0.5) * (size + 2) if len(pieces) > 1 else 0
        down = (row - 0.5) * (size + 1) if len(pieces) > 2 else 0
        yield from draw_token(_mark(piece), piece.shape, piece.colour, x + across, y + down, size)


def _arrow(start: Point, end: Point, colour: str) -> list[Element]:
    tail, tip = complex(*start), complex(*end)
    way = (tip - tail) / abs(tip - tail)
    tip -= way * _ARROW_GAP
    neck = tip - way * _ARROW_HEAD
    head = [tip, neck + way * 0.5j * _ARROW_HEAD, neck - way * 0.5j * _ARROW_HEAD]
    return [
        Element("circle", {"cx": start[0], "cy": start[1], "r": 7, "fill": colour}),
        _line(start, (neck.real, neck.imag), colour, 5),
        Element("path", {"d": _outline([(one.real, one.imag) for one in head]), "fill": colour}),
    ]


def _line(start: Point, end: Point, colour: str, thickness: int) -> Element:
    return Element("path", {"d": _outline([start, end]), "fill": "none", "stroke": colour, "stroke-width": thickness})


def _outline(corners: list[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in corners) + "Z"
