"""`rulespec serve`"""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from rulespec.cli import options, output

_EVERY_ADDRESS = ("0.0.0.0", "::", "")


def serve(
    file: options.MatchFile,
    port: Annotated[int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8642,
    seats: options.Seats = "",
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets in other machines.")
    ] = "127.0.0.1",
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="A host name by which players reach this machine. Repeatable."),
    ] = None,
    pause: Annotated[
        float, typer.Option("--pause", metavar="SECONDS", min=0, max=60, help="The least time that a bot's move takes.")
    ] = 0.5,
    save: options.Save = None,
    testing: options.Testing = False,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Play in the browser, alone or with friends.

    Example: rulespec serve cascades --seats human,human
    """
    import socket

    from rich.text import Text

    from rulespec.table.wording import title
    from rulespec.terminal.ink import harmless
    from rulespec.web import server
    from rulespec.web.hosting import open_table
    from rulespec.web.room import HOST, Room

    def say(words: str) -> None:
        output.console(stderr=as_json).print(harmless(Text(words)), soft_wrap=True)

    with server.listen(host, port) as listener:
        opened, rules = open_table(
            file, options.settings(players, variant, sets), options.seat_names(seats), seed, testing, save
        )
        room = Room(opened, rules, pause, say)
        known = [*(names or ()), socket.gethostname() if host in _EVERY_ADDRESS else host, "localhost"]
        address = f"http://{f'[{known[0]}]' if ':' in known[0] else known[0]}:{listener.getsockname()[1]}/"
        links = [(who, f"{address}#{key}") for who, key in [("Host", room.match.keys[HOST]), *room.links()]]
        where = "back on the table" if opened.saved and opened.saved.served else "on the table"
        say(f"{title(room.match.game)} is {where}. This link is yours alone:")
        say(f"\n  {links[0][1]}\n\nLinks to pass on:")
        for who, link in links[1:]:
            say(f"  {who:<{max(len(name) for name, _ in links)}}  {link}")
        kept = "" if opened.is_record else f"Every move is saved in `{room.file and room.file.path}`. "
        say(f"\n{opened.notice}\n".replace("\n\n", "\n") + f"{kept}Ctrl-C stops the server; the same command goes on.")
        if as_json:
            output.print_json({"host": links[0][1], "seats": dict(links[1:-1]), "spectators": links[-1][1]})
        sys.stdout.flush()
        server.run(room, listener, known)
    return output.FINE
