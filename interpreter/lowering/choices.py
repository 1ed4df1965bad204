"""Lowers the choices of one action: how many there are, and which is the k-th, without listing them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import comb

from interpreter import limits
from interpreter.expressions import Expr
from interpreter.faults import FaultSite, Trouble
from interpreter.graph import Action, Pick
from interpreter.lowered import Register, Value
from interpreter.lowering.code import Code, lift
from interpreter.lowering.values import Values

_PLENTY = limits.CHOICES + 1  # counts stop here, where they are refused anyway


@dataclass
class Options:
    """The ways to make one pick."""

    count: Value
    nth: Callable[[Value], Value]
    members: Value | None = None  # the set itself, where single members are picked


class Choices:
    def __init__(self, values: Values, action: Action, allowed: Value) -> None:
        self.values, self.code, self.picks = values, values.code, action.picks
        code = self.code
        for condition in action.conditions:
            allowed = code.either(allowed, lambda: values.value(condition), lambda: 0)
        self.count = allowed
        if self.picks:
            self._outermost = self._options(self.picks[0], allowed)
            self.count = self._total(self._outermost, self.picks)

    def _options(self, pick: Pick, allowed: Value = lift(1)) -> Options:  # noqa: B008
        code, values = self.code, self.values
        among = code.either(allowed, lambda: values.value(pick.among), lambda: 0)
        if pick.sizes is None:
            return Options(code.count(among), lambda k: values.member(code.nth(among, k), pick.local.type), among)
        least = code.either(allowed, lambda: values.value(pick.sizes[0]), lambda: 1)  # type: ignore[index]
        most = code.either(allowed, lambda: values.value(pick.sizes[1]), lambda: 0)  # type: ignore[index]
        subsets = _Subsets(code, among, least, most)
        options = Options(subsets.count(), subsets.nth)
        return self._meeting(options, among.mask, pick, pick.condition) if pick.condition else options

    def _meeting(self, options: Options, possible: int, pick: Pick, condition: Expr) -> Options:
        """The subsets that meet a condition, found by trying each."""
        code = self.code
        code.require(
            code.le(options.count, limits.CHOICES), FaultSite(Trouble.TOO_MANY_CHOICES, pick.at, pick.local.name)
        )

        def scan(wanted: Value) -> tuple[Value, Value]:
            """Stops after the wanted match, or at the end. Gives the matches so far, and the last subset tried."""
            matches, position = code.variable(0, 0, options.count.hi), code.variable(0, 0, _PLENTY)
            tried = code.variable(0, 0, possible)
            with code.loop():
                code.leave_if(
                    code.union(code.le(options.count, code.load(position)), code.lt(wanted, code.load(matches)))
                )
                code.put(tried, options.nth(code.load(position)))
                with self.values.binding(pick.local, code.load(tried)):
                    code.put(matches, code.add(code.load(matches), self.values.value(condition)))
                code.put(position, code.add(code.load(position), 1))
            return code.load(matches), code.load(tried)

        return Options(scan(lift(_PLENTY))[0], lambda k: scan(k)[1])

    def _count(self, picks: list[Pick]) -> Value:
        return self._total(self._options(picks[0]), picks)

    def _is_independent(self, picks: list[Pick]) -> bool:
        first, *rest = picks
        return not any(first.local in expr.free for pick in rest for expr in pick.inputs())

    def _total(self, options: Options, picks: list[Pick]) -> Value:
        code, (first, *rest) = self.code, picks
        if not rest:
            return options.count
        if self._is_independent(picks):
            each = code.either(code.any(options.count), lambda: self._count(rest), lambda: 0)
            return code.min(code.mul(options.count, each), _PLENTY)
        if options.members is not None:
            total = self.values.fold(
                options.members, first.local, rest[0].among, lambda _: self._count(rest), code.add, 0
            )
            return code.min(total, _PLENTY)
        so_far, position = code.variable(0, 0, _PLENTY), code.variable(0, 0, _PLENTY)
        with code.loop(), self.values.repeating(options.count.hi, first.at):
            code.leave_if(code.le(options.count, code.load(position)))
            with self.values.binding(first.local, options.nth(code.load(position))):
                code.put(so_far, code.min(code.add(code.load(so_far), self._count(rest)), _PLENTY))
            code.put(position, code.add(code.load(position), 1))
        return code.load(so_far)

    def take(self, ticket: Value) -> None:
        """Assigns the picks of one choice. The first pick changes slowest."""
        for position, pick in enumerate(self.picks):
            options = self._options(pick) if position else self._outermost
            picked, ticket = self._find(options, self.picks[position:], ticket)
            self.values.assign(pick.local, picked)

    def _find(self, options: Options, picks: list[Pick], ticket: Value) -> tuple[Value, Value]:
        """The value of the first pick, and the ticket among the choices that share it."""
        code, (first, *rest) = self.code, picks
        if not rest:
            return options.nth(ticket), ticket
        if self._is_independent(picks):
            each = code.max(self._count(rest), 1)
            return options.nth(code.div(ticket, each)), code.mod(ticket, each)
        left, position = code.variable(ticket, 0, ticket.hi), code.variable(0, 0, _PLENTY)
        waiting = options.members and code.variable(options.members, 0, options.members.hi)
        with code.loop():
            if waiting:
                remaining = code.load(waiting)
                candidate = self.values.member(code.lowest(remaining), first.local.type)
                code.put(waiting, code.op("rest", (remaining,), 0, remaining.hi))
            else:
                candidate = options.nth(code.load(position))
                code.put(position, code.add(code.load(position), 1))
            found = Register("found", candidate.lo, candidate.hi)
            code.put(found, candidate)
            with self.values.binding(first.local, candidate):
                here = self._count(rest)
            code.leave_if(code.lt(code.load(left), here))
            code.put(left, code.sub(code.load(left), here))
        return code.load(found), code.load(left)


class _Subsets:
    """Subsets in order of size, and within a size by the combinatorial number system."""

    def __init__(self, code: Code, among: Value, least: Value, most: Value) -> None:
        self.code, self.among = code, among
        self.size = code.count(among)
        self.least, self.most = code.max(least, 0), code.min(most, self.size)
        self.largest = max(self.most.hi, 0)
        self.stride = self.size.hi + 1
        self.ways = [min(comb(n, k), _PLENTY) for k in range(self.largest + 1) for n in range(self.stride)]

    def _choose(self, n: Value, k: Value) -> Value:
        code = self.code
        return code.table(self.ways, code.add(code.mul(code.known(k, 0, self.largest), self.stride), n))

    def count(self) -> Value:
        code = self.code
        if self.largest - self.least.lo < 4:
            sizes = [lift(size) for size in range(self.least.lo, self.largest + 1)]
            counts = (
                code.select(
                    code.both(code.le(self.least, size), code.le(size, self.most)), self._choose(self.size, size), 0
                )
                for size in sizes
            )
            return code.min(reduce(code.add, counts, lift(0)), _PLENTY)
        total, size = code.variable(0, 0, _PLENTY), code.variable(self.least, 0, self.least.hi + self.stride)
        with code.loop():
            code.leave_if(code.lt(self.most, code.load(size)))
            code.put(total, code.min(code.add(code.load(total), self._choose(self.size, code.load(size))), _PLENTY))
            code.put(size, code.add(code.load(size), 1))
        return code.load(total)

    def nth(self, ticket: Value) -> Value:
        code = self.code
        left, size = code.variable(ticket, 0, ticket.hi), code.variable(self.least, 0, self.least.hi + self.stride)
        with code.loop():
            ways = self._choose(self.size, code.load(size))
            code.leave_if(code.lt(code.load(left), ways))
            code.put(left, code.sub(code.load(left), ways))
            code.put(size, code.add(code.load(size), 1))
        subset, position = code.variable(0, 0, self.among.mask), code.variable(self.size, 0, self.size.hi)
        with code.loop():
            code.leave_if(code.eq(code.load(size), 0))
            lower = code.max(code.sub(code.load(position), 1), 0)
            code.put(position, lower)
            ways = self._choose(lower, code.load(size))
            with code.when(code.le(ways, code.load(left))):
                code.put(left, code.sub(code.load(left), ways))
                code.put(size, code.sub(code.load(size), 1))
                code.put(subset, code.union(code.load(subset), code.bit(code.nth(self.among, lower))))
        return code.load(subset)
