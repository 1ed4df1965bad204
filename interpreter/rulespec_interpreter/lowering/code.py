"""Builds lowered code. Folds constants, tracks ranges, shares repeated work and drops needless checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import FaultSite
from rulespec_interpreter.lowered import (
    MEANINGS,
    Break,
    EachMember,
    Extra,
    If,
    Loop,
    Only,
    Put,
    Raise,
    Register,
    Statement,
    Summary,
    Value,
    flatten,
    nth,
)

Operand = Value | int

# These rely on the condition that guards them, so they may not be computed ahead of it.
_GUARDED = frozenset({"known", "lowest", "nth", "choose"})
_CHEAPER_THAN_A_BRANCH = 40
WORD_BITS = 64
_MOST_UNROLLED_BITS = 64 * WORD_BITS
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "le", "le": "lt"}


@lru_cache(maxsize=65536)
def _const(number: int) -> Value:
    return Value("const", (), int(number), int(number), int(number))


def lift(operand: Operand) -> Value:
    return operand if isinstance(operand, Value) else _const(operand)


@cache
def folder(op: str) -> Callable[..., int]:
    fold: Callable[..., int] = eval(f"lambda a, b=0, c=0: {MEANINGS[op].format(*'abc')}", {"nth": nth})
    return fold


def is_plain(body: list[Statement]) -> bool:
    """Whether the body may be run even where its result is not wanted."""
    return all(isinstance(statement, Value) and statement.op not in _GUARDED for statement in body)


def can_fault(body: list[Statement]) -> bool:
    return any(isinstance(statement, Raise) and not statement.is_a_limit for statement in flatten(body))


def leaving_at_faults(body: list[Statement], has_failed: Register) -> list[Statement]:
    """For the body of a loop, which a fault then only leaves."""
    changed: list[Statement] = []
    for statement in body:
        match statement:
            case Raise():
                changed += [Put(has_failed, lift(0), lift(1)), Break()]
            case If(condition, then, otherwise):
                changed.append(If(condition, *(leaving_at_faults(arm, has_failed) for arm in (then, otherwise))))
            case Loop(inner):
                failed = Value("load", (lift(0),), 0, 1, data=has_failed)
                changed += [Loop(leaving_at_faults(inner, has_failed)), failed, If(failed, [Break()], [])]
            case _:
                changed.append(statement)
    return changed


class Code:
    def __init__(self, faults: list[FaultSite]) -> None:
        self.body: list[Statement] = []
        self.faults = faults
        self._known: dict[tuple[Any, ...], Value] = {}
        self._versions: dict[Register, int] = {}
        self.redirects: dict[Register, Register] = {}  # registers whose loads and puts go to a copy for now
        self._round = 0  # loads are not shared across the top of a loop
        self._emitted = 0
        self._paid = 0  # of those, the operations that earlier pieces of code have answered for
        self._loops = 0
        self._depth = 0

    # Structure

    def emit(self, statement: Statement) -> None:
        self._emitted += 1
        if self._emitted - self._paid > limits.LOWERED_OPERATIONS:
            raise limits.TooLarge("operations, once every rule is written out", limits.LOWERED_OPERATIONS, None)
        self.body.append(statement)

    def begin_another(self) -> None:
        """The limit is on one piece of code, and not on all the questions of a long match."""
        self._paid = self._emitted

    @contextmanager
    def aside(self) -> Iterator[list[Statement]]:
        """Collects statements in a list of their own, for the caller to place."""
        outer = self.body
        known = len(self._known)
        self.body = []
        self._depth = self._depth + 1
        if self._depth > limits.NESTED_CONDITIONS:
            raise limits.TooLarge("conditions inside one another", limits.NESTED_CONDITIONS, None)
        try:
            yield self.body
        finally:
            self.body = outer
            self._depth = self._depth - 1
            while len(self._known) > known:
                self._known.popitem()

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        with self.aside() as body:
            yield
        self.branch(condition, body, [])

    def branch(self, condition: Value, then: list[Statement], otherwise: list[Statement]) -> None:
        if condition.is_const:
            self.body += then if condition.lo else otherwise
        else:
            self.emit(If(condition, then, otherwise))

    @contextmanager
    def only(self, extra: Extra) -> Iterator[None]:
        with self.aside() as body:
            yield
        self.emit(Only(extra, body))

    @contextmanager
    def loop(self, summary: Summary | None = None) -> Iterator[None]:
        if self._loops >= limits.NESTED_LOOPS:
            raise limits.TooLarge("searches inside one another in one expression", limits.NESTED_LOOPS, None)
        outer = self._round
        self._emitted += 1
        self._round = self._emitted
        self._loops = self._loops + 1
        with self.aside() as body:
            yield
        self._round = outer
        self._loops = self._loops - 1
        self.emit(Loop(body, summary))

    def leave_if(self, condition: Value) -> None:
        self.branch(condition, [Break()], [])

    @contextmanager
    def each(self, bits: Value, summary: Summary | None = None) -> Iterator[Value]:
        """Runs the body for each member of a set, lowest first."""
        waiting = self.variable(bits, 0, bits.hi)
        with self.loop(summary or EachMember(waiting)):
            left = self.load(waiting)
            self.leave_if(self.eq(left, 0))
            self.put(waiting, self.op("rest", (left,), 0, bits.hi))
            yield self.lowest(left)

    @contextmanager
    def counting(self, count: int) -> Iterator[Value]:
        """Runs the body for each number from 0 up to the count."""
        if count == 1:
            yield lift(0)
            return
        counter = self.variable(0, 0, count)
        with self.loop():
            number = self.load(counter)
            self.leave_if(self.eq(number, count))
            number = self.known(number, 0, count - 1)
            self.put(counter, self.add(number, 1))
            yield number

    def indices(self, array: Register) -> Iterator[Value]:
        """Each index of a small array. For a large one, which LLVM would take long over, the counter of a loop."""
        if array.size * max(array.hi.bit_length(), WORD_BITS) <= _MOST_UNROLLED_BITS:
            yield from map(lift, range(array.size))
        else:
            with self.counting(array.size) as index:
                yield index

    def either(self, condition: Value, then: Callable[[], Operand], otherwise: Callable[[], Operand]) -> Value:
        """One of two values. Only the wanted one can fault."""
        if condition.is_const:
            return lift(then() if condition.lo else otherwise())
        with self.aside() as first:
            one = lift(then())
        with self.aside() as second:
            other = lift(otherwise())
        return self._merge(condition, first, one, second, other)

    def unless_empty(self, bits: Value, subset: Callable[[], Value]) -> Value:
        """Works out a subset of `bits`, and faults only if there is something to choose from."""
        with self.aside() as body:
            result = subset()
        if is_plain(body) or bits.lo:
            self.body += body
            return result
        return self._merge(self.any(bits), body, result, [], lift(0)) if bits.hi else bits

    def _merge(
        self, condition: Value, first: list[Statement], one: Value, second: list[Statement], other: Value
    ) -> Value:
        if len(first) + len(second) <= _CHEAPER_THAN_A_BRANCH and is_plain(first) and is_plain(second):
            self.body += first + second
            return self.select(condition, one, other)
        result = Register("either", min(one.lo, other.lo), max(one.hi, other.hi))
        self.emit(If(condition, [*first, Put(result, lift(0), one)], [*second, Put(result, lift(0), other)]))
        return self.load(result)

    def shared(self, key: tuple[Any, ...], compute: Callable[[], Value]) -> Value:
        """Computes a value, unless the code that leads here already has."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def fail(self, site: FaultSite, value: Operand = 0, *, is_a_limit: bool = False) -> None:
        self.faults.append(site)
        self.emit(Raise(len(self.faults) - 1, lift(value), is_a_limit))

    def require(self, condition: Value, site: FaultSite, value: Operand = 0) -> None:
        if condition.lo == 0 and ("required", condition) not in self._known:
            with self.when(self.negate(condition)):
                self.fail(site, value)
            self._known["required", condition] = condition

    def within(self, value: Value, lo: int, hi: int, site: FaultSite) -> Value:
        self.require(self.both(self.le(lo, value), self.le(value, hi)), site, value)
        return self.known(value, lo, hi)

    def known(self, value: Value, lo: int, hi: int) -> Value:
        if lo <= value.lo and value.hi <= hi:
            return value
        if value.hi < lo or hi < value.lo:
            return lift(lo)  # never reached
        return self.op("known", (value,), max(lo, value.lo), min(hi, value.hi), value.mask)

    # Registers

    def variable(self, start: Operand, lo: int, hi: int) -> Register:
        register = Register("scratch", lo, hi)
        self.put(register, start)
        return register

    def load(self, register: Register, index: Operand = 0) -> Value:
        register = self.redirects.get(register, register)
        if register.lo == register.hi:
            return lift(register.lo)
        key = (register, lift(index), self._versions.get(register.overlays or register), self._round)
        if key not in self._known:
            self._known[key] = Value("load", (lift(index),), register.lo, register.hi, data=register)
            self.emit(self._known[key])
        return self._known[key]

    def put(self, register: Register, value: Operand, index: Operand = 0) -> None:
        register = self.redirects.get(register, register)
        self.emit(Put(register, lift(index), lift(value)))
        self._versions[register.overlays or register] = self._emitted
        if register.lo <= lift(value).lo and lift(value).hi <= register.hi:
            self._known[register, lift(index), self._emitted, self._round] = lift(value)

    # Operations

    def op(self, op: str, args: tuple[Value, ...], lo: int, hi: int, mask: int = -1, data: Any = None) -> Value:
        if op in MEANINGS and all(arg.op == "const" for arg in args):
            return lift(folder(op)(*(arg.lo for arg in args)))
        key = (op, args, data, lo, hi)
        if key not in self._known:
            value = Value(op, args, lo, hi, mask, data)
            if value.lo >= value.hi:
                return lift(lo)
            self._known[key] = value
            self.emit(value)
        return self._known[key]

    def table(self, entries: Sequence[int], index: Value) -> Value:
        if index.op == "table":
            return self.table([entries[min(max(i, 0), len(entries) - 1)] for i in index.data], index.args[0])
        reached = entries[index.lo : index.hi + 1]
        if all(entry == position for position, entry in enumerate(reached, index.lo)):
            return index
        return self.op("table", (index,), min(reached), max(reached), reduce(or_, reached), tuple(entries))

    def add(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        if a.lo == a.hi == 0 or b.lo == b.hi == 0:
            return b if a.lo == a.hi == 0 else a
        return self.op("add", (a, b), a.lo + b.lo, a.hi + b.hi)

    def sub(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        return a if b.lo == b.hi == 0 else self.op("sub", (a, b), a.lo - b.hi, a.hi - b.lo)

    def mul(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        corners = [x * y for x in (a.lo, a.hi) for y in (b.lo, b.hi)]
        return a if b.lo == b.hi == 1 else self.op("mul", (a, b), min(corners), max(corners))

    def div(self, a: Value, b: Value) -> Value:
        """Rounds down. The caller has checked that `b` is not zero."""
        divisors = [d for d in (b.lo, -1, 1, b.hi) if d and b.lo <= d <= b.hi]
        corners = [x // d for x in (a.lo, a.hi) for d in divisors]
        return self.op("div", (a, b), min(corners), max(corners)) if corners else b

    def mod(self, a: Value, b: Value) -> Value:
        if a.lo >= 0 and a.hi < b.lo:
            return a
        return b if b.lo == b.hi == 0 else self.op("mod", (a, b), min(b.lo + 1, 0), max(b.hi - 1, 0))

    def min(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        return a if a.hi <= b.lo else b if b.hi <= a.lo else self.op("min", (a, b), min(a.lo, b.lo), min(a.hi, b.hi))

    def max(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        return a if a.lo >= b.hi else b if b.lo >= a.hi else self.op("max", (a, b), max(a.lo, b.lo), max(a.hi, b.hi))

    def eq(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        if a is b or a.hi < b.lo or b.hi < a.lo:
            return lift(a is b)
        if a.op in _OPPOSITES and b.is_const:
            return a if b.lo else self.negate(a)
        if a.op == "table" and b.is_const:
            return self.table([int(entry == b.lo) for entry in a.data], a.args[0])
        return self.op("eq", (a, b), 0, 1)

    def ne(self, left: Operand, right: Operand) -> Value:
        return self.negate(self.eq(left, right))

    def lt(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        return lift(a.hi < b.lo) if a is b or a.hi < b.lo or a.lo >= b.hi else self.op("lt", (a, b), 0, 1)

    def le(self, left: Operand, right: Operand) -> Value:
        return self.negate(self.lt(right, left))

    def negate(self, a: Value) -> Value:
        if a.op == "eq" and a.args[1].hi == a.args[1].lo == 0 and 0 <= a.args[0].lo <= a.args[0].hi <= 1:
            return a.args[0]
        if a.op in _OPPOSITES:
            return self.op(_OPPOSITES[a.op], a.args[::-1] if a.op[0] == "l" else a.args, 0, 1)
        return self.op("eq", (a, lift(0)), 0, 1)

    def select(self, condition: Value, then: Operand, otherwise: Operand) -> Value:
        a, b = lift(then), lift(otherwise)
        if condition.is_const or a is b:
            return a if condition.lo else b
        if a.is_const and b.is_const and condition.op == "table":
            return self.table([b.lo, a.lo], condition)
        if a.hi == 1 and a.lo >= 0 and b.lo == b.hi == 0:
            return self.both(condition, a)
        if a.lo == a.hi == 1 and b.lo >= 0 and b.hi <= 1:
            return self.union(condition, b)
        return self.op("select", (condition, a, b), min(a.lo, b.lo), max(a.hi, b.hi), a.mask | b.mask)

    # Sets. A truth is a set of one bit.

    def both(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        for one, other in ((a, b), (b, a)):
            if one is other or (other.is_const and not one.mask & ~other.lo):
                return one
        return self.op("and", (a, b), 0, a.mask & b.mask, a.mask & b.mask)

    def union(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        for one, other in ((a, b), (b, a)):
            if one is other or one.hi == 0 or (other.is_const and not one.mask & ~other.lo):
                return other
        return self.op("or", (a, b), 0, a.mask | b.mask, a.mask | b.mask)

    def union_of(self, sets: Iterable[Operand]) -> Value:
        return reduce(self.union, sets, lift(0))

    def without(self, left: Operand, right: Operand) -> Value:
        a, b = lift(left), lift(right)
        if b.is_const:
            return self.both(a, a.mask & ~b.lo)
        return a if not a.mask & b.mask else self.op("without", (a, b), 0, a.mask, a.mask)

    def shift(self, bits: Value, by: int, fits: int = -1) -> Value:
        """Moves members up, or down if `by` is negative. Those that would land outside `fits` are dropped."""
        if by > 0:
            bits = self.both(bits, bits.mask & (fits >> by))
            return self.op("shl", (bits, lift(by)), 0, bits.mask << by, bits.mask << by)
        if by < 0:
            bits = self.op("shr", (bits, lift(-by)), 0, bits.mask >> -by, bits.mask >> -by)
        return self.both(bits, bits.mask & fits)

    def bit(self, member: Value) -> Value:
        """The set of one member; the empty set if it is negative."""
        if member.op == "table":
            return self.table([1 << entry if entry >= 0 else 0 for entry in member.data], member.args[0])
        if member.hi < 0:
            return lift(0)
        possible = (2 << member.hi) - (1 << max(member.lo, 0))
        return self.op("shl", (self.le(0, member), self.max(member, 0)), 0, possible, possible)

    def below(self, member: Value) -> Value:
        """The set of everything lower than a member that is not negative."""
        if member.hi < WORD_BITS:
            return self.op("sub", (self.bit(member), lift(1)), 0, (1 << member.hi) - 1)
        everything = (1 << member.hi) - 1
        return self.op("shr", (lift(everything), self.sub(member.hi, member)), 0, everything)

    def has(self, bits: Operand, member: Operand) -> Value:
        a, index = lift(bits), lift(member)
        if index.is_const:
            return self.shift(a, -index.lo, 1) if index.lo >= 0 else lift(0)
        return self.both(self.op("shr", (a, self.max(index, 0)), 0, a.hi), self.le(0, index))

    def any(self, bits: Value) -> Value:
        return bits if bits.hi <= 1 else self.ne(bits, 0)

    def count(self, bits: Value) -> Value:
        return bits if bits.hi <= 1 else self.op("count", (bits,), min(bits.lo, 1), bits.mask.bit_count())

    def rest(self, bits: Value) -> Value:
        """A set without its first member."""
        return self.op("rest", (bits,), 0, bits.hi)

    def lowest(self, bits: Value) -> Value:
        """The first member of a set that is known to have one."""
        return self._member("lowest", bits)

    def nth(self, bits: Value, position: Value) -> Value:
        return self._member("nth", bits, position)

    def _member(self, op: str, bits: Value, *more: Value) -> Value:
        if bits.mask & (bits.mask - 1) == 0:
            return lift(max(bits.mask.bit_length() - 1, 0))
        return self.op(op, (bits, *more), (bits.mask & -bits.mask).bit_length() - 1, bits.mask.bit_length() - 1)

    def first(self, bits: Value) -> Value:
        """The first member, or -1."""
        return self.last(self.op("xor", (bits, self.rest(bits)), 0, bits.mask, bits.mask))

    def last(self, bits: Value) -> Value:
        return self.op("highest", (bits,), -1 if bits.lo == 0 else 0, bits.mask.bit_length() - 1)
