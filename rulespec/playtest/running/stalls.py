"""Notices that the games of a run do not end: soon enough to say so, and to stop before minutes go on them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rulespec.interface.game import Game
from rulespec.language.naming import counted
from rulespec.playtest.running.plan import SEARCH_MAX_TURNS, Plan
from rulespec.playtest.running.work import step_weight
from rulespec.playtest.running.workers import PlayedGames, worker
from rulespec_interpreter.backends.native.playouts import CAPPED

# A run is hopeless once all three hold. They are in typical steps, so that a seed gives the same run again.
_ENOUGH_WASTE = 300_000_000  # a few seconds on unfinished games
_NEARLY_ALL = 0.9  # of the work so far
_LONG_RUN = 2_000_000_000  # about half a minute, for the games that remain

_SECONDS_TO_WARN = 1
_SECONDS_WITHOUT_A_GAME = 4
_SECONDS_TO_COMPILE = 30  # which a cluster's workers do before their first game
_TRIAL_GAMES = 20


class Stalls:
    def __init__(self, game: Game, plan: Plan, wanted: int, is_remote: bool = False) -> None:
        self._game = game
        self._plan = plan
        self._wanted = wanted
        self._patience = _SECONDS_WITHOUT_A_GAME + (_SECONDS_TO_COMPILE if is_remote else 0)
        self._games = self._unfinished = 0
        self._steps = self._wasted_steps = 0

    def add(self, batch: PlayedGames) -> NDArray[np.bool_]:
        """For each of the next games, whether the run is hopeless after it. It never is under the user's own cap."""
        steps = batch.steps
        is_unfinished = batch.outcomes["ending"] == CAPPED
        unfinished = int(np.count_nonzero(is_unfinished))
        is_hopeless = np.zeros(len(steps), bool)
        if self._unfinished or unfinished:
            wasted = self._wasted_steps + np.cumsum(steps * is_unfinished)
            if self._plan.has_default_cap:
                is_hopeless = self._is_hopeless(self._steps + np.cumsum(steps), wasted)
            self._wasted_steps = int(wasted[-1])
        self._games += len(steps)
        self._unfinished += unfinished
        self._steps += int(steps.sum())
        return is_hopeless

    def _is_hopeless(self, spent: NDArray[np.int64], wasted: NDArray[np.int64]) -> NDArray[np.bool_]:
        weight = step_weight(self._game)
        games = self._games + 1 + np.arange(len(spent))
        to_come = weight * spent / games * (self._wanted - games)
        return (weight * wasted >= _ENOUGH_WASTE) & (wasted >= _NEARLY_ALL * spent) & (to_come >= _LONG_RUN)

    def warning(self, seconds: float) -> str | None:
        """For someone who has waited so long, if games that do not end may be why."""
        if self._plan.is_experiment:
            return None  # a bot that is kept from some choice may never finish, however sound the rules
        cap = counted(self._plan.max_turns, "turn")
        if seconds >= _SECONDS_TO_WARN and 2 * self._wasted_steps > self._steps:
            return (
                f"{self._unfinished:,} of the first {counted(self._games, 'game')} did not end within {cap}, "
                "and most of the time goes on such games. Can the rules always reach an ending?"
            )
        if seconds >= self._patience and not self._games:
            return f"the first game has not ended yet, and may run to {cap}. {self._trial_of_random_games()}"
        return None

    def _trial_of_random_games(self) -> str:
        """Tells slow bots from rules that do not end, in a moment."""
        plan = Plan(("random",), self._plan.seed, min(self._plan.max_turns, SEARCH_MAX_TURNS))
        endings = worker(self._game, plan).play(range(_TRIAL_GAMES)).outcomes["ending"]
        if unfinished := np.count_nonzero(endings == CAPPED):
            return f"Of {_TRIAL_GAMES} random games, {unfinished} did not end within {counted(plan.max_turns, 'turn')}."
        return "Random games do end, so the bots may only be slow."
