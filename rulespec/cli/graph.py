"""`rulespec graph`"""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from rulespec.cli import options, output


def graph(
    file: options.File,
    notation: Annotated[Literal["mermaid", "dot", "svg"], typer.Option("--format", help="What to print.")] = "mermaid",
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Chart the course of play: its decisions, chance events and endings.

    Example: rulespec graph cascades --format svg > cascades.svg
    """
    from rulespec.rulebook.chart import chart
    from rulespec.rulebook.drawing import as_svg
    from rulespec.rulebook.notations import as_dot, as_mermaid

    steps = chart(options.load_game(file, players, variant, sets))
    if as_json:
        output.print_json({"steps": [asdict(step) for step in steps]})
    else:
        print({"mermaid": as_mermaid, "dot": as_dot, "svg": as_svg}[notation](steps), end="")
