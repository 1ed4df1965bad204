"""The whole rulebook with its chart, as Markdown or as one printable page that needs no network."""

from __future__ import annotations

from html import escape

from markdown_it import MarkdownIt

from rulespec.cards.drawing import as_markup
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.rulebook.book import blocks, rulebook
from rulespec.rulebook.cards import gallery
from rulespec.rulebook.chart import ChartNode, chart
from rulespec.rulebook.chart_drawing import as_svg
from rulespec.rulebook.chart_notations import as_mermaid
from rulespec.rulebook.figures import Figure
from rulespec.rulebook.markup import fenced

_CHART_TITLE = "The course of play"
_STYLE = """
body { font: 11.5pt/1.45 Georgia, serif; color: #1d242c; max-width: 44em; margin: 2.5em auto; padding: 0 1em;
  overflow-wrap: break-word; }
h1, h2, h3, th { font-family: system-ui, sans-serif; line-height: 1.2; break-after: avoid; }
h1 { font-size: 2.2em; margin-bottom: 0.2em; }
h2 { font-size: 1.25em; margin: 1.5em 0 0.5em; padding-bottom: 0.2em; border-bottom: 1.5px solid; }
h3 { font-size: 1em; margin: 1.2em 0 0.2em; }
p, ul { margin: 0.45em 0; }
li { margin: 0.25em 0; }
li, tr, pre { break-inside: avoid; }
code { font-size: 0.85em; background: #f1f2f4; padding: 0 0.2em; }
pre { background: #f1f2f4; padding: 0.5em 0.7em; margin: 0.45em 0; white-space: pre-wrap; line-height: 1.25; }
pre code { padding: 0; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 0.3em 1em 0.3em 0; border-bottom: 1px solid #ccd1d7; }
th { font-size: 0.85em; }
th { white-space: nowrap; }
@media screen { table { display: block; overflow-x: auto; } }
svg { display: block; margin: 1em auto; max-width: 100%; height: auto; }
.faces { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: 0.8em; }
figure { margin: 0; text-align: center; break-inside: avoid; }
figure svg { margin: 0; width: 100%; }
@page { margin: 18mm; }
@media print { body { margin: 0; max-width: none; font-size: 10.5pt; } section { break-inside: avoid; }
  svg { max-height: 215mm; } }
"""


def _steps(game: Game) -> list[ChartNode]:
    """The rules are still worth having where the chart would be too large."""
    try:
        return chart(game)
    except UsageError:
        return []


def as_markdown(game: Game, exact: bool = False) -> str:
    book = rulebook(game, exact)
    steps = _steps(game)
    return f"{book}\n## {_CHART_TITLE}\n\n{fenced(as_mermaid(steps), 'mermaid')}\n" if steps else book


def as_fragment(game: Game, exact: bool = False) -> str:
    reader = markdown_reader()
    return "".join(reader.render(one) if isinstance(one, str) else _figure(one) for one in blocks(game, exact))


def markdown_reader() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _figure(figure: Figure) -> str:
    sized = figure.drawing.attributes | {"width": round(figure.width)}
    return as_markup(figure.drawing._replace(attributes=sized)) + f"<p>{escape(figure.caption)}</p>\n"


def as_html(game: Game, exact: bool = False) -> str:
    page = (
        '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        f"<title>{escape(game.name)}</title>\n<style>{_STYLE}</style>\n{as_fragment(game, exact)}"
    )
    page += gallery(game)
    if steps := _steps(game):
        page += (
            f"<section>\n<h2>{_CHART_TITLE}</h2>\n<p>Lines on the right lead onward, and lines on the left loop back. "
            f"Where several steps can follow, the position decides which.</p>\n{as_svg(steps)}</section>\n"
        )
    return page
