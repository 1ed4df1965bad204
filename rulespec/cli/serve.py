"""`rulespec serve`"""

from __future__ import annotations

import sys
from contextlib import ExitStack

import click

from rulespec.cli import options, output
from rulespec.cli.signals import ending_like_ctrl_c
from rulespec.language.model import Settings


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
    help="The name or https:// address by which players reach this machine, such as a tunnel's. Repeatable.",
)
@options.number("--pause", "The least time that a bot's move takes.", 60, least=0, metavar="SECONDS", default=0.5)
@options.number(
    "--clock", "A bot chooses for whoever takes longer. 0 turns it off.", 86_400, least=0, metavar="SECONDS"
)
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
    clock: int | None,
    asked: Settings,
    seed: int | None,
    as_json: bool,
) -> int:
    """Play in the browser, alone or with friends.

    FILE is a rules file, the name of a bundled game, or a saved game.

    \b
    Example: rulespec serve cascades --seats human,human
    """
    from rich.text import Text

    from rulespec.table.wording import title
    from rulespec.terminal.styling import without_controls
    from rulespec.web import server
    from rulespec.web.addresses import address_of
    from rulespec.web.hosting import ServeCommand, open_table
    from rulespec.web.room import Room
    from rulespec.web.seating import HOST, links

    def say(words: str) -> None:
        output.console(stderr=as_json).print(without_controls(Text(words)), soft_wrap=True)

    with ending_like_ctrl_c(), server.listen(host, port) as listener, ExitStack() as cleanup:
        port = listener.getsockname()[1]
        address = address_of(host, port, names)
        table = open_table(ServeCommand(file, asked, seats, seed, testing, save, port))
        cleanup.callback(table.close)
        if clock is not None:
            table.opened.match.hosting = table.opened.match.hosting._replace(clock=clock)
        room = Room(table, pause, say, address)
        match = room.match
        own = f"{address.url}#{match.keys[HOST]}"
        *seated, watching = [(who, f"{address.url}#{key}") for who, key in links(match)]
        own_seat = next((match.game.seats[seat] for seat in match.humans if seat == match.hosting.seat), "")
        where = "back on the table" if table.is_resumed else "on the table"
        say(f"{title(match.game)} is {where}. {f'You play {own_seat}. ' if own_seat else ''}This link is yours alone:")
        say(f"\n  {own}\n\nLinks to pass on:")
        others = [(who, link) for who, link in (*seated, watching) if who != own_seat]
        for who, link in others:
            say(f"  {who:<{max(len(name) for name, _ in others)}}  {link}")
        kept = f"Every move is saved in `{table.opened.file.path}`. " if table.opened.file else ""
        say("\n".join(["", *table.opened.notices, f"{kept}Ctrl-C stops the server; the same command goes on."]))
        if as_json:
            output.print_json({"host": own, "seats": dict(seated), "spectators": watching[1]})
        sys.stdout.flush()
        server.run(room, listener, address)
    return output.FINE
