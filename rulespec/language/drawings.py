"""Reads the `shape` or the `sides` of a row, and works out each different way in which it can lie."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from rulespec.language.document import Scalar
from rulespec.language.report import Problem
from rulespec_interpreter.graph.poses import Offset
from rulespec_interpreter.graph.things import DIRECTIONS

SHAPE, SIDES = "shape", "sides"
TURNED, TURNED_OR_FLIPPED = "turned", "turned_or_flipped"
# The headings that a sheet can have in place of `sides`.
SIDE_HEADINGS = (("north", "east", "south", "west"), ("n", "e", "s", "w"), ("top", "right", "bottom", "left"))
WIDEST_SHAPE = 9
# The directions that sides face, clockwise from the top.
FACINGS = {
    "square": tuple(map(DIRECTIONS.index, ("up", "right", "down", "left"))),
    "hex": tuple(map(DIRECTIONS.index, ("up_right", "right", "down_right", "down_left", "left", "up_left"))),
}
_TURNS = {
    "square": ("", "turned right", "turned round", "turned left"),
    "hex": ("", "turned right", "turned right twice", "turned round", "turned left twice", "turned left"),
}
_INK = "Xx#Oo*■█"
_GAPS = ".-_·□"
_ANCHOR = (0, 0)
_AFTER_A_FORMULA = "A spreadsheet takes a cell that starts with `-` for a formula. Write `.` for a plain side there."


@dataclass(frozen=True)
class Drawing:
    """Two are equal if they look alike. A word is empty for a plain square or side."""

    lattice: str
    squares: tuple[tuple[Offset, str], ...]  # sorted, and counted from the anchor
    sides: tuple[tuple[str, str], ...] = ()  # clockwise: a word, and what tells its part from others of that word

    @property
    def words(self) -> list[str]:
        return [word for word in (*(word for _, word in self.squares), *(word for word, _ in self.sides)) if word]

    @property
    def appearance(self) -> object:
        left, bottom = self.squares[0][0]
        squares = tuple((across - left, up - bottom, word) for (across, up), word in self.squares)
        return squares, tuple((side[0], self.sides.index(side)) for side in self.sides)

    def turned(self) -> Drawing:
        """One step clockwise."""
        is_hex = self.lattice == "hex"
        squares = (((y + x * is_hex, -x), word) for (x, y), word in self.squares)
        return Drawing(self.lattice, tuple(sorted(squares)), self.sides[-1:] + self.sides[:-1])

    def flipped(self) -> Drawing:
        """Left for right."""
        is_hex = self.lattice == "hex"
        squares = (((-x - y * is_hex, y), word) for (x, y), word in self.squares)
        sides = self.sides[::-1] if is_hex else self.sides[:1] + self.sides[:0:-1]
        return Drawing(self.lattice, tuple(sorted(squares)), sides)

    def ways(self, is_flipped: bool) -> Iterator[tuple[str, Drawing]]:
        """Each turn of it or of its mirror image, with its words. Some may look alike."""
        drawing = self.flipped() if is_flipped else self
        for turn in _TURNS[self.lattice]:
            yield " and ".join(filter(None, ["flipped" * is_flipped, turn])), drawing
            drawing = drawing.turned()


def read_sides(cell: Scalar, lattice: str) -> Drawing:
    """Sides with one word are joined, unless they have different numbers after it: `road1 road2 . road2`."""
    # A spreadsheet puts `=` before a cell that starts with `-`, and people put `'` there to stop it.
    words = re.split(r"[\s,;/]+", re.sub(r"\A['=](?=-)", "", cell.words))
    wanted = len(FACINGS[lattice])
    if len(words) != wanted:
        first = "top" if lattice == "square" else "upper right"
        hint = _AFTER_A_FORMULA if cell.words.startswith(("#", "Err:")) else ""
        raise Problem("sides", cell.at, hint, count=len(words), wanted=wanted, first=first, lattice=lattice)
    return Drawing(lattice, ((_ANCHOR, ""),), tuple(map(_side, words)))


def _side(word: str) -> tuple[str, str]:
    numbered = re.fullmatch(r"(.*[^\W\d])(\d+)", word)
    name, number = numbered.groups() if numbered else (word, "")
    return _unless_a_gap(name).casefold(), number


def _unless_a_gap(word: str) -> str:
    return word if word.strip(_GAPS + "–—") else ""


def read_shape(cell: Scalar, lattice: str) -> Drawing:
    """Rows from the top, parted by `/` or line breaks. A row is letters such as `XX.`, or a word for each square."""
    text = cell.text.replace("…", "...")  # as autocorrect leaves three gaps
    is_in_ink = set(text) <= {*_INK, *_GAPS, *" /,\r\n"}
    rows = [row.rstrip() for row in re.split(r" *[/,] *|\r?\n", dedent(" " * cell.margin + text).strip("\r\n"))]
    is_spaced = not any(re.search(r"\S\S", row) for row in rows) and not any(row.startswith(" ") for row in rows)
    words = [[*row] if is_in_ink and not is_spaced else row.split() for row in rows]
    squares = {
        (across, -down): "" if is_in_ink else word.casefold()
        for down, row in enumerate(words)
        for across, word in enumerate(row)
        if _unless_a_gap(word.strip())
    }
    if not squares:
        raise Problem("no-drawing", cell.at, column=SHAPE)
    if any(max(axis) - min(axis) >= WIDEST_SHAPE for axis in zip(*squares, strict=True)):
        raise Problem("wide-shape", cell.at, widest=WIDEST_SHAPE)
    if not is_in_ink and (inked := [word for word in squares.values() if re.search(r"xx|x\.|\.x|[#.]", word)]):
        raise Problem("shape", cell.at, word=inked[0])
    left, bottom = _middle(list(squares))
    return Drawing(lattice, tuple(sorted(((x - left, y - bottom), word) for (x, y), word in squares.items())))


def _middle(squares: list[Offset]) -> Offset:
    """The anchor: the first square that is nearest to the others, so that a piece turns about its middle."""
    return min(squares, key=lambda one: sum((one[0] - x) ** 2 + (one[1] - y) ** 2 for x, y in squares))
