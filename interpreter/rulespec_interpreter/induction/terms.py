"""Integers that depend on unknowns. Terms are simplified as they are made, and no term is made twice.

Every operation is total, and a term's range holds whatever the unknowns are. Sums are kept flat, so that what one step
adds and takes away cancels before the solver sees it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

_FEW_PARTS = 3


class Unsupported(Exception):
    """The program has something that no encoding is known for, so nothing can be proved."""


class Term:
    """Lies in `lo..hi`. If it is never negative it has no bit outside `mask`, and one at most if it `is_single`."""

    __slots__ = ("age", "args", "data", "hi", "is_single", "lo", "mask", "op")

    def __init__(self, op: str, args: tuple[Term, ...], data: Any, lo: int, hi: int, mask: int, age: int) -> None:
        self.op = op
        self.args = args
        self.data = data
        self.age = age
        self.lo = lo
        self.hi = hi
        self.mask = mask
        self.is_single = mask & (mask - 1) == 0

    @property
    def is_const(self) -> bool:
        return self.op == "const"

    @property
    def is_truth(self) -> bool:
        return self.lo >= 0 and self.hi <= 1


Weights = dict[Term, int]


class Terms:
    """`theorems` are truths that hold whenever each unknown has the value that it stands for."""

    def __init__(self) -> None:
        self._made: dict[Any, Term] = {}
        self._totals: dict[Term, tuple[Weights, Weights, int]] = {}  # by the newest of the parts
        self.theorems: list[Term] = []
        self.no = self.const(0)
        self.yes = self.const(1)

    def __len__(self) -> int:
        return len(self._made)

    def const(self, number: int) -> Term:
        term = self._made.get(number)
        if term is None:
            number = int(number)
            term = self._made[number] = Term("const", (), None, number, number, max(number, -1), len(self._made))
        return term

    def make(self, op: str, args: tuple[Term, ...], lo: int, hi: int, mask: int = -1, data: Any = None) -> Term:
        if lo >= 0:
            mask &= (1 << hi.bit_length()) - 1
            hi = min(hi, mask)
        if lo == hi:
            return self.const(lo)
        key = (op, args, data)
        term = self._made.get(key)
        if term is None:
            term = self._made[key] = Term(op, args, data, lo, hi, mask if lo >= 0 else -1, len(self._made))
        return term

    def unknown(self, lo: int, hi: int, mask: int = -1) -> Term:
        return self.make("unknown", (), lo, hi, mask, len(self._made))

    def _narrowed(self, term: Term, lo: int, hi: int) -> Term:
        if not term.is_const and lo < hi:
            term.lo = max(term.lo, lo)
            term.hi = min(term.hi, hi)
            if term.lo >= 0:
                term.mask &= (1 << term.hi.bit_length()) - 1
        return self.const(lo) if lo == hi else term

    def _single_if(self, is_single: bool, term: Term) -> Term:
        term.is_single |= is_single
        return term

    # Sums

    def weights(self, term: Term) -> tuple[Weights, int]:
        if term.op == "sum":
            return dict(zip(term.args, term.data[0], strict=True)), term.data[1]
        if term.op == "not":
            return {term.args[0]: -1}, 1
        return ({}, term.lo) if term.is_const else ({term: 1}, 0)

    def weighted(self, parts: Iterable[tuple[Term, int]], constant: int = 0) -> Term:
        flat: Weights = {}
        for part, factor in parts:
            weights, offset = self.weights(part)
            constant += factor * offset
            for atom, weight in weights.items():
                flat[atom] = flat.get(atom, 0) + factor * weight
        if not self._totals.keys().isdisjoint(flat):
            constant += self._use_totals(flat)
        # The oldest and largest go first, so that a sum after a step shares its adders with the one before.
        atoms = sorted((atom for atom in flat if flat[atom]), key=lambda atom: (atom.is_truth, atom.age))
        factors = tuple(flat[atom] for atom in atoms)
        if (factors, constant) == ((1,), 0):
            return atoms[0]
        if (factors, constant) == ((-1,), 1) and atoms[0].is_truth:
            return self.negate(atoms[0])
        lo = constant + sum(min(flat[atom] * atom.lo, flat[atom] * atom.hi) for atom in atoms)
        hi = constant + sum(max(flat[atom] * atom.lo, flat[atom] * atom.hi) for atom in atoms)
        return self.make("sum", tuple(atoms), lo, hi, data=(factors, constant))

    def note_total(self, parts: Sequence[Term], total: Term) -> None:
        """The parts add up to the total, whatever the unknowns are. From now on it stands for them in any sum."""
        difference, offset = self.weights(self.sub(self.add(*parts), total))
        own = {atom: weight for atom, weight in difference.items() if atom not in self.weights(total)[0]}
        if len(own) >= _FEW_PARTS:
            self._totals.setdefault(max(own, key=lambda atom: atom.age), (own, difference, offset))

    def _use_totals(self, flat: Weights) -> int:
        """Takes away sums that are known to be zero, and gives what that adds to the constant."""
        added = 0
        tried = set[Term]()
        while untried := [atom for atom in flat if atom in self._totals and atom not in tried]:
            newest = max(untried, key=lambda atom: atom.age)
            tried.add(newest)
            own, difference, offset = self._totals[newest]
            times = flat[newest] // own[newest]
            if all(flat.get(atom) == times * weight for atom, weight in own.items()):
                added -= times * offset
                for atom, weight in difference.items():
                    flat[atom] = flat.get(atom, 0) - times * weight
        return added

    def add(self, *parts: Term) -> Term:
        return self.weighted([(part, 1) for part in parts])

    def sub(self, a: Term, b: Term) -> Term:
        return self.weighted([(a, 1), (b, -1)])

    def mul(self, a: Term, b: Term) -> Term:
        for one, other in ((a, b), (b, a)):
            if one.is_const:
                return self.weighted([(other, one.lo)])
        corners = [x * y for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
        return self.make("mul", (a, b), min(corners), max(corners))

    def min(self, a: Term, b: Term) -> Term:
        return self._narrowed(self.select(self.le(a, b), a, b), min(a.lo, b.lo), min(a.hi, b.hi))

    def max(self, a: Term, b: Term) -> Term:
        return self._narrowed(self.select(self.le(b, a), a, b), max(a.lo, b.lo), max(a.hi, b.hi))

    def clamp(self, term: Term, lo: int, hi: int) -> Term:
        return self.min(self.max(term, self.const(lo)), self.const(hi))

    # Truths

    def _cancelled(self, a: Term, b: Term) -> tuple[Term, Term]:
        """Two terms that differ by as much, with nothing in common."""
        if a.op != "sum" and b.op != "sum":
            return a, b
        (left, left_offset) = self.weights(a)
        (right, right_offset) = self.weights(b)
        if not right:
            return self.weighted(left.items()), self.const(right_offset - left_offset)
        if not left:
            return self.const(left_offset - right_offset), self.weighted(right.items())
        return (a, b) if left.keys().isdisjoint(right) else self._cancelled(self.sub(a, b), self.no)

    def le(self, a: Term, b: Term) -> Term:
        if a is not b and a.hi > b.lo and a.lo <= b.hi:
            a, b = self._cancelled(a, b)
        if a is b or a.hi <= b.lo or a.lo > b.hi:
            return self.const(a is b or a.hi <= b.lo)
        if a.is_const:
            return self.negate(self.le(b, self.const(a.lo - 1)))
        return self.eq(a, b) if b.is_const and b.lo == a.lo else self.make("le", (a, b), 0, 1)

    def lt(self, a: Term, b: Term) -> Term:
        return self.negate(self.le(b, a))

    def eq(self, a: Term, b: Term) -> Term:
        if a.hi >= b.lo and a.lo <= b.hi:
            a, b = self._cancelled(a, b)
        if a is b or a.hi < b.lo or a.lo > b.hi:
            return self.const(a is b)
        if a.is_const or (b.age < a.age and not b.is_const):
            a, b = b, a
        if a.is_truth and b.is_const:
            return a if b.lo else self.negate(a)
        return self.make("eq", (a, b), 0, 1)

    def ne(self, a: Term, b: Term) -> Term:
        return self.negate(self.eq(a, b))

    def truth(self, term: Term) -> Term:
        return term if term.is_truth else self.ne(term, self.no)

    def negate(self, term: Term) -> Term:
        if term.is_const:
            return self.const(not term.lo)
        return term.args[0] if term.op == "not" else self.make("not", (self.truth(term),), 0, 1)

    def all(self, *truths: Term) -> Term:
        open_ = dict.fromkeys(truth for truth in map(self.truth, truths) if truth is not self.yes)
        if self.no in open_ or any(truth.op == "not" and truth.args[0] in open_ for truth in open_):
            return self.no
        return self.make("all", tuple(open_), 0, 1) if len(open_) > 1 else next(iter(open_), self.yes)

    def any(self, *truths: Term) -> Term:
        return self.negate(self.all(*map(self.negate, truths)))

    def implies(self, premise: Term, conclusion: Term) -> Term:
        return self.any(self.negate(premise), conclusion)

    # Choices

    def select(self, test: Term, a: Term, b: Term) -> Term:
        test = self.truth(test)
        if test.op == "not":
            test, a, b = test.args[0], b, a
        a = a.args[1] if a.op == "select" and a.args[0] is test else a
        b = b.args[2] if b.op == "select" and b.args[0] is test else b
        if test.is_const or a is b:
            return a if test.lo else b
        if a.is_truth and b is self.no:
            return self.all(test, a)
        lo, hi = min(a.lo, b.lo), max(a.hi, b.hi)
        if "sum" in (a.op, b.op):
            (left, _) = self.weights(a)
            (right, _) = self.weights(b)
            if shared := [(atom, weight) for atom, weight in left.items() if right.get(atom) == weight]:
                common = self.weighted(shared)
                a, b = self.sub(a, common), self.sub(b, common)
                if a.is_const and b.is_const:
                    return self._narrowed(self.weighted([(common, 1), (test, a.lo - b.lo)], b.lo), lo, hi)
                return self._narrowed(self.add(common, self.select(test, a, b)), lo, hi)
        return self._single_if(a.is_single and b.is_single, self.make("select", (test, a, b), lo, hi, a.mask | b.mask))

    def pick(self, index: Term, items: Sequence[Term]) -> Term:
        """An item, or the last for an index that has none."""
        first = max(index.lo, 0)
        possible = list(items[first : max(index.hi + 1, 0)])
        if index.lo < 0 or index.hi >= len(items):
            possible.append(items[-1])
        if len(set(possible)) == 1:
            return possible[0]
        if len(possible) == 2:
            return self.select(self.eq(index, self.const(first)), *possible)
        lo = min(item.lo for item in possible)
        hi = max(item.hi for item in possible)
        picked = self.make("pick", (index, *possible), lo, hi, reduce(or_, [item.mask for item in possible]), first)
        return self._single_if(all(item.is_single for item in possible), picked)
