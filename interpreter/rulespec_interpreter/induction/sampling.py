"""Plays random games in the Python interpreter, to guess lemmas from and to test the encoding against."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple, TypeVar

from rulespec_interpreter.backends.python import Mode, PythonBlocks
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.induction.formulas import Sample
from rulespec_interpreter.induction.stations import START, Station, Stations, station_of_loop
from rulespec_interpreter.lowered import ENDED
from rulespec_interpreter.running.machine import PAUSE, Machine, Record

# The short walks are for the setup, which each game passes only once.
_WALK_LENGTHS = (10, 10, 10, 30, 10, 10, 100, 10, 30, 300)
_MOST_BLOCKS = 200  # of one step

_Item = TypeVar("_Item")


class Transition(NamedTuple):
    source: Station
    before: Sample
    ticket: int
    target: Station
    after: Sample


Transitions = dict[tuple[Station, Station], list[Transition]]


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """No more than so many, from first to last."""
    if len(items) <= most:
        return list(items)
    return [items[place] for place in sorted(random.Random(0).sample(range(len(items)), most))]


class TransitionSampler:
    def __init__(self, machine: Machine, stations: Stations) -> None:
        self._machine = machine
        self._stations = stations
        self._dice = random.Random(0)
        self._coming = self._walks()
        self._steps: list[Transition] = []
        self._blocks = PythonBlocks(machine.program, stations.slots, Mode.NARRATE)

    def transitions(self, steps: int) -> Transitions:
        """Those of the first so many steps, by where they begin and end."""
        self._steps += islice(self._coming, max(steps - len(self._steps), 0))
        found = defaultdict(list)
        for step in self._steps[:steps]:
            for part in self._parts(step) if self._stations.cuts else [step]:
                found[part.source, part.target].append(part)
        return dict(found)

    def _walks(self) -> Iterator[Transition]:
        machine = self._machine
        try:
            start = machine.start()
        except Fault:
            return
        for length in cycle(_WALK_LENGTHS):
            yield Transition(START, machine.blank, 0, start[PAUSE], start)
            record = start
            with suppress(Fault):
                for _ in range(length):
                    if record[PAUSE] == ENDED or (ticket := self._ticket(record)) is None:
                        break
                    after = machine.after(record, ticket)
                    yield Transition(record[PAUSE], record, ticket, after[PAUSE], after)
                    record = after

    def _ticket(self, record: Record) -> int | None:
        tickets, split = self._machine.tickets(record)
        if 0 < split < tickets:
            return self._dice.choice((0, split))
        return self._dice.randrange(tickets) if tickets else None

    def _parts(self, step: Transition) -> Iterator[Transition]:
        """A step, cut at each head of a loop that is a station."""
        stations = self._stations
        values = [*step.before, *[0] * (stations.size - len(step.before))]
        source = step.source
        before = step.before
        ticket = step.ticket
        block = stations.first_block(source)
        for _ in range(_MOST_BLOCKS):
            try:
                block = self._blocks[block](values, ticket, [])
            except Fault:
                return
            if block is None:
                yield Transition(source, before, ticket, step.target, step.after)
                return
            if block in stations.cuts:
                yield Transition(source, before, ticket, station_of_loop(block), tuple(values))
                source = station_of_loop(block)
                before = tuple(values)
                ticket = 0
