"""`rulespec playtest --matches`"""

from __future__ import annotations

from pathlib import Path

from rulespec.cli import options, output, progress
from rulespec.cli.output_files import deliver
from rulespec.cli.summary import present
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.model import Settings


def report_matches(
    game: Game, folder: Path, asked: Settings, wanted: options.BotGames, seed: int, csv: Path | None, as_json: bool
) -> int:
    """Any players, variants and options that were asked for pick out the matches that had them."""
    from rulespec.playtest.experiments.planning import plan_for
    from rulespec.table.playtests.bot_comparison import USUAL_BOT, compare_with_bots
    from rulespec.table.playtests.figures import version_figures
    from rulespec.table.playtests.folder import read_folder
    from rulespec.table.playtests.spreadsheet import write_rows
    from rulespec.table.playtests.tables import summary

    bot = wanted.bots or USUAL_BOT
    if "," in bot:
        raise UsageError("With `--matches`, `--bots` names the one bot that people are compared with.")
    found = read_folder(folder, game)
    versions = [version for version in found.versions if _has_settings(version.game, asked, game)]
    if not versions:
        reasons = "".join(f"\n  {file}: {why}" for file, why in found.left_out.items())
        settings = " with those settings" if found.versions else ""
        raise UsageError(f"`{folder}` holds no match of {game.name} that people played{settings}.{reasons}")
    games = {version.number: version.game for version in found.versions}
    figures = [version_figures(version, games.get(version.number - 1), game) for version in versions]
    with progress.playing(wanted.jobs, wanted.cluster) as runner:
        for version, counted in zip(versions, figures, strict=True):
            plan = plan_for([version.game], bot, seed, wanted.max_turns, False, runner, wanted.training)
            counted["bots"] = compare_with_bots(version, plan, wanted.games, runner)
    report = {
        "game": game.name,
        "bot": bot,
        "seed": seed,
        "interrupted": runner.is_interrupted,
        "versions": figures,
        "left_out": found.left_out,
    }
    words = summary(report)
    status = present(report | {"findings": words.findings}, words, as_json, wanted.html, runner.failure)
    is_written = not csv or deliver(csv, lambda file: write_rows(report, file))
    return status if is_written else output.REFUSED


def _has_settings(played: Game, asked: Settings, current: Game) -> bool:
    has_options = all(played.options.get(name) == current.options[name] for name in asked.options)
    return has_options and asked.players in (None, played.players) and set(asked.variants) <= set(played.variants)
