"""Plays one game of a run again in Python, for its choices or for the fault that stopped it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from rulespec.errors import Diagnostic, RulesError
from rulespec.interface.game import Game
from rulespec.interface.state import Choice
from rulespec.language.report import Problem, diagnose
from rulespec.playtest.running.plan import SEARCH_MAX_TURNS, Plan
from rulespec.playtest.running.workers import chooser, worker
from rulespec_interpreter.backends.native.playouts import CAPPED, ENDLESS_TURN
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.nodes import Node, Offer
from rulespec_interpreter.lowered import OVER
from rulespec_interpreter.running.engine import Outcomes
from rulespec_interpreter.running.machine import ACTOR, TURNS, Record

_LONG_TURN = 2_000  # steps, after which native code is asked whether the turn ever ends


class GameBroke(RulesError):
    """A hole in the rules, with where a run met it."""

    found: Diagnostic  # the hole alone


def raise_any_hole(game: Game, plan: Plan, first: int, outcomes: Outcomes) -> None:
    """Plays the first game that broke again in Python, which raises its fault in the designer's words."""
    if outcomes["ending"].min() < CAPPED:
        number = first + int((outcomes["ending"] < CAPPED).argmax())
        deque(tickets_of(game, plan, number), maxlen=0)
        raise AssertionError(f"game {number + 1} hit a fault in native code alone")


def shortened_if_endless(game: Game, plan: Plan, number: int) -> Plan | None:
    """A plan for just the start of a game that would run to a very high cap, which the user did not choose."""
    if not plan.has_default_cap or plan.max_turns <= SEARCH_MAX_TURNS:
        return None
    game.start()  # raises a fault in setup
    (outcome,) = worker(game, plan).play(range(number, number + 1)).outcomes
    return replace(plan, max_turns=SEARCH_MAX_TURNS) if outcome["ending"] == CAPPED else None


def tickets_of(game: Game, plan: Plan, number: int) -> Iterator[int]:
    """Yields the ticket of each step. A hole in the rules is raised with the way to see it again."""
    record: Record = game.start().record
    choose = chooser(game, plan, number)
    steps = 0

    @cache
    def endless_turns() -> dict[int, Node | None]:
        """The turn that never ends, if there is one, and where it goes round."""
        outcomes = worker(game, plan).play(range(number, number + 1)).outcomes
        stuck = outcomes[outcomes["ending"] == ENDLESS_TURN]
        return {int(one["turns"]): game.machine.program.pauses[one["winners"]] for one in stuck}

    try:
        while record[ACTOR] != OVER and record[TURNS] <= plan.max_turns:
            if steps == _LONG_TURN and (node := endless_turns().get(record[TURNS])):
                assert isinstance(node.exit, Offer)
                problem = Problem("endless-turn", node.exit.at, limit=limits.STEPS_IN_A_TURN)
                found = diagnose(problem, game.source.texts)
                break
            ticket = choose(record)
            yield ticket
            turn = record[TURNS]
            record = game.machine.after(record, ticket)
            steps = steps + 1 if record[TURNS] == turn else 0
        else:
            return
    except Fault as fault:
        found = game.diagnostic(fault)
    where = f"This happened on turn {record[TURNS]:,} of game {number + 1:,}."
    if not plan.is_experiment:
        again = f"--bots {','.join(plan.bots)} --seed {plan.seed} --replay {number + 1}"
        where += f" To see it, run `playtest` with `{again}`."
    broken = GameBroke([found.with_hint(where)])
    broken.found = found
    raise broken


def choices_of(game: Game, tickets: Iterator[int]) -> tuple[list[Choice], Diagnostic | None]:
    """The choices that the tickets stand for, and the hole in the rules that they lead to, if any."""
    state = game.start()
    choices = list[Choice]()
    try:
        for ticket in tickets:
            if choices:
                state = state.after(choices[-1])
            choices.append(state.choices().holding(ticket))
    except GameBroke as broken:
        return choices, broken.found
    return choices, None
