"""`rulespec new`"""

from __future__ import annotations

import os.path
import re
import shlex
from pathlib import Path

import click

from rulespec.cli import options, output
from rulespec.disk import locked, replacing
from rulespec.errors import UsageError
from rulespec.language.files import bundled_games
from rulespec.language.report import did_you_mean


@click.command()
@click.argument("source", metavar="GAME", shell_complete=options.games_begun)
@click.argument("file", default="")
@options.as_json
def new(source: str, file: str, as_json: bool) -> None:
    """Start a rules file of your own as a copy of a bundled game.

    FILE is GAME.yaml unless told. No file is ever overwritten.

    Example: rulespec new pig my_game.yaml
    """
    if source not in bundled_games():
        hint = did_you_mean(Path(source).stem, bundled_games(), True) or "`rulespec games` lists them."
        raise UsageError(f"There is no bundled game called `{source}`. Write `rulespec new GAME FILE`. {hint}")
    path = Path(file or Path(source).name)
    if file and (os.path.isdir(file) or file.endswith("/")):
        path /= Path(source).name
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = path.with_name(path.name + ".yaml")
    with locked(path):
        if os.path.lexists(path):
            raise UsageError(f"`{path}` already exists, and has been left as it is. Choose another name.")
        with replacing(path) as stream:
            stream.write(_standing_alone(source))
    if as_json:
        output.print_json({"file": str(path), "from": source})
    else:
        advice = f"Edit it, and then run `rulespec check {shlex.quote(str(path))}`."
        output.console().print(f"Made {path} as a copy of {source}. {advice}", soft_wrap=True)


def _standing_alone(name: str) -> str:
    """The text of a bundled game. If it extends a file beside it, the copy names that game instead."""
    text = bundled_games()[name].read_text(encoding="utf-8")
    return re.sub(r"(?m)^extends: (?:\.\./)*(\S+)\.yaml$", r"extends: \1", text)
