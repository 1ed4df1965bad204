"""A game as machine code. It only finds things out: labels and messages come from replaying in Python."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulespec_interpreter.backends import streams
from rulespec_interpreter.backends.native.playouts import OUTCOME_FIELDS, Playouts
from rulespec_interpreter.backends.native.records import RecordCodec
from rulespec_interpreter.graph import limits
from rulespec_interpreter.lowered import CHANCE
from rulespec_interpreter.running.machine import PAUSE, Machine, Record

Words = NDArray[np.int64]
Outcomes = NDArray[np.void]

OUTCOME = np.dtype([(name, "u2" if bits == 16 else "i4") for name, bits in OUTCOME_FIELDS])


class Engine(RecordCodec):
    """Random games are compiled when first wanted."""

    def __init__(self, machine: Machine, invariants: bool) -> None:
        super().__init__(machine.program)
        self.machine = machine
        self.program = machine.program
        self.invariants = invariants

    @cached_property
    def random_games(self) -> RandomGames:
        return RandomGames(self, self.machine.start())


class RandomGames:
    """Plays uniformly random games from one position. Game n depends only on the seed and n."""

    def __init__(self, engine: Engine, start: Record) -> None:
        self._code = Playouts(engine.program, engine.invariants, start[PAUSE]).compile()
        self._start = engine.to_words(start)
        self._actors = range(CHANCE, engine.machine.graph.players.size)

    def play(self, seed: int, games: range, max_turns: int, step_limit: Words) -> Outcomes:
        """`step_limit[0]` is the most steps in a turn. Another thread can set it to 0 to stop the games at once."""
        keys = np.array([streams.key(seed, actor) for actor in self._actors], np.uint64)
        outcomes = np.empty(len(games), OUTCOME)
        start, key, limit, outcome = (array.ctypes.data for array in (self._start, keys, step_limit, outcomes))
        self._code.call(start, key, games.start, len(games), max_turns, limit, outcome)
        return outcomes


def usual_step_limit() -> Words:
    return np.array([limits.STEPS_IN_A_TURN])
