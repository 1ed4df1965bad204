"""`rulespec rulebook`"""

from __future__ import annotations

import os.path
from pathlib import Path
from typing import Annotated

import typer

from rulespec.cli import options, output
from rulespec.errors import UsageError


def rulebook(
    file: options.File,
    html: Annotated[
        str | None, typer.Option("--html", metavar="FILE", help="Write a printable page, instead of printing Markdown.")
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

    game = options.load_game(file, players, variant, sets)
    if html is None:
        result = {"markdown": as_markdown(game, exact)}
    else:
        _write(Path(html), as_html(game, exact))
        result = {"html": html}
    if as_json:
        output.print_json(result)
    else:
        print(result.get("markdown", f"The rulebook is in {html}.\n"), end="")


def _write(path: Path, page: str) -> None:
    if os.path.isfile(path) and path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"`{path}` exists and is not a web page, so it is left alone. Give a name ending in `.html`.")
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"`{path}` cannot be written: {error.strerror}.") from None
