"""Counts the subsets of a set that has equal copies in it, and finds the k-th."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import comb

from rulespec_interpreter.lowered import Register, SomeSubset, Value
from rulespec_interpreter.lowering.code import Code, Operand, lift
from rulespec_interpreter.lowering.subsets import PLENTY

_MOST_UNROLLED_SIZES = 5


class _Row:
    """A count for each size of subset. A few have a register each, which is faster than an array."""

    def __init__(self, code: Code, largest: int, for_no_members: int) -> None:
        self._code = code
        is_array = largest > _MOST_UNROLLED_SIZES
        self._array = Register("ways", 0, PLENTY, size=largest + 1) if is_array else None
        self._each = [Register("ways", 0, PLENTY) for _ in range(0 if is_array else largest + 1)]
        self[lift(0)] = lift(for_no_members)

    def __getitem__(self, size: Value) -> Value:
        return self._code.load(self._array, size) if self._array else self._code.load(self._each[size.lo])

    def __setitem__(self, size: Value, ways: Value) -> None:
        if self._array:
            self._code.put(self._array, ways, size)
        else:
            self._code.put(self._each[size.lo], ways)


class Multisets:
    """The members stand in runs of equal copies, which begin at `firsts`. A subset takes the lowest of each run.

    The order is that of `Subsets`. A table has the ways to take so many members from the first so many runs.
    """

    def __init__(self, code: Code, among: Value, firsts: Value, most_runs: int, least: Value, most: Value) -> None:
        self.code = code
        self.among = among
        self._firsts = firsts
        self._least = code.max(least, 0)
        self._most = code.min(most, code.count(among))
        self._largest = max(self._most.hi, 0)
        self._most_runs = most_runs
        self._table = Register("ways", 0, PLENTY, size=(most_runs + 1) * (self._largest + 1))
        self._runs = code.known(code.count(firsts), 0, most_runs)
        ways = self._fill_table()
        total = code.variable(code.both(code.eq(self._least, 0), code.le(0, self._most)), 0, PLENTY)
        for size in self._each_size():
            allowed = code.select(code.both(code.le(self._least, size), code.le(size, self._most)), ways[size], 0)
            code.put(total, code.min(code.add(code.load(total), allowed), PLENTY))
        self._count = code.load(total)

    def _entry(self, runs: Operand, size: Value) -> Value:
        code = self.code
        row = code.mul(code.known(lift(runs), 0, self._most_runs), self._largest + 1)
        return code.add(row, code.known(size, 0, self._largest))

    def _ways(self, runs: Value, size: Value) -> Value:
        return self.code.load(self._table, self._entry(runs, size))

    @contextmanager
    def _sizes(self, least: Value) -> Iterator[Value]:
        code = self.code
        coming = code.variable(least, 0, max(least.hi, self._largest + 1))
        with code.loop():
            size = code.load(coming)
            code.leave_if(code.lt(self._most, size))
            code.put(coming, code.add(size, 1))
            yield size

    def _each_size(self) -> Iterator[Value]:
        """From the largest down to 1. A few are written out, and more are the counter of a loop."""
        if self._largest <= _MOST_UNROLLED_SIZES:
            yield from map(lift, range(self._largest, 0, -1))
            return
        with self._sizes(lift(1)) as step:
            yield self.code.known(self.code.add(self.code.sub(self._most, step), 1), 1, self._largest)

    def _fill_table(self) -> _Row:
        """Goes up through the members, with the ways so far for each size, and those that take the latest member."""
        code = self.code
        ways = _Row(code, self._largest, for_no_members=1)
        taking = _Row(code, self._largest, for_no_members=0)
        for size in self._each_size():
            ways[size] = taking[size] = lift(0)
        runs = code.variable(0, 0, self._most_runs)
        can_be_plenty = comb(self.among.mask.bit_count() + self._largest, self._largest) > PLENTY

        def note_row() -> None:
            code.put(self._table, 1, self._entry(code.load(runs), lift(0)))
            for size in self._each_size():
                code.put(self._table, ways[size], self._entry(code.load(runs), size))

        with code.each(self.among) as member:
            is_first = code.has(self._firsts, member)
            with code.when(is_first):
                note_row()
                code.put(runs, code.add(code.load(runs), 1))
            for size in self._each_size():
                smaller = code.sub(size, 1)
                taking[size] = code.select(is_first, ways[smaller], taking[smaller])
                more = code.add(ways[size], taking[size])
                ways[size] = code.min(more, PLENTY) if can_be_plenty else code.known(more, 0, PLENTY)
        note_row()
        return ways

    def count(self) -> Value:
        return self._count

    def nth(self, ticket: Value) -> Value:
        code, among = self.code, self.among
        left = code.variable(ticket, 0, ticket.hi)
        wanted = code.variable(0, 0, self._largest)
        with self._sizes(self._least) as size:
            code.put(wanted, size)
            self._skip(left, self._ways(self._runs, size))
        subset = code.variable(0, 0, among.mask)
        runs = code.variable(self._runs, 0, self._most_runs)
        with code.loop(SomeSubset(subset, among, self._least, self._most)):
            code.leave_if(code.eq(code.load(wanted), 0))
            earlier_runs = code.max(code.sub(code.load(runs), 1), 0)
            code.put(runs, earlier_runs)
            is_taken_from = code.le(self._ways(earlier_runs, code.load(wanted)), code.load(left))
            with code.when(is_taken_from), code.each(self._from_run(earlier_runs)) as copy:
                self._skip(left, self._ways(earlier_runs, code.load(wanted)))
                code.put(subset, code.union(code.load(subset), code.bit(copy)))
                code.put(wanted, code.sub(code.load(wanted), 1))
        return code.load(subset)

    def _from_run(self, number: Value) -> Value:
        return self.code.without(self.among, self.code.below(self.code.nth(self._firsts, number)))

    def _skip(self, left: Register, ways: Value) -> None:
        """Leaves the loop if the ticket is among the next so many ways."""
        code = self.code
        code.leave_if(code.lt(code.load(left), ways))
        code.put(left, code.sub(code.load(left), ways))


def takes_the_lowest(code: Code, among: Value, firsts: Value, subset: Value) -> Value:
    """Whether each member begins a run, or follows another member."""
    # Adding carries each member up to the next of `among`, across the bits in between.
    gaps = code.without((1 << among.mask.bit_length()) - 1, among)
    followers = code.both(code.add(code.shift(subset, 1), gaps), among)
    return code.eq(code.without(subset, code.union(firsts, followers)), 0)
