"""Makes a report into one page that needs no other file, and runs no script."""

from __future__ import annotations

from base64 import b64encode
from importlib.resources import files

import jinja2

from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.layout import Summary
from rulespec.playtest.report.charts import chart


def page(summary: Summary, report: Json) -> str:
    template = jinja2.Template(files(__package__).joinpath("page.html").read_text("utf-8"), autoescape=True)
    return str(template.render(summary=summary, chart=lambda name: b64encode(chart(name, report).encode()).decode()))
