"""Lowers the choices of one action: how many there are, and which is the k-th, without listing them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Action, Pick
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.component_layouts import Components
from rulespec_interpreter.lowering.copies import distinct, find_by_place
from rulespec_interpreter.lowering.equal_copies import Merge
from rulespec_interpreter.lowering.moves import moves_by_offset
from rulespec_interpreter.lowering.multisets import Multisets, takes_the_lowest
from rulespec_interpreter.lowering.subsets import PLENTY, Subsets
from rulespec_interpreter.lowering.values import Values

_MOST_NOTED = 4096  # counts, in one search


@dataclass
class Ways:
    """The ways to make some picks. `nth` gives the value of each pick, for a ticket below the count."""

    count: Value
    nth: Callable[[Value], list[Value]]
    members: Value | None = None  # the set itself, where one member of it is picked


def _is_unbounded(part: Expr) -> bool:
    return part.op is Op.READ and part.data.highest == limits.LARGEST_NUMBER


class ActionChoices:
    def __init__(self, values: Values, action: Action, allowed: Value, merges: dict[Pick, Merge]) -> None:
        self.values = values
        self.code = values.code
        self.picks = action.picks
        self._merges = merges
        self.numbered_by_offset: set[Pick] = set()
        for condition in action.conditions:
            allowed = self._given(allowed, condition, 0)
        self._ways = self._all(self.picks, allowed) if self.picks else Ways(allowed, lambda _: [])
        self.count = self._ways.count
        self.members = self._ways.members

    def as_ticket(self, number: Value) -> Value:
        """A number that is known to be below the count."""
        return self.code.known(number, 0, max(self.count.hi - 1, 0))

    def picks_of(self, ticket: Value) -> list[Value]:
        return self._ways.nth(ticket)

    def take(self, ticket: Value) -> None:
        for pick, picked in zip(self.picks, self.picks_of(ticket), strict=True):
            self.values.assign(pick.local, picked)

    def _given(self, allowed: Value, expr: Expr, otherwise: int) -> Value:
        return self.code.either(allowed, lambda: self.values.value(expr), lambda: otherwise)

    def _all(self, picks: list[Pick], allowed: Value) -> Ways:
        code = self.code
        (first, *rest) = picks
        ways = self._one(first, allowed)
        if not rest:
            return ways
        if not any(self._depends_on(first.local, pick) for pick in rest):
            others = self._all(rest, code.any(ways.count))

            def nth(ticket: Value) -> list[Value]:
                each = code.max(others.count, 1)
                return ways.nth(code.div(ticket, each)) + others.nth(code.mod(ticket, each))

            return Ways(code.min(code.mul(ways.count, others.count), PLENTY), nth)
        if ways.members and len(rest) == 1 and rest[0].sizes is None and not self._running_by_place(rest[0]):
            moves = moves_by_offset(self.values, first.local, ways.members, rest[0].among)
            if moves:
                self.numbered_by_offset.add(first)
            return self._by_offset(moves) if moves else self._by_rows(first, ways.members, rest[0])
        return self._by_search(first, ways, rest)

    def _depends_on(self, earlier: Local, pick: Pick) -> bool:
        sets_apart = pick in self._merges and earlier in self._merges[pick].by_references
        return sets_apart or any(earlier in expr.free for expr in pick.inputs())

    def _running_by_place(self, pick: Pick) -> Components | None:
        return self.values.components(pick.among) if pick in self._merges and self._merges[pick].runs_by_place else None

    def _distinct(self, pick: Pick, among: Value) -> Value:
        merge = self._merges.get(pick)
        return among if merge is None else distinct(self.values, pick.local.type.of, merge, among)

    def _of_a_long_range(self, pick: Pick, allowed: Value) -> Ways | None:
        """A range up to a number with no limit is counted without its set, which would be as wide as sets can be."""
        code, values = self.code, self.values
        if pick.sizes or pick.among.op is not Op.RANGE or not any(map(_is_unbounded, pick.among.walk())):
            return None
        lowest = self._given(allowed, pick.among.args[0], 1)
        highest = self._given(allowed, pick.among.args[1], 0)
        count = values.size_of_range(lowest, highest, pick.among.at)
        span = values.ranges.floor, min(highest.hi, limits.LARGEST_SET_MEMBER)
        return Ways(count, lambda k: [code.known(code.add(lowest, k), *span)])

    def _one(self, pick: Pick, allowed: Value) -> Ways:
        if ways := self._of_a_long_range(pick, allowed):
            return ways
        code = self.code
        among = self._given(allowed, pick.among, 0)
        if pick.sizes is None:
            among = self._distinct(pick, among)
            if components := self._running_by_place(pick):
                return Ways(
                    code.count(among), lambda k: [find_by_place(components, among, k, lambda _: lift(1))[0]], among
                )
            return Ways(code.count(among), lambda k: [self.values.member(code.nth(among, k), pick.local.type)], among)
        sizes = self._given(allowed, pick.sizes[0], 1), self._given(allowed, pick.sizes[1], 0)
        if pick.condition:
            return self._meeting(Subsets(code, among, *sizes), pick, pick.condition)
        subsets: Subsets | Multisets
        if pick in self._merges:
            most_runs = min(self._merges[pick].most_groups(pick.local.type.of), among.mask.bit_count())
            subsets = Multisets(code, among, self._distinct(pick, among), most_runs, *sizes)
        else:
            subsets = Subsets(code, among, *sizes)
        return Ways(subsets.count(), lambda k: [subsets.nth(k)])

    def _meeting(self, subsets: Subsets, pick: Pick, condition: Expr) -> Ways:
        """The subsets that meet a condition, found by trying each."""
        code = self.code
        count = subsets.count()
        code.require(code.le(count, limits.CHOICES), FaultSite(Trouble.TOO_MANY_CHOICES, pick.at, pick.local.name))
        firsts = self._distinct(pick, subsets.among)

        def is_no_repeat(subset: Value) -> Value:
            return takes_the_lowest(code, subsets.among, firsts, subset) if pick in self._merges else lift(1)

        def scan(wanted: Value) -> tuple[Value, Value]:
            """Stops after the wanted match, or at the end. Gives the matches so far, and the last subset tried."""
            matches = code.variable(0, 0, count.hi)
            position = code.variable(0, 0, PLENTY)
            tried = code.variable(subsets.first(), 0, subsets.among.mask)
            with code.loop():
                code.leave_if(code.le(count, code.load(position)))
                with code.when(is_no_repeat(code.load(tried))), self.values.binding(pick.local, code.load(tried)):
                    code.put(matches, code.add(code.load(matches), self.values.value(condition)))
                code.leave_if(code.lt(wanted, code.load(matches)))
                code.put(tried, subsets.following(code.load(tried)))
                code.put(position, code.add(code.load(position), 1))
            return code.load(matches), code.load(tried)

        return Ways(scan(lift(PLENTY))[0], lambda k: [scan(k)[1]])

    def _by_offset(self, moves: dict[int, Value]) -> Ways:
        """Moves from cell to cell, as a set of origins for each offset. There is no loop and no branch."""
        code = self.code
        starts = [lift(0)]
        for origins in moves.values():
            starts.append(code.add(starts[-1], code.count(origins)))

        def nth(ticket: Value) -> list[Value]:
            found: list[Value] = []
            for start, (offset, origins) in zip(starts, moves.items(), strict=False):
                row = [start, lift(offset), origins]
                reached = code.le(start, ticket)
                found = [code.select(reached, new, old) for new, old in zip(row, found or row, strict=True)]
            start, by, origins = found
            origin = code.nth(origins, code.known(code.sub(ticket, start), 0, ticket.hi))
            last = max(offset + one.mask.bit_length() - 1 for offset, one in moves.items())
            return [origin, code.known(code.add(origin, by), 0, last)]

        return Ways(starts[-1], nth)

    def _by_rows(self, first: Pick, among: Value, second: Pick) -> Ways:
        """Counting notes what can follow each first pick, so that finding a choice works nothing out again."""
        code, values = self.code, self.values
        rows = Register("rows", 0, 0, size=max(among.mask.bit_length(), 2))

        def count_row(position: Value) -> Value:
            row = self._distinct(second, values.value(second.among))
            rows.hi |= row.mask
            code.put(rows, row, position)
            return code.count(row)

        count = code.min(values.fold(among, first.local, second.among, count_row, code.add, 0), PLENTY)

        def find_row(ticket: Value) -> tuple[Value, Value]:
            if components := self._running_by_place(first):
                return find_by_place(components, among, ticket, lambda one: code.count(code.load(rows, one)))
            left = code.variable(ticket, 0, ticket.hi)
            waiting = code.variable(among, 0, among.mask)
            with code.loop():
                remaining = code.load(waiting)
                here = code.count(code.load(rows, code.lowest(remaining)))
                code.leave_if(code.lt(code.load(left), here))
                code.put(left, code.sub(code.load(left), here))
                code.put(waiting, code.rest(remaining))
            return code.lowest(code.both(code.load(waiting), among.mask)), code.load(left)

        def nth(ticket: Value) -> list[Value]:
            position, left = find_row(ticket)
            following = code.nth(code.load(rows, position), left)
            return [values.member(position, first.local.type), values.member(following, second.local.type)]

        return Ways(count, nth)

    def _by_search(self, first: Pick, ways: Ways, rest: list[Pick]) -> Ways:
        """Counts what can follow each first pick. To find a choice, it reads those counts or, of many, counts again."""
        code, values = self.code, self.values

        def following(picked: Value) -> Value:
            with values.binding(first.local, picked):
                return self._all(rest, lift(1)).count

        counts = Register("counts", 0, 0, max(ways.count.hi, 2)) if ways.count.hi <= _MOST_NOTED else None

        def in_counts(position: Register) -> Value:
            return code.known(code.load(position), 0, max(ways.count.hi - 1, 0))

        total = code.variable(0, 0, PLENTY)
        position = code.variable(0, 0, PLENTY)
        with code.loop(), values.repeating(ways.count.hi, first.at):
            code.leave_if(code.le(ways.count, code.load(position)))
            here = following(*ways.nth(code.load(position)))
            if counts:
                counts.hi = here.hi
                code.put(counts, here, in_counts(position))
            code.put(total, code.min(code.add(code.load(total), here), PLENTY))
            code.put(position, code.add(code.load(position), 1))

        def nth(ticket: Value) -> list[Value]:
            left = code.variable(ticket, 0, ticket.hi)
            position = code.variable(0, 0, PLENTY)
            with code.loop():
                here = code.load(counts, in_counts(position)) if counts else following(*ways.nth(code.load(position)))
                code.leave_if(code.lt(code.load(left), here))
                code.put(left, code.sub(code.load(left), here))
                code.put(position, code.add(code.load(position), 1))
            (picked,) = ways.nth(code.load(position))
            with values.binding(first.local, picked):
                return [picked, *self._all(rest, lift(1)).nth(code.load(left))]

        return Ways(code.load(total), nth)
