"""A sheet as one text, whatever file it came from. Saved games hold this text, and diagnostics quote it.

Line N is row N, and each cell stands in it character for character, so that a cell has spans as any code has.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from collections.abc import Sequence as Cells

from rulespec.language.document import Entry, Mapping, Sequence
from rulespec.language.naming import column_letters, folded
from rulespec.language.outline import UNPRINTABLE
from rulespec.language.report import Problem
from rulespec.language.rows import SheetCell, name_headings
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

MOST_ROWS = 5_000
MOST_COLUMNS = 200
MOST_CELLS = 100_000
LONGEST_SHEET = 2_000_000
ROWS_TO_THE_HEADER = 50
_MOST_VISITED = 3_000_000  # rows and cells, with the empty ones that a program may write out
_BAR = "│"
_BETWEEN_CELLS = f" {_BAR} "
_LINE_BREAK = "\u2028"
_TOTALS = ("total", "totals", "sum", "grand_total")

Grid = list[list[str]]


def bounded(rows: Iterable[Cells[str]]) -> Grid:
    """Without the empty cells and rows at its ends. Stops reading at the first limit that is passed."""
    grid: Grid = []
    visited = characters = 0
    for number, row in enumerate(rows):
        visited += 1 + len(row)
        characters += sum(map(len, row))
        _limit(visited, _MOST_VISITED, "cells in one sheet, counting the empty ones")
        _limit(characters, LONGEST_SHEET, "characters in one sheet")
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            _limit(number + 1, MOST_ROWS, "rows in one sheet")
            _limit(len(cells), MOST_COLUMNS, "columns in one sheet")
            grid += [[] for _ in range(number - len(grid))]
            grid.append(cells)
    _limit(sum(bool(cell) for row in grid for cell in row), MOST_CELLS, "filled cells in one sheet")
    return grid


def _limit(size: int, most: int, what: str) -> None:
    if size > most:
        raise TooLarge(what, most, None)


def as_text(grid: Grid) -> str:
    return "\n".join(_BETWEEN_CELLS.join(map(_tidied, row)) for row in grid)


def _tidied(cell: str) -> str:
    visible = cell.replace("\u200b", "").replace("\t", " ").replace(_BAR, "|").strip()
    lines = unicodedata.normalize("NFC", visible).splitlines()
    return _LINE_BREAK.join(UNPRINTABLE.sub("", line) for line in lines)


def named_header(grid: Grid, component: str) -> int | None:
    """The row that heads a column of names. A title above it may have the same word, but is narrower."""
    top = [[folded(cell) for cell in row if cell] for row in grid[:ROWS_TO_THE_HEADER]]
    widest = max(map(len, top), default=0)
    for heading in name_headings(component):
        having = [number for number, row in enumerate(top) if heading in row and len(row) >= min(widest, 2)]
        if having:
            return max(having, key=lambda number: len(top[number]))
    return None


def header_of(grid: Grid, component: str) -> int:
    named = named_header(grid, component)
    if named is not None:
        return named
    widths = [sum(map(bool, row)) for row in grid[:ROWS_TO_THE_HEADER]]
    return next((number for number, width in enumerate(widths) if 2 * width > max(widths)), 0)


def rows_in(file: str, text: str, component: str) -> Sequence:
    """The rows beneath the header, just as if they had been typed in the rules file."""
    _limit(len(text), LONGEST_SHEET + MOST_ROWS * MOST_COLUMNS * len(_BETWEEN_CELLS), "characters in one sheet")
    lines = text.split("\n")
    grid = bounded(line.split(_BETWEEN_CELLS) for line in lines)
    if any(UNPRINTABLE.search(line.replace(_LINE_BREAK, "")) for line in lines):
        raise Problem("sheet-damaged", Span(file, 0, 0), name=file)
    header = header_of(grid, component)
    headings: dict[int, SheetCell] = {}
    rows: list[Mapping] = []
    start = 0
    for number, line in enumerate(lines[: len(grid)]):
        at = Span(file, start, start + len(line))
        start = at.end + 1
        if number == header:
            headings = {column: cell for column, cell in _cells(line, at, number).items() if cell.words}
        elif number > header and _may_be_a_thing(grid[number], grid[header]):
            cells = _cells(line, at, number)
            rows.append(_row(headings, cells, at, is_first=not rows))
    if rows[1:] and _is_total(rows[-1]):
        rows.pop()
    if not rows:
        raise Problem("no-rows", Span(file, 0, 0))
    return Sequence(tuple(rows), Span(file, 0, 0))


def _cells(line: str, at: Span, row: int) -> dict[int, SheetCell]:
    cells = {}
    start = at.start
    for column, text in enumerate(line.split(_BETWEEN_CELLS)):
        end = start + len(text)
        if text.strip():
            where = f"Row {row + 1}, column {column_letters(column).upper()}"
            span = Span(at.file, start, end)
            cells[column] = SheetCell(text.replace(_LINE_BREAK, "\n"), span, range(start, end + 1), where=where)
        start = end + len(_BETWEEN_CELLS)
    return cells


def _row(headings: dict[int, SheetCell], cells: dict[int, SheetCell], at: Span, is_first: bool) -> Mapping:
    """The first row has every heading, so that a column with nothing in it is still known."""
    blank = SheetCell("", at, range(at.start, at.start + 1))
    columns = headings if is_first else [column for column in cells if column in headings]
    return Mapping(tuple(Entry(headings[column], cells.get(column, blank), True) for column in columns), at)


def _may_be_a_thing(row: list[str], header: list[str]) -> bool:
    first = next(filter(None, row), None)
    return first is not None and row != header and not is_comment(first)


def is_comment(first_cell: str) -> bool:
    """`# 12` is the number of a card."""
    return first_cell.startswith("# ") and not first_cell[2:].isdigit()


def _is_total(row: Mapping) -> bool:
    return any(isinstance(entry.value, SheetCell) and folded(entry.value.words) in _TOTALS for entry in row.entries[:1])
