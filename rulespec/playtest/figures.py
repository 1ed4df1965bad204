"""The figures of a run that a designer can set targets for, compare and sweep."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict
from typing import Any

from interpreter.things import TRUTH
from rulespec.game import Game
from rulespec.language.measures import FIGURES, Target
from rulespec.playtest import intervals
from rulespec.playtest.intervals import Estimate, Ratio
from rulespec.playtest.runs import Run

Json = dict[str, Any]
_OF_OUTCOMES = ("median turns", "mean turns", "first mover wins", "draws", "unfinished")


def as_json(estimate: Estimate | None) -> Json | None:
    return asdict(estimate) if estimate else None


def shares(game: Game) -> dict[str, bool]:
    """For each figure and measure, whether it is a share."""
    return FIGURES | {measure.name: measure.value.type == TRUTH for measure in game.rules.measures.declared}


def needs_watching(game: Game) -> bool:
    measures = game.rules.measures
    return bool(measures.declared) or any(target.name not in _OF_OUTCOMES for target in measures.targets)


def ratio_key(name: str) -> str:
    return name if name in FIGURES else f"measure/{name}"


def of_ratio(ratio: Ratio, is_share: bool, among: int = 1) -> Estimate | None:
    """Nothing that is counted can be negative, and a share that never varied is no surer than its games allow."""
    estimate = ratio.estimate(among)
    if not estimate or not is_share:
        return estimate
    if ratio.bottom == ratio.games or estimate.low == estimate.high:
        samples = int(min(ratio.games, ratio.bottom))
        return intervals.share(estimate.value * samples, samples, among)
    return Estimate(estimate.value, max(estimate.low or 0, 0), min(estimate.high or 0, 1))


def figures(run: Run, among: int = 1) -> dict[str, Estimate]:
    tally, found = run.tally, dict[str, Estimate | None]()
    if tally.finished:
        found["median turns"] = intervals.quantile(tally.lengths, 0.5, among)
        found["mean turns"] = intervals.mean(tally.lengths, among)
        found["first mover wins"] = intervals.share(tally.wins_by_turn_order()[0], tally.finished, among)
        found["draws"] = intervals.share(tally.draws(), tally.finished, among)
    if tally.games:
        found["unfinished"] = intervals.share(tally.unfinished, tally.games, among)
    for name, is_share in shares(run.game).items():
        if ratio_key(name) in run.ratios:
            found[name] = of_ratio(run.ratios[ratio_key(name)], is_share, among)
    return {name: estimate for name, estimate in found.items() if estimate}


def lead_of_first_bot(run: Run, among: int = 1) -> Estimate:
    """How much more the first bot scores than the average at its table."""
    players, leads = run.game.players, Counter[int]()
    for result, count in run.tally.results.items():
        scores = [2 * (result.winners >> seat & 1) + (result.drawn >> seat & 1) for seat in range(players)]
        leads[players * scores[result.shift] - sum(scores)] += count
    return intervals.mean_gap(leads, 2 * (players - 1), among).times((players - 1) / players)


def verdict(target: Target, estimate: Estimate | None) -> str:
    """`met` or `missed` only if the whole interval says so."""
    if estimate is None:
        return "not measured"
    if estimate.is_below(target.low) or estimate.is_above(target.high):
        return "missed"
    low = -math.inf if estimate.low is None else estimate.low
    high = math.inf if estimate.high is None else estimate.high
    return "met" if target.low <= low and high <= target.high else "unclear"
