"""Builds the expressions that measure a board: its edges, several steps at once, and distances."""

from __future__ import annotations

from functools import partial, reduce

from rulespec.language.checker import endless
from rulespec.language.checker.comparisons import position as position_of
from rulespec.language.shorthands import is_some, negated
from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, choose, clamp, combine, const, test, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import (
    DIRECTIONS,
    NONE,
    NUMBER,
    TRUTH,
    Board,
    Form,
    Kind,
    Role,
    Type,
    members,
    set_of,
    thing,
    things,
)

_SIDEWAYS = {"left": (-1, 0), "right": (1, 0)}
# (across, up) for each direction. On a hex board, each row lies half a cell to the right of the one below.
OFFSETS = {
    "graph": {},
    "track": _SIDEWAYS,
    "wheel": _SIDEWAYS,
    "hex": {**_SIDEWAYS, "up_right": (0, 1), "up_left": (-1, 1), "down_left": (0, -1), "down_right": (1, -1)},
    "square": {
        name: (name.endswith("right") - name.endswith("left"), name.startswith("up") - name.startswith("down"))
        for name in DIRECTIONS
    },
}

_add, _subtract, _multiply = (partial(combine, op) for op in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY))


def _board(kind: Kind) -> Board:
    assert kind.board
    return kind.board


def _entry(table: list[int], position: Expr, type: Type, purpose: str, at: Span) -> Expr:
    positions = thing(Kind("", "", Role.VALUE, ("",) * len(table)))
    index = clamp(position, positions)
    return Expr(Op.LOOKUP, type, index, data=(purpose, tuple(table)), at=at)


def _coordinates(cell: Expr, purpose: str, at: Span) -> list[Expr]:
    columns, rows = zip(*_board(cell.type.of).spots, strict=True)
    return [Expr(Op.LOOKUP, NUMBER, cell, data=(purpose, values), at=at) for values in (columns, rows)]


def absolute(number: Expr, at: Span) -> Expr:
    return combine(Op.MAX, number, negated(number), at)


def edge(kind: Kind, way: Expr, at: Span) -> Expr:
    board = _board(kind)
    edges = [set_of(cell for cell, reached in enumerate(steps) if reached == NONE) for steps in board.steps]
    if board.shape == "hex":
        for side in ("up", "down"):
            left, right = (edges[DIRECTIONS.index(f"{side}_{hand}")] for hand in _SIDEWAYS)
            edges[DIRECTIONS.index(side)] = left & right
    return Expr(Op.LOOKUP, things(kind), way, data=("edge", tuple(edges)), at=at)


def leap(start: Expr, way: Expr, steps: Expr, at: Span) -> Expr:
    """So many steps in a straight line. From one cell in one direction, a cell or none; otherwise a set."""
    if start.type.form is Form.THING and way.type.form is Form.THING:
        return _leap_from_one(start, way, steps, at)
    cell, direction = Local("", start.type.member), Local("", way.type.member)
    reached = as_set(_leap_from_one(use(cell), use(direction), steps, at))
    for local, among in ((cell, start), (direction, way)):
        reached = Expr(Op.GATHER, reached.type, as_set(among), reached, data=local, at=at)
    return reached


def _leap_from_one(start: Expr, way: Expr, steps: Expr, at: Span) -> Expr:
    kind = start.type.of
    board = _board(kind)
    offsets = [OFFSETS[board.shape].get(name, (0, 0)) for name in DIRECTIONS]
    across, up = (Expr(Op.LOOKUP, NUMBER, way, data=("step", values), at=at) for values in zip(*offsets, strict=True))
    column, row = (
        _add(origin, _multiply(offset, steps, at), at)
        for origin, offset in zip(_coordinates(start, "step", at), (across, up), strict=True)
    )
    if board.goes_round or board.shape == "wheel":
        column = combine(Op.REMAINDER, column, const(board.columns))
    conditions = [
        is_some(start),
        Expr(Op.LOOKUP, TRUTH, way, data=("step", tuple(int(any(offset)) for offset in offsets)), at=at),
        *(test(Op.LESS, const(-1), one) for one in (column, row)),
        *(test(Op.LESS, one, const(size)) for one, size in ((column, board.columns), (row, board.rows))),
    ]
    position = _add(_multiply(row, const(board.columns)), column)
    reached = clamp(position, thing(kind))
    if board.has_holes:
        cells = {y * board.columns + x: cell for cell, (x, y) in enumerate(board.spots)}
        table = [cells.get(one, NONE) for one in range(board.columns * board.rows)]
        reached = _entry(table, position, thing(kind), "step", at)
    end = choose(reduce(partial(test, Op.AND), conditions), reached, const(NONE, thing(kind)), at)
    return endless.reached(start, end, at)


def distance(one: Expr, other: Expr, at: Span) -> Expr:
    """The fewest moves from neighbour to neighbour."""
    board = _board(one.type.of)
    if board.shape == "graph" or board.has_holes:
        return _distance_by_links(one, other, at)
    across, up = map(_subtract, _coordinates(one, "distance", at), _coordinates(other, "distance", at))
    wide, high = absolute(across, at), absolute(up, at)
    if board.shape == "hex":
        return combine(Op.MAX, combine(Op.MAX, wide, high), absolute(_add(across, up), at), at)
    return combine(Op.MIN, wide, _subtract(const(board.columns), wide)) if board.goes_round else _add(wide, high, at)


def _distance_by_links(one: Expr, other: Expr, at: Span) -> Expr:
    """Where no path leads, the number of cells, which is more than any path."""
    kind = one.type.of
    links = _board(kind).neighbours
    table = []
    for origin in range(kind.size):
        found = [kind.size] * kind.size
        frontier = 1 << origin
        seen = 0
        steps = 0
        while frontier:
            seen |= frontier
            beyond = 0
            for cell in members(frontier):
                found[cell] = steps
                beyond |= links[cell]
            frontier = beyond & ~seen
            steps += 1
        table += found
    row, column = (position_of(cell, "distance", at) for cell in (one, other))
    return _entry(table, _add(_multiply(row, const(kind.size)), column), NUMBER, "distance", at)
