"""`rulespec rulebook`"""

from __future__ import annotations

from pathlib import Path

import click

from rulespec.cli import options, output
from rulespec.disk import replacing
from rulespec.interface.game import load_game
from rulespec.language.model import Settings


@click.command()
@options.file
@options.output_file("--html", "Write a printable page, instead of printing Markdown.", ".html", ".htm")
@options.flag("--exact", "Give every rule's code beside its words.")
@options.game_settings
@options.as_json
def rulebook(file: str, html: Path | None, exact: bool, asked: Settings, as_json: bool) -> None:
    """Write the rules for people to read.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec rulebook cascades --variant wide --html cascades.html
    """
    from rulespec.rulebook.pages import as_html, as_markdown

    game = load_game(file, asked)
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
