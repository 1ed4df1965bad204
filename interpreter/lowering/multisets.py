"""Counts the subsets of a set that has equal copies in it, and finds the k-th."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from interpreter.lowered import Register, Value
from interpreter.lowering.code import Code, Operand, lift
from interpreter.lowering.subsets import PLENTY


class Multisets:
    """The members stand in runs of equal copies, which begin at `firsts`. A subset takes the lowest of each run.

    The order is that of `Subsets`. A table has the ways to take so many members from the first so many runs.
    """

    def __init__(self, code: Code, among: Value, firsts: Value, most_runs: int, least: Value, most: Value) -> None:
        self.code, self.among, self._firsts = code, among, firsts
        self._least, self._most = code.max(least, 0), code.min(most, code.count(among))
        self._largest, self._most_runs = max(self._most.hi, 0), most_runs
        self._table = Register("ways", 0, PLENTY, size=(most_runs + 1) * (self._largest + 1))
        self._runs = code.known(code.count(firsts), 0, most_runs)
        self._fill_table()
        total = code.variable(0, 0, PLENTY)
        with self._sizes(self._least) as size:
            code.put(total, code.min(code.add(code.load(total), self._ways(self._runs, size)), PLENTY))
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

    def _fill_table(self) -> None:
        code, among = self.code, self.among
        with self._sizes(lift(0)) as size:
            code.put(self._table, code.eq(size, 0), self._entry(0, size))
        counted = code.variable(0, 0, self._most_runs)
        with code.each(self._firsts) as first:
            runs, onward = code.load(counted), code.without(among, code.below(first))
            later = code.without(code.both(onward, self._firsts), code.bit(first))
            run = code.either(
                code.any(later), lambda: code.both(onward, code.below(code.lowest(later))), lambda: onward
            )
            self._fill_row(runs, code.count(run))
            code.put(counted, code.add(runs, 1))

    def _fill_row(self, runs: Value, copies: Value) -> None:
        """One more run gives from none to all of its copies, so each entry is the sum of a window of the last row."""
        code = self.code
        window = code.variable(0, 0, PLENTY * (self._largest + 1))
        with self._sizes(lift(0)) as size:
            behind = code.sub(code.sub(size, copies), 1)
            dropped = code.either(code.le(0, behind), lambda: self._ways(runs, behind), lambda: 0)
            ways = code.known(code.sub(code.add(code.load(window), self._ways(runs, size)), dropped), 0, window.hi)
            code.put(window, ways)
            code.put(self._table, code.min(ways, PLENTY), self._entry(code.add(runs, 1), size))

    def count(self) -> Value:
        return self._count

    def nth(self, ticket: Value) -> Value:
        code, among = self.code, self.among
        left, wanted = code.variable(ticket, 0, ticket.hi), code.variable(0, 0, self._largest)
        with self._sizes(self._least) as size:
            code.put(wanted, size)
            self._skip(left, self._ways(self._runs, size))
        subset, waiting = code.variable(0, 0, among.mask), code.variable(among, 0, among.mask)
        with code.loop():
            code.leave_if(code.eq(code.load(wanted), 0))
            remaining = code.load(waiting)
            firsts = code.both(remaining, self._firsts)
            earlier = code.both(remaining, code.below(code.max(code.last(firsts), 0)))
            code.put(waiting, earlier)
            earlier_runs = code.sub(code.count(firsts), 1)
            with code.each(code.without(remaining, earlier)) as copy:
                self._skip(left, self._ways(earlier_runs, code.load(wanted)))
                code.put(subset, code.union(code.load(subset), code.bit(copy)))
                code.put(wanted, code.sub(code.load(wanted), 1))
        return code.load(subset)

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
