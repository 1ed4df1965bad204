"""Runs lowered statements on terms, along every path at once.

Whatever a real run does, this can do too. It may also do more: any ticket may be chosen, and a loop that is too long to
unroll may leave anything in the registers that it writes. The ranges that lowering gives to values are trusted.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from rulespec_interpreter.graph.faults import Trouble
from rulespec_interpreter.graph.things import members
from rulespec_interpreter.induction.operations import ENCODINGS, ON_SETS
from rulespec_interpreter.induction.paths import Contents, SymbolicMemory, SymbolicPath
from rulespec_interpreter.induction.stations import Stations
from rulespec_interpreter.induction.terms import Term, Unsupported
from rulespec_interpreter.lowered import (
    Break,
    EachMember,
    Emit,
    Extra,
    Goto,
    If,
    Loop,
    Mark,
    MoveAll,
    Only,
    Pause,
    Put,
    Raise,
    Register,
    SomeSubset,
    Statement,
    Turn,
    Value,
    flatten,
)

TURNS_BEGUN = Register("turns begun", 0, 0)  # in this step

_LEFT_OUT = frozenset({Extra.CACHES, Extra.COVERAGE, Extra.NARRATION, Extra.RENUMBERING, Extra.SAMPLING, Extra.SPANS})
_MOST_OPEN_ROUNDS = 16  # those of which it depends on the state whether they are run
_MOST_ROUNDS = 1100
_NARROW_SET = 16
_FEW_MEMBERS = 4
_TERMS_TO_UNROLL = 60_000
_MOST_TERMS = 400_000
_SPARE_BITS = 8

_Run = Callable[[SymbolicPath], SymbolicPath | None]


class Execution:
    """`faults` says when each is raised. All holds only if none of the `excluded` can be true.

    Play goes on past a broken invariant, as it does where invariants are not tested, and stops at any other fault.
    Loops are unrolled until another round `is_possible` no more.
    """

    def __init__(
        self, stations: Stations, memory: SymbolicMemory, is_possible: Callable[[Term], bool] | None = None
    ) -> None:
        self.program = stations.program
        self.memory = memory
        self.terms = memory.terms
        self._counted_masks = stations.counted_masks
        self.faults: dict[int, Term] = defaultdict(lambda: self.terms.no)
        self.excluded: list[Term] = []
        self.is_alive = self.terms.yes  # no fault has stopped play so far
        self.ticket = self.terms.no
        self.has_no_ticket = self.terms.no
        self.departures: list[tuple[Goto | Pause, SymbolicPath]] = []
        self._is_possible = is_possible
        self._values: dict[Value, Term] = {}
        self._breaks: list[SymbolicPath] = []

    def term(self, value: Value) -> Term:
        return self.terms.const(value.lo) if value.is_const else self._values[value]

    def can_be_taken(self, path: SymbolicPath) -> bool:
        taken = self.terms.all(path.guard, self.is_alive)
        if self._is_possible is None or self._is_possible(taken):
            return taken is not self.terms.no
        self.excluded.append(taken)
        return False

    def run(self, body: list[Statement], start: SymbolicPath) -> SymbolicPath | None:
        """The path that comes to the end of the body, if any does."""
        if len(self.terms) > _MOST_TERMS:
            raise Unsupported("a step that is too long")
        path: SymbolicPath | None = start
        for statement in body:
            if path is None:
                break
            if isinstance(statement, Value):
                self._values[statement] = self._value(statement, path)
            else:
                path = self._statement(statement, path)
        return path

    def _statement(self, statement: Statement, path: SymbolicPath) -> SymbolicPath | None:
        terms = self.terms
        match statement:
            case Put(register, index, value):
                self.memory.write(path.written, register, self.term(index), self.term(value))
            case If(condition, then, otherwise):
                return self._branch(self.term(condition), partial(self.run, then), partial(self.run, otherwise), path)
            case Raise(fault):
                self.faults[fault] = terms.any(self.faults[fault], terms.all(path.guard, self.is_alive))
                if self.program.faults[fault].trouble is not Trouble.INVARIANT:
                    self.is_alive = terms.all(self.is_alive, terms.negate(path.guard))
            case Loop():
                return self._loop(statement, path)
            case Break():
                self._breaks.append(path)
                return None
            case Goto() | Pause():
                self.departures.append((statement, path))
                return None
            case Only(Extra.INVARIANTS, body):
                return self.run(body, path)
            case Only(extra, body) if extra not in _LEFT_OUT:
                return self._branch(terms.unknown(0, 1), partial(self.run, body), lambda same: same, path)
            case Turn():
                path.written[TURNS_BEGUN] = (terms.add(*self.memory.read(path.written, TURNS_BEGUN), terms.yes),)
            case Only() | Mark() | Emit():
                pass
            case _:
                raise Unsupported(f"the statement {type(statement).__name__}")
        return path

    def _value(self, value: Value, path: SymbolicPath) -> Term:
        terms = self.terms
        args = [self.term(arg) for arg in value.args]
        if value.op == "load":
            return terms.pick(args[0], self.memory.read(path.written, value.data))
        if value.op == "table":
            return terms.table(value.data, args[0])
        if value.op == "choose":
            self.ticket = terms.unknown(0, value.hi)
            self.has_no_ticket = terms.all(path.guard, self.is_alive, terms.le(args[1], terms.no))
            self.is_alive = terms.all(self.is_alive, terms.implies(path.guard, terms.lt(self.ticket, args[1])))
            return self.ticket
        if value.op not in ENCODINGS:
            raise Unsupported(f"the operation {value.op}")
        if value.op in ("shl", "shr"):
            args[1] = terms.clamp(args[1], value.args[1].lo, value.args[1].hi)
        if value.op in ON_SETS and args[0].lo < 0:
            args[0] = terms.both(args[0], terms.const(value.args[0].mask))
        term = ENCODINGS[value.op](terms, *args)
        is_swollen = max(term.hi, -term.lo) >> _SPARE_BITS > max(value.hi, -value.lo)
        return terms.clamp(term, value.lo, value.hi) if is_swollen and value.op == "mul" else term

    def _branch(self, condition: Term, then: _Run, otherwise: _Run, path: SymbolicPath) -> SymbolicPath | None:
        terms = self.terms
        test = self.terms.truth(condition)
        if_so = terms.all(path.guard, test)
        if_not = terms.all(path.guard, terms.negate(test))
        if terms.no in (if_so, if_not):
            return otherwise(path) if if_so is terms.no else then(path)
        first = then(path.taken_if(if_so))
        second = otherwise(path.taken_if(if_not))
        if first is None or second is None:
            return first or second
        nothing_left = first.guard is if_so and second.guard is if_not
        guard = path.guard if nothing_left else terms.any(first.guard, second.guard)
        return SymbolicPath(guard, self.memory.chosen(test, first.written, second.written))

    # Loops

    def _loop(self, loop: Loop, path: SymbolicPath) -> SymbolicPath | None:
        if isinstance(loop.summary, SomeSubset | MoveAll) and _fits(loop.summary, loop.body):
            results = self._summarised(loop.summary, path)
            self._forget(loop.body, path)
            path.written.update(results)
            return path
        outer = self._breaks
        self._breaks = []
        departures = len(self.departures)
        if isinstance(loop.summary, EachMember) and self._goes_by_position(loop.summary.waiting, path):
            is_exact = self._by_position(loop.body, loop.summary.waiting, path)
        else:
            is_exact = self._unroll(loop.body, path)
        breaks = self._breaks
        self._breaks = outer
        if not breaks:
            return None
        after = self.memory.joined(breaks)
        return SymbolicPath(path.guard, after.written) if is_exact and departures == len(self.departures) else after

    def _goes_by_position(self, waiting: Register, path: SymbolicPath) -> bool:
        """Whether to write the body out for each possible member, which pays unless a wide set has few."""
        (bits,) = self.memory.read(path.written, waiting)
        if bits.is_const or bits.is_single or bits.lo < 0 or len(self.terms) > _TERMS_TO_UNROLL:
            return False
        if bits.mask.bit_count() <= _NARROW_SET or self._is_possible is None:
            return True
        for _ in range(_FEW_MEMBERS):
            bits = self.terms.rest(bits)
        return self._is_possible(self.terms.all(path.guard, self.is_alive, bits))

    def _by_position(self, body: list[Statement], waiting: Register, start: SymbolicPath) -> bool:
        (bits,) = self.memory.read(start.written, waiting)

        def one_round(member: int, path: SymbolicPath) -> SymbolicPath | None:
            path.written[waiting] = (self.terms.const(1 << member),)
            return self.run(body, path)

        path: SymbolicPath | None = start
        for member in members(bits.mask):
            is_member = self.terms.has(bits, self.terms.const(member))
            path = path and self._branch(is_member, partial(one_round, member), lambda same: same, path)
        if path:
            self._breaks.append(path)
        return True

    def _unroll(self, body: list[Statement], start: SymbolicPath) -> bool:
        """Tells whether every round was written out."""
        tests = (place for place, part in enumerate(body, 1) if isinstance(part, If) and _breaks_at_once(part))
        split = next(tests, 0)
        path: SymbolicPath | None = start
        checked = start.guard
        open_rounds = 0
        for _ in range(_MOST_ROUNDS):
            path = path and self.run(body[:split], path)
            if path and path.guard is not checked:
                checked = path.guard
                open_rounds = open_rounds + 1
                path = path if self.can_be_taken(path) else None
            path = path and self.run(body[split:], path)
            if path is None:
                return True
            if open_rounds >= _MOST_OPEN_ROUNDS or (open_rounds and len(self.terms) > _TERMS_TO_UNROLL):
                break
        assert path
        self._forget(body, path)
        self.run(body, path)  # stands for the last round, or for the one that faults
        return False

    def _forget(self, body: list[Statement], path: SymbolicPath) -> None:
        for statement in flatten(body):
            if isinstance(statement, Turn):
                raise Unsupported("a turn inside an expression's loop")
        for register in dict.fromkeys(part.register for part in flatten(body) if isinstance(part, Put)):
            path.written[register] = self.memory.anything(register)

    def _summarised(self, summary: SomeSubset | MoveAll, path: SymbolicPath) -> Contents:
        if isinstance(summary, MoveAll):
            return self._moved(summary, path)
        among = self.terms.both(self.term(summary.among), self.terms.const(summary.among.mask))
        return {summary.subset: (self.terms.some_subset(among, self.term(summary.least), self.term(summary.most)),)}

    def _moved(self, move: MoveAll, path: SymbolicPath) -> Contents:
        """This relies on the theorems in `theorems.py`, as they hold between any two moves."""
        terms = self.terms
        moving = self.term(move.moving)
        place = self.term(move.place)
        where = self.memory.read(path.written, move.where)
        holds = [
            terms.select(terms.eq(place, terms.const(number)), terms.union(held, moving), terms.without(held, moving))
            for number, held in enumerate(self.memory.read(path.written, move.holds))
        ]
        for mask in self._counted_masks.get(move.holds, ()):
            total = terms.add(*[terms.count(terms.both(held, terms.const(mask))) for held in holds])
            is_reached = terms.all(path.guard, self.is_alive)
            terms.theorems += [terms.implies(is_reached, terms.eq(total, terms.const(mask.bit_count())))]
        places = [terms.select(terms.has(moving, terms.const(one)), place, old) for one, old in enumerate(where)]
        filled = {move.filled: (terms.gather(*holds),)} if move.filled else {}
        return {move.holds: tuple(holds), move.where: tuple(places), **filled}


def _fits(summary: SomeSubset | MoveAll, body: list[Statement]) -> bool:
    """It does not if the loop was lowered for a copy of the state."""
    named = {summary.subset} if isinstance(summary, SomeSubset) else {summary.holds, summary.where, summary.filled}
    written = {part.register for part in flatten(body) if isinstance(part, Put)}
    return named - {None} <= written and not any(isinstance(part, Raise | Goto | Pause) for part in flatten(body))


def _breaks_at_once(branch: If) -> bool:
    return any(isinstance(statement, Break) for statement in branch.then)
