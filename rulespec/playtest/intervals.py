"""Estimates with confidence intervals."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist

CONFIDENCE = 0.95
# A report looks at about so many things, so a finding must be so much surer than one interval is.
LOOKS = 20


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


def share_at_least(count: float, games: int, unfinished: int, among: int = 1) -> Estimate:
    """Of all games. The interval runs from none of the `unfinished` ones counting, to all of them."""
    least, most = share(count, games, among), share(count + unfinished, games, among)
    return replace(least, high=most.high, at_least=unfinished > 0)


def gap(one: Estimate, other: Estimate) -> Estimate:
    """The first less the second, by Newcombe's method. Doubt about unfinished games is no noise, and adds in full."""
    combine = operator.add if one.at_least or other.at_least else math.hypot
    difference, low, high = one.value - other.value, None, None
    if one.low is not None and other.high is not None:
        low = difference - combine(one.value - one.low, other.high - other.value)
    if one.high is not None and other.low is not None:
        high = difference + combine(one.high - one.value, other.value - other.low)
    return Estimate(difference, low, high)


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


def quantile(counts: Mapping[int, int], part: float, among: int = 1, unfinished: int = 0, cap: int = 0) -> Estimate:
    """The value that this part of the games does not exceed, between the order statistics that bracket it.

    Besides those in `counts`, so many `unfinished` games have some value beyond the `cap`.
    """
    ordered, finished = sorted(counts.items()), sum(counts.values())
    games = finished + unfinished

    def ranked(rank: int) -> int:
        for value, count in ordered:
            rank -= count
            if rank <= 0:
                return value
        return cap

    middle = games * part
    reach = _normal(among) * math.sqrt(middle * (1 - part))
    rank = max(1, math.ceil(middle))
    low_rank = math.floor(middle - reach + 0.5)
    high_rank = math.ceil(middle + reach + 0.5)
    low = ranked(low_rank) if low_rank >= 1 else None
    high = ranked(high_rank) if high_rank <= finished else None
    return Estimate(ranked(rank), low, high, at_least=rank > finished)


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
