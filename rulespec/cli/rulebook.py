"""`rulespec rulebook`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rulespec.cli import options, output
from rulespec.disk import replacing


def rulebook(
    file: options.File,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Write a printable page, instead of printing Markdown."),
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Give every rule's code beside its words.")] = False,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Write the rules for people to read.

    Example: rulespec rulebook cascades --variant wide --html cascades.html
    """
    from rulespec.rulebook.pages import as_html, as_markdown

    options.check_output(html, ".html", ".htm")
    game = options.load_game(file, players, variant, sets)
    if html is None:
        result = {"markdown": as_markdown(game, exact)}
    else:
        with replacing(html) as page:
            page.write(as_html(game, exact))
        result = {"html": str(html)}
    if as_json:
        output.print_json(result)
    else:
        print(result.get("markdown", f"The rulebook is in {html}.\n"), end="")
