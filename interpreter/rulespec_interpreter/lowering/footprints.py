"""Lowers what a pose covers to shifts and masks, for a whole set of anchors at a time."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from rulespec_interpreter.graph.poses import Footprints
from rulespec_interpreter.graph.things import Board, members, set_of
from rulespec_interpreter.lowered import Extra, Register, Value
from rulespec_interpreter.lowering.code import Code, lift


class _Shifts(NamedTuple):
    """Each offset is one shift or, on a board with holes, a few."""

    of_pose: list[int]  # a set of positions in the lists below
    sources: list[int]
    distances: list[int]


@lru_cache(maxsize=16)
def _shifts(board: Board, footprints: Footprints, sign: int) -> _Shifts:
    cells = {spot: cell for cell, spot in enumerate(board.spots)}
    found = _Shifts([], [], [])
    by_offset = {}
    for across, up in dict.fromkeys(offset for footprint in footprints for offset in footprint):
        sources: dict[int, int] = defaultdict(int)
        for (column, row), cell in cells.items():
            if (target := cells.get((column + sign * across, row + sign * up))) is not None:
                sources[target - cell] |= 1 << cell
        by_offset[across, up] = range(len(found.sources), len(found.sources) + len(sources))
        found.distances.extend(sources)
        found.sources.extend(sources.values())
    found.of_pose.extend(set_of(one for offset in footprint for one in by_offset[offset]) for footprint in footprints)
    return found


def covered(code: Code, board: Board, footprints: Footprints, anchors: Value, pose: Value) -> Value:
    """The cells of the board that the pose covers from any of the anchors."""
    return _shifted(code, board, _shifts(board, footprints, 1), anchors, pose)


def covering(code: Code, board: Board, footprints: Footprints, cells: Value, pose: Value) -> Value:
    """The anchors from which the pose covers any of the cells."""
    return _shifted(code, board, _shifts(board, footprints, -1), cells, pose)


def _shifted(code: Code, board: Board, shifts: _Shifts, cells: Value, pose: Value) -> Value:
    everything = (1 << len(board.spots)) - 1
    own = code.table([0, *shifts.of_pose], code.add(pose, 1))
    if own.is_const:
        return code.union_of(
            code.shift(code.both(cells, shifts.sources[one]), shifts.distances[one]) for one in members(own.lo)
        )
    if not cells.hi:
        return lift(0)
    reached = code.variable(0, 0, everything)
    memo = _Memo(code, len(shifts.sources), everything)
    left = code.variable(own, 0, own.mask)
    with code.only(Extra.CACHES):
        code.put(left, memo.recall(cells, own, reached))
    with code.each(code.load(left)) as one:
        moving = code.both(cells, code.table(shifts.sources, one))
        distance = code.table(shifts.distances, one)
        moved = code.either(
            code.lt(distance, 0),
            lambda: code.op("shr", (moving, code.max(code.sub(0, distance), 0)), 0, everything),
            lambda: code.op("shl", (moving, code.max(distance, 0)), 0, everything),
        )
        code.put(reached, code.union(code.load(reached), moved))
        with code.only(Extra.CACHES):
            code.put(memo.moved, moved, one)
    return code.load(reached)


class _Memo:
    """A search of poses shifts the same cells again and again, by a few dozen offsets."""

    def __init__(self, code: Code, shifts: int, everything: int) -> None:
        self._code = code
        self._cells = Register("last shifted", 0, everything, is_a_cache=True)
        self._made = Register("shifts made", 0, (1 << shifts) - 1, is_a_cache=True)
        self.moved = Register("moved", 0, everything, shifts)

    def recall(self, cells: Value, wanted: Value, reached: Register) -> Value:
        """Adds to `reached` the wanted shifts that it has. Gives the others, which the caller must put in `moved`."""
        code = self._code
        made = code.select(code.eq(cells, code.load(self._cells)), code.load(self._made), 0)
        code.put(self._cells, cells)
        code.put(self._made, code.union(made, wanted))
        with code.each(code.both(wanted, made)) as one:
            code.put(reached, code.union(code.load(reached), code.load(self.moved, one)))
        return code.without(wanted, made)
