"""Adds up the payoffs of finished games."""

from __future__ import annotations

import numpy as np

from rulespec.playtest.statistics.intervals import Estimate, around
from rulespec_interpreter.backends.native.kernels import Indices, Reals, Shared, kernel
from rulespec_interpreter.running.engine import Outcomes, payoffs_of

_SEAT, _TURN_ORDER, _BOT, _LEAD = range(4)
_ROWS = {"seat": _SEAT, "turn order": _TURN_ORDER, "bot": _BOT}


class PayoffTally(Shared):
    """The totals have a row for each way to tell players apart, and one for how far the first bot leads."""

    players: int
    games: int
    totals: Reals
    squares: Reals

    def __init__(self, players: int) -> None:
        super().__init__()
        self.players = players
        self.totals, self.squares = np.zeros((2, (_LEAD + 1) * players))

    def add(self, outcomes: Outcomes, rotation: int) -> None:
        """In the first of these games, the first bot has seat `rotation`."""
        columns = (outcomes["ending"], outcomes["first"], payoffs_of(outcomes))
        endings, firsts, payoffs = (column.flatten() for column in columns)
        _add(self, endings, firsts, payoffs, len(outcomes), rotation)

    def means(self, by: str, comparisons: int = 1) -> list[Estimate]:
        """By `seat`, `turn order` or `bot`."""
        return [self._mean(_ROWS[by] * self.players + place, comparisons) for place in range(self.players)]

    def lead_of_first_bot(self, comparisons: int = 1) -> Estimate:
        return self._mean(_LEAD * self.players, comparisons)

    def _mean(self, cell: int, comparisons: int) -> Estimate:
        mean = float(self.totals[cell]) / max(self.games, 1)
        return around(mean, float(self.squares[cell]) - self.games * mean * mean, self.games, comparisons)


@kernel
def _note(tally: PayoffTally, row: int, place: int, payoff: float) -> None:
    cell = row * tally.players + (place + tally.players if place < 0 else place)
    tally.totals[cell] += payoff
    tally.squares[cell] += payoff * payoff


@kernel
def _add(tally: PayoffTally, endings: Indices, firsts: Indices, payoffs: Indices, games: int, rotation: int) -> None:
    players = tally.players
    for number in range(games):
        if endings[number] >= 0:
            paid = payoffs[number * players :]
            total = 0
            for seat in range(players):
                total += paid[seat]
                _note(tally, _SEAT, seat, float(paid[seat]))
                _note(tally, _TURN_ORDER, seat - max(firsts[number], 0), float(paid[seat]))
                _note(tally, _BOT, seat - rotation, float(paid[seat]))
            _note(tally, _LEAD, 0, paid[rotation] - total / players)
            tally.games += 1
        rotation = 0 if rotation + 1 == players else rotation + 1
