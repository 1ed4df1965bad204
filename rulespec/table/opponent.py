"""The bot `learned` at a table, where nobody waits for it: `mcts` plays while it learns in the background."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress

from rulespec.bots import Bot
from rulespec.bots.learning import Training
from rulespec.bots.names import DEFAULT_SIMULATIONS, read_name
from rulespec.errors import Error
from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State

_STAND_IN = "mcts"
_LEAST_TRAINING = 0.05  # with less, it would be no match for its stand-in
_TRIAL_WORK = 120_000_000
_TRIAL_SIMULATIONS = 200
_TRIAL_RIVAL = "mcts:500"
_SURE = 2  # standard errors


class _Superseded(Exception):
    pass


class _Lesson:
    """Learning one game, and then trying the result against the stand-in. Only the latest goes on."""

    latest: _Lesson | None = None
    lock = threading.Lock()

    def __init__(self, game: Game) -> None:
        self.game = game
        self.is_outplayed = False

    @classmethod
    def on(cls, game: Game) -> _Lesson:
        with cls.lock:
            if cls.latest is None or cls.latest.game is not game:
                cls.latest = cls(game)
                threading.Thread(target=cls.latest._run, daemon=True).start()
            return cls.latest

    def _run(self) -> None:
        from rulespec.bots.learning.learner import learn
        from rulespec.playtest.running.contest import play_match

        with suppress(Error, _Superseded):
            learn(self.game, Training(), 1, self._require_interest)
            bot = _with_search(self.game, _TRIAL_SIMULATIONS)
            match = play_match(self.game, bot, _TRIAL_RIVAL, _TRIAL_WORK, Training())
            self.is_outplayed = match is not None and match.trails_by(_SURE)

    def _require_interest(self, done: float) -> None:
        if _Lesson.latest is not self or not threading.main_thread().is_alive():
            raise _Superseded


def _with_search(game: Game, simulations: int) -> str:
    """With secrets, a search needs worlds, which can be slow to find and add little."""
    return "learned" if game.rules.graph.has_secrets else f"learned:{simulations}"


class Opponent(Bot):
    def __init__(self, spec: str, game: Game, seat: int, seed: int) -> None:
        super().__init__(_STAND_IN, game, seat, seed)
        self._has_budget = read_name(spec).simulations > 0
        self._learned = Bot(spec if self._has_budget else _with_search(game, DEFAULT_SIMULATIONS), game, seat, seed)
        self._learned.is_timed = not self._has_budget
        self._training = Training()

    def prepare(self) -> None:
        if self._has_learned():
            self._learned.prepare()
        else:
            super().prepare()
        self._lesson()

    def choose(self, history: Sequence[Choice], state: State) -> Choice:
        if self._has_learned() and (self._has_budget or not self._is_outplayed()):
            return self._learned.choose(history, state)
        choice = super().choose(history, state)
        self._lesson()
        return choice

    def _has_learned(self) -> bool:
        from rulespec.bots.learning.learner import kept_weights

        return self._training.amount >= _LEAST_TRAINING and kept_weights(self.game, self._training) is not None

    def _is_outplayed(self) -> bool:
        lesson = self._lesson()
        return lesson is not None and lesson.is_outplayed

    def _lesson(self) -> _Lesson | None:
        return _Lesson.on(self.game) if self._training.amount >= _LEAST_TRAINING else None
