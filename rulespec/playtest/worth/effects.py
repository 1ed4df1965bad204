"""Estimates from the counts what each thing is worth, in winning chance or as a share of the span of the payoffs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import TYPE_CHECKING

from rulespec.bots.pickables import LOTS
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import Estimate

if TYPE_CHECKING:
    from rulespec.playtest.statistics.pick_counts import Arm, PickCounts

# A few results that happen to agree are not trusted: it is as if so many more had been toss-ups.
_PRIOR_SITTINGS = 8
_TOSS_UP_VARIANCE = 0.25
_MEDIAN_VARIANCE = math.pi / 2  # of a median, over that of a mean


@dataclass(frozen=True)
class Effect:
    """A change in winning chance. `doubt` is how far unfinished games could move it either way."""

    value: float
    variance: float
    doubt: float = 0

    def __add__(self, other: Effect) -> Effect:
        return Effect(self.value + other.value, self.variance + other.variance, self.doubt + other.doubt)

    def __sub__(self, other: Effect) -> Effect:
        return self + other.times(-1)

    def times(self, factor: float) -> Effect:
        return Effect(self.value * factor, self.variance * factor**2, self.doubt * abs(factor))

    def margin(self, comparisons: int = 1) -> float:
        return intervals.normal(comparisons) * math.sqrt(self.variance) + self.doubt

    def estimate(self, comparisons: int = 1) -> Estimate:
        margin = self.margin(comparisons)
        bound = 1 if abs(self.value) < 1 else math.inf  # good play can be paid more than the span of random games
        return Estimate(self.value, max(self.value - margin, -bound), min(self.value + margin, bound))


def typical(effects: Sequence[Effect]) -> Effect:
    """The median, which a broken thing or two cannot move."""
    variance = _MEDIAN_VARIANCE * median(effect.variance for effect in effects) / len(effects)
    return Effect(median(effect.value for effect in effects), variance, fmean(effect.doubt for effect in effects))


class Effects:
    """Of an experiment in several rounds. Lots are drawn at other odds in each, so each is compared within itself."""

    def __init__(self, rounds: Sequence[PickCounts]) -> None:
        self._rounds = rounds
        self._slope = _slope([arm for one in rounds for arm in (one.allowed, one.unforced)])

    def offered_in(self, thing: int) -> int:
        return sum(int(one.usage.offered_in[thing]) for one in self._rounds)

    def worth(self, thing: int) -> Effect | None:
        """What a seat that is offered the thing loses by never taking it. One that never wants it loses nothing."""
        offered = sum(one.unforced.sittings[thing] for one in self._rounds)
        if not offered:
            return None
        wanted = intervals.share(sum(int(one.allowed.sittings[thing]) for one in self._rounds), int(offered))
        loss = self._gap(thing, [(one.allowed, one.withheld) for one in self._rounds])
        return loss.times(wanted.value) if loss else Effect(0, 0, doubt=wanted.high or 1)

    def forced(self, thing: int) -> Effect | None:
        """What a seat gains by taking the thing at its first chance, whether or not it wants to."""
        return self._gap(thing, [(one.forced, one.unforced) for one in self._rounds])

    def score_if_offered(self, thing: int) -> Effect | None:
        arms = [one.unforced for one in self._rounds if one.unforced.sittings[thing]]
        return _pooled([(_mean(arm, thing, slope=0), float(arm.sittings[thing])) for arm in arms])

    def _gap(self, thing: int, pairs: list[tuple[Arm, Arm]]) -> Effect | None:
        gaps = []
        for one, other in pairs:
            if one.sittings[thing] and other.sittings[thing]:
                gap = _mean(one, thing, self._slope) - _mean(other, thing, self._slope)
                gaps.append((gap, float(1 / (1 / one.sittings[thing] + 1 / other.sittings[thing]))))
        return _pooled(gaps)


def _pooled(weighted: list[tuple[Effect, float]]) -> Effect | None:
    total = sum(weight for _, weight in weighted)
    return sum((effect.times(weight / total) for effect, weight in weighted), Effect(0, 0)) if weighted else None


def _mean(arm: Arm, thing: int, slope: float) -> Effect:
    """Of the score, less what was to be expected before the lot had any say. That takes out much of the luck."""
    sittings, unfinished, scores, score_squares, expected, expected_squares, products = (
        float(totals[thing]) for totals in arm
    )
    total = (scores - slope * expected) / LOTS
    squares = (score_squares - 2 * slope * products + slope**2 * expected_squares) / LOTS**2
    spread = squares - total**2 / sittings + _PRIOR_SITTINGS * _TOSS_UP_VARIANCE
    variance = spread / (sittings - 1 + _PRIOR_SITTINGS) / sittings
    return Effect(total / sittings, variance, doubt=unfinished / sittings / 2)


def _slope(arms: list[Arm]) -> float:
    """How much more a seat scores for each bit more that its bot expects. It is 0 if the bots expect nothing."""
    covariance = variance = 0.0
    for arm in arms:
        mean_expected = arm.expectations / arm.sittings.clip(1)
        covariance += math.fsum(arm.products - arm.scores * mean_expected)
        variance += math.fsum(arm.expectation_squares - arm.expectations * mean_expected)
    return covariance / variance if variance >= 1 else 0
