"""Counts how games ended and how long they took, in a few nanoseconds a game and in flat memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.native.engine import Outcomes

_DENSE = 1 << 12


class Result(NamedTuple):
    """`winners` and `drawn` are sets of seats. The first bot sat in seat `shift`."""

    ending: int
    winners: int
    drawn: int
    first: int
    shift: int


def _counted(values: NDArray[Any], bound: int) -> Iterator[tuple[int, int]]:
    if bound <= _DENSE:
        counts = np.bincount(values)
        found = counts.nonzero()[0]
        counts = counts[found]
    else:
        found, counts = np.unique(values, return_counts=True)
    return zip(found.tolist(), counts.tolist(), strict=True)


class Tally:
    """`lengths` and `results` are of the finished games alone."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.games = self.unfinished = 0
        self.lengths = Counter[int]()
        self.results = Counter[Result]()

    @property
    def finished(self) -> int:
        return self.games - self.unfinished

    def add(self, outcomes: Outcomes) -> None:
        """The next games in order. Each reached an ending or the cap on turns."""
        seats, everyone = self.players, (1 << self.players) - 1
        keys = outcomes["ending"].astype(np.int64)
        keys += 1
        bound = (int(keys.max()) + 1) * (seats + 1) << 2 * seats
        turns = outcomes["turns"] if keys.all() else outcomes["turns"][keys > 0]
        keys *= seats + 1
        keys += outcomes["first"]
        keys += 1
        for field in ("drawn", "winners"):
            keys <<= seats
            keys |= outcomes[field]
        for offset in range(min(seats, len(keys))):
            shift = (self.games + offset) % seats
            for key, count in _counted(keys[offset::seats], bound):
                ending, first = divmod(key >> 2 * seats, seats + 1)
                if ending:
                    self.results[
                        Result(ending - 1, key & everyone, key >> seats & everyone, max(first - 1, 0), shift)
                    ] += count
        if len(turns):
            self.lengths.update(dict(_counted(turns, int(turns.max()))))
        self.games += len(outcomes)
        self.unfinished += len(outcomes) - len(turns)

    def count(self, worth: Callable[[Result], float]) -> float:
        return sum(worth(result) * count for result, count in self.results.items())

    def wins(self, first_seat: Callable[[Result], int], draw: float = 0) -> list[float]:
        """For each player, counted round the table from a seat, how many games they won."""

        def won(result: Result, place: int) -> float:
            seat = (first_seat(result) + place) % self.players
            return (result.winners >> seat & 1) + draw * (result.drawn >> seat & 1)

        return [self.count(lambda result: won(result, place)) for place in range(self.players)]

    def wins_by_seat(self) -> list[float]:
        return self.wins(lambda result: 0)

    def wins_by_turn_order(self) -> list[float]:
        return self.wins(lambda result: result.first)

    def wins_by_bot(self, draw: float = 0) -> list[float]:
        return self.wins(lambda result: result.shift, draw)

    def draws(self) -> float:
        return self.count(lambda result: bool(result.drawn and not result.winners))
