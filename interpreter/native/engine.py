"""A game as machine code. It only finds things out: labels and messages come from replaying in Python."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from interpreter import limits, streams
from interpreter.lowered import CHANCE
from interpreter.machine import PAUSE, Machine, Record
from interpreter.native.playouts import OUTCOME_FIELDS, Playouts
from interpreter.native.writer import width

Words = NDArray[np.int64]
Outcomes = NDArray[np.void]

OUTCOME = np.dtype([(name, "u2" if bits == 16 else "i4") for name, bits in OUTCOME_FIELDS])


class Engine:
    """Turns records into the words of native code and back. Random games are compiled when first wanted."""

    def __init__(self, machine: Machine, invariants: bool) -> None:
        self.machine, self.program, self.invariants = machine, machine.program, invariants
        self._sizes = [width(register) // 8 for register in self.program.record for _ in range(register.size)]
        self._signed = [register.lo < 0 for register in self.program.record for _ in range(register.size)]

    def to_words(self, record: Record) -> Words:
        parts = (
            value.to_bytes(size, "little", signed=value < 0) for value, size in zip(record, self._sizes, strict=True)
        )
        return np.frombuffer(bytearray().join(parts), np.int64)

    def to_record(self, words: Words) -> Record:
        data, start, values = words.tobytes(), 0, []
        for size, signed in zip(self._sizes, self._signed, strict=True):
            values.append(int.from_bytes(data[start : start + size], "little", signed=signed))
            start += size
        return tuple(values)

    @cached_property
    def random_games(self) -> RandomGames:
        return RandomGames(self, self.machine.start())


class RandomGames:
    """Plays uniformly random games from one position. Game n depends only on the seed and n."""

    def __init__(self, engine: Engine, start: Record) -> None:
        self._code = Playouts(engine.program, engine.invariants, start[PAUSE]).compile()
        self._start = engine.to_words(start)
        self._actors = range(CHANCE, engine.machine.graph.players.size)

    def play(self, seed: int, games: range, max_turns: int, patience: Words) -> Outcomes:
        """`patience[0]` is the most steps in a turn. Another thread can set it to 0, which stops the games at once."""
        keys = np.array([streams.key(seed, actor) for actor in self._actors], np.uint64)
        outcomes = np.empty(len(games), OUTCOME)
        start, key, patient, outcome = (array.ctypes.data for array in (self._start, keys, patience, outcomes))
        self._code.call(start, key, games.start, len(games), max_turns, patient, outcome)
        return outcomes


def usual_patience() -> Words:
    return np.array([limits.STEPS_IN_A_TURN])
