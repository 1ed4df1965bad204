"""Draws a report's charts as SVG. Every error bar is the 95% confidence interval in the table beside it."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rulespec.playtest.comparing.tables import shown_figures, sweep_lines
from rulespec.playtest.experiments.best_play import FAIRNESS
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.chart_parts import (
    BLUE,
    GREY,
    INK,
    band,
    caveat_of,
    draw_bars,
    error_bars,
    panels,
    target_named,
    titled,
)
from rulespec.playtest.presentation.wording import ordinal
from rulespec.playtest.report.tables import judged_figures
from rulespec.playtest.tournament.chart import draw_tournament
from rulespec.playtest.worth.chart import draw_prices, draw_worth

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rulespec",
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
}
_INCHES = 9, 2.6
_MOST_LINES = 10
_MOST_TICKS = 12
_SWEEP_NOTES = {
    "at least": "(≥: some games were unfinished)",
    "finished games only": "(finished games only)",
    "best play": "(at best play, where solved)",
}


def chart(name: str, report: Json) -> str:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The browser draws the text, in whatever font has its letters.
        warnings.simplefilter("ignore")
        figure = Figure(figsize=_INCHES, layout="constrained")
        svg = io.StringIO()
        kind, _, subject = name.partition(" ")
        if kind == "worth":
            draw_worth(figure, report["picks"][int(subject)])
        elif kind == "price":
            draw_prices(figure, report, subject)
        else:
            _DRAWERS[name](figure, report)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


def _wins(figure: Figure, report: Json) -> None:
    groups = {"seat": report["seats"]}
    if report["has_turn_order"]:
        groups["turn order"] = [ordinal(place) for place in range(report["players"])]
    if len(set(report["bots"])) > 1:
        groups["bot"] = report["bots"]
    for axes, (by, labels) in zip(panels(figure, len(groups), report["players"]), groups.items(), strict=True):
        wins = report["intervals"][f"wins_by_{by.replace(' ', '_')}"]
        draw_bars(axes, f"Wins by {by}", list(zip(labels, wins, strict=True)))
        axes.set_xlim(0, 1)
        axes.axvline(sum(one["value"] for one in wins) / len(wins), color=INK, linestyle=":", linewidth=1)
        if by == "turn order" and (target := target_named(report, FAIRNESS)):
            band(axes, target, across=(1 - 1 / len(wins), 1))
            axes.set_title(f"Wins by turn order (target for the 1st: {target['target']})", loc="left")


def _lengths(figure: Figure, report: Json) -> None:
    """Unfinished games have a bar of their own, to the same scale."""
    games, unfinished = report["games"], report["unfinished"]
    if unfinished:
        axes, beyond = figure.subplots(1, 2, sharey=True, width_ratios=[8, 1])
        beyond.bar([f"more than\n{report['max_turns']:,}"], [unfinished / games], color=GREY)
        beyond.set(xlabel="unfinished", xlim=(-1, 1))
    else:
        axes = figure.add_subplot()
    start, width, counts = report["lengths"]["histogram"].values()
    middles = [start + width * bar + (width - 1) / 2 for bar in range(len(counts))]
    axes.bar(middles, [count / games for count in counts], width * 0.92, color=BLUE)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="turns", ylabel="of all games")
    median = report["figures"]["median turns"]
    if not median.get("at_least"):
        axes.axvline(median["value"], color=INK, linestyle=":", label="median")
    band(axes, target_named(report, "median turns") or target_named(report, "mean turns"))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)


def _targets(figure: Figure, report: Json) -> None:
    targets = report["targets"]
    for axes, target in zip(panels(figure, len(targets), 1, 2), targets, strict=True):
        name = target["name"]
        found = judged_figures(report).get(name)
        draw_bars(axes, titled(report, name), [(target["verdict"], found)], name in report["shares"])
        band(axes, target)


def _skill(figure: Figure, report: Json) -> None:
    (axes,) = panels(figure, 1, len(report["skill"]))
    bars = [(f"against {one['against']}", one["wins"]) for one in report["skill"]]
    draw_bars(axes, f"Wins of {report['skill'][0]['bot']}", bars)
    axes.set_xlim(0, 1)


def _actions(figure: Figure, report: Json) -> None:
    has_payoffs = "payoff_by_seat" in report
    lost = "Payoff" if has_payoffs else "Winning chance"
    titles = {"taken": "Taken when on offer", "loss_if_forbidden": f"{lost} lost without it"}
    keys = [key for key in titles if any(one[key] for one in report["actions"])] or ["taken"]
    for axes, key in zip(panels(figure, len(keys), len(report["actions"])), keys, strict=True):
        bars = [(one["name"], one[key]) for one in report["actions"]]
        draw_bars(axes, titles[key], bars, is_share=key == "taken" or not has_payoffs)
        axes.axvline(0, color=INK, linewidth=0.8)


def _shape(figure: Figure, report: Json) -> None:
    titles = {
        "choices": "Choices a turn",
        "stakes": "What a good choice gains",
        "lead_changes": "Lead changes",
    }
    keys = [key for key in titles if any(phase[key] for phase in report["shape"].values())] or ["choices"]
    for axes, key in zip(panels(figure, len(keys), 4), keys, strict=True):
        draw_bars(axes, titles[key], [(name, phase[key]) for name, phase in report["shape"].items()], key == "stakes")


def _sides(figure: Figure, report: Json) -> None:
    sides = report["sides"]
    names = [
        name
        for name in sides[0]["shown"]
        if target_named(report, name) or any(side["figures"].get(name, {}).get("value") for side in sides)
    ] or ["unfinished"]
    for axes, name in zip(panels(figure, len(names), len(sides), 2), names, strict=True):
        bars = [(side["name"], judged_figures(side).get(name)) for side in sides]
        draw_bars(axes, titled(report, name), bars, name in report["shares"])
        band(axes, target_named(report, name))


def _sweep(figure: Figure, report: Json) -> None:
    along, lines = sweep_lines(report)
    names = shown_figures(report)
    values = report["varied"][along]
    best = report["settings"][0]
    for axes, name in zip(panels(figure, len(names), 7, 2), names, strict=True):
        for label, rows in list(lines.items())[:_MOST_LINES]:
            found = {
                values.index(row["setting"][along]): judged_figures(row)[name]
                for row in rows
                if name in judged_figures(row)
            }
            estimates = [found[place] for place in sorted(found)]
            axes.errorbar(
                sorted(found), [one["value"] for one in estimates], error_bars(estimates), fmt="o-", label=label
            )
            for place, estimate in found.items():
                if estimate.get("at_least"):
                    axes.annotate("≥", (place, estimate["value"]), (-4, -14), textcoords="offset points")
        handles = axes.get_legend_handles_labels()
        if name in judged_figures(best):
            spot = values.index(best["setting"][along]), judged_figures(best)[name]["value"]
            axes.plot(*spot, "o", markersize=13, markerfacecolor="none", markeredgecolor=INK)
            axes.annotate("best", spot, (9, 6), textcoords="offset points")
        band(axes, target_named(report, name), along="y")
        stride = len(values) // _MOST_TICKS + 1
        axes.set_xticks(range(0, len(values), stride), values[::stride])
        caveats = {caveat_of(judged_figures(row).get(name, {})) for row in report["settings"]}
        notes = [words for caveat, words in _SWEEP_NOTES.items() if caveat in caveats]
        axes.set_title("\n".join([titled(report, name), *notes]), loc="left")
        axes.set_xlabel(along)
        if name in report["shares"]:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(lines) > 1:
        title = f"The best {_MOST_LINES} lines of {len(lines)};\nsee the table" if len(lines) > _MOST_LINES else None
        figure.legend(*handles, title=title, loc="outside right upper", frameon=False, fontsize=8)


_DRAWERS: dict[str, Callable[[Figure, Json], None]] = {
    "tournament": draw_tournament,
    "wins": _wins,
    "lengths": _lengths,
    "skill": _skill,
    "actions": _actions,
    "shape": _shape,
    "targets": _targets,
    "sides": _sides,
    "sweep": _sweep,
}
