"""How a report's figures are written."""

from __future__ import annotations

from dataclasses import asdict

from rulespec.playtest.figures import Json
from rulespec.playtest.intervals import Estimate

BRACKETS = "Brackets hold 95% confidence intervals."


def number(value: float, is_share: bool = False, signed: bool = False) -> str:
    sign = "+" if signed else ""
    if is_share:
        return f"{100 * value:{sign}z.1f}%"
    return f"{value:{sign}z,.{0 if abs(value) >= 1000 or value == int(value) else 1 if abs(value) >= 10 else 2}f}"


def written(estimate: Estimate | Json | None, is_share: bool = False, signed: bool = False) -> str:
    """A figure, with its interval in brackets."""
    if estimate is None:
        return "-"
    value, low, high = (estimate if isinstance(estimate, dict) else asdict(estimate)).values()
    if low is None or high is None:
        return f"{number(value, is_share, signed)} (too few games)"
    low, high = (number(end, is_share, signed).rstrip("%") for end in (low, high))
    joint = " to " if low.startswith(("-", "+")) else "–"
    return f"{number(value, is_share, signed)} ({low}{joint}{high})"


def points(estimate: Estimate | Json | None, signed: bool = False) -> str:
    """A difference of shares, in percentage points."""
    return written(estimate, True, signed).replace("%", " points")


def bots_in_words(bots: tuple[str, ...] | list[str]) -> str:
    return f"{bots[0]} bots" if len(set(bots)) == 1 else f"the bots {', '.join(bots)}"


def ordinal(place: int) -> str:
    return {0: "1st", 1: "2nd", 2: "3rd"}.get(place, f"{place + 1}th")


def games_in_words(games: int, unfinished: int) -> str:
    return f"{games:,}" + f" ({unfinished:,} unfinished)" * bool(unfinished)


def setting_in_words(setting: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in setting.items())
