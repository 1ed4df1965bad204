"""Estimates with confidence intervals."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

CONFIDENCE = 0.95
# A report looks at about so many things, so a finding must be so much surer than one interval is.
LOOKS = 20


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are None where there are too few games to say."""

    value: float
    low: float | None
    high: float | None

    def times(self, factor: float) -> Estimate:
        if self.low is None or self.high is None:
            return Estimate(self.value * factor, None, None)
        return Estimate(self.value * factor, *sorted([self.low * factor, self.high * factor]))

    def is_above(self, level: float) -> bool:
        return self.low is not None and self.low > level

    def is_below(self, level: float) -> bool:
        return self.high is not None and self.high < level

    def differs_from(self, level: float) -> bool:
        return self.is_above(level) or self.is_below(level)


def _normal(among: int) -> float:
    """The reach of an interval in standard errors. `among` so many, all hold together at the stated confidence."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / max(among, 1))


def _student(freedom: int, among: int) -> float:
    """Student's t: exact for one or two degrees of freedom, and otherwise by its expansion about the normal.

    Loading SciPy for it would make a short playtest take about a sixth longer.
    """
    z, inside = _normal(among), 1 - (1 - CONFIDENCE) / max(among, 1)
    if freedom <= 2:
        return math.tan(math.pi * inside / 2) if freedom == 1 else inside * math.sqrt(2 / (1 - inside**2))
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def share(count: float, games: int, among: int = 1) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1. It errs on the wide side if draws count as halves."""
    z, part = _normal(among), count / games
    centre = (count + z * z / 2) / (games + z * z)
    reach = z * math.sqrt(games * part * (1 - part) + z * z / 4) / (games + z * z)
    return Estimate(part, max(0.0, min(part, centre - reach)), min(1.0, max(part, centre + reach)))


def share_gap(one: tuple[float, int], other: tuple[float, int], among: int = 1) -> Estimate:
    """The first share less the second, each as (count, games), by Newcombe's method."""
    a, b = share(*one, among), share(*other, among)
    assert a.low is not None and a.high is not None and b.low is not None and b.high is not None

    gap, reach = a.value - b.value, math.hypot
    return Estimate(gap, gap - reach(a.value - a.low, b.high - b.value), gap + reach(a.high - a.value, b.value - b.low))


def around(value: float, squares: float, games: int, among: int) -> Estimate:
    """For a mean, from the sum of the squared deviations."""
    if games < 2:
        return Estimate(value, None, None)
    reach = _student(games - 1, among) * math.sqrt(max(squares, 0) / (games - 1) / games)
    return Estimate(value, value - reach, value + reach)


def mean(counts: Mapping[int, int], among: int = 1) -> Estimate:
    """Of values with how often each came up."""
    games, total = sum(counts.values()), sum(value * count for value, count in counts.items())
    squares = sum(value * value * count for value, count in counts.items())
    return around(total / games, (squares * games - total * total) / games, games, among)


def mean_gap(counts: Mapping[int, int], reach: int, among: int = 1) -> Estimate:
    """Of differences from -reach to reach, as a part of it. One more at each end keeps a streak from seeming sure."""
    padded = mean(Counter(counts) + Counter([-reach, reach]), among)
    assert padded.low is not None and padded.high is not None
    value = mean(counts).value
    return Estimate(value, max(min(padded.low, value), -reach), min(max(padded.high, value), reach)).times(1 / reach)


def quantile(counts: Mapping[int, int], part: float, among: int = 1) -> Estimate:
    """The value that this part of the games does not exceed, between the order statistics that bracket it."""
    games, ordered = sum(counts.values()), sorted(counts.items())

    def ranked(rank: int) -> int | None:
        if 1 <= rank <= games:
            for value, count in ordered:
                if (rank := rank - count) <= 0:
                    return value
        return None

    reach, middle = _normal(among) * math.sqrt(games * part * (1 - part)), games * part
    value = ranked(max(1, math.ceil(middle)))
    assert value is not None
    return Estimate(value, ranked(math.floor(middle - reach + 0.5)), ranked(math.ceil(middle + reach + 0.5)))


class Ratio:
    """One total over another, such as choices over turns. Each game is one sample, as its turns are not independent."""

    def __init__(self) -> None:
        self.games = 0
        self.top = self.bottom = self._tops = self._bottoms = self._products = 0.0

    def add(self, top: float, bottom: float = 1) -> None:
        self.games += 1
        self.top += top
        self.bottom += bottom
        self._tops += top * top
        self._bottoms += bottom * bottom
        self._products += top * bottom

    def estimate(self, among: int = 1) -> Estimate | None:
        if not self.bottom:
            return None
        ratio = self.top / self.bottom
        residues = self._tops - 2 * ratio * self._products + ratio * ratio * self._bottoms
        return around(ratio, residues / (self.bottom / self.games) ** 2, self.games, among)
