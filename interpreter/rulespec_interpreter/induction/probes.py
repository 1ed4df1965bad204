"""Runs the parts of a program that formulas name, on sampled states."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from rulespec_interpreter.backends.python import Query, compile_query
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.induction.formulas import Sample
from rulespec_interpreter.induction.stations import Stations
from rulespec_interpreter.lowered import Emit, Extra, Only, Statement
from rulespec_interpreter.running.machine import PAUSE, Machine


class Probes:
    def __init__(self, machine: Machine, stations: Stations) -> None:
        self._machine = machine
        self._stations = stations
        self._slots = {register: stations.slots[register] for register in machine.program.record}
        self._options = cache(self._options_query)
        tests = [part.body for part in stations.audit if isinstance(part, Only) and part.extra is Extra.INVARIANTS]
        self._audit = self._query([statement for body in tests for statement in body])

    def _query(self, body: list[Statement]) -> Query:
        return compile_query([*body, Emit(0, ())], self._slots, self._machine.program.faults)

    def _options_query(self, pause: int) -> Query:
        return self._query([*self._stations.offer(pause)[0], Emit(0, (*self._stations.sets_picked_from(pause),))])

    def value(self, state: Sample, op: str, number: int) -> int:
        """Of `("options", number)` or `("offered", number)`."""
        record = tuple(state)
        with suppress(Fault, LookupError):
            if op == "options":
                return self._options(record[PAUSE])(record)[number]
            return int(bool(self._machine.spans(record)[number]))
        return 0

    def broken_invariants(self, states: Iterable[Sample]) -> set[str]:
        """In each state, only the first is seen."""
        broken = set()
        for state in states:
            try:
                self._audit(list(state))  # type: ignore[arg-type]  # it clears what `before` kept
            except Fault as fault:
                broken.add(fault.site.subject)
        return broken
