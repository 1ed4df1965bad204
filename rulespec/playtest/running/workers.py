"""Whatever plays a range of a plan's games, on one thread. Game n depends only on the rules, the plan and n."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from rulespec.bots.strategies import needs_no_thought, playouts_of
from rulespec.interface.game import Game
from rulespec.playtest.running.plan import Plan
from rulespec_interpreter.backends.streams import Stream
from rulespec_interpreter.lowered import CHANCE
from rulespec_interpreter.running.engine import Outcomes, usual_step_limit
from rulespec_interpreter.running.machine import ACTOR, Record

if TYPE_CHECKING:
    from rulespec.playtest.running.metrics import Metrics

Chooser = Callable[[Record], int]  # gives a ticket


@dataclass
class PlayedGames:
    """Some games in order. Those after one that hit a hole in the rules may be missing."""

    outcomes: Outcomes
    seconds: float = 0
    work: list[int] = field(default_factory=list)
    metrics: list[Metrics] = field(default_factory=list)
    picks: list[NDArray[np.int64]] = field(default_factory=list)  # rows of `PickRecord`
    overhead: int = 0  # the part of each game's work that Python adds, which heavy steps make no greater

    @property
    def steps(self) -> NDArray[np.int64]:
        """The work of each game. Playouts are not metered, and their turns stand for it."""
        return np.array(self.work, np.int64) if self.work else np.add(self.outcomes["turns"], 1, dtype=np.int64)

    def typical_steps(self, weight: float) -> NDArray[np.int64]:
        """The work of each game, where one of its steps is worth so many."""
        return (weight * (self.steps - self.overhead)).astype(np.int64) + self.overhead

    def first(self, count: int) -> PlayedGames:
        by_game = self.work[:count], self.metrics[:count], self.picks[:count]
        return PlayedGames(self.outcomes[:count], self.seconds, *by_game, self.overhead)


class Worker(Protocol):
    def play(self, numbers: range) -> PlayedGames: ...

    def halt(self) -> None:
        """From another thread. What is being played is then of no use."""


class _PlayoutWorker:
    """For random bots and strategies, which are compiled into the game itself."""

    def __init__(self, game: Game, plan: Plan) -> None:
        self._games = game.engine.random_games if plan.is_random else playouts_of(plan.bots, game)
        self._plan = plan
        self._patience = usual_step_limit()

    def play(self, numbers: range) -> PlayedGames:
        began = perf_counter()
        outcomes = self._games.play(self._plan.seed, numbers, self._plan.max_turns, self._patience)
        return PlayedGames(outcomes, perf_counter() - began)

    def halt(self) -> None:
        self._patience[0] = 0


def worker(game: Game, plan: Plan) -> Worker:
    if plan.is_plain and all(needs_no_thought(bot, game) for bot in plan.bots):
        return _PlayoutWorker(game, plan)
    from rulespec.playtest.running.bot_worker import BotWorker

    return BotWorker(game, plan)


def chooser(game: Game, plan: Plan, number: int) -> Chooser:
    """Makes the choices of one game again, step by step."""
    if plan.is_random_playout:
        streams = {actor: Stream(plan.seed, number, actor) for actor in range(CHANCE, game.players)}
        return lambda record: game.machine.random_ticket(record, streams[record[ACTOR]].below)
    from rulespec.playtest.running import bot_worker

    return bot_worker.chooser(game, plan, number)
