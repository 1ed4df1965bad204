"""Runs a game in Python, one choice at a time. This is what the rules mean; native code must agree with it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rulespec_interpreter.backends.python import (
    Counters,
    Listing,
    Mode,
    PythonBlocks,
    Query,
    Record,
    compile_query,
    lay_out,
)
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.faults import Fault, Trouble
from rulespec_interpreter.graph.nodes import Action, Graph, Node, Offer, Pick, blanks
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.lowered import CHANCE, ENDED, OVER, Statement
from rulespec_interpreter.lowering.copies import offered_question
from rulespec_interpreter.lowering.flow import lower
from rulespec_interpreter.lowering.observations import ObservationLowering
from rulespec_interpreter.lowering.position_copies import is_apart, owner_of_position
from rulespec_interpreter.secrecy.observations import Section, Telling, unpack

if TYPE_CHECKING:
    from rulespec_interpreter.backends.native.lookahead import Lookahead

__all__ = ["CHANCE", "OVER", "Machine", "Record", "Told"]

# Positions in every record.
PAUSE, ACTOR, ENDING, WINNERS, DRAWN = range(5)
PAYOFFS = 5  # one for each seat from here, if the game has payoffs
TURNS, FIRST = -2, -1
_MOST_QUERIES = 4096
_LONG_STEP = 5_000  # blocks
_TOLD_OF_AN_ENDLESS_LOOP = 8

Told = Telling[int]


class Machine:
    """A choice is named by its ticket, from 0 up to the count of tickets. Faults are raised as `Fault`."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lowering = lower(graph)
        self.program = program = self.lowering.program
        self._slots, size = lay_out(program)
        self.blank: Record = program.blank
        self._size = len(self.blank)
        self._scratch = [0] * (size - self._size)
        self._resumes = program.resumes
        self._record_slots = {register: self._slots[register] for register in program.record}
        self.counters = Counters(program, self._record_slots)
        self._playing = PythonBlocks(program, self._slots, Mode.PLAY)
        self._narrating = PythonBlocks(program, self._slots, Mode.NARRATE)
        self._describing = PythonBlocks(program, self._record_slots, Mode.DESCRIBE)
        self._spanning = PythonBlocks(program, self._record_slots, Mode.SPANS)
        self._sampling = PythonBlocks(program, self._slots, Mode.SAMPLE)
        self._renumbering = PythonBlocks(program, self._slots, Mode.ANSWER)
        outcomes = self.lowering.equal_copies.outcomes
        self.draws_of_copies = {pause for pause, node in enumerate(program.pauses) if node in outcomes}
        self._offering = cache(self._offered_query)
        self._asking = threading.Lock()  # all questions are lowered by one builder, and bots ask from several threads
        self._queries = lru_cache(_MOST_QUERIES)(self.query)
        self._observer = ObservationLowering(self.lowering)
        self.observations = self._observer.observations
        self._blanks = [len(blanks(tell.text)) for tell in program.tells]
        self._described: tuple[Record, Any] = ((), None)  # labels are asked for one after another, of one record

    def start(self, entry: int = 0, told: list[Told] | None = None) -> Record:
        return self._run(self.blank, self.program.starts[entry], 0, told)

    def tickets(self, record: Record) -> tuple[int, int]:
        """The count of tickets, and a split: unless 0, the tickets before it are one outcome and the rest another."""
        return self.counters[record[PAUSE]](record)

    def spans(self, record: Record) -> list[range]:
        """The tickets of each action."""
        return [range(*ends) for ends in pairwise(self._spanning[self._resumes[record[PAUSE]]](record)[1])]

    def random_ticket(self, record: Record, below: Callable[[int], int]) -> int:
        """The choice that a native random game makes with these random numbers."""
        tickets, _ = self.tickets(record)
        sampled = self._sampling[self._resumes[record[PAUSE]]]([*record, *self._scratch], below)
        if sampled is None:
            return below(tickets)
        wanted = self._told(*sampled)
        labels = (self.label(record, ticket) for ticket in range(tickets))
        return next(n for n, label in enumerate(labels) if (label.tell, label.picks) == (wanted.tell, wanted.picks))

    def after(self, record: Record, ticket: int) -> Record:
        values = [*record, *self._scratch]
        block = self._playing[self._resumes[record[PAUSE]]](values, ticket)
        blocks = 0
        while block is not None:
            block = self._playing[block](values)
            blocks += 1
            if blocks == _LONG_STEP:
                self._require_an_end(record, self._resumes[record[PAUSE]], ticket)
        return tuple(values[: self._size] if self._scratch else values)

    def after_by_the_same_numbers(self, record: Record, ticket: int) -> Record:
        """For following single copies through a step that is known to end. Play cannot go on from the result."""
        values = [*record, *self._scratch]
        block = self._resumes[record[PAUSE]]
        while block is not None and block != self.lowering.renumbering:
            block = self._narrating[block](values, ticket, [])
        return tuple(values[: self._size])

    def canonical(self, record: Record) -> Record:
        """The same for all positions that differ only in which of some equal copies lies where."""
        node = self.node(record)
        block = self.lowering.renumbering
        if block is None or (node and is_apart(node)):
            return record
        values = [*record, *self._scratch]
        # What `before` has kept is renumbered too, but a decision's invariants are not tested again.
        (self._narrating if record[ACTOR] == CHANCE else self._renumbering)[block](values)
        return tuple(values[: self._size])

    def outcomes(self, record: Record) -> tuple[int, ...]:
        """At one of the `draws_of_copies`: all that can come up, and the first of each run of equal copies."""
        return self._offering(record[PAUSE], None)(record)

    def distinct(self, record: Record, action: Action, earlier: Sequence[int], among: int) -> int:
        """The first of each group of equal copies, among some for the pick that follows the `earlier` ones."""
        pick = action.picks[len(earlier)]
        if pick not in self.lowering.equal_copies.merges:
            return among
        return self._offering(record[PAUSE], pick)(record, among, *earlier)[1]

    def _offered_query(self, pause: int, pick: Pick | None) -> Query:
        node = self.program.pauses[pause]
        assert node
        with self._asking, self.lowering.copies.source_of(node):
            body = offered_question(self.lowering.values, self.lowering.equal_copies, node, pick)
        return compile_query(body, self._record_slots, self.program.faults)

    def narrated(self, record: Record, ticket: int, told: list[Told]) -> Record:
        """Like `after`, and adds what happens to `told`, also on the way to a fault."""
        return self._run(record, self._resumes[record[PAUSE]], ticket, told)

    def _run(self, record: Record, first: int, ticket: int, told: list[Told] | None) -> Record:
        values = [*record, *self._scratch]
        emitted: list[tuple[int, tuple[int, ...]]] = []
        try:
            block = self._narrating[first](values, ticket, emitted)
            blocks = 0
            while block is not None:
                block = self._narrating[block](values, ticket, emitted)
                blocks += 1
                if blocks == _LONG_STEP:
                    self._require_an_end(record, first, ticket)
        except Fault as fault:
            if fault.site.trouble is Trouble.ENDLESS_LOOP:
                del emitted[_TOLD_OF_AN_ENDLESS_LOOP:]
            fault.position = (ENDED, *values[ACTOR : self._size])
            raise
        finally:
            if told is not None:
                told += [self._told(*one) for one in emitted]
        return tuple(values[: self._size])

    @cached_property
    def _lookahead(self) -> Lookahead:
        """Loading LLVM takes a while, and few games ever need this."""
        from rulespec_interpreter.backends.native.lookahead import Lookahead

        return Lookahead(self.program)

    def _require_an_end(self, record: Record, block: int, ticket: int) -> None:
        """Python could take minutes over a million rounds, and fill the memory with their story."""
        if site := self._lookahead.endless_loop(record, block, ticket):
            raise Fault(site, 0)

    def endless_chance(self, record: Record) -> Offer | None:
        """From a chance event: one that keeps coming round, if a sample of play finds no decision and no ending."""
        pause = self._lookahead.endless_chance(record, self._resumes[record[PAUSE]])
        node = self.program.pauses[pause] if pause else None
        return node.exit if node and isinstance(node.exit, Offer) else None

    def label(self, record: Record, ticket: int) -> Told:
        known, describe = self._described
        if known is not record:
            describe = self._describing[self._resumes[record[PAUSE]]](record)
            self._described = record, describe
        return self._told(*describe(ticket, record))

    def _told(self, number: int, emitted: tuple[int, ...]) -> Told:
        return unpack(self.program.tells[number], self._blanks[number], tuple(map(int, emitted)), NONE)

    def position_for(self, seat: int | None, record: Record) -> Record:
        """While one player of a `together` changes things unseen, the others have the position that it began with."""
        if owner_of_position(self.node(record)) in (None, seat):
            return record
        position = list(record)
        for register, copy in self.lowering.copies.start.items():
            own, kept = self._slots[register], self._slots[copy]
            position[own : own + register.size] = record[kept : kept + register.size]
        return tuple(position)

    def node(self, record: Record) -> Node | None:
        return self.program.pauses[record[PAUSE]]

    def offer(self, record: Record) -> Offer | None:
        node = self.node(record)
        return node.exit if node and isinstance(node.exit, Offer) else None

    def question(self, exprs: Sequence[Expr], *about: Local) -> list[Statement]:
        with self._asking:
            return self.lowering.values.question(exprs, about)

    def query(self, exprs: Sequence[Expr], *about: Local) -> Query:
        return compile_query(self.question(exprs, *about), self._record_slots, self.program.faults)

    def listing(self, section: Section) -> Listing:
        """Gives each observable's number, with an owner, its audience and its value."""
        with self._asking:
            body = self._observer.listing(section)
        return Listing(body, self._record_slots, self.program.faults)

    def stored(self, variable: Variable) -> tuple[slice, Callable[[Record], tuple[int, ...]]]:
        """The part of a record that holds a variable, and what gives every owner's value from that part."""
        storage = self.lowering.storage
        registers = storage.registers_of[variable]
        start = self._slots[registers[0]] if registers else 0
        return slice(start, start + sum(one.size for one in registers)), storage.variables[variable].decode

    def value(self, expr: Expr, record: Record, bound: Mapping[Local, int] | None = None) -> int:
        """For an expression that is asked about again and again, with values for some locals."""
        bound = {local: value for local, value in (bound or {}).items() if local in expr.free}
        return self._queries((expr,), *bound)(record, *bound.values())[0]
