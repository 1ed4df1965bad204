"""`rulespec tournament`"""

from __future__ import annotations

import click

from rulespec.cli import options, progress
from rulespec.cli.summary import present
from rulespec.interface.game import Game, load_game
from rulespec.language.model import Settings


@click.command()
@options.file
@options.meetings
@options.game_settings
@options.seed
@options.as_json
def tournament(file: str, wanted: options.BotGames, asked: Settings, seed: int | None, as_json: bool) -> int:
    """Have strategies and bots meet, and show who beats whom.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec tournament deck_builder --bots money,tuned_money,draw_money
    """
    return hold_tournament(load_game(file, asked), wanted, seed, as_json)


def hold_tournament(game: Game, wanted: options.BotGames, seed: int | None, as_json: bool) -> int:
    from rulespec.playtest.tournament import meetings
    from rulespec.playtest.tournament.tables import tournament_summary

    with progress.playing(wanted.jobs, wanted.cluster) as runner:
        bots = meetings.entrants(game, wanted.bots)
        report = meetings.tournament(
            game, bots, options.seed_or_fresh(seed), wanted.games, wanted.max_turns, runner, wanted.training
        )
    return present(report, tournament_summary(report), as_json, wanted.html, runner.failure)
