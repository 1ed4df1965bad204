"""Writes a CSV row for each game."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from interpreter.native.engine import Outcomes
from rulespec.game import Game
from rulespec.playtest.plan import Plan

if TYPE_CHECKING:
    from rulespec.playtest.course import Course

_MOST_REMEMBERED = 1 << 16
_UTF_8_MARK = "\ufeff"  # without it, a spreadsheet guesses another encoding


def _cells(row: list[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(row)
    return line.getvalue().removesuffix("\r\n")


def _text(words: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


class Sheet:
    def __init__(self, write: Callable[[str], object], game: Game, plan: Plan) -> None:
        self._write, self._plan, self._seats = write, plan, range(game.players)
        self._outcome = lru_cache(_MOST_REMEMBERED)(self._outcome_cells)
        self._endings = [_text(ending.name) for ending in game.rules.graph.endings]
        self._bots = list(map(_text, plan.bots))
        measures = [measure.name for measure in game.rules.measures.declared] if plan.watched else []
        self._measures = [f"measure/{name}" for name in measures]
        by_seat = [f"seat {seat + 1} {what}" for what in ("bot", "result") for seat in self._seats]
        headings = ["game", "finished", "ending", "turns", "first seat", *by_seat]
        write(_UTF_8_MARK + _cells([*headings, *(f"measure {name}" for name in measures)]) + "\r\n")

    def add(self, first: int, outcomes: Outcomes, courses: list[Course]) -> None:
        outcome, players = self._outcome, len(self._seats)
        rows = [f"{number + 1},{outcome(number % players, one)}" for number, one in enumerate(outcomes.tolist(), first)]
        for offset, course in enumerate(courses if self._measures else ()):
            totals = (course.get(name, (0, 0)) for name in self._measures)
            rows[offset] += "".join(f",{top / bottom if bottom else ''}" for top, bottom in totals)
        self._write("\r\n".join([*rows, ""]))

    def _outcome_cells(self, shift: int, outcome: tuple[int, ...]) -> str:
        """Most games end as an earlier one did, so these are remembered."""
        turns, ending, winners, drawn, mover = outcome
        is_over = ending >= 0
        return _cells(
            [
                "yes" if is_over else "no",
                self._endings[ending] if is_over else "",
                turns,
                max(mover, 0) + 1,
                *(self._bots[bot] for bot in self._plan.seating(shift)),
                *((winners >> seat & 1) + (drawn >> seat & 1) / 2 if is_over else "" for seat in self._seats),
            ]
        )
