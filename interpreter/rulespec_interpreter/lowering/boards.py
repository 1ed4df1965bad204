"""Lowers movement on a board to shifts and masks, a whole set of cells at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, reduce
from operator import or_

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.things import DIRECTIONS, NONE, Board, members, set_of
from rulespec_interpreter.lowered import Extra, Register, Value
from rulespec_interpreter.lowering.cases import sole_cause
from rulespec_interpreter.lowering.code import WORD_BITS, Code, lift

_FEW_SHIFTS = 24
_SMALL_BOARD = 2 * WORD_BITS


def opposite(direction: int) -> int:
    return (direction + len(DIRECTIONS) // 2) % len(DIRECTIONS)


class Adjacency:
    """A relation between cells. Cells that move by the same offset move together, in one shift."""

    def __init__(self, targets: tuple[int, ...]) -> None:
        self.targets = targets
        self.everything = (1 << len(targets)) - 1
        self.shifts: dict[int, int] = defaultdict(int)
        for cell, reached in enumerate(targets):
            for target in members(reached):
                self.shifts[target - cell] |= 1 << cell

    @cached_property
    def rays(self) -> list[int]:
        """For each cell, all that lie straight on from it. Only for a relation of one shift."""
        ((by, sources),) = self.shifts.items()
        rays = [0] * len(self.targets)
        for cell in sorted(members(sources), reverse=by > 0):
            rays[cell] = rays[cell + by] | 1 << (cell + by)
        return rays

    def image(self, code: Code, cells: Value) -> Value:
        if len(self.shifts) <= _FEW_SHIFTS or cells.is_const:
            return code.union_of(code.shift(code.both(cells, sources), by) for by, sources in self.shifts.items())
        reached = code.variable(0, 0, self.everything)
        with code.each(cells) as cell:
            code.put(reached, code.union(code.load(reached), code.table(self.targets, cell)))
        return code.load(reached)

    def closure(self, code: Code, cells: Value, through: Value) -> Value:
        """The cells, and all that can be reached from them without leaving `through`."""
        if len(self.shifts) == 1:
            return self._doubling(code, cells, through)
        reached = code.variable(cells, 0, self.everything)
        with code.loop():
            before = code.load(reached)
            after = self._grown(code, before, through)
            code.leave_if(code.eq(after, before))
            code.put(reached, after)
        return code.load(reached)

    def _grown(self, code: Code, cells: Value, through: Value) -> Value:
        """At least a step further. On a large board each shift builds on the one before, which saves rounds."""
        if len(self.targets) <= _SMALL_BOARD or len(self.shifts) > _FEW_SHIFTS:
            return code.union(cells, code.both(self.image(code, cells), through))
        for by, sources in self.shifts.items():
            cells = code.union(cells, code.both(code.shift(code.both(cells, sources), by), through))
        return cells

    def _doubling(self, code: Code, cells: Value, through: Value) -> Value:
        """Each round doubles the distance covered, with no branch to mispredict."""
        ((by, sources),) = self.shifts.items()
        possible = lift(sources)
        possible = code.shift(possible, by)
        open_ = code.both(through, possible)
        while possible.hi:
            cells = code.union(cells, code.both(open_, code.shift(cells, by, self.everything)))
            open_ = code.both(open_, code.shift(open_, by, self.everything))
            possible = code.both(possible, code.shift(possible, by, self.everything))
            by *= 2
        return cells


class Geometry:
    def __init__(self, code: Code, board: Board) -> None:
        self.code = code
        self.board = board
        self.size = len(board.neighbours)
        self.usable = set_of(d for d, steps in enumerate(board.steps) if any(cell != NONE for cell in steps))
        self.moves = cache(self._moves)

    def _moves(self, directions: int | None) -> Adjacency:
        """Steps in any of a set of directions or, for None, to any adjoining cell."""
        if directions is None:
            return Adjacency(self.board.neighbours)
        steps = [self.board.steps[direction] for direction in members(directions)]
        return Adjacency(tuple(set_of(step[cell] for step in steps) for cell in range(self.size)))

    def _each_way(self, directions: Value, reach: Callable[[int], Value]) -> Value:
        code = self.code
        return code.union_of(
            code.either(code.has(directions, direction), lambda: reach(direction), lambda: 0)
            for direction in members(directions.mask & self.usable)
        )

    def reversed(self, directions: Value) -> Value:
        half = len(DIRECTIONS) // 2
        everything = (1 << len(DIRECTIONS)) - 1
        return self.code.union(self.code.shift(directions, half, everything), self.code.shift(directions, -half))

    def _look_up(self, rows: list[list[int]], row: Value, cell: Value) -> Value:
        """Each row has an entry for none, then one for each cell."""
        code = self.code
        if row.op == "table":
            rows = [rows[max(entry, 0)] for entry in row.data]
            row = row.args[0]
        if row.is_const:
            rows = [rows[row.lo]]
            row = lift(0)
        index = code.add(code.mul(row, self.size + 1), code.add(cell, 1))
        return code.table([entry for entries in rows for entry in entries], index)

    def neighbour(self, cell: Value, direction: Value) -> Value:
        return self._look_up([[NONE, *steps] for steps in self.board.steps], direction, cell)

    def step_from(self, cell: Value, directions: Value | None) -> Value:
        if directions is None or directions.is_const:
            return self._look_up([[0, *self.moves(directions and directions.lo).targets]], lift(0), cell)
        if directions.op == "table" and len(directions.data) <= len(DIRECTIONS) * 2:
            rows = [[0, *self.moves(entry).targets] for entry in directions.data]
            return self._look_up(rows, directions.args[0], cell)
        return self.step(self.code.bit(cell), directions)

    def step(self, cells: Value, directions: Value | None) -> Value:
        if directions is None or directions.is_const:
            return self.moves(directions and directions.lo).image(self.code, cells)
        return self._each_way(directions, lambda direction: self.moves(1 << direction).image(self.code, cells))

    def slide(self, cells: Value, directions: Value, through: Value) -> Value:
        def ray(direction: int) -> Value:
            moves = self.moves(1 << direction)
            return moves.closure(self.code, self.code.both(moves.image(self.code, cells), through), through)

        return self._each_way(directions, ray)

    def slide_from(self, cell: Value, directions: Value, through: Value) -> Value:
        """From one cell, a slide is its whole ray, less the nearest obstacle and what lies behind that."""
        code = self.code

        def ray(direction: int) -> Value:
            moves = self.moves(1 << direction)
            if len(moves.shifts) > 1:
                return self.slide(code.bit(cell), lift(1 << direction), through)
            whole = self._look_up([[0, *moves.rays]], lift(0), cell)
            obstacles = code.without(whole, through)
            nearest = code.first(obstacles) if min(moves.shifts) > 0 else code.last(obstacles)
            shadows = [0, *(behind | 1 << obstacle for obstacle, behind in enumerate(moves.rays))]
            return code.without(whole, self._look_up([shadows], lift(0), nearest))

        return self._each_way(directions, ray)

    def slide_origins(self, targets: Value, directions: Value, through: Value) -> Value:
        """The cells from which a slide reaches one of the targets."""

        def ray(direction: int) -> Value:
            back = self.moves(1 << opposite(direction))
            return back.image(self.code, back.closure(self.code, self.code.both(targets, through), through))

        return self._each_way(directions, ray)

    def spread(self, cells: Value, through: Value) -> Value:
        """From fixed cells, such as a player's edge, it goes on from the last result, if all of that is still open."""
        code = self.code
        cause = sole_cause(cells, limits.PLAYERS)
        if cause is None:
            return self.moves(None).closure(code, code.both(cells, through), through)
        case = code.sub(cause, cause.lo)
        everything = (1 << self.size) - 1
        last = Register("last spread", 0, everything, case.hi + 1, is_a_cache=True)
        start = code.variable(code.both(cells, through), 0, everything)
        with code.only(Extra.CACHES):
            known = code.load(last, case)
            still_known = code.select(code.any(code.without(known, through)), 0, known)
            code.put(start, code.union(code.load(start), still_known))
        reached = self.moves(None).closure(code, code.load(start), through)
        with code.only(Extra.CACHES):
            code.put(last, reached, case)
        return reached

    def line(self, cells: Value, directions: Value, length: int) -> Value:
        code = self.code
        if length <= 1:
            return code.any(cells) if length == 1 else lift(1)

        def ends(direction: int) -> Value:
            moves = self.moves(1 << direction)
            if len(moves.shifts) > 1:
                # A track that goes round: a line may not use a cell twice.
                more = range(length - 1) if length <= self.size else ()
                run = reduce(lambda run, _: code.both(cells, moves.image(code, run)), more, cells)
                return run if more else lift(0)
            (by,) = moves.shifts
            possible = reduce(lambda run, _: moves.image(code, run), range(length - 1), lift(moves.everything))
            if not possible.hi:
                return possible
            run, covered = cells, 1
            while covered < length:
                stride = min(covered, length - covered)
                run = code.both(run, code.shift(run, by * stride, moves.everything))
                covered += stride
            return code.both(run, possible)

        # A line is the same from either end, and shifting down needs no mask.
        downward = reduce(or_, (1 << d for d in members(self.usable) if DIRECTIONS[d].startswith(("down", "left"))), 0)
        axes = code.both(code.union(directions, self.reversed(directions)), downward)
        return code.any(self._each_way(axes, ends))
