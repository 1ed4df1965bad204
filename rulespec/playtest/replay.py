"""Plays one game of a run again in Python, for its choices or for the fault that stopped it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from interpreter import limits
from interpreter.faults import Fault
from interpreter.lowered import OVER
from interpreter.machine import ACTOR, TURNS, Record
from interpreter.streams import Stream
from rulespec.errors import RulesError
from rulespec.game import Game
from rulespec.language.report import Problem, diagnose
from rulespec.playtest.plan import Plan
from rulespec.state import Choice

Chooser = Callable[[int, int], int]  # of (actor, count of tickets)


def at_random(game: Game, plan: Plan, number: int) -> Chooser:
    streams = {actor: Stream(plan.seed, number, actor) for actor in range(-1, game.players)}
    return lambda actor, tickets: streams[actor].below(tickets)


def tickets_of(game: Game, plan: Plan, number: int, choose: Chooser) -> Iterator[int]:
    """Yields the ticket of each step. A hole in the rules is raised with the way to see it again."""
    record: Record = game.start().record
    steps = 0
    try:
        while record[ACTOR] != OVER and record[TURNS] <= plan.max_turns:
            if steps >= limits.STEPS_IN_A_TURN:
                offer = game.machine.offer(record)
                assert offer
                problem = Problem("endless-turn", offer.at, limit=limits.STEPS_IN_A_TURN)
                found = diagnose(problem, game.source.texts)
                break
            ticket = choose(record[ACTOR], game.machine.tickets(record)[0])
            yield ticket
            turn, record = record[TURNS], game.machine.after(record, ticket)
            steps = steps + 1 if record[TURNS] == turn else 0
        else:
            return
    except Fault as fault:
        found = game.diagnostic(fault)
    where = f"This happened on turn {record[TURNS]:,} of game {number + 1:,}."
    if plan.forbidden is None:
        again = f"--bots {','.join(plan.bots)} --seed {plan.seed} --replay {number + 1}"
        where += f" To see it, run `playtest` with `{again}`."
    raise RulesError([replace(found, hint=f"{found.hint}\n{where}".strip())])


def choices_of(game: Game, tickets: Iterator[int]) -> tuple[list[Choice], RulesError | None]:
    """The choices that the tickets stand for, and the hole in the rules that they lead to, if any."""
    state, choices = game.start(), list[Choice]()
    try:
        for ticket in tickets:
            if choices:
                state = state.after(choices[-1])
            choices.append(state.choices().holding(ticket))
    except RulesError as hole:
        return choices, hole
    return choices, None
