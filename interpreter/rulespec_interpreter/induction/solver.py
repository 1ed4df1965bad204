"""Answers questions about terms. Only the terms that a question depends on become gates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from rulespec_interpreter.induction.circuit import FALSE, TRUE, Circuit, Literal
from rulespec_interpreter.induction.terms import Term, Terms, Unsupported

_MOST_GATES = 700_000

Bits = list[Literal]  # lowest first; the last is the sign


def _width(lo: int, hi: int) -> int:
    return max(max(hi, 0).bit_length(), max(~lo, 0).bit_length()) + 1


def _resized(bits: Bits, width: int) -> Bits:
    return bits[:width] + bits[-1:] * (width - len(bits))


def _constant(number: int, width: int) -> Bits:
    return [TRUE if number >> position & 1 else FALSE for position in range(width)]


def _aligned(a: Bits, b: Bits) -> Iterable[tuple[Literal, Literal]]:
    width = max(len(a), len(b))
    return zip(_resized(a, width), _resized(b, width), strict=True)


class Solver:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._gates = Circuit()
        self._bits: dict[Term, Bits] = {}
        self._matches: dict[tuple[Term, int], Literal] = {}
        self._highest: dict[Term, Bits] = {}

    @property
    def size(self) -> int:
        return self._gates.size

    def require(self, truth: Term) -> None:
        self._gates.require([self.literal(truth)])

    def is_possible(self, truths: Sequence[Term], conflicts: int) -> bool | None:
        """None if so many conflicts did not settle it."""
        assumed = [self.literal(truth) for truth in truths]
        while self._terms.theorems:
            self.require(self._terms.theorems.pop())
        return self._gates.solve(assumed, conflicts)

    def to_blame(self, truths: Sequence[Term]) -> list[int]:
        """After a no: the positions of those that it rests on."""
        positions = {self.literal(truth): position for position, truth in reversed(list(enumerate(truths)))}
        return sorted(positions[literal] for literal in self._gates.core() if literal in positions)

    def value(self, term: Term) -> int:
        """After a yes, of a term that was encoded before the question."""
        if term.is_const:
            return term.lo
        *digits, sign = map(self._gates.holds, self._bits[term])
        return sum(digit << position for position, digit in enumerate(digits)) - (sign << len(digits))

    def literal(self, truth: Term) -> Literal:
        return self.bits(truth)[0]

    def bits(self, term: Term) -> Bits:
        bits = self._bits.get(term)
        if bits is None:
            if self.size > _MOST_GATES:
                raise Unsupported("a step that is too large")
            width = _width(term.lo, term.hi)
            bits = _resized(self._encode(term, width), width)
            if term.lo >= 0:
                bits = [bit if term.mask >> position & 1 else FALSE for position, bit in enumerate(bits)]
            self._bits[term] = bits
        return bits

    def _encode(self, term: Term, width: int) -> Bits:
        gates, args = self._gates, term.args
        match term.op:
            case "const":
                return _constant(term.lo, width)
            case "not":
                return [-self.literal(args[0]), FALSE]
            case "all":
                return [gates.all([self.literal(arg) for arg in args]), FALSE]
            case "eq" if args[1].is_const:
                return [self._matches_number(args[0], args[1].lo), FALSE]
            case "eq":
                pairs = _aligned(self.bits(args[0]), self.bits(args[1]))
                return [-gates.any([gates.differ(a, b) for a, b in pairs]), FALSE]
            case "le":
                return [self._at_most(self.bits(args[0]), self.bits(args[1])), FALSE]
            case "select":
                test = self.literal(args[0])
                return [gates.select(test, a, b) for a, b in _aligned(self.bits(args[1]), self.bits(args[2]))]
            case "and" | "or" | "xor" | "without":
                return self._bitwise(term, width)
            case "unknown":
                return self._unknown(term, width)
            case "sum":
                return self._sum(term)
            case "mul":
                return self._product(self.bits(args[0]), self.bits(args[1]), width)
            case "pick":
                tests = [self._matches_number(args[0], term.data + place) for place in range(len(args) - 2)]
                return self._one_of([*tests, -gates.any(tests)], [self.bits(item) for item in args[1:]], width)
            case "gather":
                return [*[self.literal(arg) for arg in args], FALSE]
            case "has":
                return [self._has(*args), FALSE]
            case "shl" | "shr":
                return self._shifted(term, width)
            case "rest":
                bits = self.bits(args[0])
                return [gates.both(bit, earlier) for bit, earlier in zip(bits, self._any_before(bits), strict=True)]
            case "highest":
                tests = self._which_is_highest(args[0])
                return self._one_of(tests, [_constant(number - 1, width) for number in range(len(tests))], width)
            case "count":
                return self._count([bit for bit in self.bits(args[0]) if bit != FALSE])
        raise Unsupported(f"the term {term.op}")

    def _unknown(self, term: Term, width: int) -> Bits:
        bits = [self._gates.fresh() if term.mask >> position & 1 else FALSE for position in range(width)]
        self._gates.require([self._at_most(_constant(term.lo, width), bits)])
        if term.hi != term.mask:
            self._gates.require([self._at_most(bits, _constant(term.hi, width))])
        return bits

    def _bitwise(self, term: Term, width: int) -> Bits:
        gates = self._gates
        ways: dict[str, Callable[[Literal, Literal], Literal]] = {
            "and": gates.both,
            "or": gates.either,
            "xor": gates.differ,
            "without": lambda a, b: gates.both(a, -b),
        }
        left = self.bits(term.args[0])
        right = self.bits(term.args[1])
        return list(map(ways[term.op], _resized(left, width), _resized(right, width)))

    def _matches_number(self, term: Term, number: int) -> Literal:
        if not term.lo <= number <= term.hi or term.is_const:
            return TRUE if number == term.lo else FALSE
        found = self._matches.get((term, number))
        if found is None:
            args = term.args
            if term.op == "highest":
                tests = self._which_is_highest(args[0])
                found = tests[number + 1] if number + 1 < len(tests) else FALSE
            elif term.op == "sum" and term.data[0] == (1,):
                found = self._matches_number(args[0], number - term.data[1])
            elif term.op == "select" and (args[1].is_const or args[2].is_const):
                then = self._matches_number(args[1], number)
                otherwise = self._matches_number(args[2], number)
                found = self._gates.select(self.literal(args[0]), then, otherwise)
            else:
                bits = self.bits(term)
                found = self._gates.all([bit if number >> place & 1 else -bit for place, bit in enumerate(bits)])
            self._matches[term, number] = found
        return found

    def _at_most(self, a: Bits, b: Bits) -> Literal:
        *digits, signs = _aligned(a, b)
        result = TRUE
        for one, other in [*digits, signs[::-1]]:
            result = self._majority(-one, other, result)
        return result

    def _majority(self, a: Literal, b: Literal, c: Literal) -> Literal:
        gates = self._gates
        for fixed, one, other in ((a, b, c), (b, a, c), (c, a, b)):
            if fixed in (TRUE, FALSE):
                return gates.either(one, other) if fixed == TRUE else gates.both(one, other)
        return gates.select(gates.differ(a, b), c, a)

    def _added(self, a: Bits, b: Bits, width: int, carry: Literal = FALSE) -> Bits:
        gates = self._gates
        total = []
        for one, other in zip(_resized(a, width), _resized(b, width), strict=True):
            total.append(gates.differ(gates.differ(one, other), carry))
            carry = self._majority(one, other, carry) if len(total) < width else FALSE
        return total

    def _sum(self, term: Term) -> Bits:
        factors, constant = term.data
        total = [FALSE]
        lo = 0
        hi = 0
        for atom, factor in zip(term.args, factors, strict=True):
            lo += min(factor * atom.lo, factor * atom.hi)
            hi += max(factor * atom.lo, factor * atom.hi)
            width = _width(lo, hi)
            part = self.bits(atom)
            if abs(factor) > 1:
                part = self._product(part, _constant(abs(factor), width), width)
            if factor < 0:
                total = self._added(total, [-bit for bit in part], width, TRUE)
            else:
                total = self._added(total, part, width)
            if lo >= 0:
                total[-1] = FALSE
        width = _width(lo + constant, hi + constant)
        return self._added(total, _constant(constant, width), width)

    def _product(self, a: Bits, b: Bits, width: int) -> Bits:
        a = _resized(a, width)
        total = [FALSE]
        for position, digit in enumerate(_resized(b, width)):
            if digit != FALSE:
                row = [FALSE] * position + [self._gates.both(digit, bit) for bit in a[: width - position]]
                total = self._added(total, row, width)
        return total

    def _count(self, bits: Bits) -> Bits:
        if len(bits) <= 1:
            return [*bits, FALSE]
        half = len(bits) // 2
        return [*self._added(self._count(bits[:half]), self._count(bits[half:]), len(bits).bit_length()), FALSE]

    def _one_of(self, tests: Bits, items: list[Bits], width: int) -> Bits:
        columns = zip(*[_resized(item, width) for item in items], strict=True)
        return [self._gates.one_of(tests, column) for column in columns]

    def _has(self, bits: Term, member: Term) -> Literal:
        members = self.bits(bits)
        possible = range(max(member.lo, 0), min(member.hi + 1, len(members)))
        return self._gates.any([self._gates.both(self._matches_number(member, one), members[one]) for one in possible])

    def _shifted(self, term: Term, width: int) -> Bits:
        source, by = term.args
        bits = self.bits(source)
        if term.op == "shl" and source.is_truth:
            return [self._gates.both(bits[0], self._matches_number(by, position)) for position in range(width)]
        bits = _resized(bits, max(width, len(bits)))
        for position, digit in enumerate(self.bits(by)):
            gap = [FALSE] * min(1 << position, len(bits))
            moved = (gap + bits)[: len(bits)] if term.op == "shl" else bits[len(gap) :] + gap
            bits = [self._gates.select(digit, new, old) for new, old in zip(moved, bits, strict=True)]
        return bits

    def _any_before(self, bits: Bits) -> Bits:
        found = [FALSE]
        for bit in bits[:-1]:
            found.append(self._gates.either(found[-1], bit))
        return found

    def _which_is_highest(self, term: Term) -> Bits:
        """A test for the empty set, and then one for each member."""
        if term not in self._highest:
            bits = self.bits(term)
            later = [FALSE] * len(bits) if term.is_single else self._any_before(bits[::-1])[::-1]
            tests = [self._gates.both(bit, -above) for bit, above in zip(bits[:-1], later, strict=False)]
            self._highest[term] = [-self._gates.any(bits), *tests]
        return self._highest[term]
