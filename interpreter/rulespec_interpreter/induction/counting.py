"""Counts the members of sets, and encodes the other operations that a solver would choke on if they were spelt out.

A count follows its set through unions and differences. Where that ends, a wide set's count is an unknown, which
theorems tie loosely to its bits. So the solver may consider counts that cannot be, and never misses one that can.
"""

from __future__ import annotations

from collections.abc import Sequence

from rulespec_interpreter.induction.set_terms import SetTerms
from rulespec_interpreter.induction.terms import Term, Unsupported

_FEW_MEMBERS = 16  # a narrower set is counted exactly
_FEW_TO_CHOOSE_FROM = 12
_FEW_DIVIDENDS = 64


class CountingTerms(SetTerms):
    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[tuple[Term, int], Term] = {}
        self._are_traceable: dict[Term, bool] = {}
        self._tied: set[Term] = set()
        self._members: dict[tuple[Term, Term], Term] = {}
        self._divisions: dict[tuple[Term, Term], tuple[Term, Term]] = {}

    def count(self, bits: Term) -> Term:
        if bits.lo < 0:
            raise Unsupported("the count of a set that may be negative")
        count = self._count(bits, bits.mask)
        if bits not in self._tied and not bits.is_const and not bits.is_single:
            self._tied.add(bits)
            self._tie(bits, count)
            self.theorems.append(self.eq(self.le(count, self.yes), self.negate(self.rest(bits))))
        return count

    def _tie(self, bits: Term, count: Term) -> None:
        most = self.const(bits.mask.bit_count())
        self.theorems += [
            self.le(self.no, count),
            self.le(count, most),
            self.eq(self.truth(count), self.truth(bits)),
            self.eq(self.eq(count, most), self.eq(bits, self.const(bits.mask))),
        ]

    def compare_counts(self, a: Term, b: Term) -> None:
        """A part is no larger than the whole, and as large only if it is the whole."""
        for part, whole in ((a, b), (b, a)):
            self.theorems.append(self.implies(self.within(part, whole), self._is_part(part, self.count(part), whole)))

    def _is_part(self, part: Term, count: Term, whole: Term) -> Term:
        total = self._count(whole, whole.mask)
        return self.all(self.le(count, total), self.eq(self.eq(count, total), self.within(whole, part)))

    def _count(self, bits: Term, mask: int) -> Term:
        """Of the members that are in the mask."""
        key = (bits, mask & bits.mask)
        if key not in self._counts:
            self._counts[key] = self._traced(*key)
        return self._counts[key]

    def _traced(self, bits: Term, mask: int) -> Term:
        masked = self.both(bits, self.const(mask))
        if masked.is_const:
            return self.const(masked.lo.bit_count())
        if masked.is_single:
            return self.truth(masked)
        is_narrow = mask.bit_count() <= _FEW_MEMBERS
        # A narrow set is followed only where one member comes or goes.
        is_followed = self.is_traceable(bits) and (
            not is_narrow or any(one.is_single or one.is_const for one in bits.args)
        )
        match bits.op, bits.args:
            case "select", (test, a, b):
                return self.select(test, self._count(a, mask), self._count(b, mask))
            case "pick", (index, *items):
                counts = [self._count(item, mask) for item in items]
                return self.pick(self.sub(index, self.const(bits.data)), counts)
            case "and", (a, b) if (a.is_const or b.is_const) and min(a.lo, b.lo) >= 0:
                return self._count(b if a.is_const else a, mask)
            case "or", (a, b) if is_followed:
                common = self._count(self.both(a, b), mask)
                return self.sub(self.add(self._count(a, mask), self._count(b, mask)), common)
            case "without", (a, b) if is_followed:
                return self.sub(self._count(a, mask), self._count(self.both(a, b), mask))
        if is_narrow:
            count = self.make("count", (masked,), 0, mask.bit_count())
        else:
            count = self.unknown(0, mask.bit_count())
            self._tie(masked, count)
        if bits.op == "and" and is_followed:
            self.theorems += [self._is_part(masked, count, self.both(one, self.const(mask))) for one in bits.args]
        return count

    def is_traceable(self, bits: Term) -> bool:
        """Whether it is made of stored sets and single members, with no shifts and no arithmetic."""
        if bits not in self._are_traceable:
            if bits.lo < 0 or bits.is_single or not bits.args:
                answer = bits.lo >= 0
            elif bits.op in ("select", "pick", "and", "or", "without"):
                sets = bits.args[1:] if bits.op in ("select", "pick") else bits.args
                answer = False not in [self.is_traceable(one) for one in sets]
            else:
                answer = False
            self._are_traceable[bits] = answer
        return self._are_traceable[bits]

    def nth(self, bits: Term, position: Term) -> Term:
        """Of a wide set, any member will do."""
        if (bits, position) not in self._members:
            size = bits.mask.bit_count()
            if size <= _FEW_TO_CHOOSE_FROM or bits.is_const or position.is_const:
                rests = [bits]
                for _ in range(min(position.hi, size)):
                    rests.append(self.rest(rests[-1]))
                member = self.lowest(self.pick(position, rests))
            else:
                member = self.unknown(0, bits.hi.bit_length() - 1)
            exists = self.all(self.le(self.no, position), self.lt(position, self.count(bits)))
            self.theorems.append(self.implies(exists, self.has(bits, member)))
            self._members[bits, position] = member
        return self._members[bits, position]

    def some_subset(self, among: Term, least: Term, most: Term) -> Term:
        subset = self.unknown(0, among.mask, among.mask)
        size = self.count(subset)
        exists = self.all(self.le(least, most), self.le(least, self.count(among)), self.le(self.no, most))
        fits = self.all(self.within(subset, among), self.le(least, size), self.le(size, most))
        self.theorems.append(self.implies(exists, fits))
        self.compare_counts(subset, among)
        return subset

    def divide(self, a: Term, b: Term) -> tuple[Term, Term]:
        """The quotient, rounded down, and the remainder. Dividing by zero may give anything."""
        if b.is_const and b.lo and a.hi - a.lo <= _FEW_DIVIDENDS:
            index = self.sub(a, self.const(a.lo))
            quotients, remainders = zip(*[divmod(one, b.lo) for one in range(a.lo, a.hi + 1)], strict=True)
            return self.table(quotients, index), self.table(remainders, index)
        if (a, b) not in self._divisions:
            reach = max(abs(a.lo), abs(a.hi))
            is_natural = a.lo >= 0 and b.lo >= 0
            quotient = self.unknown(0, reach // max(b.lo, 1)) if is_natural else self.unknown(-reach, reach)
            left = self.unknown(min(b.lo + 1, 0), max(b.hi - 1, 0))
            upward = self.all(self.le(self.no, left), self.lt(left, b))
            downward = self.all(self.le(left, self.no), self.lt(b, left))
            divides = self.all(self.eq(a, self.add(self.mul(quotient, b), left)), self.any(upward, downward))
            self.theorems.append(self.implies(b, divides))
            self._divisions[a, b] = quotient, left
        return self._divisions[a, b]

    def table(self, entries: Sequence[int], index: Term) -> Term:
        if index.is_const and 0 <= index.lo < len(entries):
            return self.const(entries[index.lo])
        return self.pick(index, [self.const(entry) for entry in entries])
