"""Counts how games ended and how long they took, in a few nanoseconds a game and in flat memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rulespec.playtest.statistics.intervals import Estimate, share_at_least
from rulespec.playtest.statistics.payoffs import PayoffTally
from rulespec_interpreter.backends.native.kernels import Indices, Shared, Words, compiled, kernel
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.running.engine import OUTCOME, Outcomes

_FEW_UNFINISHED = 0.02  # of the games
_AT_ONCE = 1 << 16
_SLOTS = 4 * _AT_ONCE
# An outcome, as 32-bit numbers. The drawn seats are the upper half of the winners'.
_OFFSETS = {name: field[1] // 4 for name, field in OUTCOME.fields.items()} if OUTCOME.fields else {}
_TURNS, _ENDING, _WINNERS, _FIRST = (_OFFSETS[name] for name in ("turns", "ending", "winners", "first"))
# A result, as a key: the winners, the drawn, the rotation, the first mover, and the ending plus 1.
_DRAWN_AT = 16
_ROTATION_AT = 32
_FIRST_AT = 36
_ENDING_AT = 40
_WINNERS_AND_DRAWN = (1 << _ROTATION_AT) - 1
_SET_OF_SEATS = (1 << _DRAWN_AT) - 1
_SEAT = (1 << _FIRST_AT - _ROTATION_AT) - 1
_HASH_SHIFT = 40  # the upper bits of a product are the best mixed


class Result(NamedTuple):
    """`winners` and `drawn` are sets of seats. The first bot sat in seat `rotation`."""

    ending: int
    winners: int
    drawn: int
    first: int
    rotation: int


def _result_of(key: int) -> Result:
    return Result(
        ending=(key >> _ENDING_AT) - 1,
        winners=key & _SET_OF_SEATS,
        drawn=key >> _DRAWN_AT & _SET_OF_SEATS,
        first=key >> _FIRST_AT & _SEAT,
        rotation=key >> _ROTATION_AT & _SEAT,
    )


class _Counts(Shared):
    """A hash table that counts keys, none of which is 0."""

    table: Words  # a key, and its count
    used: Words
    length: int


@kernel
def _note(counts: _Counts, key: int) -> int:
    table = counts.table
    slot = (key * GOLDEN >> _HASH_SHIFT) & (_SLOTS - 1)
    while table[2 * slot] != key:
        if table[2 * slot]:
            slot = (slot + 1) & (_SLOTS - 1)
        else:
            table[2 * slot] = key
            counts.used[counts.length] = slot
            counts.length += 1
    table[2 * slot + 1] += 1
    return 0


@kernel
def _count(counts: _Counts, outcomes: Indices, width: int, games: int, rotation: int, players: int) -> int:
    """Counts each finished game's result under a positive key, and its length under a negative one."""
    for number in range(games):
        outcome = outcomes[number * width :]
        if outcome[_ENDING] >= 0:
            key = outcome[_WINNERS] & _WINNERS_AND_DRAWN
            key |= rotation << _ROTATION_AT
            key |= max(outcome[_FIRST], 0) << _FIRST_AT
            key |= (outcome[_ENDING] + 1) << _ENDING_AT
            _note(counts, key)
            _note(counts, -1 - outcome[_TURNS])
        rotation = 0 if rotation + 1 == players else rotation + 1
    return 0


def is_nearly_all_finished(games: int, unfinished: int) -> bool:
    """Whether the finished games may stand for all, in a figure that only a finished game has."""
    return unfinished <= _FEW_UNFINISHED * games


class Tally:
    """`lengths` and `results` are of the finished games alone."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.games = self.unfinished = 0
        self.lengths = Counter[int]()
        self.results = Counter[Result]()
        self.payoffs: PayoffTally | None = None  # once there are games with payoffs
        self._counts = _Counts()
        self._counts.table = np.zeros(2 * _SLOTS, np.int64)
        self._counts.used = np.zeros(2 * _AT_ONCE, np.int64)
        compiled(_count)

    @property
    def finished(self) -> int:
        return self.games - self.unfinished

    @property
    def is_nearly_all_finished(self) -> bool:
        return is_nearly_all_finished(self.games, self.unfinished)

    @property
    def do_all_fare_alike(self) -> bool:
        """Whether, in every game, all won, all drew or all lost."""
        everyone = (1 << self.players) - 1
        return all(result.winners in (0, everyone) and result.drawn in (0, everyone) for result in self.results)

    def share(self, count: float, comparisons: int = 1) -> Estimate:
        """Of all the games, where the unfinished ones might have counted too."""
        return share_at_least(count, self.games, self.unfinished, comparisons)

    def add(self, outcomes: Outcomes) -> None:
        """The next games in order. Each reached an ending or the cap on turns."""
        if outcomes.dtype != OUTCOME:
            self.payoffs = self.payoffs or PayoffTally(self.players)
            self.payoffs.add(outcomes, self.games % self.players)
        counts = self._counts
        table = self._counts.table.reshape(-1, 2)
        for start in range(0, len(outcomes), _AT_ONCE):
            some = outcomes[start : start + _AT_ONCE]
            counts.length = 0
            _count(counts, some.view(np.int32), some.itemsize // 4, len(some), self.games % self.players, self.players)
            used = counts.used[: counts.length]
            finished = 0
            for key, count in table[used].tolist():
                if key < 0:
                    self.lengths[-1 - key] += count
                    finished += count
                else:
                    self.results[_result_of(key)] += count
            table[used] = 0
            self.games += len(some)
            self.unfinished += len(some) - finished

    def count(self, worth: Callable[[Result], float]) -> float:
        return sum(worth(result) * count for result, count in self.results.items())

    def seat_of(self, result: Result, by: str, place: int) -> int:
        """Where the player sat who has this place by `seat`, `turn order` or `bot`."""
        start = {"seat": 0, "turn order": result.first, "bot": result.rotation}[by]
        return (start + place) % self.players

    def wins(self, by: str, draw: float = 0, without: int | None = None) -> list[float]:
        """How many games each player won, by `seat`, `turn order` or `bot`; or won `without` another one winning."""

        def won(result: Result, place: int) -> float:
            seat = self.seat_of(result, by, place)
            if without is not None and result.winners >> self.seat_of(result, by, without) & 1:
                return 0
            return (result.winners >> seat & 1) + draw * (result.drawn >> seat & 1)

        return [self.count(lambda result: won(result, place)) for place in range(self.players)]

    def wins_by_seat(self) -> list[float]:
        return self.wins("seat")

    def wins_by_turn_order(self) -> list[float]:
        return self.wins("turn order")

    def wins_by_bot(self, draw: float = 0) -> list[float]:
        return self.wins("bot", draw)

    def draws(self) -> float:
        return self.count(lambda result: bool(result.drawn and not result.winners))
