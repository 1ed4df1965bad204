"""`rulespec sweep`"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from rulespec.cli import options, output, progress
from rulespec.cli.summary import present
from rulespec.disk import replacing
from rulespec.game import load_game
from rulespec.language.model import Settings

_DEFAULT_BOTS = "mcts:100"


@click.command()
@options.file
@click.option(
    "--vary",
    metavar="NAME=VALUES",
    multiple=True,
    required=True,
    help="An option, or `players`, with values such as 2..5 or 1,11. Repeatable.",
)
@options.output_file("--results", "Where results are kept, to resume from.", ".json")
@options.bot_games
@options.game_settings
@options.seed
@options.as_json
def sweep(
    file: str,
    vary: tuple[str, ...],
    results: Path | None,
    wanted: options.BotGames,
    asked: Settings,
    seed: int | None,
    as_json: bool,
) -> int:
    """Playtest over ranges of options and player counts, and rank the settings by the file's targets.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec sweep we_must_succeed --vary squares=4..9 --vary players=2..4 --html sweep.html
    """
    game, bots = load_game(file, asked), _DEFAULT_BOTS if wanted.bots is None else wanted.bots
    from rulespec.playtest import sweeping
    from rulespec.playtest.tables import sweep_summary

    settings, question = sweeping.settings_of(vary), sweeping.question(game, bots, wanted.games, wanted.max_turns)
    path = results or Path(f"{Path(file).stem}-{question[:6]}{'' if seed is None else f'-{seed}'}.sweep.json")
    stored = sweeping.resume(path, question, seed) or {
        "rulespec_sweep": sweeping.FORMAT,
        "question": question,
        "seed": options.seed_or_fresh(seed),
        "settings": [],
    }
    stored |= {"game": game.name, "bots": bots, "games": wanted.games, "max_turns": wanted.max_turns}

    def keep(so_far: dict[str, Any]) -> None:
        with replacing(path) as kept:
            json.dump(so_far, kept, indent=1)

    with progress.playing(wanted.jobs, wanted.cluster) as runner:
        report = sweeping.sweep(game, settings, stored, runner, keep)
    if stored["settings"]:
        output.console(stderr=True).print(f"The results are kept in {path}", soft_wrap=True)
    return present(report, sweep_summary(report), as_json, wanted.html)
