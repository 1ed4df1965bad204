"""Plays games between bots that think, or whose metrics are wanted."""

from __future__ import annotations

import threading
from time import perf_counter

import numpy as np

from rulespec.bots.game_loop import HALTED
from rulespec.bots.model import model_of
from rulespec.bots.runner import GameRunner
from rulespec.interface.game import Game
from rulespec.playtest.running.metrics import Metrics, MetricsReader
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.work import WORK_A_GAME
from rulespec.playtest.running.workers import Chooser, PlayedGames
from rulespec_interpreter.backends.native.playouts import CAPPED, ENDLESS_TURN, FAULTED
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.running.engine import outcome_type, payoffs_of
from rulespec_interpreter.running.machine import DRAWN, ENDING, FIRST, PAUSE, PAYOFFS, TURNS, WINNERS, Record

_WORK_A_MEASURED_GAME = 15_000  # what Python adds
_preparing = threading.Lock()


def _runner(game: Game, plan: Plan) -> GameRunner:
    forbidden = -1 if plan.forbidden is None else plan.forbidden
    runner = GameRunner(game, plan.bots, plan.seed, plan.max_turns, plan.is_measured, forbidden, plan.training)
    if plan.lots:
        runner.watch_picks(plan.lots)
    return runner


class BotWorker:
    def __init__(self, game: Game, plan: Plan) -> None:
        self.game, self.plan = game, plan
        with _preparing:
            self.runner = _runner(game, plan)
            self._reader = MetricsReader(game) if plan.is_measured else None

    def halt(self) -> None:
        self.runner.context.halt = 1

    def play(self, numbers: range) -> PlayedGames:
        runner = self.runner
        began = perf_counter()
        played = PlayedGames(np.zeros(len(numbers), outcome_type(self.game.machine.program)))
        played.overhead = _WORK_A_MEASURED_GAME if self._reader else WORK_A_GAME
        for outcome, payoffs, number in zip(played.outcomes, payoffs_of(played.outcomes), numbers, strict=True):
            runner.context.work = played.overhead
            runner.begin(self.plan.first_game + number, self.plan.seating(number))
            status = runner.run()
            if status == HALTED:
                break
            record = self.game.engine.to_record(runner.loop.record)
            outcome["ending"] = status or record[ENDING]
            outcome["turns"] = record[TURNS]
            outcome["first"] = record[FIRST]
            outcome["winners"] = record[PAUSE if status == ENDLESS_TURN else WINNERS]
            outcome["drawn"] = record[DRAWN]
            payoffs[:] = record[PAYOFFS : PAYOFFS + len(payoffs)]
            played.work.append(runner.context.work)
            played.metrics.append(self._metrics(record, status))
            if self.plan.lots:
                played.picks.append(runner.loop.picks.records[: runner.loop.picks.record_count].copy())
            if status < CAPPED:
                break
        played.seconds = perf_counter() - began
        return played.first(len(played.work))

    def _metrics(self, record: Record, status: int) -> Metrics:
        runner = self.runner
        measured = Metrics()
        if self._reader and status in (0, CAPPED):
            measured = self._reader.read(runner, record, is_finished=not status)
        if runner.context.has_secrets:
            measured["guesses"] = runner.loop.guesses, runner.loop.searches
        return measured


def chooser(game: Game, plan: Plan, number: int) -> Chooser:
    """Makes the choices of one game again, step by step."""
    runner = _runner(game, plan)
    runner.begin(plan.first_game + number, plan.seating(number))

    def choose(record: Record) -> int:
        game.machine.tickets(record)  # raises a fault in the choices
        if (status := runner.run(advising=True)) <= FAULTED:
            # The rules are sound so far, so this is a measure's fault.
            raise Fault(model_of(game).program.faults[FAULTED - status], 0)
        runner.follow([runner.loop.ticket])
        return runner.loop.ticket

    return choose
