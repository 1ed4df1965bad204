"""Charts what things are worth: against their cost or, if they have none, as bars."""

from __future__ import annotations

import math
from collections import defaultdict
from statistics import median
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.chart_parts import (
    AMBER,
    BLUE,
    GREY,
    INK,
    MOST_BARS,
    RED,
    draw_bars,
    error_bars,
    in_percent,
    panels,
)
from rulespec.playtest.presentation.wording import setting_in_words
from rulespec.playtest.worth.prices import in_given_order, standing, thing_in
from rulespec.playtest.worth.table import are_in_payoff, by_worth
from rulespec.playtest.worth.things import Verdict

_INCHES_HIGH = 4.6
_FEW_THINGS = 24  # can all be named
_SPREAD = 0.6  # of a unit of cost, over which things of one cost are set side by side
_LABEL_HEIGHT = 0.045  # of the axes
_LABEL_WIDTH = 0.12
_NOTHING = {"value": 0, "low": None, "high": None}  # of a thing that is never on offer
_STYLES = {
    "too strong": (RED, "^"),
    "dead or too weak": (INK, "v"),
    "in doubt": (AMBER, "D"),
    "basic": (GREY, "s"),
    "the rest": (BLUE, "o"),
}


def _title(things: list[Json]) -> str:
    return "Share of the payoffs' span lost without it" if are_in_payoff(things) else "Winning chance lost without it"


def draw_worth(figure: Figure, family: Json) -> None:
    things = by_worth([thing for thing in family["things"] if thing["worth"]])
    title = _title(things)
    if family["cost"] and len({thing["cost"] for thing in things}) > 1:
        figure.set_figheight(_INCHES_HIGH)
        axes = figure.add_subplot()
        _against_cost(axes, things)
        left_out = len(family["things"]) - len(things)
        axes.set_title(f"{title} (not {left_out} that were hardly on offer)" if left_out else title, loc="left")
        return
    if len(things) > MOST_BARS:
        title += f" (the {MOST_BARS // 2} highest and lowest of {len(things)})"
        things = things[: MOST_BARS // 2] + things[-MOST_BARS // 2 :]
    (axes,) = panels(figure, 1, len(things))
    draw_bars(axes, title, [(thing["name"], thing["worth"]) for thing in things])
    axes.axvline(0, color=INK, linewidth=0.8)


def draw_prices(figure: Figure, sweep: Json, card: str) -> None:
    """A card at each setting of a sweep, in the order given."""
    things = [
        (setting_in_words(row["setting"]), thing) for row in in_given_order(sweep) if (thing := thing_in(row, card))
    ]
    title = _title([thing for _, thing in things])
    if len(things) > MOST_BARS:
        title += f" (the first {MOST_BARS} of {len(things)})"
        things = things[:MOST_BARS]
    worth, taken = panels(figure, 2, len(things) + 1)
    draw_bars(
        worth, title, [(f"{setting}: {standing(thing)}", thing["worth"] or _NOTHING) for setting, thing in things]
    )
    usual = [thing["usual_worth"] for _, thing in things]
    worth.plot([math.nan if one is None else one for one in usual], range(len(things)), "D", color=RED, ms=4)
    figure.legend(worth.lines[-1:], ["a typical card at that price"], loc="outside lower left", frameon=False)
    draw_bars(taken, "Players who take it", [(setting, thing["taken"] or _NOTHING) for setting, thing in things])
    taken.set_xlim(0, 1)


def _style_of(thing: Json) -> str:
    if thing["verdict"] in (Verdict.RATHER_STRONG.value, Verdict.UNPROVEN.value):
        return "in doubt"
    if thing["verdict"]:
        return "too strong" if thing["verdict"] == Verdict.TOO_STRONG.value else "dead or too weak"
    return "basic" if thing["is_basic"] else "the rest"


def _against_cost(axes: Any, things: list[Json]) -> None:
    by_cost = defaultdict(list)
    for thing in things:
        by_cost[thing["cost"]].append(thing)
    across = {
        thing["name"]: cost + _SPREAD * ((place + 0.5) / len(alike) - 0.5)
        for cost, alike in by_cost.items()
        for place, thing in enumerate(alike)
    }
    for style, (colour, marker) in _STYLES.items():
        if drawn := [thing for thing in things if _style_of(thing) == style]:
            worths = [thing["worth"] for thing in drawn]
            spots = [across[thing["name"]] for thing in drawn], [worth["value"] for worth in worths]
            axes.errorbar(*spots, error_bars(worths), fmt=marker, color=colour, elinewidth=0.6, ms=5, label=style)
    if len(things) > _FEW_THINGS:
        costs = sorted(by_cost)
        medians = [median(thing["worth"]["value"] for thing in by_cost[cost]) for cost in costs]
        axes.plot(costs, medians, color=GREY, linestyle=":", label="median at each cost")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.margins(x=_LABEL_WIDTH / 2)
    _name(axes, [thing for thing in things if thing["verdict"] or len(things) <= _FEW_THINGS], across)
    axes.set_xlabel("cost")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    in_percent(axes.yaxis)
    axes.figure.legend(loc="outside lower center", ncols=len(_STYLES) + 1, frameon=False)


def _name(axes: Any, things: list[Json], across: dict[str, float]) -> None:
    """Each label rises until it is clear of those before it."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    width, height = _LABEL_WIDTH * (right - left), _LABEL_HEIGHT * (top - bottom)
    placed: list[tuple[float, float]] = []
    for thing in reversed(things):
        x, y = across[thing["name"]], thing["worth"]["value"]
        raised = y + height / 2
        while any(abs(x - other_x) < width and abs(raised - other_y) < height for other_x, other_y in placed):
            raised += height / 2
        placed.append((x, raised))
        line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "relpos": (0, 0)}
        colour = _STYLES[_style_of(thing)][0] if thing["verdict"] else INK
        axes.annotate(thing["name"], (x, y), (x + width / 12, raised), arrowprops=line, fontsize=8, color=colour)
    axes.set_ylim(bottom, max([top, *(y + height for _, y in placed)]))
