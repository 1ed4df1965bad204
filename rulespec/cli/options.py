"""The arguments and options that several commands share."""

from __future__ import annotations

import os.path
import secrets
from pathlib import Path
from typing import Annotated, Any

import typer

from rulespec.disk import unwritable
from rulespec.errors import UsageError
from rulespec.game import Game, load
from rulespec.language.model import Settings


def _option(name: str, metavar: str, help: str, **limits: int) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False, **limits)  # type: ignore[call-overload]


File = Annotated[
    str, typer.Argument(metavar="FILE", help="A rules file, or the name of a bundled game.", show_default=False)
]
Players = Annotated[int | None, _option("--players", "N", "How many play.")]
Variants = Annotated[list[str] | None, _option("--variant", "NAME", "A variant to play. Repeatable.")]
Sets = Annotated[list[str] | None, _option("--set", "OPTION=VALUE", "Sets an option. Repeatable.")]
Seed = Annotated[int | None, _option("--seed", "N", "The same seed gives the same games.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

# For `playtest`, `compare` and `sweep`
Games = Annotated[
    int | None, _option("--games", "N", "How many games. By default, some seconds' worth.", min=1, max=10**15)
]
Bots = Annotated[
    str | None, _option("--bots", "A,B", "One for all or one each: random, greedy, mcts:N, perfect, FILE.py:CLASS.")
]
Jobs = Annotated[
    int | None, _option("--jobs", "N", "Cores to use; all by default. Never changes a result.", min=1, max=1024)
]
MaxTurns = Annotated[int | None, _option("--max-turns", "N", "Stop a game here, as unfinished.", min=1, max=2 * 10**9)]
Html = Annotated[Path | None, _option("--html", "FILE", "Also write a page with charts.")]
Cluster = Annotated[str | None, _option("--cluster", "ADDRESS", "Play on this Dask scheduler's workers.")]

# For `play` and `serve`
MatchFile = Annotated[
    str,
    typer.Argument(metavar="FILE", help="A rules file, a bundled game's name, or a saved game.", show_default=False),
]
Seats = Annotated[
    str,
    _option(
        "--seats",
        "A,B",
        "Who sits in each seat: human, or a bot such as mcts. By default you sit first, and bots take the rest.",
    ),
]
Save = Annotated[str | None, _option("--save", "FILE", "Keep the match in this file after every move.")]
Testing = Annotated[
    bool, typer.Option("--testing", help="For testing rules: let undo go back past chance events and reveals.")
]


def seat_names(seats: str) -> list[str]:
    return seats.split(",") if seats else []


def check_output(path: Path | None, *suffixes: str) -> None:
    """Before any work is done. Asking for the suffix keeps a slip from overwriting a rules file."""
    if path and path.suffix.lower() not in suffixes:
        raise UsageError(f"`{path}` should end in `{suffixes[0]}`.")
    if path and (os.path.isdir(path) or not os.path.isdir(path.parent)):
        raise unwritable(path, "it is a folder" if os.path.isdir(path) else "there is no such folder")


def settings(players: int | None, variants: list[str] | None, sets: list[str] | None) -> Settings:
    options = {}
    for assignment in sets or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"`--set {assignment}` has no value. Write `--set {name}=VALUE`.")
        options[name.strip()] = value
    return Settings(players, tuple(dict.fromkeys(variants or ())), options)


def load_game(file: str, players: int | None, variants: list[str] | None, sets: list[str] | None) -> Game:
    asked = settings(players, variants, sets)
    return load(file, asked.players, asked.variants, asked.options)


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed
