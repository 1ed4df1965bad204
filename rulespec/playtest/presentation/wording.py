"""How a report's figures are written."""

from __future__ import annotations

from collections.abc import Iterable

from rulespec.language.naming import counted, joined
from rulespec.playtest.figures import Json
from rulespec.playtest.statistics.intervals import Estimate

BRACKETS = "Brackets hold 95% confidence intervals."
_MOST_NAMED = 6


class Caveat(str):
    """A finding on how far the report can be trusted. These come first."""


class Advice(str):
    """A finding that calls for a change to the game. These come next."""


def in_order(findings: Iterable[str]) -> Json:
    """The keys `findings`, which has them all, and `to_change`."""
    listed = sorted(findings, key=lambda one: (not isinstance(one, Caveat), not isinstance(one, Advice)))
    return {"findings": list(map(str, listed)), "to_change": [str(one) for one in listed if isinstance(one, Advice)]}


def number(value: float, is_share: bool = False, signed: bool = False) -> str:
    sign = "+" if signed else ""
    if is_share:
        return f"{100 * value:{sign}z.1f}%"
    return f"{value:{sign}z,.{_decimals(value)}f}"


def _decimals(value: float) -> int:
    if abs(value) >= 1000 or value == int(value):
        return 0
    return 1 if abs(value) >= 10 else 2


def plainly(estimate: Estimate, is_share: bool) -> str:
    """A figure without its interval."""
    value = number(estimate.value, is_share)
    return f"at least {value}" if estimate.at_least else value


def written(estimate: Estimate | Json | None, is_share: bool = False, signed: bool = False) -> str:
    """A figure, with its interval in brackets."""
    if estimate is None:
        return "-"
    if isinstance(estimate, dict):
        estimate = Estimate(**estimate)
    value = number(estimate.value, is_share, signed)
    interval = _interval(estimate, is_share, signed)
    if estimate.exact:
        return f"{value} at best play"
    if estimate.finished_only:
        return f"{value} ({interval}; finished games only)" if interval else f"{value} (finished games only)"
    if estimate.at_least:
        has_more_to_say = interval and (estimate.high is not None or estimate.low != estimate.value)
        return f"at least {value} ({interval})" if has_more_to_say else f"at least {value}"
    if all(end is not None and number(end, is_share, signed) == value for end in (estimate.low, estimate.high)):
        return value
    return f"{value} ({interval or 'too few games'})"


def _interval(estimate: Estimate, is_share: bool, signed: bool) -> str:
    low, high = ("" if end is None else number(end, is_share, signed) for end in (estimate.low, estimate.high))
    low, high = low.rstrip("%"), high.rstrip("%")
    if low and high:
        return f"{low} to {high}" if low.startswith(("-", "+")) else f"{low}–{high}"
    if low:
        return f"{low} or more"
    return f"{high} or less" if high else ""


def points(estimate: Estimate | Json | None, signed: bool = False) -> str:
    """A difference of shares."""
    return written(estimate, True, signed).replace("%", " percentage points")


def bare_points(estimate: Estimate | Json | None, signed: bool = False) -> str:
    """The same, for a table whose note gives the unit."""
    return written(estimate, True, signed).replace("%", "")


def ordinal(place: int) -> str:
    return {0: "1st", 1: "2nd", 2: "3rd"}.get(place, f"{place + 1}th")


def some_of(names: list[str], noun: str, most: int = _MOST_NAMED) -> str:
    """Lists a few, and counts the rest."""
    if len(names) <= most:
        return joined(names)
    return joined([*names[: most - 1], counted(len(names) - most + 1, f"other {noun}")])


def games_in_words(games: int, unfinished: int) -> str:
    return f"{games:,} ({unfinished:,} unfinished)" if unfinished else f"{games:,}"


def setting_in_words(setting: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in setting.items())
