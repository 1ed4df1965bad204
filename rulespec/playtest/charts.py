"""Draws a report's charts as SVG. Every error bar is the 95% confidence interval in the table beside it."""

from __future__ import annotations

import io
import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rulespec.playtest.figures import Json
from rulespec.playtest.tables import judged_figures, shown_figures
from rulespec.playtest.wording import ordinal

_BLUE, _GREY, _INK = "#5b8fc7", "#9aa5b1", "#1f2933"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rulespec",
    "text.parse_math": False,
    "font.size": 9.5,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
}
_INCHES = 9, 2.6
_INCHES_FOR_AXES = 0.9
_INCHES_A_BAR = 0.3
_MOST_LINES = 10
_MOST_TICKS = 12
_LONGEST_LABEL = 34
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
        _DRAWERS[name](figure, report)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


def _errors(estimates: Sequence[Json]) -> list[list[float]]:
    return [[0 if one[end] is None else abs(one[end] - one["value"]) for one in estimates] for end in ("low", "high")]


def _caveat(estimate: Json) -> str:
    if estimate.get("exact"):
        return "best play"
    if estimate.get("at_least"):
        return "at least"
    return "finished games only" if estimate.get("finished_only") else ""


def _bars(axes: Any, title: str, bars: Sequence[tuple[str, Json | None]], is_share: bool = True) -> None:
    known = [(label, one) for label, one in bars if one]
    estimates = [one for _, one in known]
    places = range(len(known))
    labels = []
    for label, estimate in known:
        short = textwrap.shorten(label, _LONGEST_LABEL, placeholder="…")
        labels.append(f"{short} ({_caveat(estimate)})" if _caveat(estimate) else short)
    axes.barh(places, [one["value"] for one in estimates], 0.6, xerr=_errors(estimates), color=_BLUE, ecolor=_INK)
    axes.set_yticks(places, labels)
    axes.invert_yaxis()
    axes.set_title(title, loc="left")
    if is_share:
        axes.xaxis.set_major_formatter(PercentFormatter(1))


def _panels(figure: Figure, count: int, bars: int, across: int = 3) -> list[Any]:
    rows = math.ceil(count / across)
    figure.set_figheight(rows * (_INCHES_FOR_AXES + _INCHES_A_BAR * bars))
    return [figure.add_subplot(rows, min(count, across), place + 1) for place in range(count)]


def _wins(figure: Figure, report: Json) -> None:
    groups = {"seat": report["seats"]}
    if report["has_turn_order"]:
        groups["turn order"] = [ordinal(place) for place in range(report["players"])]
    if len(set(report["bots"])) > 1:
        groups["bot"] = report["bots"]
    for axes, (by, labels) in zip(_panels(figure, len(groups), report["players"]), groups.items(), strict=True):
        wins = report["intervals"][f"wins_by_{by.replace(' ', '_')}"]
        _bars(axes, f"Wins by {by}", list(zip(labels, wins, strict=True)))
        axes.set_xlim(0, 1)
        axes.axvline(sum(one["value"] for one in wins) / len(wins), color=_INK, linestyle=":", linewidth=1)


def _lengths(figure: Figure, report: Json) -> None:
    """Unfinished games have a bar of their own, to the same scale."""
    games, unfinished = report["games"], report["unfinished"]
    if unfinished:
        axes, beyond = figure.subplots(1, 2, sharey=True, width_ratios=[8, 1])
        beyond.bar([f"more than\n{report['max_turns']:,}"], [unfinished / games], color=_GREY)
        beyond.set(xlabel="unfinished", xlim=(-1, 1))
    else:
        axes = figure.add_subplot()
    start, width, counts = report["lengths"]["histogram"].values()
    middles = [start + width * bar + (width - 1) / 2 for bar in range(len(counts))]
    axes.bar(middles, [count / games for count in counts], width * 0.92, color=_BLUE)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="turns", ylabel="of all games")
    median = report["figures"]["median turns"]
    if not median.get("at_least"):
        axes.axvline(median["value"], color=_INK, linestyle=":", label="median")
        axes.legend(frameon=False)


def _skill(figure: Figure, report: Json) -> None:
    (axes,) = _panels(figure, 1, len(report["skill"]))
    bars = [(f"against {one['against']}", one["wins"]) for one in report["skill"]]
    _bars(axes, f"Wins of {report['skill'][0]['bot']}", bars)
    axes.set_xlim(0, 1)


def _actions(figure: Figure, report: Json) -> None:
    titles = {"taken": "Taken when on offer", "loss_if_forbidden": "Winning chance lost without it"}
    keys = [key for key in titles if any(one[key] for one in report["actions"])] or ["taken"]
    for axes, key in zip(_panels(figure, len(keys), len(report["actions"])), keys, strict=True):
        _bars(axes, titles[key], [(one["name"], one[key]) for one in report["actions"]])
        axes.axvline(0, color=_INK, linewidth=0.8)


def _shape(figure: Figure, report: Json) -> None:
    titles = {"choices": "Choices a turn", "stakes": "Worth of a decision", "lead_changes": "Lead changes"}
    keys = [key for key in titles if any(phase[key] for phase in report["shape"].values())] or ["choices"]
    for axes, key in zip(_panels(figure, len(keys), 4), keys, strict=True):
        _bars(axes, titles[key], [(name, phase[key]) for name, phase in report["shape"].items()], key == "stakes")


def _sides(figure: Figure, report: Json) -> None:
    sides = report["sides"]
    names = [
        name for name in sides[0]["figures"] if any(side["figures"].get(name, {}).get("value") for side in sides)
    ] or ["unfinished"]
    for axes, name in zip(_panels(figure, len(names), len(sides), 2), names, strict=True):
        _bars(axes, name, [(side["name"], judged_figures(side).get(name)) for side in sides], name in report["shares"])


def _sweep(figure: Figure, report: Json) -> None:
    """The option with the most values runs along the bottom, and each setting of the others is a line."""
    along = max(report["varied"], key=lambda name: len(report["varied"][name]))
    names = shown_figures(report)
    values = report["varied"][along]
    lines = defaultdict(list)
    for row in report["settings"]:
        lines[" ".join(f"{name}={value}" for name, value in row["setting"].items() if name != along)].append(row)
    for axes, name in zip(_panels(figure, len(names), 7, 2), names, strict=True):
        for label, rows in list(lines.items())[:_MOST_LINES]:
            found = {
                values.index(row["setting"][along]): judged_figures(row)[name]
                for row in rows
                if name in judged_figures(row)
            }
            estimates = [found[place] for place in sorted(found)]
            axes.errorbar(sorted(found), [one["value"] for one in estimates], _errors(estimates), fmt="o-", label=label)
            for place, estimate in found.items():
                if estimate.get("at_least"):
                    axes.annotate("≥", (place, estimate["value"]), (-4, -14), textcoords="offset points")
        stride = len(values) // _MOST_TICKS + 1
        axes.set_xticks(range(0, len(values), stride), values[::stride])
        caveats = {_caveat(judged_figures(row).get(name, {})) for row in report["settings"]}
        notes = [words for caveat, words in _SWEEP_NOTES.items() if caveat in caveats]
        axes.set_title(" ".join([name, *notes]), loc="left")
        axes.set_xlabel(along)
        if name in report["shares"]:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(lines) > 1:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False, fontsize=8)


_DRAWERS: dict[str, Callable[[Figure, Json], None]] = {
    "wins": _wins,
    "lengths": _lengths,
    "skill": _skill,
    "actions": _actions,
    "shape": _shape,
    "sides": _sides,
    "sweep": _sweep,
}
