"""Makes a report into one page that needs no other file, and runs no script."""

from __future__ import annotations

import io
import warnings
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from rulespec.playtest.comparing.charts import draw_sides, draw_sweep
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.chart_parts import GREY
from rulespec.playtest.presentation.layout import Summary
from rulespec.playtest.report.charts import draw_actions, draw_lengths, draw_shape, draw_skill, draw_targets, draw_wins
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


def page(summary: Summary, report: Json) -> str:
    template = jinja2.Template(files(__package__).joinpath("page.html").read_text("utf-8"), autoescape=True)
    return str(template.render(summary=summary, chart=lambda name: b64encode(_chart(name, report).encode()).decode()))


def _chart(name: str, report: Json) -> str:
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


_DRAWERS: dict[str, Callable[[Figure, Json], None]] = {
    "tournament": draw_tournament,
    "wins": draw_wins,
    "lengths": draw_lengths,
    "skill": draw_skill,
    "actions": draw_actions,
    "shape": draw_shape,
    "targets": draw_targets,
    "sides": draw_sides,
    "sweep": draw_sweep,
}
