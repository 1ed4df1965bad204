"""`rulespec play`"""

from __future__ import annotations

import io
import signal
import sys
from typing import Annotated

import typer

from rulespec.cli import options, output

MatchFile = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A rules file, a bundled game's name, or a saved game.", show_default=False),
]
Seats = Annotated[
    str,
    typer.Option(
        "--seats",
        metavar="A,B",
        help="Who sits in each seat: human, or a bot such as mcts. By default you sit first, and bots take the rest.",
        show_default=False,
    ),
]
Save = Annotated[
    str | None,
    typer.Option("--save", metavar="FILE", help="Keep the match in this file after every move.", show_default=False),
]
Testing = Annotated[
    bool, typer.Option("--testing", help="For testing rules: let undo go back past chance events and reveals.")
]


def seat_names(seats: str) -> list[str]:
    return seats.split(",") if seats else []


def play(
    file: MatchFile,
    seats: Seats = "",
    save: Save = None,
    replay: Annotated[bool, typer.Option("--replay", help="Step through a saved game from its start.")] = False,
    testing: Testing = False,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Play in the terminal, or resume a saved game.

    Example: rulespec play cascades --seats human,mcts
    """
    from contextlib import nullcontext, redirect_stdout

    from rulespec.errors import UsageError
    from rulespec.table.opening import open_match
    from rulespec.table.saves import looks_saved
    from rulespec.terminal.keyboard import Keyboard
    from rulespec.terminal.visit import visit

    if replay and not looks_saved(file):
        raise UsageError(f"--replay steps through a saved game, and `{file}` is not one.")
    opened = open_match(file, options.settings(players, variant, sets), seat_names(seats), seed, testing, save)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    # A closed window or a shutdown saves the match as Ctrl-C does.
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {ending: signal.signal(ending, signal.default_int_handler) for ending in endings}
    try:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            match, kept = visit(opened, Keyboard(output.console()), replay)
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
    if as_json:
        state = match.state
        output.print_json(
            {"result": state.result, "ending": state.ending, "turns": state.turn, "saved": kept and str(kept.path)}
        )
    return output.FINE
