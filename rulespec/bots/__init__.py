"""Bots, for any rules file. Creating one loads nothing slow: that waits until it first thinks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from interpreter.streams import Stream
from rulespec.errors import UsageError
from rulespec.game import Game
from rulespec.state import Choice, State

DEFAULT = "random"


class Bot(Protocol):
    def choose(self, history: Sequence[Choice], state: State) -> Choice:
        """One of `state.choices()`. `history` is every choice and chance outcome from the start."""


class _Random:
    def __init__(self, seat: int, seed: int) -> None:
        self.seat, self.seed = seat, seed

    def choose(self, history: Sequence[Choice], state: State) -> Choice:
        decided = sum(choice._state.actor == self.seat for choice in history)
        choices = state.choices()
        return choices[Stream(self.seed, decided, self.seat).below(len(choices))]


def create(spec: str, game: Game, seat: int, seed: int) -> Bot:
    """The bot that a name such as `random` stands for. The same seed and history always give the same choice."""
    if spec != "random":
        raise UsageError(f"There is no bot called `{spec}`. The bots are: random.")
    return _Random(seat, seed)
