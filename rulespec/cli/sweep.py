"""`rulespec sweep`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from rulespec.cli import options, output, progress
from rulespec.cli.summary import present
from rulespec.disk import replacing

_DEFAULT_BOTS = "mcts:100"


def sweep(
    file: options.File,
    vary: Annotated[
        list[str],
        typer.Option(
            "--vary",
            metavar="NAME=VALUES",
            help="An option, or `players`, with values such as 2..5 or 1,11. Repeatable.",
        ),
    ],
    results: Annotated[
        Path | None,
        typer.Option("--results", metavar="FILE", help="Where results are kept, to resume from.", show_default=False),
    ] = None,
    games: options.Games = None,
    bots: options.Bots = None,
    html: options.Html = None,
    jobs: options.Jobs = None,
    max_turns: options.MaxTurns = None,
    cluster: options.Cluster = None,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Playtest over ranges of options and player counts, and rank the settings by the file's targets.

    Example: rulespec sweep we_must_succeed --vary squares=4..9 --vary players=2..4 --html sweep.html
    """
    options.check_output(html, ".html", ".htm")
    options.check_output(results, ".json")
    game, bots = options.load_game(file, players, variant, sets), _DEFAULT_BOTS if bots is None else bots
    from rulespec.playtest import sweeping

    settings, question = sweeping.settings_of(vary), sweeping.question(game, bots, games, max_turns)
    path = results or Path(f"{Path(file).stem}-{question[:6]}{'' if seed is None else f'-{seed}'}.sweep.json")
    stored = sweeping.resume(path, question, seed) or {
        "rulespec_sweep": sweeping.FORMAT,
        "question": question,
        "seed": options.seed_or_fresh(seed),
        "settings": [],
    }
    stored |= {"game": game.name, "bots": bots, "games": games, "max_turns": max_turns}

    def keep(so_far: dict[str, Any]) -> None:
        with replacing(path) as kept:
            json.dump(so_far, kept, indent=1)

    with progress.playing(jobs, cluster) as runner:
        report = sweeping.sweep(game, settings, stored, runner, keep)
    if stored["settings"]:
        output.console(stderr=True).print(f"The results are kept in {path}", soft_wrap=True)
    return present(report, sweeping.summary(report), as_json, html)
