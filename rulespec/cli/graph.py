"""`rulespec graph`"""

from __future__ import annotations

from dataclasses import asdict

import click

from rulespec.cli import options, output
from rulespec.interface.game import load_game
from rulespec.language.model import Settings


@click.command()
@options.file
@click.option(
    "--format",
    "notation",
    type=click.Choice(["mermaid", "dot", "svg"]),
    default="mermaid",
    show_default=True,
    help="What to print.",
)
@options.game_settings
@options.as_json
def graph(file: str, notation: str, asked: Settings, as_json: bool) -> None:
    """Chart the course of play: its decisions, chance events and endings.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec graph cascades --format svg > cascades.svg
    """
    from rulespec.rulebook.chart import chart
    from rulespec.rulebook.chart_drawing import as_svg
    from rulespec.rulebook.chart_notations import as_dot, as_mermaid

    steps = chart(load_game(file, asked))
    if as_json:
        output.print_json({"steps": [asdict(step) for step in steps]})
    elif notation == "svg":
        # Only ASCII comes whole through the `>` of Windows PowerShell.
        print(as_svg(steps).encode("ascii", "xmlcharrefreplace").decode(), end="")
    else:
        print({"mermaid": as_mermaid, "dot": as_dot}[notation](steps), end="")
