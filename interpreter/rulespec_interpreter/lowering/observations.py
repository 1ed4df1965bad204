"""Lowers the sections of an observation: the code that works out each observable, and who sees it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

from rulespec_interpreter.lowered import Emit, Statement, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.secrecy.observations import Aspect, Observable, Observations, Section


class Observed(NamedTuple):
    """An observable of a section, by its number, for one owner."""

    number: int
    owner: Value
    audience: Value
    value: Value


class ObservationLowering:
    def __init__(self, lowering: Lowering) -> None:
        self._values = lowering.values
        self._code = lowering.code
        program = lowering.program
        self._everyone = lift(lowering.graph.players.everything)
        self.observations = observations = Observations(lowering.graph, program.pauses, lowering.liveness.live)
        self._stack = lowering.stacks[True]
        self._registers = {
            observations.actor: program.actor,
            observations.ending: program.ending,
            observations.winners: program.winners,
            observations.drawn: program.drawn,
        }

    def listing(self, section: Section) -> list[Statement]:
        """Code that emits the owner, the audience and the value of all that anyone sees."""
        with self._values.asking() as body:
            for number, *observed in self.seen_by(self._everyone, section):
                self._code.emit(Emit(number, tuple(observed)))
        return body

    def seen_by(self, observers: Value, section: Section) -> Iterator[Observed]:
        """Yields each observable inside code that runs only if one of the observers sees it."""
        code, values = self._code, self._values
        with ExitStack() as scope:
            for local, register in self._registers.items():
                scope.enter_context(values.binding(local, code.load(register)))
            owner = lift(0)
            if section.owner:
                owner = scope.enter_context(code.counting(section.owner.type.of.size))
                scope.enter_context(values.binding(section.owner, owner))
            for number, observable in enumerate(section.observables):
                audience = values.value(observable.audience) if observable.audience else self._everyone
                with code.when(code.any(code.both(audience, observers)) if observable.audience else lift(1)):
                    for value in self._values_of(observable):
                        yield Observed(number, owner, audience, value)

    def _values_of(self, observable: Observable) -> Iterator[Value]:
        if observable.value is None:
            yield lift(0)
        elif observable.aspect is Aspect.CALLS:
            yield from self._stack.numbers()
        elif observable.aspect is Aspect.ORDER:
            components = self._values.components(observable.value)
            yield from components.order_of(self._values.value(observable.value))
        else:
            yield self._values.value(observable.value)
