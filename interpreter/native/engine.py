"""A game as machine code. It only finds things out: labels and messages come from replaying in Python."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from ctypes import byref, c_int64, c_void_p
from functools import cached_property
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from interpreter import limits, streams
from interpreter.faults import Fault
from interpreter.lowered import CHANCE
from interpreter.machine import PAUSE, Machine, Record
from interpreter.native.compiler import Compiled, can_deposit_bits
from interpreter.native.entries import FAULTED, OUTCOME_FIELDS, Playouts, Step
from interpreter.native.writer import width

Words = NDArray[np.int64]
Outcomes = NDArray[np.void]

OUTCOME = np.dtype([(name, "u2" if bits == 16 else "i4") for name, bits in OUTCOME_FIELDS])
_LARGEST_BATCH = 1 << 16
_BATCH_SECONDS = 0.02


class Engine:
    """Entry points are compiled when first used."""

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
    def stepper(self) -> Compiled:
        source = Step(self.program, self.invariants).module(Step.signature, can_deposit_bits())
        return Compiled(source, [c_void_p, c_void_p, c_int64, c_void_p])

    def _step(self, record: Record, ticket: int) -> tuple[Words, Words]:
        words, report = self.to_words(record), np.zeros(2, np.int64)
        status = self.stepper.call(words.ctypes.data, words.ctypes.data, ticket, report.ctypes.data)
        if status:
            raise Fault(self.program.faults[FAULTED - status], int(report[0]))
        return words, report

    def tickets(self, record: Record) -> tuple[int, int]:
        count, split = self._step(record, -1)[1].tolist()
        return count, split

    def after(self, record: Record, ticket: int) -> Record:
        return self.to_record(self._step(record, ticket)[0])

    @cached_property
    def random_games(self) -> RandomGames:
        return RandomGames(self, self.machine.start())


class RandomGames:
    """Plays uniformly random games from one position. Game n depends only on the seed and n."""

    def __init__(self, engine: Engine, start: Record) -> None:
        source = Playouts(engine.program, engine.invariants, start[PAUSE]).module(
            Playouts.signature, can_deposit_bits()
        )
        self._code = Compiled(source, [c_void_p, c_void_p, c_int64, c_int64, c_int64, c_void_p, c_void_p])
        self._start = engine.to_words(start)
        self._actors = range(CHANCE, engine.machine.graph.players.size)

    def batches(self, seed: int, games: range, max_turns: int, jobs: int = 1) -> Iterator[Outcomes]:
        """Yields the outcomes in order. Games run on other threads, so Ctrl-C or closing this stops them at once."""
        keys = np.array([streams.key(seed, actor) for actor in self._actors], np.uint64)
        patience, size = c_int64(limits.STEPS_IN_A_TURN), 1

        def play(first: int, count: int) -> Outcomes:
            nonlocal size
            outcomes, began = np.empty(count, OUTCOME), perf_counter()
            self._code.call(
                self._start.ctypes.data,
                keys.ctypes.data,
                first,
                count,
                max_turns,
                byref(patience),
                outcomes.ctypes.data,
            )
            size = max(
                1, min(_LARGEST_BATCH, count * 16, int(count * _BATCH_SECONDS / (perf_counter() - began + 1e-9)))
            )
            return outcomes

        running: deque[Future[Outcomes]] = deque()
        with ThreadPoolExecutor(jobs) as pool:
            try:
                next_game = games.start
                while running or next_game < games.stop:
                    while len(running) < 2 * jobs and next_game < games.stop:
                        count = min(size, -(-(games.stop - next_game) // jobs))
                        running.append(pool.submit(play, next_game, count))
                        next_game += count
                    yield running.popleft().result()
            finally:
                patience.value = 0
