"""A game as machine code. It only finds things out: labels and messages come from replaying in Python."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulespec_interpreter.backends import streams
from rulespec_interpreter.backends.native.playouts import ENDLESS_TURN, OUTCOME_FIELDS, Playouts, outcome_fields
from rulespec_interpreter.backends.native.records import RecordCodec
from rulespec_interpreter.backends.native.shared import Words
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.preferences import Preferences
from rulespec_interpreter.lowered import CHANCE, Program
from rulespec_interpreter.running.machine import PAUSE, Machine, Record

Outcomes = NDArray[np.void]


def _record_type(fields: list[tuple[str, int]]) -> np.dtype[np.void]:
    return np.dtype([(name, "u2" if bits == 16 else "i4") for name, bits in fields])


OUTCOME = _record_type(OUTCOME_FIELDS)  # what every outcome begins with


def outcome_type(program: Program) -> np.dtype[np.void]:
    return _record_type(outcome_fields(program))


def payoffs_of(outcomes: Outcomes) -> NDArray[np.int32]:
    """A row for each game, with a column for each seat if the game has payoffs."""
    return outcomes.view(np.int32).reshape(-1, outcomes.itemsize // 4)[:, OUTCOME.itemsize // 4 :]


class Engine(RecordCodec):
    """Random games are compiled when first wanted."""

    def __init__(self, machine: Machine, invariants: bool) -> None:
        super().__init__(machine.program)
        self.machine = machine
        self.program = machine.program
        self.invariants = invariants

    @cached_property
    def random_games(self) -> RandomGames:
        start = self.machine.start()
        return RandomGames(Playouts(self.program, self.invariants, start[PAUSE]), start, self.program)

    def games_between(self, line_up: Sequence[Preferences]) -> RandomGames:
        """In game n, the first of the line-up has seat n, going round. What its strategy leaves open is random."""
        from rulespec_interpreter.lowering.playouts import lower_playouts

        program = lower_playouts(self.machine.graph, line_up)
        # Each open choice takes one ticket, as it does when the game is measured or replayed.
        return RandomGames(Playouts(program, invariants=False, pause=None, samples=False), program.blank, self.program)


class RandomGames:
    """Plays games from one position, with every open choice uniformly random. Game n depends only on the seed and n."""

    def __init__(self, playouts: Playouts, start: Record, usual: Program) -> None:
        """Outcomes number the pauses as the `usual` program does."""
        numbers = {node: pause for pause, node in enumerate(usual.pauses)}
        self._usual_pauses = np.array([numbers.get(node, 0) for node in playouts.program.pauses])
        self._code = playouts.compile()
        self._outcome = outcome_type(usual)
        self._start = RecordCodec(playouts.program).to_words(start)
        self._actors = range(CHANCE, playouts.program.actor.hi + 1)

    def play(self, seed: int, games: range, max_turns: int, step_limit: Words) -> Outcomes:
        """`step_limit[0]` is the most steps in a turn. Another thread can set it to 0 to stop the games at once."""
        keys = np.array([streams.key(seed, actor) for actor in self._actors], np.uint64)
        outcomes = np.empty(len(games), self._outcome)
        start, key, limit, outcome = (array.ctypes.data for array in (self._start, keys, step_limit, outcomes))
        self._code.call(start, key, games.start, len(games), max_turns, limit, outcome)
        if len(games) and outcomes["ending"].min() <= ENDLESS_TURN:
            is_stuck = outcomes["ending"] == ENDLESS_TURN
            outcomes["winners"][is_stuck] = self._usual_pauses[outcomes["winners"][is_stuck]]
        return outcomes


def usual_step_limit() -> Words:
    return np.array([limits.STEPS_IN_A_TURN])
