"""What an expression may come to, given what each store may hold. It may allow too much, but never too little."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import product
from operator import add, mul, or_, sub
from typing import Any, NamedTuple

from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Local, Op
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NONE, NUMBER, Form, Kind, Type, members, set_of

ENDLESS = 1 << 64
_MOST_LISTED = 4096
_THINGS_TO_A_PART = 16  # going through so many takes as long as one part of an expression
_WORTH_KEEPING = 6  # parts
_ARITHMETIC: dict[Op, Callable[[int, int], int]] = {
    Op.ADD: add,
    Op.SUBTRACT: sub,
    Op.MULTIPLY: mul,
    Op.MIN: min,
    Op.MAX: max,
}


class PossibleScalar(NamedTuple):
    """A number, truth, thing or place in `lo..hi` and, unless that is None, among the `listed`."""

    lo: int
    hi: int
    listed: frozenset[int] | None = None

    def within(self, lo: int, hi: int) -> Iterable[int]:
        if self.listed is None:
            return range(max(self.lo, lo), min(self.hi, hi) + 1)
        return [value for value in self.listed if lo <= value <= hi]


class PossibleSet(NamedTuple):
    """A set. Nothing is ever known of a set of numbers, whose `possible` has every bit."""

    certain: int
    possible: int


Possible = Any  # a `PossibleScalar` or `PossibleSet`, as the type says
_EITHER = PossibleScalar(0, 1)


class TooMuchWork(Exception):
    pass


def anything(type: Type) -> Possible:
    size = type.kind.size if type.kind else 0
    match type.form:
        case Form.SET:
            return PossibleSet(0, (1 << size) - 1)
        case Form.NUMBERS:
            return PossibleSet(0, -1)
        case Form.THING:
            return PossibleScalar(NONE, size - 1)
        case Form.PLACE:
            return PossibleScalar(0, len(type.of.places) - 1)
    return _EITHER if type.form is Form.TRUTH else PossibleScalar(-ENDLESS, ENDLESS)


def one_of(values: Iterable[int], type: Type) -> Possible:
    """With no value at all the rule faults, and any answer will do."""
    listed = frozenset(values)
    if not listed or type.form is Form.NUMBERS:
        return anything(type)
    if type.is_set:
        return reduce(joined, (PossibleSet(value, value) for value in listed))
    return PossibleScalar(min(listed), max(listed), None if type.form is Form.NUMBER else listed)


def joined(one: Possible, other: Possible) -> Possible:
    if isinstance(one, PossibleSet):
        return PossibleSet(one.certain & other.certain, one.possible | other.possible)
    listed = one.listed | other.listed if one.listed and other.listed else None
    return PossibleScalar(min(one.lo, other.lo), max(one.hi, other.hi), listed)


def things_in(possible: Possible, kind: Kind) -> int:
    """Those that a thing may be, or a set may have."""
    if isinstance(possible, PossibleSet):
        return possible.possible & kind.everything
    return set_of(possible.within(0, kind.size - 1))


def _truth(is_certain: object, is_possible: object) -> PossibleScalar:
    return PossibleScalar(int(bool(is_certain)), int(bool(is_possible)))


def _equal(a: Possible, b: Possible) -> PossibleScalar:
    if isinstance(a, PossibleSet):
        is_exact = a.certain == a.possible == b.certain == b.possible
        return _truth(is_exact, not (a.certain & ~b.possible or b.certain & ~a.possible))
    share_a_value = a.listed & b.listed if a.listed and b.listed else a.lo <= b.hi and b.lo <= a.hi
    return _truth(a.lo == a.hi == b.lo == b.hi, share_a_value)


class Possibilities:
    """`variables` has an entry for each owner, and `places` all that may lie in each place of a kind."""

    def __init__(self, work: int) -> None:
        self.variables: dict[Variable, list[Possible]] = {}
        self.places: dict[Kind, list[int]] = {}
        self.locals: dict[Local, Possible] = {}
        self.work_left = work
        self._found: dict[tuple[object, ...], Possible] = {}

    def note_a_change(self) -> None:
        """To the variables or the places."""
        self._found.clear()

    def of(self, expr: Expr, given: Mapping[Local | Variable, Possible]) -> Possible:
        """`given` narrows some locals, and variables that have no owner."""
        if expr.parts < _WORTH_KEEPING:
            return self._fitted(expr, given)
        narrowed = (value for name, value in given.items() if isinstance(name, Variable))
        key = (expr, *(given.get(local) or self.locals.get(local) for local in expr.free), *narrowed)
        if key not in self._found:
            self._found[key] = self._fitted(expr, given)
        return self._found[key]

    def _fitted(self, expr: Expr, given: Mapping[Local | Variable, Possible]) -> Possible:
        sizes = (part.type.kind.size for part in (expr, *expr.args) if part.type.kind)
        self.work_left -= 1 + max(sizes, default=0) // _THINGS_TO_A_PART
        if self.work_left < 0:
            raise TooMuchWork
        if expr.type.form is Form.NUMBERS:
            return anything(expr.type)
        found = self._of(expr, given)
        is_fit = isinstance(found, PossibleSet if expr.type.is_set else PossibleScalar)
        return found if is_fit else anything(expr.type)

    def _of(self, expr: Expr, given: Mapping[Local | Variable, Possible]) -> Possible:
        """None where nothing is known."""
        op, args = expr.op, expr.args
        match op:
            case Op.CONST:
                return one_of([expr.data], expr.type)
            case Op.LOCAL:
                return given.get(expr.data) or self.locals.get(expr.data)
            case Op.READ if not args:
                return given.get(expr.data) or self.variables[expr.data][0]
            case Op.LET:
                return self.of(args[1], {**given, expr.data: self.of(args[0], given)})
            case Op.IF | Op.AND | Op.OR:
                holds = self.of(args[0], given)
                arms = [args[1] if op is not Op.OR else None, args[-1] if op is not Op.AND else None]
                taken = [
                    (answer, arm) for answer, arm in zip((1, 0), arms, strict=True) if holds.lo <= answer <= holds.hi
                ]
                return reduce(joined, (self.of(arm, given) if arm else PossibleScalar(one, one) for one, arm in taken))
            case Op.FILTER | Op.SUM | Op.GATHER if args[0].type.form is Form.SET:
                return self._over_set(expr, given)
            case Op.MEMBER if args[1].op is Op.RANGE:
                number, lowest, highest = (self.of(part, given) for part in (args[0], *args[1].args))
                is_certain = lowest.hi <= number.lo and number.hi <= highest.lo
                return _truth(is_certain, lowest.lo <= number.hi and number.lo <= highest.hi)
            case (
                Op.BEFORE | Op.AFTER | Op.CALL | Op.REPETITIONS | Op.FILTER | Op.SUM | Op.GATHER | Op.HIGHEST | Op.MOST
            ):
                return None
        if any(arg.type.form is Form.NUMBERS for arg in args):
            return None
        operands = [self.of(arg, given) for arg in (args[:1] if op in WRAPPERS else args)]
        return self._looked_up(expr, *operands) or _computed(expr, *operands)

    def _over_set(self, expr: Expr, given: Mapping[Local | Variable, Possible]) -> Possible:
        among, body = expr.args
        domain = self.of(among, given)
        certain = possible = lo = hi = 0
        for member in members(domain.possible):
            one = self.of(body, {**given, expr.data: one_of([member], expr.data.type)})
            is_there = domain.certain >> member & 1
            if expr.op is Op.SUM:
                lo += one.lo if is_there else min(one.lo, 0)
                hi += one.hi if is_there else max(one.hi, 0)
                continue
            kept = PossibleSet(one.lo << member, one.hi << member) if expr.op is Op.FILTER else one
            certain |= kept.certain if is_there else 0
            possible |= kept.possible
        return PossibleScalar(lo, hi) if expr.op is Op.SUM else PossibleSet(certain, possible)

    def member_of(self, numbers: Expr, given: Mapping[Local | Variable, Possible]) -> Possible:
        """Any member of a set of numbers."""
        match numbers.op:
            case Op.RANGE | Op.SINGLE:
                lo = self.of(numbers.args[0], given).lo
                return PossibleScalar(lo, max(lo, self.of(numbers.args[-1], given).hi))
            case Op.UNION:
                return reduce(joined, (self.member_of(part, given) for part in numbers.args))
            case Op.FILTER | Op.WITHIN | Op.WITHOUT:
                return self.member_of(numbers.args[0], given)
        return anything(NUMBER)

    def places_in(self, place: PossibleScalar, kind: Kind) -> list[int]:
        return list(place.within(0, len(self.places[kind]) - 1))

    def _looked_up(self, expr: Expr, a: Possible = None, b: Possible = None, *_: Possible) -> Possible:
        match expr.op:
            case Op.READ:
                held = self.variables[expr.data]
                owners = list(a.within(0, len(held) - 1))
                return reduce(joined, (held[owner] for owner in owners)) if owners else None
            case Op.LOOKUP:
                table = expr.data[1]
                return one_of((table[thing] for thing in a.within(0, len(table) - 1)), expr.type)
            case Op.PAIR:
                rows, columns = (arg.type.of.size for arg in expr.args)
                pairs = product(a.within(0, rows - 1), b.within(0, columns - 1))
                return one_of((row * columns + column for row, column in pairs), expr.type)
            case Op.PLACE:
                owners = a.within(0, expr.data.size - 1) if a else [0]
                return one_of((expr.data.first_place + owner for owner in owners), expr.type)
            case Op.CONTENTS | Op.SHUFFLED | Op.TOP:
                held = self.places[expr.type.of]
                meant = self.places_in(a, expr.type.of)
                possible = reduce(or_, (held[place] for place in meant), 0)
                if expr.op is Op.TOP:
                    return one_of([NONE, *members(possible)], expr.type)
                elsewhere = reduce(or_, (one for place, one in enumerate(held) if [place] != meant), 0)
                return PossibleSet(possible & ~elsewhere if expr.op is Op.CONTENTS else 0, possible)
            case Op.PLACE_OF:
                which = things_in(a, expr.type.of)
                return one_of((place for place, one in enumerate(self.places[expr.type.of]) if one & which), expr.type)
        return None


def _computed(expr: Expr, a: Possible = None, b: Possible = None, *_: Possible) -> Possible:
    match expr.op:
        case Op.CLAMP:
            lo, hi = expr.data
            return PossibleScalar(min(max(a.lo, lo), hi), min(max(a.hi, lo), hi))
        case op if op in WRAPPERS:
            return a
        case op if op in _ARITHMETIC:
            corners = [_ARITHMETIC[op](x, y) for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
            return PossibleScalar(max(min(corners), -ENDLESS), min(max(corners), ENDLESS))
        case Op.REMAINDER if b.lo > 0:
            return PossibleScalar(0, b.hi - 1)
        case Op.NOT:
            return PossibleScalar(1 - a.hi, 1 - a.lo)
        case Op.EQUAL:
            return _equal(a, b)
        case Op.LESS:
            return _truth(a.hi < b.lo, a.lo < b.hi)
        case Op.SINGLE if a.hi < _MOST_LISTED:
            possible = set_of(a.within(0, a.hi))
            return PossibleSet(possible if a.lo == a.hi else 0, possible)
        case Op.UNION:
            return PossibleSet(a.certain | b.certain, a.possible | b.possible)
        case Op.WITHIN:
            return PossibleSet(a.certain & b.certain, a.possible & b.possible)
        case Op.WITHOUT:
            return PossibleSet(a.certain & ~b.possible, a.possible & ~b.certain)
        case Op.MEMBER if a.hi < _MOST_LISTED:
            candidates = set_of(a.within(0, a.hi))
            return _truth(a.lo >= 0 and not candidates & ~b.certain, candidates & b.possible)
        case Op.COUNT:
            return PossibleScalar(a.certain.bit_count(), a.possible.bit_count())
        case Op.ANY:
            return _truth(a.certain, a.possible)
        case Op.FIRST | Op.LAST | Op.FROM:
            among = b if expr.op is Op.FROM else a
            return one_of([*members(among.possible), *([] if among.certain else [NONE])], expr.type)
    return None
