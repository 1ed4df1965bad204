"""The arguments and options that several commands share."""

from __future__ import annotations

import secrets
from typing import Annotated

import typer

from rulespec.errors import UsageError
from rulespec.game import Game, load
from rulespec.language.model import Settings

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A rules file, or the name of a bundled game.", show_default=False)
]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="How many play.", show_default=False)]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="A variant to play. Repeatable.", show_default=False),
]
Sets = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="Sets an option. Repeatable.", show_default=False),
]
Seed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same games.", show_default=False)
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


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
