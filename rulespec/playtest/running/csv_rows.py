"""Writes a CSV row for each game."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from rulespec.interface.game import Game
from rulespec.playtest.running.plan import Plan
from rulespec_interpreter.running.engine import Outcomes

if TYPE_CHECKING:
    from rulespec.playtest.running.metrics import Metrics

_MOST_REMEMBERED = 1 << 16
UTF_8_MARK = "\ufeff"  # without it, a spreadsheet guesses another encoding


def _cells(row: list[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(row)
    return line.getvalue().removesuffix("\r\n")


def as_text(words: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


class CsvRows:
    def __init__(self, write: Callable[[str], object], game: Game, plan: Plan) -> None:
        self._write = write
        self._plan = plan
        self._seats = range(game.players)
        self._outcome = lru_cache(_MOST_REMEMBERED)(self._outcome_cells)
        self._endings = [as_text(ending.name) for ending in game.rules.graph.endings]
        self._bots = list(map(as_text, plan.bots))
        measures = [measure.name for measure in game.rules.measures.declared] if plan.is_measured else []
        self._measures = [f"measure/{name}" for name in measures]
        columns = ["bot", "result", "payoff"] if game.rules.graph.has_payoffs else ["bot", "result"]
        by_seat = [f"seat {seat + 1} {what}" for what in columns for seat in self._seats]
        headings = ["game", "finished", "ending", "turns", "first seat", *by_seat]
        write(UTF_8_MARK + _cells([*headings, *(f"measure {name}" for name in measures)]) + "\r\n")

    def add(self, first: int, outcomes: Outcomes, metrics: list[Metrics]) -> None:
        outcome = self._outcome
        players = len(self._seats)
        rows = [f"{number + 1},{outcome(number % players, one)}" for number, one in enumerate(outcomes.tolist(), first)]
        for offset, measured in enumerate(metrics if self._measures else ()):
            totals = (measured.get(name, (0, 0)) for name in self._measures)
            rows[offset] += "".join(
                f",{numerator / denominator if denominator else ''}" for numerator, denominator in totals
            )
        self._write("\r\n".join([*rows, ""]))

    def _outcome_cells(self, rotation: int, outcome: tuple[int, ...]) -> str:
        """Most games end as an earlier one did, so these are remembered."""
        turns, ending, winners, drawn, mover, *payoffs = outcome
        is_over = ending >= 0
        return _cells(
            [
                "yes" if is_over else "no",
                self._endings[ending] if is_over else "",
                turns,
                max(mover, 0) + 1,
                *(self._bots[bot] for bot in self._plan.seating(rotation)),
                *((winners >> seat & 1) + (drawn >> seat & 1) / 2 if is_over else "" for seat in self._seats),
                *(payoff if is_over else "" for payoff in payoffs),
            ]
        )
