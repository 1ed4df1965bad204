"""Lowers how far a condition is from having a given value: 0 if it has it, and otherwise more the further it is.

The code faults only where working out the condition itself would.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle

from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Op, test
from rulespec_interpreter.graph.things import NUMBER, Form
from rulespec_interpreter.lowered import Break, Raise, Value, flatten
from rulespec_interpreter.lowering.code import WORD_BITS, Code, leaving_at_faults, lift
from rulespec_interpreter.lowering.values import Values

FAR = 1 << 30  # no distance is greater
TILT_BITS = 32
_TILT = 4
_UNSEEN = 1 << 12  # the greatest distance of a part that cannot be worked out yet


class Distances:
    """Where two parts are both needed, each has a bit of `tilts` that makes it count for more."""

    def __init__(self, values: Values, tilts: Value) -> None:
        self._tilts = tilts
        self._tilt_bits = cycle(range(TILT_BITS))
        self.values = values
        self.code = values.code

    def to(self, condition: Expr, wanted: bool) -> Value:
        return self.code.min(self._distance(condition, wanted), FAR)

    def _distance(self, condition: Expr, wanted: bool) -> Value:
        code = self.code
        value = self.values.value
        args = condition.args
        match condition.op:
            case op if op in WRAPPERS and args[0].type.form is Form.TRUTH:
                return self.to(args[0], wanted)
            case Op.NOT:
                return self.to(args[0], not wanted)
            case Op.AND | Op.OR:
                return self._joined(condition, wanted)
            case Op.IF:
                return code.either(value(args[0]), lambda: self.to(args[1], wanted), lambda: self.to(args[2], wanted))
            case Op.LET:
                with self.values.binding(condition.data, value(args[0])):
                    return self.to(args[1], wanted)
            case Op.LESS:
                smaller, larger = map(value, args)
                return _to_less(code, smaller, larger) if wanted else _to_at_most(code, larger, smaller)
            case Op.EQUAL if args[0].type.is_set:
                return self._between_sets(args[0], args[1], wanted)
            case Op.EQUAL if wanted and _lies_on_a_line(args[0]):
                return _gap(code, *map(value, args))
            case Op.MEMBER if args[1].op is Op.RANGE and args[0].type.form is Form.NUMBER:
                lowest, highest = args[1].args
                is_outside = test(Op.OR, test(Op.LESS, args[0], lowest), test(Op.LESS, highest, args[0]))
                return self.to(is_outside, not wanted)
            case Op.ANY:
                return self._to_some(args[0]) if wanted else self._to_none(args[0])
        return code.negate(value(condition)) if wanted else value(condition)

    def _joined(self, condition: Expr, wanted: bool) -> Value:
        """Where both parts are needed their distances add up. Where either will do, the nearer counts."""
        code = self.code
        first, second = condition.args
        goes_on_if = condition.op is Op.AND
        needs_both = goes_on_if == wanted
        one = self.to(first, wanted)
        goes_on = code.eq(one, 0) if needs_both else code.ne(one, 0)
        other = self._even_if_skipped(goes_on, second, wanted)
        return code.add(self._tilted(one), self._tilted(other)) if needs_both else code.min(one, other)

    def _tilted(self, distance: Value) -> Value:
        code = self.code
        return code.select(code.has(self._tilts, next(self._tilt_bits)), code.mul(distance, _TILT), distance)

    def _even_if_skipped(self, is_reached: Value, part: Expr, wanted: bool) -> Value:
        """The distance of a part that the rules may skip. Where it cannot be worked out, that is as far as can be."""
        code = self.code
        with code.aside() as body:
            found = self.to(part, wanted)
        if not any(isinstance(statement, Raise) for statement in flatten(body)):
            code.body += body
            return found
        result = code.variable(min(found.hi, _UNSEEN), 0, FAR)
        if any(one.op in (Op.AFTER, Op.CALL) for one in part.walk()):  # these must not be left halfway
            with code.when(is_reached):
                code.body += body
                code.put(result, found)
            return code.load(result)
        has_failed = code.variable(0, 0, 1)
        with code.loop():
            code.body += leaving_at_faults(body, has_failed)
            code.put(result, found)
            code.emit(Break())
        return code.load(result)

    def _between_sets(self, one: Expr, other: Expr, wanted: bool) -> Value:
        code = self.code
        a, b = self.values.value(one), self.values.value(other)
        if not a.hi or not b.hi:
            either = one if a.hi else other
            return self._to_none(either) if wanted else self._to_some(either)
        return code.add(code.count(code.without(a, b)), code.count(code.without(b, a))) if wanted else code.eq(a, b)

    def _to_some(self, members: Expr) -> Value:
        code, values = self.code, self.values
        if members.op is Op.FILTER:
            among, condition = members.args
            domain = values.value(among)
            return values.fold(domain, members.data, condition, lambda _: self.to(condition, True), code.min, FAR)
        if members.op is Op.LINE:
            lines = (Expr(Op.LINE, members.type, *members.args, data=length) for length in range(2, members.data + 1))
            missing = lift(0)
            for line in [members, *lines]:
                missing = code.add(missing, code.eq(values.value(line), 0))
            return missing
        return code.eq(values.value(members), 0)

    def _to_none(self, members: Expr) -> Value:
        code, values = self.code, self.values
        if members.op is Op.FILTER:
            among, condition = members.args
            domain = values.value(among)
            return values.fold(domain, members.data, condition, lambda _: self.to(condition, False), code.add, 0)
        return values.value(Expr(Op.COUNT, NUMBER, members))


def _lies_on_a_line(expr: Expr) -> bool:
    """Whether values that are numbered close together are close in the game."""
    board = expr.type.kind.board if expr.type.form is Form.THING and expr.type.kind else None
    return expr.type.form is Form.NUMBER or bool(board and board.shape == "track")


def _to_at_most(code: Code, smaller: Value, larger: Value) -> Value:
    return code.min(code.max(code.sub(smaller, larger), 0), FAR)


def _to_less(code: Code, smaller: Value, larger: Value) -> Value:
    return _to_at_most(code, code.add(smaller, 1), larger)


def _gap(code: Code, one: Value, other: Value) -> Value:
    return code.max(_to_at_most(code, one, other), _to_at_most(code, other, one))


def ways_to_hold(code: Code, check: Value, are_sets: bool, wanted: bool = True) -> Iterator[Value]:
    """For a lowered check: the distance to each comparison that would be enough, such as too high and too low."""
    op, args = check.op, check.args
    are_truths = all(arg.lo >= 0 and arg.hi <= 1 for arg in args)
    is_with_zero = op in ("eq", "ne") and args[1].lo == args[1].hi == 0
    if is_with_zero and are_truths:
        yield from ways_to_hold(code, args[0], are_sets, wanted == (op == "ne"))
    elif op == ("or" if wanted else "and") and are_truths:
        for arg in args:
            yield from ways_to_hold(code, arg, are_sets, wanted)
    elif is_with_zero and are_sets and wanted == (op == "eq") and args[0].lo >= 0:
        yield code.count(args[0])
    elif any(arg.hi.bit_length() >= WORD_BITS - 1 for arg in args):
        return
    elif op in ("lt", "le"):
        smaller, larger = args if wanted else args[::-1]
        yield (_to_less if wanted == (op == "lt") else _to_at_most)(code, smaller, larger)
    elif op == ("eq" if wanted else "ne"):
        yield _gap(code, *args)
