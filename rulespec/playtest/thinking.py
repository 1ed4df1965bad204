"""Plays games between bots that think, or whose course is watched."""

from __future__ import annotations

import threading
from time import perf_counter

import numpy as np

from interpreter.faults import Fault
from interpreter.machine import DRAWN, ENDING, FIRST, PAUSE, TURNS, WINNERS
from interpreter.native.engine import OUTCOME
from interpreter.native.playouts import CAPPED, ENDLESS_TURN, FAULTED
from rulespec.bots.game_loop import HALTED
from rulespec.bots.model import model_of
from rulespec.bots.runner import GameRunner
from rulespec.game import Game
from rulespec.playtest.course import Course, Watcher
from rulespec.playtest.plan import Plan
from rulespec.playtest.players import Chooser, Played

_WORK_A_GAME = 3_000  # what Python adds, in steps
_WORK_A_WATCHED_GAME = 15_000
_preparing = threading.Lock()


def _runner(game: Game, plan: Plan) -> GameRunner:
    forbidden = -1 if plan.forbidden is None else plan.forbidden
    return GameRunner(game, plan.bots, plan.seed, plan.max_turns, plan.watched, forbidden)


class ThinkingPlayer:
    def __init__(self, game: Game, plan: Plan) -> None:
        self.game, self.plan = game, plan
        with _preparing:
            self.runner, self._watcher = _runner(game, plan), Watcher(game) if plan.watched else None

    def halt(self) -> None:
        self.runner.context.halt = 1

    def play(self, numbers: range) -> Played:
        runner, played, began = self.runner, Played(np.zeros(len(numbers), OUTCOME)), perf_counter()
        for outcome, number in zip(played.outcomes, numbers, strict=True):
            runner.context.work = _WORK_A_WATCHED_GAME if self._watcher else _WORK_A_GAME
            runner.begin(number, self.plan.seating(number))
            status = runner.run()
            if status == HALTED:
                break
            record, course = self.game.engine.to_record(runner.loop.record), Course()
            outcome["ending"], outcome["turns"], outcome["first"] = (
                status or record[ENDING],
                record[TURNS],
                record[FIRST],
            )
            outcome["winners"], outcome["drawn"] = record[PAUSE if status == ENDLESS_TURN else WINNERS], record[DRAWN]
            if self._watcher and status in (0, CAPPED):
                course = self._watcher.course(runner, record, is_finished=not status)
            if runner.context.has_secrets:
                course["guesses"] = runner.loop.guesses, runner.loop.searches
            played.work.append(runner.context.work)
            played.courses.append(course)
            if status < CAPPED:
                break
        played.outcomes, played.seconds = played.outcomes[: len(played.work)], perf_counter() - began
        return played


def chooser(game: Game, plan: Plan, number: int) -> Chooser:
    """Makes the choices of one game again, step by step."""
    runner = _runner(game, plan)
    runner.begin(number, plan.seating(number))

    def choose(actor: int, tickets: int) -> int:
        if (status := runner.run(advising=True)) <= FAULTED:
            # The rules are sound so far, so this is a measure's fault.
            raise Fault(model_of(game).program.faults[FAULTED - status], 0)
        runner.follow([runner.loop.ticket])
        return runner.loop.ticket

    return choose
