"""Estimates with confidence intervals."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist

CONFIDENCE = 0.95
# A report makes about so many comparisons, so a finding must be so much surer than one interval is.
COMPARISONS = 20


@dataclass(frozen=True)
class Estimate:
    """`low` or `high` is None where the games cannot say: they are too few, or did not end."""

    value: float
    low: float | None
    high: float | None
    at_least: bool = False  # unfinished games could add to the value, and the interval allows for all that they could
    finished_only: bool = False  # unfinished games have no such figure, and are left out
    exact: bool = False  # worked out by the solver, not estimated

    def times(self, factor: float) -> Estimate:
        low, high = (None if end is None else end * factor for end in (self.low, self.high))
        if factor < 0:
            return Estimate(self.value * factor, high, low)
        return Estimate(self.value * factor, low, high)

    def open_above(self) -> Estimate:
        """For a count that some games had not finished making."""
        low = None if self.low is None else max(self.low, 0)
        return Estimate(self.value, low, None, at_least=True)

    def is_above(self, level: float) -> bool:
        return self.low is not None and self.low > level

    def is_below(self, level: float) -> bool:
        return self.high is not None and self.high < level

    def differs_from(self, level: float) -> bool:
        return self.is_above(level) or self.is_below(level)


def normal(comparisons: int) -> float:
    """Half an interval's width in standard errors, with Bonferroni's correction for so many `comparisons`."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / max(comparisons, 1))


def _student(freedom: int, comparisons: int) -> float:
    """Student's t: exact for one or two degrees of freedom, and otherwise by its expansion about the normal.

    Loading SciPy for it would make a short playtest take about a sixth longer.
    """
    z = normal(comparisons)
    inside = 1 - (1 - CONFIDENCE) / max(comparisons, 1)
    if freedom <= 2:
        return math.tan(math.pi * inside / 2) if freedom == 1 else inside * math.sqrt(2 / (1 - inside**2))
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def share(count: float, games: int, comparisons: int = 1) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1. It errs on the wide side if draws count as halves."""
    z = normal(comparisons)
    part = count / games
    centre = (count + z * z / 2) / (games + z * z)
    margin = z * math.sqrt(games * part * (1 - part) + z * z / 4) / (games + z * z)
    return Estimate(part, max(0.0, min(part, centre - margin)), min(1.0, max(part, centre + margin)))


def share_at_least(count: float, games: int, unfinished: int, comparisons: int = 1) -> Estimate:
    """Of all games. The interval runs from none of the `unfinished` ones counting, to all of them."""
    least = share(count, games, comparisons)
    most = share(count + unfinished, games, comparisons)
    return replace(least, high=most.high, at_least=unfinished > 0)


def gap(one: Estimate, other: Estimate) -> Estimate:
    """The first less the second, by Newcombe's method. Doubt about unfinished games is no noise, and adds in full."""
    combine = operator.add if one.at_least or other.at_least else math.hypot
    difference = one.value - other.value
    low = None
    high = None
    if one.low is not None and other.high is not None:
        low = difference - combine(one.value - one.low, other.high - other.value)
    if one.high is not None and other.low is not None:
        high = difference + combine(one.high - one.value, other.value - other.low)
    return Estimate(difference, low, high)


def around(value: float, squares: float, games: int, comparisons: int) -> Estimate:
    """For a mean, from the sum of the squared deviations."""
    if games < 2:
        return Estimate(value, None, None)
    margin = _student(games - 1, comparisons) * math.sqrt(max(squares, 0) / (games - 1) / games)
    return Estimate(value, value - margin, value + margin)


def mean(counts: Mapping[int, int], comparisons: int = 1) -> Estimate:
    """Of values with how often each came up."""
    games = sum(counts.values())
    total = sum(value * count for value, count in counts.items())
    squares = sum(value * value * count for value, count in counts.items())
    return around(total / games, (squares * games - total * total) / games, games, comparisons)


def mean_gap(counts: Mapping[int, int], largest: int, comparisons: int = 1) -> Estimate:
    """Of differences of either sign, as a part of the `largest`. One more at each end keeps a streak unsure."""
    padded = mean(Counter(counts) + Counter([-largest, largest]), comparisons)
    assert padded.low is not None and padded.high is not None
    value = mean(counts).value
    return Estimate(value, max(min(padded.low, value), -largest), min(max(padded.high, value), largest)).times(
        1 / largest
    )


def quantile(
    counts: Mapping[int, int], part: float, comparisons: int = 1, unfinished: int = 0, cap: int = 0
) -> Estimate:
    """The value that this part of the games does not exceed, between the order statistics that bracket it.

    Besides those in `counts`, so many `unfinished` games have some value beyond the `cap`.
    """
    ordered = sorted(counts.items())
    finished = sum(counts.values())
    games = finished + unfinished

    def ranked(rank: int) -> int:
        for value, count in ordered:
            rank -= count
            if rank <= 0:
                return value
        return cap

    middle = games * part
    margin = normal(comparisons) * math.sqrt(middle * (1 - part))
    rank = max(1, math.ceil(middle))
    low_rank = math.floor(middle - margin + 0.5)
    high_rank = math.ceil(middle + margin + 0.5)
    low = ranked(low_rank) if low_rank >= 1 else None
    high = ranked(high_rank) if high_rank <= finished else None
    return Estimate(ranked(rank), low, high, at_least=rank > finished)


class Ratio:
    """One total over another, such as choices over turns. Each game is one sample, as its turns are not independent."""

    def __init__(self) -> None:
        self.games = 0
        self.numerator = self.denominator = self._numerator_squares = self._denominator_squares = self._products = 0.0

    def add(self, numerator: float, denominator: float = 1) -> None:
        self.games += 1
        self.numerator += numerator
        self.denominator += denominator
        self._numerator_squares += numerator * numerator
        self._denominator_squares += denominator * denominator
        self._products += numerator * denominator

    def estimate(self, comparisons: int = 1) -> Estimate | None:
        if not self.denominator:
            return None
        ratio = self.numerator / self.denominator
        residues = self._numerator_squares - 2 * ratio * self._products + ratio * ratio * self._denominator_squares
        return around(ratio, residues / (self.denominator / self.games) ** 2, self.games, comparisons)
