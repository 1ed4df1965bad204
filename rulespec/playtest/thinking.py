"""Plays games between bots that think, or whose course is watched."""

from __future__ import annotations

import threading
from time import perf_counter

import numpy as np

from interpreter.faults import Fault
from interpreter.machine import DRAWN, ENDING, FIRST, PAUSE, TURNS, WINNERS
from interpreter.native.engine import OUTCOME
from interpreter.native.playouts import CAPPED, ENDLESS_TURN, FAULTED
from rulespec.bots.contest import Contest
from rulespec.bots.model import model_of
from rulespec.bots.referee import HALTED
from rulespec.game import Game
from rulespec.playtest.course import Course, Watcher
from rulespec.playtest.plan import Plan
from rulespec.playtest.players import Chooser, Played

_WORK_A_GAME = 3_000  # what Python adds, in steps
_WORK_A_WATCHED_GAME = 15_000
_preparing = threading.Lock()


def _contest(game: Game, plan: Plan) -> Contest:
    forbidden = -1 if plan.forbidden is None else plan.forbidden
    return Contest(game, plan.bots, plan.seed, plan.max_turns, plan.watched, forbidden)


class ThinkingPlayer:
    def __init__(self, game: Game, plan: Plan) -> None:
        self.game, self.plan = game, plan
        with _preparing:
            self.contest, self._watcher = _contest(game, plan), Watcher(game) if plan.watched else None

    def halt(self) -> None:
        self.contest.desk.halt = 1

    def play(self, numbers: range) -> Played:
        contest, played, began = self.contest, Played(np.zeros(len(numbers), OUTCOME)), perf_counter()
        for outcome, number in zip(played.outcomes, numbers, strict=True):
            contest.desk.work = _WORK_A_WATCHED_GAME if self._watcher else _WORK_A_GAME
            contest.begin(number, self.plan.seating(number))
            status = contest.run()
            if status == HALTED:
                break
            record, course = self.game.engine.to_record(contest.referee.record), Course()
            outcome["ending"], outcome["turns"], outcome["first"] = (
                status or record[ENDING],
                record[TURNS],
                record[FIRST],
            )
            outcome["winners"], outcome["drawn"] = record[PAUSE if status == ENDLESS_TURN else WINNERS], record[DRAWN]
            if self._watcher and not status:
                course = self._watcher.course(contest, record, record[TURNS], record[WINNERS])
            if contest.desk.has_secrets:
                course["guesses"] = contest.referee.guesses, contest.referee.thoughts
            played.work.append(contest.desk.work)
            played.courses.append(course)
            if status < CAPPED:
                break
        played.outcomes, played.seconds = played.outcomes[: len(played.work)], perf_counter() - began
        return played


def chooser(game: Game, plan: Plan, number: int) -> Chooser:
    """Makes the choices of one game again, step by step."""
    contest = _contest(game, plan)
    contest.begin(number, plan.seating(number))

    def choose(actor: int, tickets: int) -> int:
        if (status := contest.run(advising=True)) <= FAULTED:
            # The rules are sound so far, so this is a measure's fault.
            raise Fault(model_of(game).program.faults[FAULTED - status], 0)
        contest.follow([contest.referee.ticket])
        return contest.referee.ticket

    return choose
