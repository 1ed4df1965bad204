"""Draws the charts of a comparison and of a sweep."""

from __future__ import annotations

from matplotlib.figure import Figure

from rulespec.playtest.comparing.tables import shown_figures, sweep_lines
from rulespec.playtest.figures import Json, judged_figures
from rulespec.playtest.presentation.chart_parts import (
    INK,
    band,
    caveat_of,
    draw_bars,
    error_bars,
    in_percent,
    panels,
    target_named,
    titled,
)

_MOST_LINES = 10
_MOST_TICKS = 12
_SWEEP_NOTES = {
    "at least": "(≥: some games were unfinished)",
    "finished games only": "(finished games only)",
    "best play": "(at best play, where solved)",
}


def draw_sides(figure: Figure, report: Json) -> None:
    sides = report["sides"]
    names = [
        name
        for name in sides[0]["shown"]
        if name not in report["measure_groups"]
        and (target_named(report, name) or any(side["figures"].get(name, {}).get("value") for side in sides))
    ] or ["unfinished"]
    for axes, name in zip(panels(figure, len(names), len(sides), 2), names, strict=True):
        bars = [(side["name"], judged_figures(side).get(name)) for side in sides]
        draw_bars(axes, titled(report, name), bars, name in report["shares"])
        band(axes, target_named(report, name))


def draw_sweep(figure: Figure, report: Json) -> None:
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
            in_percent(axes.yaxis)
    if len(lines) > 1:
        title = f"The best {_MOST_LINES} lines of {len(lines)};\nsee the table" if len(lines) > _MOST_LINES else None
        figure.legend(*handles, title=title, loc="outside right upper", frameon=False, fontsize=8)
