"""`rulespec sweep`"""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from rulespec.cli import options, output, progress
from rulespec.cli.summary import present
from rulespec.interface.game import load_game
from rulespec.language.model import Settings


@click.command()
@options.file
@click.option(
    "--vary",
    metavar="NAME=VALUES",
    multiple=True,
    required=True,
    help="An option, `players` or a cell (Academy.cost), with values such as 2..5 or 1,11. Repeatable.",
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
    game = load_game(file, asked)
    from rulespec.playtest.comparing import sweep as sweeping
    from rulespec.playtest.comparing.absent_cards import with_its_cards
    from rulespec.playtest.comparing.settings import require_playable, settings_of
    from rulespec.playtest.comparing.sweep_results import Question, SweepResults
    from rulespec.playtest.comparing.tables import sweep_summary

    settings = settings_of(vary)
    has_default_bots = wanted.bots is None
    bots = sweeping.PLAIN_BOTS if wanted.bots is None else wanted.bots
    require_playable(game, settings, bots)
    game, caveats = with_its_cards(game, settings)
    question = Question(game, bots, wanted.games, wanted.max_turns, has_default_bots=has_default_bots)
    stem = Path(file).stem
    with progress.playing(wanted.jobs, wanted.cluster) as runner:
        if not question.is_asked_in(results or question.file_name(stem, seed)):
            question = sweeping.question_for(replace(question, training=wanted.training), runner)
        path = results or question.file_name(stem, seed)
        with closing(SweepResults(path, question, seed, options.seed_or_fresh(seed), runner.warn)) as kept:
            report = sweeping.sweep(game, settings, kept, runner, caveats)
    if kept.rows and kept.path:
        output.console(stderr=True).print(f"The results are kept in {kept.path}", soft_wrap=True)
    status = present(report, sweep_summary(report), as_json, wanted.html, runner.failure)
    return status if status or kept.path == path else output.REFUSED
