"""Counts the subsets of a set, and finds the k-th."""

from __future__ import annotations

from functools import reduce
from math import comb

from rulespec_interpreter.graph import limits
from rulespec_interpreter.lowered import SomeSubset, Value
from rulespec_interpreter.lowering.code import Code, lift

PLENTY = limits.CHOICES + 1  # counts stop here, where they are refused anyway


_MOST_UNROLLED_SIZES = 4


class Subsets:
    """Subsets in order of size, and within a size by the combinatorial number system."""

    def __init__(self, code: Code, among: Value, least: Value, most: Value) -> None:
        self.code = code
        self.among = among
        self.size = code.count(among)
        self.least = code.max(least, 0)
        self.most = code.min(most, self.size)
        self.largest = max(self.most.hi, 0)
        self.stride = self.size.hi + 1
        self.ways = [min(comb(n, k), PLENTY) for k in range(self.largest + 1) for n in range(self.stride)]

    def _choose(self, n: Value, k: Value) -> Value:
        code = self.code
        return code.table(self.ways, code.add(code.mul(code.known(k, 0, self.largest), self.stride), n))

    def count(self) -> Value:
        code = self.code
        if self.largest - self.least.lo < _MOST_UNROLLED_SIZES:
            sizes = [lift(size) for size in range(self.least.lo, self.largest + 1)]
            counts = (
                code.select(
                    code.both(code.le(self.least, size), code.le(size, self.most)), self._choose(self.size, size), 0
                )
                for size in sizes
            )
            return code.min(reduce(code.add, counts, lift(0)), PLENTY)
        total = code.variable(0, 0, PLENTY)
        size = code.variable(self.least, 0, self.least.hi + self.stride)
        with code.loop():
            code.leave_if(code.lt(self.most, code.load(size)))
            code.put(total, code.min(code.add(code.load(total), self._choose(self.size, code.load(size))), PLENTY))
            code.put(size, code.add(code.load(size), 1))
        return code.load(total)

    def nth(self, ticket: Value) -> Value:
        code = self.code
        left = code.variable(ticket, 0, ticket.hi)
        size = code.variable(self.least, 0, self.least.hi + self.stride)
        with code.loop():
            ways = self._choose(self.size, code.load(size))
            code.leave_if(code.lt(code.load(left), ways))
            code.put(left, code.sub(code.load(left), ways))
            code.put(size, code.add(code.load(size), 1))
        subset = code.variable(0, 0, self.among.mask)
        position = code.variable(self.size, 0, self.size.hi)
        with code.loop(SomeSubset(subset, self.among, self.least, self.most)):
            code.leave_if(code.eq(code.load(size), 0))
            lower = code.max(code.sub(code.load(position), 1), 0)
            code.put(position, lower)
            ways = self._choose(lower, code.load(size))
            with code.when(code.le(ways, code.load(left))):
                code.put(left, code.sub(code.load(left), ways))
                code.put(size, code.sub(code.load(size), 1))
                code.put(subset, code.union(code.load(subset), code.bit(code.nth(self.among, lower))))
        return code.load(subset)

    def _lowest(self, size: Value) -> Value:
        """The first subset of a size, or all the members if there are too few."""
        code = self.code
        return code.either(
            code.lt(size, self.size),
            lambda: code.both(self.among, code.below(code.nth(self.among, size))),
            lambda: self.among,
        )

    def first(self) -> Value:
        return self._lowest(self.least)

    def following(self, subset: Value) -> Value:
        """The next in order, which is much cheaper than finding it by its number."""
        code = self.code
        lowest_bit = code.without(subset, code.rest(subset))
        # Adding carries the lowest run of members up one place, across the bits that are not members.
        padded = code.union(subset, code.without((1 << self.among.mask.bit_length()) - 1, self.among))
        carried = code.both(code.add(padded, lowest_bit), self.among)
        size = code.add(code.count(subset), code.eq(carried, 0))
        return code.union(carried, self._lowest(code.max(code.sub(size, code.count(carried)), 0)))
