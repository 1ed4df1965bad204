"""The figures of a run that a designer can set targets for, compare and sweep.

An unfinished game counts for what is known of it: it is at least so long, and could still have ended in any way.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import asdict
from enum import Enum, auto
from typing import Any

from rulespec.interface.game import Game
from rulespec.language.measures import FIGURES, Target
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import Estimate, Ratio
from rulespec.playtest.statistics.tally import Tally, is_nearly_all_finished
from rulespec_interpreter.graph.things import TRUTH

Json = dict[str, Any]
FIRST_PAYOFF = "first mover payoff"  # a figure of the games that have payoffs
_OF_OUTCOMES = ("median turns", "mean turns", "first mover wins", "draws", "unfinished")
FAIRNESS = "first mover wins"  # the figure, and the target, that best play decides
EVEN = 0.5
_SURE_DIGITS = 6


class Known(Enum):
    """What an unfinished game tells of a figure."""

    FULLY = auto()  # a rate over the turns that were played
    AT_LEAST = auto()  # a count, which would have gone on growing
    NOT_AT_ALL = auto()  # it is read at the end


def as_json(estimate: Estimate | None) -> Json | None:
    """A flag is there only if it is set."""
    return {key: part for key, part in asdict(estimate).items() if part is not False} if estimate else None


def shares(game: Game) -> dict[str, bool]:
    """For each figure and measure, whether it is a share."""
    payoff = {FIRST_PAYOFF: False} if game.rules.graph.has_payoffs else {}
    return FIGURES | payoff | {measure.name: measure.value.type == TRUTH for measure in game.rules.measures.declared}


def needs_metrics(game: Game) -> bool:
    measures = game.rules.measures
    return bool(measures.declared) or any(target.name not in _OF_OUTCOMES for target in measures.targets)


def ratio_key(name: str) -> str:
    return name if name in FIGURES else f"measure/{name}"


def known_if_unfinished(game: Game, name: str) -> Known:
    each_turn = [measure.name for measure in game.rules.measures.declared if measure.each_turn]
    if name in ("unfinished", "choices a turn", *each_turn):
        return Known.FULLY
    return Known.AT_LEAST if name in ("median turns", "mean turns", "lead changes") else Known.NOT_AT_ALL


def of_ratio(ratio: Ratio, is_share: bool, comparisons: int = 1) -> Estimate | None:
    """Nothing that is counted can be negative, and a share that never varied is no surer than its games allow."""
    estimate = ratio.estimate(comparisons)
    if not estimate or not is_share:
        return estimate
    if ratio.denominator == ratio.games or estimate.low == estimate.high:
        samples = int(min(ratio.games, ratio.denominator))
        return intervals.share(estimate.value * samples, samples, comparisons)
    return Estimate(estimate.value, max(estimate.low or 0, 0), min(estimate.high or 0, 1))


def of_finished_games(estimate: Estimate | None, games: int, unfinished: int) -> Estimate | None:
    """Unless nearly all games ended, it has no interval, and so decides no target and makes no finding."""
    if not estimate or not unfinished:
        return estimate
    if is_nearly_all_finished(games, unfinished):
        return Estimate(estimate.value, estimate.low, estimate.high, finished_only=True)
    return Estimate(estimate.value, None, None, finished_only=True)


def metric_figure(run: Run, key: str, known: Known, is_share: bool, comparisons: int = 1) -> Estimate | None:
    """One of the run's ratios, with its unfinished games allowed for."""
    ratio = run.ratios[key]
    unfinished = run.tally.unfinished
    estimate = of_ratio(ratio, is_share, comparisons)
    if not estimate or not unfinished or known is Known.FULLY:
        return estimate
    if known is Known.AT_LEAST:
        return estimate.open_above()
    if is_share:
        return intervals.share_at_least(ratio.numerator, int(ratio.denominator) + unfinished, unfinished, comparisons)
    return of_finished_games(estimate, run.tally.games, unfinished)


def length_quantile(run: Run, part: float, comparisons: int = 1) -> Estimate:
    return intervals.quantile(run.tally.lengths, part, comparisons, run.tally.unfinished, run.plan.max_turns)


def _mean_length(run: Run, comparisons: int) -> Estimate:
    stopped = Counter({run.plan.max_turns: run.tally.unfinished})
    mean = intervals.mean(run.tally.lengths + stopped, comparisons)
    return mean.open_above() if run.tally.unfinished else mean


def figures(run: Run, comparisons: int = 1) -> dict[str, Estimate]:
    tally = run.tally
    if not tally.games:
        return {}
    found: dict[str, Estimate | None] = {
        "median turns": length_quantile(run, 0.5, comparisons),
        "mean turns": _mean_length(run, comparisons),
        "first mover wins": tally.share(tally.wins_by_turn_order()[0], comparisons),
        FIRST_PAYOFF: next(iter(mean_payoffs(tally, "turn order", comparisons)), None),
        "draws": tally.share(tally.draws(), comparisons),
        "unfinished": intervals.share(tally.unfinished, tally.games, comparisons),
    }
    for name, is_share in shares(run.game).items():
        if ratio_key(name) in run.ratios:
            found[name] = metric_figure(
                run, ratio_key(name), known_if_unfinished(run.game, name), is_share, comparisons
            )
    return {name: estimate for name, estimate in found.items() if estimate}


def lead(tally: Tally, by: str, place: int, comparisons: int = 1) -> Estimate:
    """How much more a player scores than the average at the table. In an unfinished game, it could be any amount."""
    players = tally.players
    leads = Counter[int]()
    for result, count in tally.results.items():
        half_points = [2 * (result.winners >> seat & 1) + (result.drawn >> seat & 1) for seat in range(players)]
        own = half_points[tally.seat_of(result, by, place)]
        leads[players * own - sum(half_points)] += count
    largest = 2 * (players - 1)

    def if_unfinished_were(worth: int) -> Estimate:
        return intervals.mean_gap(leads + Counter({worth: tally.unfinished}), largest, comparisons)

    found = Estimate(if_unfinished_were(0).value, if_unfinished_were(-largest).low, if_unfinished_were(largest).high)
    return found.times((players - 1) / players)


def lead_of_first_bot(run: Run, comparisons: int = 1) -> Estimate:
    """In payoff if the game has any, and otherwise in wins."""
    tally = run.tally
    if not tally.payoffs:
        return lead(tally, "bot", 0, comparisons)
    found = of_finished_games(tally.payoffs.lead_of_first_bot(comparisons), tally.games, tally.unfinished)
    assert found
    return found


def mean_payoffs(tally: Tally, by: str, comparisons: int = 1) -> list[Estimate]:
    """By `seat`, `turn order` or `bot`. It is empty if no finished game had payoffs."""
    means = tally.payoffs.means(by, comparisons) if tally.payoffs and tally.finished else []
    return [found for mean in means if (found := of_finished_games(mean, tally.games, tally.unfinished))]


def verdict(target: Target, estimate: Estimate | None) -> str:
    """`met` or `missed` only if the whole interval says so."""
    if estimate is None:
        return "not measured"
    if estimate.is_below(target.low) or estimate.is_above(target.high):
        return "missed"
    low = -math.inf if estimate.low is None else estimate.low
    high = math.inf if estimate.high is None else estimate.high
    return "met" if target.low <= low and high <= target.high else "unclear"


def exactly(value: float) -> Estimate:
    value = round(value, _SURE_DIGITS)
    return Estimate(value, value, value, exact=True)


def deciding_figures(found: dict[str, Estimate], by_turn_order: list[float] | None) -> dict[str, Estimate]:
    """The figures by which targets are judged."""
    return found | {FAIRNESS: exactly(by_turn_order[0])} if by_turn_order else found


def judged_figures(found: Json) -> Json:
    """Of a report, a side or a setting: those by which its targets were judged."""
    solved = deciding_figures({}, found["best_play"])
    return dict(found["figures"]) | {name: as_json(figure) for name, figure in solved.items()}
