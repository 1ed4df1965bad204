"""Sizes tiles and shaped pieces for paper, so that they fit the cells of the printed board."""

from __future__ import annotations

from rulespec.cards.drawing import WIDTH, Element, picture
from rulespec.cards.tile_drawing import CELL, bounds, placed
from rulespec.cards.tiles import Tile, tiles_of
from rulespec.language.model import Rules
from rulespec.printing.options import Size

_TILE_CELL, _MARKED_CELL, _SHAPE_CELL = 42, 18, 13  # millimetres
_ROOM_TO_CUT = 10  # units of a drawing, round a piece that is not a rectangle


def cell_size(rules: Rules) -> float | None:
    """None for a game with no tiles."""
    tiles = [tile for kind in rules.graph.kinds if kind.poses for tile in tiles_of(rules, kind)]
    if any(tile.has_sides for tile in tiles):
        return _TILE_CELL
    is_marked = any(tile.notes or tile.squares[0][1].mark for tile in tiles)
    return None if not tiles else _MARKED_CELL if is_marked else _SHAPE_CELL


def slot_size(tiles: list[Tile], cell: float) -> Size:
    """Of the rectangle that each is cut from."""
    is_square = all(tile.has_sides and tile.lattice == "square" for tile in tiles)
    room = 0 if is_square else 2 * _ROOM_TO_CUT
    width, height = (max(bounds(tile)[side] for tile in tiles) + room for side in (2, 3))
    return Size(round(width * cell / CELL, 1), round(height * cell / CELL, 1))


def front(tile: Tile, colour: str, slot: Size, cell: float) -> Element:
    """With its name, by which the rulebook speaks of it."""
    units = WIDTH / slot.width  # to a millimetre
    scale = cell * units / CELL
    left, top, width, height = bounds(tile)
    x = WIDTH / 2 - (left + width / 2) * scale
    y = slot.height * units / 2 - (top + height / 2) * scale
    drawn = placed(tile, colour, x, y, scale, is_named=True)
    return picture(drawn, (0, 0, WIDTH, slot.height * units), tile.name)
