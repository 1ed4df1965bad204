"""Draws a report's charts. Every error bar is the 95% confidence interval in the table beside it."""

from __future__ import annotations

from matplotlib.figure import Figure

from rulespec.playtest.figures import FAIRNESS, Json, judged_figures
from rulespec.playtest.presentation.chart_parts import (
    BLUE,
    GREY,
    INK,
    MOST_BARS,
    band,
    draw_bars,
    in_percent,
    panels,
    target_named,
    uneven_panels,
)
from rulespec.playtest.presentation.measure_groups import grouped, thing_of
from rulespec.playtest.presentation.wording import ordinal
from rulespec.playtest.report.tables import does_turn_order_vary


def draw_wins(figure: Figure, report: Json) -> None:
    groups = {"seat": report["seats"]}
    if does_turn_order_vary(report):
        groups["turn order"] = [ordinal(place) for place in range(report["players"])]
    if len(set(report["bots"])) > 1:
        groups["bot"] = report["bots"]
    for axes, (by, labels) in zip(panels(figure, len(groups), report["players"]), groups.items(), strict=True):
        wins = report["intervals"][f"wins_by_{by.replace(' ', '_')}"]
        draw_bars(axes, f"Wins by {by}", list(zip(labels, wins, strict=True)))
        axes.set_xlim(0, 1)
        even = axes.axvline(sum(one["value"] for one in wins) / len(wins), color=INK, linestyle=":", linewidth=1)
        starts_with_first_mover = by == "turn order" or (by == "seat" and "turn order" not in groups)
        if starts_with_first_mover and report["has_turn_order"] and (target := target_named(report, FAIRNESS)):
            band(axes, target, across=(1 - 1 / len(wins), 1))
            axes.set_title(f"Wins by {by} (target for the 1st: {target['target']})", loc="left")
    figure.legend([even], ["an even share"], loc="outside right lower", frameon=False)


def draw_lengths(figure: Figure, report: Json) -> None:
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
    in_percent(axes.yaxis)
    axes.set(xlabel="turns", ylabel="of all games")
    median = report["figures"]["median turns"]
    if not median.get("at_least"):
        axes.axvline(median["value"], color=INK, linestyle=":", label="median")
    band(axes, target_named(report, "median turns") or target_named(report, "mean turns"))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)


def draw_targets(figure: Figure, report: Json) -> None:
    """A measure for each thing of a kind has one panel, with the misses first."""
    found, groups = judged_figures(report), report["measure_groups"]
    targets = {target["name"]: target for target in report["targets"]}
    by_title = sorted(grouped(targets, groups).items(), key=lambda panel: len(panel[1]))
    bars = [min(len(names), MOST_BARS) for _, names in by_title]
    for axes, (title, names) in zip(uneven_panels(figure, bars, 2), by_title, strict=True):
        shown = sorted(names, key=lambda name: targets[name]["verdict"] != "missed")[:MOST_BARS]
        labels = [thing_of(name, groups) if name in groups else targets[name]["verdict"] for name in shown]
        target = targets[names[0]]
        title += f" (target: {target['target']})"
        if len(shown) < len(names):
            title += f"\n({len(shown)} of {len(names)}, any that miss it first)"
        draw_bars(axes, title, list(zip(labels, map(found.get, shown), strict=True)), names[0] in report["shares"])
        band(axes, target)


def draw_skill(figure: Figure, report: Json) -> None:
    (axes,) = panels(figure, 1, len(report["skill"]))
    bars = [(f"against {one['against']}", one["wins"]) for one in report["skill"]]
    draw_bars(axes, f"Wins of {report['skill'][0]['bot']}", bars)
    axes.set_xlim(0, 1)


def draw_actions(figure: Figure, report: Json) -> None:
    has_payoffs = "payoff_by_seat" in report
    lost = "Payoff" if has_payoffs else "Winning chance"
    titles = {"taken": "Taken when on offer", "loss_if_forbidden": f"{lost} lost without it"}
    keys = [key for key in titles if any(one[key] for one in report["actions"])] or ["taken"]
    for axes, key in zip(panels(figure, len(keys), len(report["actions"])), keys, strict=True):
        bars = [(one["name"], one[key]) for one in report["actions"]]
        draw_bars(axes, titles[key], bars, is_share=key == "taken" or not has_payoffs)
        axes.axvline(0, color=INK, linewidth=0.8)


def draw_shape(figure: Figure, report: Json) -> None:
    titles = {
        "choices": "Choices a turn",
        "stakes": "What a good choice gains",
        "lead_changes": "Lead changes",
    }
    keys = [key for key in titles if any(phase[key] for phase in report["shape"].values())] or ["choices"]
    for axes, key in zip(panels(figure, len(keys), 4), keys, strict=True):
        draw_bars(axes, titles[key], [(name, phase[key]) for name, phase in report["shape"].items()], key == "stakes")
