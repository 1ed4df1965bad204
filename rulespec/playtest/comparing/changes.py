"""Estimates how a figure differs between two games, from pairs of matches that had the same seed."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rulespec.interface.game import Game
from rulespec.playtest.experiments.best_play import BestPlay
from rulespec.playtest.figures import (
    FIRST_PAYOFF,
    Known,
    known_if_unfinished,
    length_quantile,
    ratio_key,
    shares,
)
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.statistics.tally import Tally
from rulespec_interpreter.running.engine import Outcomes, payoffs_of

if TYPE_CHECKING:
    from rulespec.playtest.running.metrics import Metrics

Totals = NDArray[np.float64]  # a row for each game: one total, and the total that it is divided by


class Side:
    """One of the games compared, with each figure game by game."""

    def __init__(self, name: str, game: Game, plan: Plan) -> None:
        self.name = name
        self.game = game
        self.shares = shares(game)
        self.run = Run(game, plan, Tally(game.players))
        self.best_play = BestPlay()
        self._parts: dict[str, list[Totals]] = {}

    def add(self, first: int, outcomes: Outcomes, metrics: list[Metrics]) -> None:
        finished = outcomes["ending"] >= 0
        winners = outcomes["winners"]
        numerators = {
            "mean turns": outcomes["turns"],
            "first mover wins": finished & (winners >> np.maximum(outcomes["first"], 0) & 1),
            "draws": finished & (winners == 0) & (outcomes["drawn"] != 0),
            "unfinished": ~finished,
        }
        found = {name: np.column_stack([numerator, np.ones(len(outcomes))]) for name, numerator in numerators.items()}
        if self.game.rules.graph.has_payoffs:
            paid = payoffs_of(outcomes)[np.arange(len(outcomes)), np.maximum(outcomes["first"], 0)]
            found[FIRST_PAYOFF] = np.column_stack([paid * finished, finished])
        for name in self.shares.keys() - {*found, "median turns"} if metrics else ():
            found[name] = np.array([measured.get(ratio_key(name), (0, 0)) for measured in metrics])
        for name, totals in found.items():
            self._parts.setdefault(name, []).append(totals.astype(np.float64))

    def totals(self, name: str) -> Totals:
        return np.concatenate(self._parts.get(name, [np.empty((0, 2))]))

    def supposing(self, name: str, holds: bool) -> Totals:
        """The totals of a share, if it held at the end of every unfinished game, or of none."""
        totals = self.totals(name)
        totals[self.totals("unfinished")[:, 0] > 0] = holds, 1
        return totals


def paired_change(before: Totals, after: Totals, is_share: bool, comparisons: int = 1) -> Estimate | None:
    games = min(len(before), len(after))
    ratios, pulls = [], []
    for numerator, denominator in (before[:games].T, after[:games].T):
        if not denominator.any():
            return None
        ratios.append(float(numerator.sum() / denominator.sum()))
        pulls.append((numerator - ratios[-1] * denominator) / denominator.mean())
    # For a share, as if one more game had changed each way, so that a streak does not seem sure.
    squares = float(((pulls[1] - pulls[0]) ** 2).sum()) + 2 * is_share
    return intervals.around(ratios[1] - ratios[0], squares, games, comparisons)


def change_in(base: Side, side: Side, name: str, comparisons: int = 1) -> Estimate | None:
    """The interval holds however the unfinished games would have gone on. None if they leave the change open."""
    before = base.run.tally
    after = side.run.tally
    is_share = side.shares[name]
    known = known_if_unfinished(side.game, name)
    change = paired_change(base.totals(name), side.totals(name), is_share, comparisons)
    if name == "median turns":
        # Medians cannot be paired. Where the mean is unknown, the median often is not.
        gap = intervals.gap(length_quantile(side.run, 0.5, comparisons), length_quantile(base.run, 0.5, comparisons))
        fewest_turns, most_turns = (None if end is None else round(end) for end in (gap.low, gap.high))
        return _unless_open(Estimate(gap.value, fewest_turns, most_turns))
    if known is Known.FULLY or not (before.unfinished or after.unfinished):
        return change
    if not change:
        return None
    if known is Known.AT_LEAST:
        low = None if before.unfinished else change.low
        high = None if after.unfinished else change.high
        return _unless_open(Estimate(change.value, low, high))
    is_nearly_all_finished = before.is_nearly_all_finished and after.is_nearly_all_finished
    if not is_share:
        return replace(change, finished_only=True) if is_nearly_all_finished else None
    least, shown, most = (
        paired_change(base.supposing(name, held), side.supposing(name, holds), True, comparisons)
        for held, holds in ((True, False), (False, False), (False, True))
    )
    assert least and shown and most
    change = Estimate(shown.value, least.low, most.high)
    return change if is_nearly_all_finished or change.differs_from(0) else None


def _unless_open(change: Estimate) -> Estimate | None:
    return None if change.low is None and change.high is None else change
