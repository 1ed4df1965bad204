"""Draws a tile or a shaped piece as SVG elements, about the middle of its anchor. A cell is 100 across."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Iterator
from functools import lru_cache

from rulespec.cards.drawing import FILLS, INK, Element, ink_on, label, picture
from rulespec.cards.lettering import line_height, width
from rulespec.cards.tiles import Note, Paint, Segment, Tile
from rulespec.language.drawings import FACINGS
from rulespec_interpreter.graph.poses import Offset

CELL = 100
_PLAIN_TILE, _PLAIN_PIECE = "#cfe2a6", "#e9d8b4"
_LINE, _CASING = 11, 16  # the widths of a line, and of the dark one beneath it
_JUNCTION = 11
_MARK_DEPTH = 0.76  # of the way from the middle to a side
_NOTE_DEPTH = 0.6
_NOTE_HEIGHT = 30
_WIDEST_NOTE = 88
_PLAQUE_HEIGHT, _PLAQUE_LETTERS = 24, 16
_CORNER_DEPTH = {"square": 0.58, "hex": 0.64}  # of the way from the middle to a corner
_AMOUNT_ROOM = {"square": 36 + 28j, "hex": 24 + 21j}
_TAG_ROOM = {"square": 38 + 28j, "hex": 27 + 22j}
_TAG_LETTERS, _SMALLEST_LETTERS = 10, 5
_MARGIN = 3
_POINT = re.compile(r"(-?[\d.]+) (-?[\d.]+)")


def middle(lattice: str, offset: Offset) -> complex:
    """A point is across, and down as its imaginary part."""
    across, up = offset
    return CELL * (complex(across + up / 2, -up * math.sqrt(3) / 2) if lattice == "hex" else complex(across, -up))


def _towards(lattice: str, direction: int, aside: float = 0) -> complex:
    """The middle of a side or, half a side aside, one of its ends."""
    facings = FACINGS[lattice]
    span = math.tau / len(facings)
    angle = span * (facings.index(direction) + aside + (0.5 if lattice == "hex" else 0))
    return cmath.rect(CELL / 2 / math.cos(span * aside), angle - math.pi / 2)


def _ends(lattice: str, direction: int) -> tuple[complex, complex]:
    return _towards(lattice, direction, -0.5), _towards(lattice, direction, 0.5)


def _at(point: complex) -> str:
    return f"{round(point.real, 1) + 0:g} {round(point.imag, 1) + 0:g}"


def _path(steps: str, fill: str, stroke: str = INK, thickness: float = 1.5) -> Element:
    return Element("path", {"d": steps, "fill": fill, "stroke": stroke, "stroke-width": thickness})


def _corners(lattice: str, centre: complex) -> list[complex]:
    return [centre + _ends(lattice, direction)[0] for direction in FACINGS[lattice]]


def _polygon(corners: list[complex]) -> str:
    return f"M{'L'.join(map(_at, corners))}Z"


def _squares(tile: Tile) -> list[tuple[complex, Paint]]:
    """Those to draw, each with its middle."""
    origin = middle(tile.lattice, tile.only or (0, 0))
    return [(middle(tile.lattice, at) - origin, paint) for at, paint in tile.squares if tile.only in (None, at)]


def tile_parts(tile: Tile, colour: str = "", is_named: bool = False) -> list[Element]:
    """`colour` is for the squares that have none of their own."""
    plain = FILLS.get(colour) or (_PLAIN_TILE if tile.has_sides else _PLAIN_PIECE)
    drawn = []
    for centre, paint in _squares(tile):
        drawn.append(_path(_polygon(_corners(tile.lattice, centre)), FILLS.get(paint.colour, plain), INK, 0.8))
        if paint.mark:
            drawn += label(paint.mark, centre.real, centre.imag, (70, 60), 46, ink_on(paint.colour))
    # A line that ends on the tile runs in under whatever it ends at.
    for part in sorted(tile.parts, key=lambda one: len(one.directions) > 1 if one.paint.is_line else 0.5):
        drawn += _line(tile.lattice, part) if part.paint.is_line else [_area(tile.lattice, part)]
    for part in (part for part in tile.parts if part.paint.needs_mark):
        for point in (_towards(tile.lattice, direction) * _MARK_DEPTH for direction in part.directions):
            drawn += _badge(part.paint.mark, point, 10, part.paint.colour)
    drawn.append(_path("".join(_outline(tile)), "none", INK, 1.5 if tile.has_sides else 5))
    return [*drawn, *(_writing(tile, is_named) if tile.only in (None, (0, 0)) else ())]


def _outline(tile: Tile) -> Iterator[str]:
    origin = middle(tile.lattice, tile.only or (0, 0))
    middles = [middle(tile.lattice, at) - origin for at, _ in tile.squares]
    for centre, _ in _squares(tile):
        for direction in FACINGS[tile.lattice]:
            beyond = centre + 2 * _towards(tile.lattice, direction)
            if all(abs(beyond - other) > 1 for other in middles):
                start, end = _ends(tile.lattice, direction)
                yield f"M{_at(centre + start)}L{_at(centre + end)}"


def _line(lattice: str, part: Segment) -> list[Element]:
    start, *others = (_towards(lattice, direction) for direction in part.directions)
    steps = f"M{_at(start)}" + (f"Q0 0 {_at(others[0])}" if others else "L0 0")
    if others[1:]:
        steps = "".join(f"M{_at(start)}L0 0L{_at(other)}" for other in others)
    line = [_path(steps, "none", INK, _CASING), _path(steps, "none", FILLS[part.paint.colour], _LINE)]
    return line if others else [*line, Element("circle", {"cx": 0, "cy": 0, "r": _JUNCTION, "fill": INK})]


def _area(lattice: str, part: Segment) -> Element:
    """Along each of its sides, and from one to the next by a curve that leans to the middle."""
    sides = [_ends(lattice, direction) for direction in part.directions]
    steps = f"M{_at(sides[0][0])}"
    for (_, end), (following, _) in zip(sides, [*sides[1:], sides[0]], strict=True):
        steps += f"L{_at(end)}" + (f"Q0 0 {_at(following)}" if abs(end - following) > 1 else "")
    return _path(steps + "Z", FILLS[part.paint.colour])


def _badge(words: str, point: complex, radius: int, colour: str = "white") -> list[Element]:
    disc = {"cx": round(point.real, 1), "cy": round(point.imag, 1), "r": radius}
    ring = Element("circle", {**disc, "fill": FILLS[colour], "stroke": INK, "stroke-width": 1})
    room = 1.7 * radius
    return [ring, *label(words, point.real, point.imag, (room, 2 * radius), round(1.4 * radius), ink_on(colour))]


def _writing(tile: Tile, is_named: bool) -> Iterator[Element]:
    cornered = _cornered_notes(tile)
    for note, corner in cornered.items():
        if note.amount:
            yield from _amount(note, corner, _AMOUNT_ROOM[tile.lattice])
        else:
            yield from _tag(note.heading, corner, _TAG_ROOM[tile.lattice], _TAG_LETTERS)
    central = [note.words for note in tile.notes if note not in cornered]
    if is_named and central and not tile.has_sides and not tile.squares[0][1].mark:
        yield from _central_notes(tile, [tile.name, *central])
    else:
        yield from _central_notes(tile, central)
        yield from _name(tile) if is_named else ()


def _cornered_notes(tile: Tile) -> dict[Note, complex]:
    """In a corner, a note hides neither a line nor a piece. A symbol, and a word about an area, stay in the middle."""
    if not tile.has_sides:
        return {}
    has_only_lines = bool(tile.parts) and all(part.paint.is_line for part in tile.parts)
    notes = (note for note in tile.notes if note.amount or (has_only_lines and note.heading[1:]))
    return dict(zip(notes, _corners_by_room(tile)[:-1], strict=False))  # one is left for its name


def _corners_by_room(tile: Tile) -> list[complex]:
    """From the lower right, but with those that lie between two lines last."""
    lattice = tile.lattice
    lined = [_ends(lattice, way) for part in tile.parts if part.paint.is_line for way in part.directions]

    def order(corner: complex) -> tuple[bool, int, int]:
        is_hemmed_in = sum(abs(corner - end) < 1 for ends in lined for end in ends) > 1
        return is_hemmed_in, -round(corner.imag), -round(corner.real)

    return [corner * _CORNER_DEPTH[lattice] for corner in sorted(_corners(lattice, 0), key=order)]


def _amount(note: Note, centre: complex, room: complex) -> list[Element]:
    """Its number over its heading."""
    upper, lower = room.imag * 0.6, room.imag * 0.4
    below = centre.imag + upper / 2 - 1
    return [
        _white_ground(centre, room),
        *label(note.amount, centre.real, centre.imag - lower / 2, (room.real, upper + 2), round(upper)),
        *label(note.heading, centre.real, below, (room.real - 1, lower + 1), round(lower), smallest=_SMALLEST_LETTERS),
    ]


def _name(tile: Tile) -> list[Element]:
    """In the highest corner that is left, or else on the anchor, above its mark."""
    if tile.has_sides:
        left = _corners_by_room(tile)[len(_cornered_notes(tile)) :]
        corner = min(left, key=lambda one: (round(one.imag), one.real))
        return _tag(tile.name, corner, _TAG_ROOM[tile.lattice], _TAG_LETTERS)
    if tile.squares[0][1].mark:
        return _tag(tile.name, CELL * -0.31j, CELL * (0.7 + 0.18j), _PLAQUE_LETTERS)
    return _tag(tile.name, 0, CELL * (0.82 + 0.7j), 3 * _TAG_LETTERS)


def _tag(words: str, centre: complex, room: complex, letters: int) -> list[Element]:
    """Words on as little white as they need."""
    lines = label(
        words, centre.real, centre.imag, (room.real - _MARGIN, room.imag), letters, smallest=_SMALLEST_LETTERS
    )
    size = float(lines[0].attributes["font-size"])
    across = max(width(str(line.children[0]), size, is_bold=True) for line in lines)
    return [_white_ground(centre, complex(across + size / 2, len(lines) * line_height(size) + _MARGIN)), *lines]


def _central_notes(tile: Tile, notes: list[str]) -> Iterator[Element]:
    """In the middle, or in the tile's area if that does not reach the middle."""
    areas = [part for part in tile.parts if not part.paint.is_line]
    sides = [_towards(tile.lattice, direction) for direction in areas[0].directions] if len(areas) == 1 else [0j]
    centre = sum(sides) / len(sides) * _NOTE_DEPTH
    room = CELL * 0.9
    if tile.squares[0][1].mark:
        centre += complex(0, CELL * 0.34)
        room = _NOTE_HEIGHT
    height = min(_NOTE_HEIGHT, room / max(len(notes), 1))
    for number, note in enumerate(notes):
        point = centre + complex(0, height * (number - (len(notes) - 1) / 2))
        if len(note) == 1:
            yield from _badge(note, point, round(height * 0.6))
        else:
            yield from _plaque(note, point, min(height, _PLAQUE_HEIGHT))


def _white_ground(centre: complex, size: complex) -> Element:
    half = size / 2
    corners = [centre - half, centre + half.conjugate(), centre + half, centre - half.conjugate()]
    return _path(_polygon(corners), FILLS["white"], INK, 0.8)


def _plaque(words: str, point: complex, height: float) -> list[Element]:
    """Words on white, so that they can be read over any colour or line. It is moved in from the tile's edge."""
    room = min(width(words, _PLAQUE_LETTERS, is_bold=True) + _MARGIN, _WIDEST_NOTE)
    leeway = (_WIDEST_NOTE - room) / 2
    centre = complex(max(-leeway, min(point.real, leeway)), point.imag)
    ground = _white_ground(centre, complex(room + _MARGIN, height))
    return [
        ground,
        *label(words, centre.real, centre.imag, (room, height), _PLAQUE_LETTERS, smallest=_SMALLEST_LETTERS),
    ]


def bounds(tile: Tile) -> tuple[float, float, float, float]:
    """Its left, top, width and height."""
    corners = [corner for centre, _ in _squares(tile) for corner in _corners(tile.lattice, centre)]
    left, top = min(one.real for one in corners), min(one.imag for one in corners)
    return left, top, max(one.real for one in corners) - left, max(one.imag for one in corners) - top


def placed(tile: Tile, colour: str, x: float, y: float, scale: float = 1, is_named: bool = False) -> list[Element]:
    """With its anchor at a point. The numbers themselves change, as print follows no transform."""

    def moved(name: str, value: str | float) -> str | float:
        if name == "d":
            return _POINT.sub(lambda at: _at(complex(x, y) + scale * complex(float(at[1]), float(at[2]))), str(value))
        start = {"x": x, "cx": x, "y": y, "cy": y, "r": 0, "font-size": 0, "stroke-width": 0}.get(name)
        return value if start is None else round(start + scale * float(value), 1)

    return [
        part._replace(attributes={name: moved(name, value) for name, value in part.attributes.items()})
        for part in tile_parts(tile, colour, is_named)
    ]


@lru_cache(maxsize=1024)
def draw_tile(tile: Tile, colour: str = "") -> Element:
    left, top, across, down = bounds(tile)
    view = left - _MARGIN, top - _MARGIN, across + 2 * _MARGIN, down + 2 * _MARGIN
    return picture(tile_parts(tile, colour), view, tile.name)
