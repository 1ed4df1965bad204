"""The playtest report, for programs and notebooks."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from rulespec.errors import UsageError
from rulespec.interface.game import Game, require_game

if TYPE_CHECKING:
    from rulespec.playtest.presentation.layout import Summary
    from rulespec.playtest.running.runs import Runner


@dataclass(frozen=True, repr=False)
class Report:
    """`data` is what `rulespec playtest --json`, or `tournament --json`, prints."""

    data: dict[str, Any]

    def _summary(self) -> Summary:
        from rulespec.playtest.report.tables import summary
        from rulespec.playtest.tournament.tables import tournament_summary

        return tournament_summary(self.data) if "grid" in self.data else summary(self.data)

    def __repr__(self) -> str:
        words = self._summary()
        return "\n".join([words.title, words.subtitle, *(f"* {finding}" for finding in words.findings)])

    def _repr_html_(self) -> str:
        from rulespec.playtest.page import page

        # A frame keeps the page's styles from those of the notebook.
        source = escape(page(self._summary(), self.data))
        return f'<iframe sandbox srcdoc="{source}" style="width: 100%; height: 40em; border: 0"></iframe>'


def report(game: Game, games: int | None = None, bots: str | None = None, seed: int = 0) -> Report:
    """Plays bot games as `rulespec playtest` does. `bots` is written as for `--bots`."""
    from rulespec.playtest.experiments.planning import plan_for
    from rulespec.playtest.experiments.playtest import run_playtest
    from rulespec.playtest.report import data as reporting

    runner = _runner_for(game, games)
    if bots and bots.count(",") >= game.players:
        return tournament(game, games, bots, seed)
    plan = plan_for([game], bots, seed, None, bots is None, runner)
    return Report(reporting.report(run_playtest(game, plan, games, bots is None, runner, None)))


def tournament(game: Game, games: int | None = None, bots: str | None = None, seed: int = 0) -> Report:
    """Has bots and strategies meet as `rulespec tournament` does. `games` is the number in each meeting."""
    from rulespec.playtest.tournament import meetings

    runner = _runner_for(game, games)
    return Report(meetings.tournament(game, meetings.entrants(game, bots), seed, games, None, runner))


def _runner_for(game: Game, games: int | None) -> Runner:
    from rulespec.playtest.running.runs import Runner

    require_game(game)
    if games is not None and games < 1:
        raise UsageError("`games` must be 1 or more.")
    return Runner(warn=lambda words: warnings.warn(words, RuntimeWarning, stacklevel=1))
