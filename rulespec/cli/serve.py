"""`rulespec serve`"""

from __future__ import annotations

import sys
from contextlib import ExitStack

import click

from rulespec.cli import options, output
from rulespec.cli.signals import ending_like_ctrl_c
from rulespec.language.model import Settings

_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@click.command()
@options.file
@options.match
@options.number("--port", "0 picks a free one.", 65535, least=0, default=8642)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Where to listen. 0.0.0.0 lets in other machines.",
)
@click.option(
    "--name",
    "names",
    metavar="NAME",
    multiple=True,
    help="A host name by which players reach this machine. Repeatable.",
)
@options.number("--pause", "The least time that a bot's move takes.", 60, least=0, metavar="SECONDS", default=0.5)
@options.game_settings
@options.seed
@options.as_json
def serve(
    file: str,
    seats: list[str],
    save: str | None,
    testing: bool,
    port: int,
    host: str,
    names: tuple[str, ...],
    pause: float,
    asked: Settings,
    seed: int | None,
    as_json: bool,
) -> int:
    """Play in the browser, alone or with friends.

    FILE is a rules file, the name of a bundled game, or a saved game.

    \b
    Example: rulespec serve cascades --seats human,human
    """
    import socket

    from rich.text import Text

    from rulespec.table.wording import title
    from rulespec.terminal.styling import without_controls
    from rulespec.web import server
    from rulespec.web.hosting import Command, open_table
    from rulespec.web.room import HOST, Room

    def say(words: str) -> None:
        output.console(stderr=as_json).print(without_controls(Text(words)), soft_wrap=True)

    with ending_like_ctrl_c(), server.listen(host, port) as listener, ExitStack() as cleanup:
        port = listener.getsockname()[1]
        table = open_table(Command(file, asked, seats, seed, testing, save, port))
        cleanup.callback(table.close)
        room = Room(table, pause, say)
        known = [*names, socket.gethostname() if host in _EVERY_ADDRESS else host, "localhost"]
        address = f"http://{f'[{known[0]}]' if ':' in known[0] else known[0]}:{port}/"
        links = [(who, f"{address}#{key}") for who, key in [("Host", room.match.keys[HOST]), *room.links()]]
        where = "back on the table" if table.is_resumed else "on the table"
        say(f"{title(room.match.game)} is {where}. This link is yours alone:")
        say(f"\n  {links[0][1]}\n\nLinks to pass on:")
        for who, link in links[1:]:
            say(f"  {who:<{max(len(name) for name, _ in links)}}  {link}")
        kept = f"Every move is saved in `{table.opened.file.path}`. " if table.opened.file else ""
        say("\n".join(["", *table.opened.notices, f"{kept}Ctrl-C stops the server; the same command goes on."]))
        if as_json:
            output.print_json({"host": links[0][1], "seats": dict(links[1:-1]), "spectators": links[-1][1]})
        sys.stdout.flush()
        server.run(room, listener, known)
    return output.FINE
