"""Writes a CSV row for each game."""

from __future__ import annotations

import csv
from typing import TYPE_CHECKING, TextIO

from interpreter.native.engine import Outcomes
from rulespec.game import Game
from rulespec.playtest.plan import Plan

if TYPE_CHECKING:
    from rulespec.playtest.course import Course


def _text(words: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


class Sheet:
    def __init__(self, file: TextIO, game: Game, plan: Plan) -> None:
        self._rows, self._plan, self._seats = csv.writer(file), plan, range(game.players)
        self._endings = [_text(ending.name) for ending in game.rules.graph.endings]
        self._bots = list(map(_text, plan.bots))
        measures = [measure.name for measure in game.rules.measures.declared] if plan.watched else []
        self._measures = [f"measure/{name}" for name in measures]
        by_seat = [f"seat {seat + 1} {what}" for what in ("bot", "result") for seat in self._seats]
        self._rows.writerow(["game", "finished", "ending", "turns", "first seat", *by_seat, *map(_text, measures)])

    def add(self, first: int, outcomes: Outcomes, courses: list[Course]) -> None:
        columns = (outcomes[name].tolist() for name in ("ending", "turns", "first", "winners", "drawn"))
        for offset, (ending, turns, mover, winners, drawn) in enumerate(zip(*columns, strict=True)):
            is_over = ending >= 0
            totals = (courses[offset].get(name, (0, 0)) for name in self._measures)
            self._rows.writerow(
                [
                    first + offset + 1,
                    "yes" if is_over else "no",
                    self._endings[ending] if is_over else "",
                    turns,
                    max(mover, 0) + 1,
                    *(self._bots[bot] for bot in self._plan.seating(first + offset)),
                    *((winners >> seat & 1) + (drawn >> seat & 1) / 2 if is_over else "" for seat in self._seats),
                    *(top / bottom if bottom else "" for top, bottom in totals),
                ]
            )
