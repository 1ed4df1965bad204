"""Draws a tournament's grid in colours."""

from __future__ import annotations

import math
import textwrap
from statistics import fmean

from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.figure import Figure

from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.chart_parts import BLUE, INK, RED
from rulespec.playtest.presentation.wording import number

_INCHES_FOR_NAMES = 1
_INCHES_A_ROW = 0.45
_LONGEST_NAME = 24
_MOST_LEVEL_NAMES = 6  # more are slanted


def draw_tournament(figure: Figure, report: Json) -> None:
    names = [textwrap.shorten(bot, _LONGEST_NAME, placeholder="") or bot[:_LONGEST_NAME] for bot in report["bots"]]
    scores = [[cell["score"]["value"] if cell else math.nan for cell in row] for row in report["grid"]]
    figure.set_figheight(_INCHES_FOR_NAMES + _INCHES_A_ROW * len(names))
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("", [RED, "white", BLUE]).with_extremes(bad="whitesmoke")
    axes.pcolormesh(scores, cmap=colours, norm=_scale(report, scores), edgecolors="white")
    middles = [place + 1 / 2 for place in range(len(names))]
    is_crowded = len(names) > _MOST_LEVEL_NAMES
    axes.xaxis.tick_top()
    axes.set_xticks(middles, names, rotation=45 * is_crowded, ha="left" if is_crowded else "center")
    axes.set_yticks(middles, names)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for down, row in zip(middles, scores, strict=True):
        for across, score in zip(middles, row, strict=True):
            if not math.isnan(score):
                label = number(score) if report["has_payoffs"] else f"{score:.0%}"
                axes.text(across, down, label, ha="center", va="center", color=INK)


def _scale(report: Json, scores: list[list[float]]) -> TwoSlopeNorm:
    """White is a fair share of the wins, or the average payoff."""
    if not report["has_payoffs"]:
        return TwoSlopeNorm(1 / 2 if report["is_cooperative"] else 1 / report["players"], 0, 1)
    payoffs = [score for row in scores for score in row if not math.isnan(score)]
    middle = fmean(payoffs)
    reach = max(abs(payoff - middle) for payoff in payoffs) or 1
    return TwoSlopeNorm(middle, middle - reach, middle + reach)
