"""`rulespec games`"""

from __future__ import annotations

import click

from rulespec.cli import options, output
from rulespec.language.compile import check_rules, open_rules
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings


@click.command()
@options.as_json
def games(as_json: bool) -> None:
    """List the bundled games. Any command takes one's name in place of a file.

    Example: rulespec games
    """
    from rich.table import Table

    found = [_described(name) for name in sorted(bundled_games(), key=lambda name: ("/" in name, name))]
    if as_json:
        output.print_json({"games": found})
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Game", style="bold", no_wrap=True)
    table.add_column("Players", no_wrap=True)
    table.add_column("About")
    for game in found:
        table.add_row(game["game"], game["players"].replace("..", " to "), game["about"])
    screen = output.console()
    screen.print(table)
    screen.print("\nPlay one with `rulespec play GAME`, or copy one with `rulespec new GAME FILE`.")


def _described(name: str) -> dict[str, str]:
    source, report = open_rules(bundled_games()[name])
    rules = check_rules(source, Settings(), report, [])
    players = source.document.scalar("players")
    assert rules and players
    return {"game": name, "name": rules.name, "players": players.words, "credit": rules.credit, "about": rules.about}
