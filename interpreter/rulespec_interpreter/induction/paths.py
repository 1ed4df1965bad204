"""A way through lowered code: when it is taken, and what the registers hold along it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rulespec_interpreter.induction.counting import CountingTerms
from rulespec_interpreter.induction.terms import Term
from rulespec_interpreter.lowered import Register

Contents = dict[Register, tuple[Term, ...]]


class SymbolicPath(NamedTuple):
    guard: Term
    written: Contents

    def taken_if(self, guard: Term) -> SymbolicPath:
        return SymbolicPath(guard, dict(self.written))


class SymbolicMemory:
    """The registers as a step finds them. Those that are not given may hold anything in their range."""

    def __init__(self, terms: CountingTerms, given: Contents, tallies: Collection[Register]) -> None:
        """The sum of each of the `tallies` is followed, since a solver is slow to see what a change does to it."""
        self.terms = terms
        self._tallies = tallies
        self._initial = given

    def anything(self, register: Register) -> tuple[Term, ...]:
        lo, hi = min(register.lo, 0), max(register.hi, 0)  # a dead local holds 0, whatever its range
        return tuple(self.terms.unknown(lo, hi) for _ in range(register.size))

    def read(self, written: Contents, register: Register) -> tuple[Term, ...]:
        if register not in written and register not in self._initial:
            self._initial[register] = self.anything(register)
        return written.get(register) or self._initial[register]

    def write(self, written: Contents, register: Register, index: Term, value: Term) -> None:
        terms = self.terms
        old = self.read(written, register)
        new = list(old)
        if index.is_const:
            if 0 <= index.lo < len(old):
                new[index.lo] = value
        else:
            loaded = terms.pick(index, old)
            for item in range(max(index.lo, 0), min(index.hi + 1, len(old))):
                changed = self._substituted(value, loaded, old[item])
                new[item] = terms.select(terms.eq(index, terms.const(item)), changed, old[item])
            if register in self._tallies:
                is_inside = terms.all(terms.le(terms.no, index), terms.lt(index, terms.const(len(old))))
                terms.note_total(new, terms.add(*old, terms.select(is_inside, terms.sub(value, loaded), terms.no)))
        written[register] = tuple(new)

    def _substituted(self, value: Term, loaded: Term, item: Term) -> Term:
        """Where an entry is changed in place, each entry's new value is put in terms of its own old one."""
        terms = self.terms
        if loaded not in value.args:
            return value
        args = [item if arg is loaded else arg for arg in value.args]
        if value.op == "sum":
            return terms.weighted(zip(args, value.data[0], strict=True), value.data[1])
        rebuild = {"or": terms.union, "and": terms.both, "without": terms.without}.get(value.op)
        return rebuild(*args) if rebuild else value

    def chosen(self, test: Term, then: Contents, otherwise: Contents) -> Contents:
        terms = self.terms
        merged = {**then, **otherwise}
        for register in merged:
            if then.get(register) is not otherwise.get(register):
                one = self.read(then, register)
                other = self.read(otherwise, register)
                merged[register] = tuple(
                    [a if a is b else terms.select(test, a, b) for a, b in zip(one, other, strict=True)]
                )
                if register in self._tallies:
                    terms.note_total(merged[register], terms.select(test, terms.add(*one), terms.add(*other)))
        return merged

    def joined(self, paths: Sequence[SymbolicPath]) -> SymbolicPath:
        """Of paths that exclude one another."""
        written = paths[-1].written
        for path in reversed(paths[:-1]):
            written = self.chosen(path.guard, path.written, written)
        return SymbolicPath(self.terms.any(*[path.guard for path in paths]), written)
