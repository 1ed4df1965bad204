"""What the charts share: colours, panels, bars with their intervals, and the band of a target."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from rulespec.playtest.figures import Json

BLUE, GREY, INK, GREEN, RED, AMBER = "#5b8fc7", "#9aa5b1", "#1f2933", "#3f9142", "#c8553d", "#b7791f"
MOST_BARS = 16
_INCHES_FOR_AXES = 0.9
_INCHES_A_BAR = 0.3
_LONGEST_LABEL = 34
_BAND_OPACITY = 0.18
_MARGIN = 0.05  # of an axis, beyond the end of a target


def error_bars(estimates: Sequence[Json]) -> list[list[float]]:
    return [[0 if one[end] is None else abs(one[end] - one["value"]) for one in estimates] for end in ("low", "high")]


def caveat_of(estimate: Json) -> str:
    if estimate.get("exact"):
        return "best play"
    if estimate.get("at_least"):
        return "at least"
    return "finished games only" if estimate.get("finished_only") else ""


def draw_bars(axes: Any, title: str, bars: Sequence[tuple[str, Json | None]], is_share: bool = True) -> None:
    known = [(label, one) for label, one in bars if one]
    estimates = [one for _, one in known]
    places = range(len(known))
    labels = []
    for label, estimate in known:
        short = textwrap.shorten(label, _LONGEST_LABEL, placeholder="…")
        labels.append(f"{short} ({caveat_of(estimate)})" if caveat_of(estimate) else short)
    axes.barh(places, [one["value"] for one in estimates], 0.6, xerr=error_bars(estimates), color=BLUE, ecolor=INK)
    axes.set_yticks(places, labels)
    axes.set_ylim(max(len(known), 1) - 0.5, -0.5)
    axes.set_title(title, loc="left")
    if is_share:
        in_percent(axes.xaxis)


def in_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):zg}%")


def panels(figure: Figure, count: int, bars: int, across: int = 3) -> list[Any]:
    return uneven_panels(figure, [bars] * count, across)


def uneven_panels(figure: Figure, bars: list[int], across: int) -> list[Any]:
    """A panel for each count of `bars`. A row is as high as its fullest panel needs."""
    rows = [max(bars[start : start + across]) for start in range(0, len(bars), across)]
    figure.set_figheight(sum(_INCHES_FOR_AXES + _INCHES_A_BAR * most for most in rows))
    grid = figure.add_gridspec(len(rows), min(len(bars), across), height_ratios=[most + 1 for most in rows])
    return [figure.add_subplot(grid[place]) for place in range(len(bars))]


def target_named(report: Json, name: str) -> Json | None:
    return next((target for target in report["targets"] if target["name"] == name), None)


def titled(report: Json, name: str) -> str:
    """The name of a figure, with its target."""
    target = target_named(report, name)
    return f"{name} (target: {target['target']})" if target else name


def band(axes: Any, target: Json | None, along: str = "x", across: tuple[float, float] = (0, 1)) -> None:
    """Shades a target along an axis, which grows to show it. Call it once the data are drawn."""
    if not target:
        return
    limits = getattr(axes, f"get_{along}lim")()
    # A share's open end stands at 0 or 1, which need not be shown.
    is_open = {"low": target["target"].startswith("at most"), "high": target["target"].startswith("at least")}
    ends = [target[end] for end in ("low", "high") if target[end] is not None and not is_open[end]]
    margin = _MARGIN * (max(*limits, *ends) - min(*limits, *ends))
    start = min(limits[0], *(end - margin if end else end for end in ends))
    stop = max(limits[1], *(end + margin for end in ends))
    low = start if target["low"] is None else target["low"]
    high = stop if target["high"] is None else target["high"]
    shade = axes.axvspan if along == "x" else axes.axhspan
    label = f"target for {target['name']}: {target['target']}"
    shade(low, high, *across, color=GREEN, alpha=_BAND_OPACITY, linewidth=0, label=label, zorder=3)
    getattr(axes, f"set_{along}lim")(start, stop)
