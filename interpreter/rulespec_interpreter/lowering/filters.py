"""Lowers "those members for which ..." a whole set at a time where it can, and member by member where it must.

Every shortcut faults exactly when testing the members one by one would.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import reduce
from typing import TYPE_CHECKING

from rulespec_interpreter.analysis.origins import shape
from rulespec_interpreter.graph.expressions import BINDERS, Expr, Local, Op, as_set, const, use
from rulespec_interpreter.graph.things import NONE, Form, members
from rulespec_interpreter.lowered import Value
from rulespec_interpreter.lowering.cases import by_cases
from rulespec_interpreter.lowering.code import Operand, can_fault, lift
from rulespec_interpreter.lowering.footprints import covering
from rulespec_interpreter.lowering.variable_layouts import Planes, Sparse

if TYPE_CHECKING:
    from rulespec_interpreter.lowering.values import Values

_WIDEST_TABLE = 1024  # values, from the lowest to the highest, that a table may have to cover
_FEW_GROUPS = 16
_SHORT_TEST = 40

Groups = dict[int, Value]  # for each value that an expression can have, the members for which it has it


class NotLinear(Exception):
    """The set is not made from its starting cell by steps, slides and masks alone."""


class Filters:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.code = values.code
        self._fixed: dict[Hashable, Groups | None] = {}  # many cards ask the same of all the cards

    def keep(self, domain: Value, local: Local, condition: Expr, one_will_do: bool = False) -> Value:
        """The members of the domain for which the condition holds or, if one will do, at least one of them."""
        if not domain.hi:
            return domain
        found = self._shortcut(domain, local, condition)
        return self._one_by_one(domain, local, condition, one_will_do) if found is None else found

    def _one_by_one(self, domain: Value, local: Local, condition: Expr, one_will_do: bool = False) -> Value:
        code = self.code

        def if_holds(position: Value) -> Value:
            return code.select(self.values.value(condition), code.bit(position), 0)

        return self.values.fold(domain, local, condition, if_holds, code.union, 0, one_will_do)

    def total(self, domain: Value, local: Local, term: Expr) -> Value:
        """The sum of a term over the domain."""
        code = self.code
        groups = None if self.values.unrolls(domain, local, term) else self._groups(term, local, domain)
        if groups is None or len(groups) > _FEW_GROUPS:
            return self.values.fold(domain, local, term, lambda _: self.values.value(term), code.add, 0)
        return reduce(code.add, (code.mul(code.count(code.both(domain, group)), n) for n, group in groups.items()))

    def _shortcut(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        code = self.code
        value = self.values.value
        args = condition.args
        if local not in condition.free:
            return code.unless_empty(domain, lambda: code.select(value(condition), domain, 0))
        groups = self._groups(condition, local, domain)
        if groups is not None:
            return code.both(domain, groups.get(1, 0))
        match condition.op:
            case Op.NOT | Op.AND | Op.OR | Op.IF:
                return self._in_stages(domain, local, condition)
            case Op.ANY if _is_own_place(args[0], local) and self.values.components(args[0]).filled:
                return code.both(domain, self.values.components(args[0]).filled_owners(args[0].args[0].data))
            case Op.EQUAL if (found := self._sparse(domain, local, condition)) is not None:
                return found
            case Op.MEMBER if args[0].op is Op.LOCAL and local not in args[1].free:
                return code.unless_empty(domain, lambda: code.both(domain, value(args[1])))
        if local.type.form is not Form.THING:
            return None
        for way in (self._compared, self._among, self._reaching, self._by_groups, self._by_neighbour):
            found = way(domain, local, condition)
            if found is not None:
                return found
        return None

    def _sparse(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """`cell.pose is VALUE`, where the few cells that have any value are known."""
        code = self.code
        field, other = condition.args
        stored = self.values.storage.variables[field.data] if field.op is Op.READ else None
        if not isinstance(stored, Sparse) or field.args[0].data is not local or local in other.free:
            return None
        filled = stored.filled_owners()

        def kept() -> Value:
            return code.either(
                code.eq(self.values.value(other), NONE),
                lambda: code.without(domain, filled),
                lambda: self._one_by_one(code.both(domain, filled), local, condition),
            )

        return code.unless_empty(domain, kept)

    def _in_stages(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """Each part sees only the members that reach it. From the first slow part on, one loop does the rest,
        unless that would repeat a search.
        """
        code = self.code
        head, *rest = condition.args
        if condition.op is Op.AND and head.op is Op.AND:
            return self._in_stages(
                domain, local, head.with_args(head.args[0], condition.with_args(head.args[1], *rest))
            )
        passed = self._shortcut(domain, local, head)
        if passed is None and condition.op is Op.AND and _repeats_a_search(rest[0], local):
            passed = self._without_faults(domain, local, head)
        if passed is None:
            return None
        failed = code.without(domain, passed)
        match condition.op:
            case Op.NOT:
                return failed
            case Op.AND:
                return self.keep(passed, local, rest[0])
            case Op.OR:
                return code.union(passed, self.keep(failed, local, rest[0]))
        return code.union(self.keep(passed, local, rest[0]), self.keep(failed, local, rest[1]))

    def _without_faults(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """A loop of its own, unless that could change which fault comes first."""
        with self.code.aside() as body:
            kept = self._one_by_one(domain, local, condition)
        if can_fault(body):
            return None
        self.code.body += body
        return kept

    def _groups(self, expr: Expr, local: Local, domain: Value) -> Groups | None:
        if local.type.form is not Form.THING or expr.free != {local} or expr.type.is_set:
            return None
        if expr.op is Op.READ and expr.args[0].op is Op.LOCAL:
            stored = self.values.storage.variables[expr.data]
            return stored.by_value() if isinstance(stored, Planes) else None
        if expr.reads_state:
            return None
        key = shape(expr, (local,)), domain.mask, *(part.type for part in expr.walk())
        if key not in self._fixed:
            self._fixed[key] = self._fixed_groups(expr, local, domain)
        return self._fixed[key]

    def _fixed_groups(self, expr: Expr, local: Local, domain: Value) -> Groups | None:
        table = self.values.tabulate(expr, local, domain.mask)
        if not table:
            return None
        groups: dict[int, int] = defaultdict(int)
        for member, result in table.items():
            groups[result] |= 1 << member
        return {result: lift(group) for result, group in groups.items()}

    def _compared(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """`x is y` and `x < y`, where one side is the same for every member."""
        code = self.code
        if condition.op not in (Op.EQUAL, Op.LESS) or all(local in arg.free for arg in condition.args):
            return None
        varies_first = local in condition.args[0].free
        varying, steady = condition.args if varies_first else condition.args[::-1]
        if varying.op is Op.LOCAL and condition.op is Op.EQUAL:
            return code.unless_empty(domain, lambda: code.both(domain, code.bit(self.values.value(steady))))
        groups = self._groups(varying, local, domain)
        if groups is None or (len(groups) > _FEW_GROUPS and max(groups) - min(groups) > _WIDEST_TABLE):
            return None

        def matching(other: Value) -> Value:
            def holds(own: int) -> Value:
                if condition.op is Op.EQUAL:
                    return code.eq(other, own)
                return code.lt(own, other) if varies_first else code.lt(other, own)

            if condition.op is Op.EQUAL and (found := by_cases(code, other, lambda one: groups.get(one, lift(0)))):
                return found
            if condition.op is Op.LESS or other.hi - other.lo >= len(groups):
                return code.union_of(code.select(holds(own), group, 0) for own, group in groups.items())
            found = groups.get(other.hi, lift(0))
            for own in range(other.lo, other.hi):
                found = code.select(holds(own), groups.get(own, 0), found)
            return found

        def kept() -> Value:
            other = self.values.value(steady)
            if varying.reads_state or len(groups) <= 2 or other.is_const or max(groups) - min(groups) > _WIDEST_TABLE:
                return code.both(domain, matching(other))
            lo = max(other.lo, min(groups) - 1)
            hi = min(other.hi, max(groups) + 1)
            if hi < lo:
                return code.both(domain, matching(lift(other.lo)))
            table = _comparison_table(
                {own: group.lo for own, group in groups.items()}, condition.op, varies_first, lo, hi
            )
            return code.both(domain, code.table(table, code.sub(code.min(code.max(other, lo), hi), lo)))

        return code.unless_empty(domain, kept)

    def _among(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """`cell.piece in SET`, where the set is the same for every member."""
        code = self.code
        if condition.op is not Op.MEMBER or local in condition.args[1].free:
            return None
        field, among = condition.args
        groups = self._groups(field, local, domain) if field.op is Op.READ and among.type.form is Form.SET else None
        if groups is None:
            return None

        def owners(wanted: Operand) -> Value:
            return code.union_of(code.select(code.has(wanted, own), group, 0) for own, group in groups.items())

        def kept() -> Value:
            wanted = self.values.value(among)
            return code.both(domain, by_cases(code, wanted, owners) or owners(wanted))

        return code.unless_empty(domain, kept)

    def _by_groups(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """A test that sees each member only through one property with few values: tries each value once."""
        code = self.code
        path = _only_path(condition, local) if condition.parts <= _SHORT_TEST else []
        for part in path[1:-1]:
            groups = self._groups(part, local, domain)
            if groups is not None and len(groups) <= min(_FEW_GROUPS, domain.mask.bit_count() // 3):
                return code.union_of(
                    self.keep(code.both(domain, group), local, _replaced(condition, part, const(own, part.type)))
                    for own, group in groups.items()
                )
        return None

    def _by_neighbour(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """A test of the next cell in some direction: steps forward, tests there, and steps back."""
        code = self.code
        path = _only_path(condition, local)
        if len(path) < 2 or path[-2].op is not Op.NEIGHBOUR or path[-2].args[0] is not path[-1]:
            return None
        step = path[-2]
        geometry = self.values.geometry(local.type.of)

        def kept() -> Value:
            forth = code.bit(self.values.direction(step))
            there = self.keep(geometry.step(domain, forth), local, _replaced(condition, step, use(local)))
            back = geometry.reversed(forth)
            at_edge = code.without(domain, geometry.step(lift(local.type.of.everything), back))
            beyond = self.keep(at_edge, local, _replaced(condition, step, const(NONE, step.type)))
            return code.union(geometry.step(there, back), beyond)

        return code.unless_empty(domain, kept)

    def _reaching(self, domain: Value, local: Local, condition: Expr) -> Value | None:
        """`any(cells reached from the member)`: runs the moves backward from every target at once."""
        code = self.code
        if condition.op is not Op.ANY or condition.args[0].type.form is not Form.SET:
            return None
        reached = condition.args[0]
        try:
            with code.aside() as body:
                origins = self._origins(reached, lift(reached.type.of.everything), domain, local)
        except NotLinear:
            return None
        if can_fault(body):
            return None
        code.body += body
        return code.both(domain, origins)

    def _origins(self, reached: Expr, targets: Value, domain: Value, local: Local) -> Value:
        """A set that agrees, within the domain, with the members for which `reached` holds one of the targets."""
        code = self.code
        value = self.values.value
        args = reached.args
        if local not in reached.free:
            return code.select(code.any(code.both(value(reached), targets)), domain, 0)
        varies = [local in arg.free for arg in args]

        def back(inner: Expr, targets: Value) -> Value:
            return self._origins(inner, targets, domain, local)

        match reached.op, varies:
            case Op.SINGLE, _ if args[0].op is Op.LOCAL:
                return targets
            case Op.SINGLE, _ if args[0].op is Op.NEIGHBOUR and local not in args[0].args[1].free:
                geometry = self.values.geometry(reached.type.of)
                start = args[0].args[0]
                forth = code.bit(self.values.direction(args[0]))
                return back(as_set(start), geometry.step(targets, geometry.reversed(forth)))
            case Op.UNION, _:
                return code.union(back(args[0], targets), back(args[1], targets))
            case Op.WITHIN, [True, False] | [False, True]:
                return back(args[varies.index(True)], code.both(targets, value(args[varies.index(False)])))
            case Op.WITHOUT, [True, False]:
                return back(args[0], code.without(targets, value(args[1])))
            case Op.IF, _:
                first = self.keep(domain, local, args[0])
                return code.union(code.both(first, back(args[1], targets)), code.without(back(args[2], targets), first))
            case Op.STEP, [True] | [True, False]:
                geometry = self.values.geometry(reached.type.of)
                return back(args[0], geometry.step(targets, geometry.reversed(value(args[1])) if args[1:] else None))
            case Op.SLIDE, [True, False, False]:
                geometry = self.values.geometry(reached.type.of)
                return back(args[0], geometry.slide_origins(targets, value(args[1]), value(args[2])))
            case Op.COVER, [True, False]:
                board = self.values.geometry(reached.type.of).board
                return back(args[0], covering(code, board, reached.data, targets, value(args[1])))
            case Op.FILTER, [True, False]:
                return back(args[0], self.keep(targets, reached.data, args[1]))
            case Op.FILTER | Op.GATHER, [False, True] if reached.data.type.form is Form.THING:
                among = value(args[0])
                if among.mask.bit_count() <= _FEW_GROUPS // 2:
                    return code.union_of(
                        self._via(reached, m, among, targets, domain, local) for m in members(among.mask)
                    )
        raise NotLinear

    def _via(self, reached: Expr, member: int, among: Value, targets: Value, domain: Value, local: Local) -> Value:
        code = self.code
        with self.values.binding(reached.data, lift(member)):
            if reached.op is Op.GATHER:
                return code.select(code.has(among, member), self._origins(reached.args[1], targets, domain, local), 0)
            return code.select(
                code.has(code.both(among, targets), member), self.keep(domain, local, reached.args[1]), 0
            )


def _comparison_table(groups: dict[int, int], op: Op, varies_first: bool, lo: int, hi: int) -> list[int]:
    if op is Op.EQUAL:
        return [groups.get(other, 0) for other in range(lo, hi + 1)]
    return [
        sum(group for own, group in groups.items() if (own < other if varies_first else other < own))
        for other in range(lo, hi + 1)
    ]


def _repeats_a_search(condition: Expr, local: Local) -> bool:
    """Whether a part of this `and` would go through the same set afresh for each member."""
    if condition.op is Op.AND:
        return any(_repeats_a_search(part, local) for part in condition.args)
    test = condition.args[0] if condition.op is Op.NOT else condition
    steady = test.args[1] if test.op is Op.MEMBER and test.args[0].op is Op.LOCAL else test
    return local not in steady.free and steady.reads_state and any(part.op in BINDERS for part in steady.walk())


def _is_own_place(held: Expr, local: Local) -> bool:
    """Whether this is what lies in a place of the member's own, such as `cell.piece`."""
    place = held.args[0] if held.op is Op.CONTENTS else held
    return place.op is Op.PLACE and bool(place.args) and place.args[0].op is Op.LOCAL and place.args[0].data is local


def _only_path(expr: Expr, local: Local) -> list[Expr]:
    """The parts from the top of an expression down to its one use of a local; none if it is used more than once."""
    path = [expr]
    while path[-1].op is not Op.LOCAL:
        below = [arg for arg in path[-1].args if local in arg.free]
        if len(below) != 1 or path[-1].op in (Op.BEFORE, Op.AFTER):
            return []
        path += below
    return path


def _replaced(expr: Expr, part: Expr, by: Expr) -> Expr:
    if expr is part:
        return by
    return expr.with_args(*(_replaced(arg, part, by) for arg in expr.args)) if part.free <= expr.free else expr
