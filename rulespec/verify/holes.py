"""A way to break a property, played again in Python so that it can be told."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from rulespec.interface import narration
from rulespec.interface.game import Game
from rulespec.interface.narration import Step
from rulespec.interface.state import CHANCE, Choice, State
from rulespec.language.faults import fault_problem
from rulespec.language.report import Problem
from rulespec.verify.properties import CAN_END, properties, property_at
from rulespec.verify.readings import faulty_reading
from rulespec_interpreter.graph.faults import Fault, FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Tone
from rulespec_interpreter.running.machine import Machine

if TYPE_CHECKING:
    pass


class Hole:
    """A way to break a property. Native code found it; it is played again here, which also confirms it."""

    def __init__(self, game: Game, way: list[int], site: FaultSite | None, is_shortest: bool) -> None:
        """`site` is None where the game can never end."""
        self.game = game
        self.way = way
        self.is_shortest = is_shortest
        self.breaks = property_at(site) if site else CAN_END
        self.steps, self.choices, self.states = _replay(game, way)
        self.fault = self.steps[-1].fault or _fault_in(game.machine.tickets, self.states[-1].record)
        self.reading = None  # the one at fault, if play itself is not
        if site and not self.steps[-1].fault and (self.fault and self.fault.site) != site:
            self.reading, self.fault = faulty_reading(game, self.states[-1].record, site) or (None, self.fault)
        if (self.fault and self.fault.site) != site:
            raise AssertionError(f"native code found {site}, but the replay gives {self.fault}")
        last = self.choices[-1] if self.steps[-1].fault and self.choices else None
        if last and _fault_in(game.machine.label, self.states[-1].record, last.ticket):
            self.choices.pop()  # the fault is in its label, so nobody could make that choice

    @cached_property
    def problem(self) -> Problem:
        game = self.game
        if self.fault:
            problem = fault_problem(self.fault, game.rules.graph.players, game.source.top)
            if self.reading:
                where = f"This is in working out {self.reading.name}, {self.reading.moment.value}."
                problem.hint = f"{where} {problem.hint}".strip()
            return problem
        if not self.choices:
            endings = game.rules.graph.endings
            return Problem("no-ending", endings[0].at if endings else game.source.top)
        told = game.machine.label(self.states[-2].record, self.choices[-1].ticket)
        offer = game.machine.offer(self.states[-2].record)
        assert offer
        at = offer.action_of(told.tell).at
        what = "outcome" if self.states[-2].actor == CHANCE else "choice"
        return Problem("never-ends", at, what=what, label=self.choices[-1])

    @property
    def breaks_halfway(self) -> bool:
        fault = self.steps[-1].fault
        return fault is not None and fault.site.trouble is not Trouble.INVARIANT

    @cached_property
    def position(self) -> State | None:
        """The position that is wrong or, where a rule breaks down halfway, the last one before it."""
        if self.fault and self.fault.site.trouble is Trouble.INVARIANT:
            _, _, states = _replay(_without_invariants(self.game, properties(self.game)), self.way)
            return states[-1]
        return self.states[-1] if self.states else None

    def others_there(self) -> Iterator[Hole]:
        """Play stops at the first invariant that is false. These are the later ones that are false there too."""
        if not self.fault or self.fault.site.trouble is not Trouble.INVARIANT:
            return
        names = [invariant.name for invariant in self.game.rules.graph.invariants]
        if names[-1] == self.breaks:
            return
        game = _without_invariants(self.game, names[: names.index(self.breaks) + 1])
        fault = _replay(game, self.way)[0][-1].fault
        if fault and fault.site.trouble is Trouble.INVARIANT:
            other = Hole(game, self.way, fault.site, self.is_shortest)
            yield other
            yield from other.others_there()

    @cached_property
    def turn(self) -> int:
        return sum(told.tell.tone is Tone.TURN for step in self.steps for told in step.told)


def _without_invariants(game: Game, names: list[str]) -> Game:
    kept = [invariant for invariant in game.rules.graph.invariants if invariant.name not in names]
    graph = replace(game.rules.graph, invariants=kept)
    return Game(game.source, game.settings, replace(game.rules, graph=graph), Machine(graph))


def _replay(game: Game, way: list[int]) -> tuple[list[Step], list[Choice], list[State]]:
    steps = [narration.opening(game)]
    choices = list[Choice]()
    for number in way:
        state = steps[-1].state
        assert state
        choices.append(state.choices().searched(number))
        steps.append(narration.step(state, choices[-1]))
    return steps, choices, [step.state for step in steps if step.state]


def _fault_in(run: Callable[..., object], *arguments: object) -> Fault | None:
    try:
        run(*arguments)
    except Fault as fault:
        return fault
    return None
