"""Tiles, shaped pieces and endless maps as lines of text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product

from rich.cells import cell_len
from rich.text import Text

from rulespec.cards.tiles import Note, Paint, Segment, Tile
from rulespec.table.maps import on_the_page
from rulespec.table.scene import Board, Cell, Piece
from rulespec.terminal.styling import styled
from rulespec_interpreter.graph.things import DIRECTIONS

Canvas = dict[tuple[int, int], Text]  # by column and line
_TALL = 3
_WIDE = {"square": 5, "hex": 8}
_MIDDLE = (2, 1)
# Where each side of a tile is written, by direction.
_SIDES = {
    "square": {0: (2, 0), 2: (4, 1), 4: (2, 2), 6: (0, 1)},
    "hex": {1: (4, 0), 2: (5, 1), 3: (4, 2), 5: (1, 2), 6: (0, 1), 7: (1, 0)},
}
_ARMS = {0: [(2, 0)], 2: [(3, 1), (4, 1)], 4: [(2, 2)], 6: [(0, 1), (1, 1)]}
_WALLS = {0: [(1, 0), (2, 0), (3, 0)], 2: [(4, 1)], 4: [(1, 2), (2, 2), (3, 2)], 6: [(0, 1)]}
_CORNERS = {(0, 2): (4, 0), (2, 4): (4, 2), (4, 6): (0, 2), (0, 6): (0, 0)}
_BENDS: dict[tuple[int, ...], str] = {(0, 4): "│", (2, 6): "─", (0, 2): "╰", (2, 4): "╭", (4, 6): "╮", (0, 6): "╯"}
_BENDS |= {(0, 2, 4): "├", (2, 4, 6): "┬", (0, 4, 6): "┤", (0, 2, 6): "┴", (0, 2, 4, 6): "┼"}
_NEIGHBOURS = {"square": [(0, 1), (1, 0), (0, -1), (-1, 0)]}
_NEIGHBOURS["hex"] = [*_NEIGHBOURS["square"], (-1, 1), (1, -1)]
_NOTE_SPOTS = ((0, 0), (4, 2), (0, 2), (4, 0))  # the last is also where a new tile is starred
_WIDEST_SIGN = 2
_RULER = 4
_GAP = 3
_ANCHOR = "◆"


def _painted(paint: Paint, words: str) -> Text:
    return styled(Piece(words, words, "", paint.colour))


def _dim(words: str) -> Text:
    return Text.assemble((words, "dim"))


def _marks_of(tile: Tile) -> list[str]:
    """Parts of one value that are not joined have a number each."""
    counts, so_far = Counter(part.paint for part in tile.parts), Counter[Paint]()
    marks = []
    for part in tile.parts:
        so_far[part.paint] += 1
        marks.append(part.paint.mark[:1] + (str(so_far[part.paint]) if counts[part.paint] > 1 else ""))
    return marks


def _sided(tile: Tile) -> Canvas:
    if tile.lattice == "hex":
        canvas = {spot: _dim("·") for spot in _SIDES["hex"].values()}
        for part, mark in zip(tile.parts, _marks_of(tile), strict=True):
            canvas |= {_SIDES["hex"][way]: _painted(part.paint, mark) for way in part.directions}
    else:
        canvas = {spot: _dim("·") for spot in product(range(_WIDE["square"]), range(_TALL))}
        drawn: Canvas = {}
        for part in sorted(tile.parts, key=lambda one: one.paint.is_line):
            drawn |= _line(part, drawn) if part.paint.is_line else _area(part)
        canvas |= drawn
    return canvas | _notes(tile)


def _notes(tile: Tile) -> Canvas:
    """Each by its initial. An amount takes a corner, where it has room for its number."""
    if tile.lattice == "hex":
        return {(3, 1): _bold(_sign_of(tile.notes[0]))} if tile.notes else {}
    corners = list(_NOTE_SPOTS)
    has_a_free_middle = not any(part.paint.is_line and part.directions[1:] for part in tile.parts)
    canvas: Canvas = {}
    for note in tile.notes:
        sign = _sign_of(note)
        if has_a_free_middle and not note.amount and _MIDDLE not in canvas:
            canvas[_MIDDLE] = _bold(sign)
        elif corners:
            x, y = corners.pop(0)
            left = max(x + 1 - cell_len(sign), 0)
            canvas[left, y] = _bold(sign)
    return canvas


def _sign_of(note: Note) -> str:
    """An amount that is too long for a corner is left out."""
    sign = note.heading[:1] + note.amount
    return sign if cell_len(sign) <= _WIDEST_SIGN else sign[:1]


def _bold(words: str) -> Text:
    return Text.assemble((words, "bold"))


def _line(part: Segment, beneath: Canvas) -> Canvas:
    signs = {spot: "─" if way % 4 else "│" for way in part.directions for spot in _ARMS[way]}
    if part.paint.needs_mark:
        signs |= {_SIDES["square"][way]: part.paint.mark[:1].lower() for way in part.directions}
    if part.directions[1:]:
        signs[_MIDDLE] = "┼" if _MIDDLE in beneath else _BENDS[part.directions]
    elif _MIDDLE not in beneath:
        signs[_MIDDLE] = "▪"
    return {spot: _painted(part.paint, sign) for spot, sign in signs.items()}


def _area(part: Segment) -> Canvas:
    spots = [spot for way in part.directions for spot in _WALLS[way]]
    spots += [corner for ways, corner in _CORNERS.items() if set(ways) <= set(part.directions)]
    if part.directions[1:]:
        spots += [spot for way in part.directions for spot in _ARMS[way]]
        spots += [] if part.directions in _CORNERS else [_MIDDLE]
    return dict.fromkeys(spots, _painted(part.paint, part.paint.mark[:1] if part.paint.needs_mark else "▒"))


def _lines(canvas: Canvas) -> list[Text]:
    left, top = (min(spot[axis] for spot in canvas) for axis in (0, 1))
    lines = [Text() for _ in range(max(y for _, y in canvas) - top + 1)]
    for (x, y), words in sorted(canvas.items(), key=lambda pair: pair[0]):
        line = lines[y - top]
        if line.cell_len <= x - left:
            line.append(" " * (x - left - line.cell_len))
            line.append(words)
    return lines


def _picture(piece: Piece) -> list[Text]:
    tile = piece.tile
    assert tile
    if tile.has_sides:
        return _lines(_sided(tile))
    pitch = 4 if any(paint.mark for _, paint in tile.squares) else 2
    canvas = {}
    for offset, paint in tile.squares:
        x, y = on_the_page(tile.lattice, offset)
        sign = _ANCHOR if offset == (0, 0) else "■"
        words = _painted(paint, paint.mark[:2] + sign.strip("■")) if paint.mark else styled(piece, sign)
        canvas[round(x * pitch), round(y)] = words
    return _lines(canvas)


def draw_gallery(pieces: Iterable[Piece], width: int) -> list[Text]:
    """Pieces side by side, each under its name. A shape is placed by its square with the sign of the anchor."""
    rows: list[list[list[Text]]] = [[]]
    used = 0
    for piece in pieces:
        assert piece.tile
        notes = [_dim(note.words) for note in piece.tile.notes if note.words[1:]]
        block = [Text(piece.name), *_picture(piece), *notes]
        span = max(line.cell_len for line in block) + _GAP
        if used + span > width and rows[-1]:
            rows.append([])
            used = 0
        rows[-1].append(block)
        used += span
    lines = []
    for row in filter(None, rows):
        for level in range(max(map(len, row))):
            line = Text("  ")
            for block in row:
                words = block[level] if level < len(block) else Text()
                line += words + " " * (max(one.cell_len for one in block) + _GAP - words.cell_len)
            line.rstrip()
            lines.append(line)
    return lines


def is_a_map(board: Board) -> bool:
    return board.is_endless or _has_sided_tiles(board)


def _has_sided_tiles(board: Board) -> bool:
    return any(piece.tile and piece.tile.has_sides for cell in board.cells for piece in cell.tiles)


def draw_map(board: Board, width: int, marks_of: Callable[[Cell], Text]) -> list[Text]:
    """A map that is too wide is drawn in strips, from left to right."""
    is_tiled = _has_sided_tiles(board)
    names = [_column_and_row(cell.name, board.is_endless) for cell in board.cells]
    longest = max(*(marks_of(cell).cell_len for cell in board.cells), *(len(column) for column, _ in names))
    pitch = _WIDE[board.layout] if is_tiled else 2 * (longest // 2 + 1)
    per_strip = max((width - _RULER) // pitch - (board.layout == "hex"), 1)
    laid = [cell for cell in board.cells if cell.tiles]
    beside = [on_the_page(board.layout, offset) for offset in _NEIGHBOURS[board.layout]]
    named = {(cell.x + across, cell.y + down) for cell in laid for across, down in beside}
    if not board.is_endless or not laid:
        named = {(cell.x, cell.y) for cell in board.cells}
    lines = []
    for strip in range(int(max(cell.x for cell in board.cells)) // per_strip + 1):
        canvas: Canvas = {}
        for cell, (column, row) in zip(board.cells, names, strict=True):
            if cell.x // per_strip == strip:
                x, y = _RULER + round(cell.x % per_strip * pitch), int(cell.y) * (_TALL if is_tiled else 1)
                own = (
                    _tiled(cell, marks_of(cell), pitch, (cell.x, cell.y) in named)
                    if is_tiled
                    else {(0, 0): marks_of(cell) or _dim("·")}
                )
                canvas |= {(x + across, y + down): words for (across, down), words in own.items()}
                canvas[0, y + is_tiled] = _dim(f"{row:>3}")
                if board.layout != "hex":
                    canvas[x + is_tiled, -1] = _dim(column)
                elif not is_tiled and not any(other.y == cell.y and other.x > cell.x for other in board.cells):
                    canvas[x + pitch, y] = _dim(f"← {cell.name}")
        lines += _lines(canvas) if canvas else []
    return lines


def _column_and_row(name: str, is_endless: bool) -> tuple[str, str]:
    if is_endless and (compass := re.fullmatch(r"centre|([ns]\d+)?([ew]\d+)?", name)):
        return compass[2] or "0", compass[1] or "0"
    column = name.rstrip("0123456789")
    return column, name.removeprefix(column)


def _tiled(cell: Cell, marks: Text, pitch: int, is_named: bool) -> Canvas:
    tile = cell.tiles[-1].tile if cell.tiles else None
    if tile is None:
        name = cell.name if is_named and cell_len(cell.name) < pitch else ""
        words = marks or _dim(name)
        return {(max((pitch - words.cell_len) // 2, 0), 1): words}
    canvas = _sided(tile)
    if cell.changed:
        canvas[(6, 0) if tile.lattice == "hex" else (4, 0)] = Text("*", "bold")
    if marks:
        marks.stylize("bold")
        usual = (2, 1) if tile.lattice == "hex" else (1, 1) if tile.notes else _MIDDLE
        canvas[_SIDES[tile.lattice].get(DIRECTIONS.index(cell.towards), usual) if cell.towards else usual] = marks
    return canvas


def key_to(board: Board) -> list[Text]:
    """What the signs on its tiles stand for."""
    tiles = [piece.tile for cell in board.cells for piece in cell.tiles if piece.tile]
    paints = [
        *(part.paint for tile in tiles for part in tile.parts),
        *(one for tile in tiles for _, one in tile.squares),
    ]
    headings = dict.fromkeys(note.heading for tile in tiles if tile.has_sides for note in tile.notes)
    notes = [_bold(heading[:1]) + _dim(f" {heading}") for heading in headings if heading[1:]]
    signs = [
        _painted(paint, paint.mark if paint.needs_mark or board.layout == "hex" else "─" if paint.is_line else "▒")
        + _dim(f" {paint.name}")
        for paint in dict.fromkeys(paints)
        if paint.name
    ]
    return signs + notes
