"""`rulespec compare`"""

from __future__ import annotations

from dataclasses import replace

import click

from rulespec.cli import options, progress
from rulespec.cli.summary import present
from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_game
from rulespec.language.model import Settings


@click.command()
@options.files
@options.bot_games
@options.game_settings
@options.seed
@options.as_json
def compare(files: tuple[str, ...], wanted: options.BotGames, asked: Settings, seed: int | None, as_json: bool) -> int:
    """Set variants, or files, side by side, and say what really changed.

    With one file, each --variant is compared with the plain game, and so is all of --set; with neither, every variant.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec compare cascades --variant wide
    """
    sides = _sides(files, asked)
    from rulespec.playtest.comparing import comparison
    from rulespec.playtest.comparing.tables import comparison_summary
    from rulespec.playtest.experiments.planning import plan_for
    from rulespec.playtest.figures import needs_metrics

    if wanted.games and wanted.games > comparison.MOST_GAMES:
        raise UsageError(f"`compare` plays at most {comparison.MOST_GAMES:,} games a side.")
    every = list(sides.values())
    with progress.playing(wanted.jobs, wanted.cluster) as runner:
        seed = options.seed_or_fresh(seed)
        is_measured = any(map(needs_metrics, every))
        plan = plan_for(every, wanted.bots, seed, wanted.max_turns, is_measured, runner, wanted.training)
        report = comparison.compare(sides, plan, wanted.games, runner)
    return present(report, comparison_summary(report), as_json, wanted.html, runner.failure)


def _sides(files: tuple[str, ...], asked: Settings) -> dict[str, Game]:
    from rulespec.language.compile import variant_names

    if len(files) > 1:
        sides = {file: load_game(file, asked) for file in files}
    else:
        sides = {"the plain game": (plain := load_game(files[0], Settings(asked.players)))}
        for name in asked.variants or ([] if asked.options else variant_names(plain.source)):
            sides[f"variant {name}"] = load_game(files[0], Settings(asked.players, (name,)))
        if asked.options:
            changes = " ".join(f"{name}={value}" for name, value in asked.options.items())
            sides[changes] = load_game(files[0], replace(asked, variants=()))
    if len(sides) < 2:
        raise UsageError("There is nothing to compare this with. Name another file, a `--variant` or a `--set`.")
    if len({game.players for game in sides.values()}) > 1:
        raise UsageError("These games start from different numbers of players. Name one with `--players`.")
    return sides
