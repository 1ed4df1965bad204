"""The playtest report, for programs and notebooks."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from html import escape
from typing import Any

from rulespec.errors import UsageError
from rulespec.interface.game import Game, require_game


@dataclass(frozen=True, repr=False)
class Report:
    """`data` is what `rulespec playtest --json` prints."""

    data: dict[str, Any]

    def __repr__(self) -> str:
        from rulespec.playtest.tables import summary

        words = summary(self.data)
        return "\n".join([words.title, words.subtitle, *(f"* {finding}" for finding in words.findings)])

    def _repr_html_(self) -> str:
        from rulespec.playtest.page import page
        from rulespec.playtest.tables import summary

        # A frame keeps the page's styles from those of the notebook.
        source = escape(page(summary(self.data), self.data))
        return f'<iframe sandbox srcdoc="{source}" style="width: 100%; height: 40em; border: 0"></iframe>'


def report(game: Game, games: int | None = None, bots: str | None = None, seed: int = 0) -> Report:
    """Plays bot games as `rulespec playtest` does. `bots` is written as for `--bots`."""
    from rulespec.playtest import experiments
    from rulespec.playtest import report as reporting
    from rulespec.playtest.runs import Runner

    require_game(game)
    if games is not None and games < 1:
        raise UsageError("`games` must be 1 or more.")
    plan = experiments.plan_for([game], bots, seed, None, is_measured=bots is None)
    runner = Runner(warn=lambda words: warnings.warn(words, RuntimeWarning, stacklevel=1))
    return Report(reporting.report(experiments.run_playtest(game, plan, games, bots is None, runner, None)))
