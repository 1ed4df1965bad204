"""Lowers "a cell, then a cell reached from it" for every origin at once."""

from __future__ import annotations

from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, const, use
from rulespec_interpreter.graph.things import DIRECTIONS, TRUTH, members, thing
from rulespec_interpreter.lowered import Value
from rulespec_interpreter.lowering.code import can_fault, lift
from rulespec_interpreter.lowering.filters import NotLinear
from rulespec_interpreter.lowering.values import Values

_FEW_OFFSETS = 16

Offsets = dict[int, Value]  # for each distance in cell numbers, the origins that have a target so far on


def moves_by_offset(values: Values, origin: Local, origins: Value, targets: Expr) -> Offsets | None:
    """None if the targets are not a few fixed steps from the origin, or if working them out could fault."""
    kind = origin.type.kind
    if kind is None or kind.board is None or targets.type.kind is not kind:
        return None
    try:
        with values.code.aside() as body:
            moves = _MoveTracer(values, origin).trace(targets, origins)
    except NotLinear:
        return None
    if can_fault(body):
        return None
    values.code.body += body
    return {offset: found for offset, found in sorted(moves.items()) if found.hi}


class _MoveTracer:
    def __init__(self, values: Values, origin: Local) -> None:
        self.values = values
        self.code = values.code
        self.origin = origin
        self.kind = origin.type.of
        self.geometry = values.geometry(self.kind)

    def trace(self, targets: Expr, origins: Value) -> Offsets:
        code = self.code
        value = self.values.value
        args = targets.args
        varies = [self.origin in arg.free for arg in args]
        match targets.op, varies:
            case Op.CONST, _ if not targets.data:
                return {}
            case Op.SINGLE, [True] if args[0].op is Op.LOCAL:
                return {0: origins}
            case Op.SINGLE, [True] if args[0].op is Op.NEIGHBOUR and self.origin not in args[0].args[1].free:
                return self._stepped(
                    self.trace(as_set(args[0].args[0]), origins), code.bit(self.values.direction(args[0]))
                )
            case Op.STEP, [True] | [True, False]:
                return self._stepped(self.trace(args[0], origins), value(args[1]) if args[1:] else None)
            case Op.STEP, [True, True] if args[0].op is Op.SINGLE:
                return self._each_own_way(targets, origins)
            case Op.UNION, _:
                return self._merged(self.trace(args[0], origins), self.trace(args[1], origins))
            case Op.WITHIN, [True, False] | [False, True]:
                return self._landing(self.trace(args[varies.index(True)], origins), value(args[varies.index(False)]))
            case Op.WITHOUT, [True, False]:
                return self._landing(self.trace(args[0], origins), code.without(self.kind.everything, value(args[1])))
            case Op.WITHIN | Op.WITHOUT, [True, True]:
                one = self.trace(args[0], origins)
                other = self.trace(args[1], origins)
                combined = code.both if targets.op is Op.WITHIN else code.without
                return {offset: combined(found, other.get(offset, 0)) for offset, found in one.items()}
            case Op.IF, _:
                first = self.values.filters.keep(origins, self.origin, args[0])
                return self._merged(self.trace(args[1], first), self.trace(args[2], code.without(origins, first)))
            case Op.FILTER, [True, _]:
                return self._filtered(self.trace(args[0], origins), targets.data, args[1])
            case Op.GATHER, [False, True] if args[0].is_fixed and targets.data.type.kind and value(args[0]).is_const:
                found: Offsets = {}
                for member in members(value(args[0]).lo):
                    one_way = args[1].substitute(targets.data, const(member, targets.data.type))
                    found = self._merged(found, self.trace(one_way, origins))
                return found
        raise NotLinear

    def _merged(self, one: Offsets, other: Offsets) -> Offsets:
        merged = {offset: self.code.union(one.get(offset, 0), other.get(offset, 0)) for offset in one | other}
        if len(merged) > _FEW_OFFSETS:
            raise NotLinear
        return merged

    def _landing(self, moves: Offsets, cells: Value) -> Offsets:
        """The moves that end on one of the cells."""
        code = self.code
        return {by: code.both(found, code.shift(cells, -by, self.kind.everything)) for by, found in moves.items()}

    def _stepped(self, moves: Offsets, directions: Value | None) -> Offsets:
        code = self.code
        found: Offsets = {}
        ways = [None] if directions is None else [1 << way for way in members(directions.mask)]
        for way in ways:
            taken = lift(1) if directions is None or way is None else code.any(code.both(directions, way))
            for by, sources in self.geometry.moves(way).shifts.items():
                able = self._landing(moves, code.select(taken, sources, 0))
                found = self._merged(found, {offset + by: origins for offset, origins in able.items() if origins.hi})
        return found

    def _each_own_way(self, step: Expr, origins: Value) -> Offsets:
        """The directions depend on the origin, as when a king goes more ways than a man."""
        start, directions = step.args
        found: Offsets = {}
        for way in members(self.geometry.usable):
            allowed = Expr(Op.MEMBER, TRUTH, const(way, directions.type.member), directions)
            able = self.values.filters.keep(origins, self.origin, allowed)
            found = self._merged(found, self._stepped(self.trace(start, able), lift(1 << way)))
        return found

    def _filtered(self, moves: Offsets, target: Local, condition: Expr) -> Offsets:
        code = self.code
        keep = self.values.filters.keep
        if self.origin not in condition.free:
            reached = code.union_of(code.shift(found, by, self.kind.everything) for by, found in moves.items())
            return self._landing(moves, keep(reached, target, condition))
        return {
            by: keep(found, self.origin, condition.substitute(target, self._so_far_on(by, found)))
            for by, found in moves.items()
        }

    def _so_far_on(self, offset: int, origins: Value) -> Expr:
        """The target, in terms of the origin. As a step it can be tested a set at a time."""
        for way in range(len(DIRECTIONS)):
            if not origins.mask & ~self.geometry.moves(1 << way).shifts.get(offset, 0):
                return Expr(Op.NEIGHBOUR, thing(self.kind), use(self.origin), const(way))
        cells = tuple(min(max(cell + offset, 0), self.kind.size - 1) for cell in range(self.kind.size))
        return Expr(Op.LOOKUP, thing(self.kind), use(self.origin), data=("step", cells))
