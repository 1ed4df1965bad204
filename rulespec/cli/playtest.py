"""`rulespec playtest`"""

from __future__ import annotations

from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulespec.cli import options, output, progress
from rulespec.cli.matches import report_matches
from rulespec.cli.output_files import Spool
from rulespec.cli.summary import present
from rulespec.cli.tournament import hold_tournament
from rulespec.errors import RulesError, UsageError
from rulespec.interface.game import load_game
from rulespec.language.model import Settings

if TYPE_CHECKING:
    from rulespec.interface.game import Game
    from rulespec.playtest.running.plan import Plan


@click.command()
@options.file
@options.bot_games
@options.flag("--full", "With --bots: also test skill and each action, as is done by default.")
@options.output_file("--csv", "Also write a row for each game.", ".csv")
@options.number("--replay", "Save game N of a run, to step through.", 10**15)
@click.option(
    "--matches", metavar="FOLDER", type=options.ANY_PATH, help="Report on the matches that people played, saved here."
)
@options.game_settings
@options.seed
@options.as_json
def playtest(
    file: str,
    full: bool,
    csv: Path | None,
    replay: int | None,
    matches: Path | None,
    wanted: options.BotGames,
    asked: Settings,
    seed: int | None,
    as_json: bool,
) -> int:
    """Play many bot games, and report what they show.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec playtest cascades --html report.html
    """
    if matches and (full or replay):
        raise UsageError("`--matches` reports on people's matches, so it cannot go with `--full` or `--replay`.")
    if replay and seed is None:
        raise UsageError("`--replay` needs the `--seed` of the run, and its other options.")
    if replay and (csv or wanted.html):
        raise UsageError("`--replay` saves one game and makes no report, so it cannot go with `--csv` or `--html`.")
    if replay and wanted.games and replay > wanted.games:
        raise UsageError(f"A run of {wanted.games:,} games has no game {replay:,}.")
    game = load_game(file, asked)
    if matches:
        return report_matches(game, matches, asked, wanted, options.seed_or_fresh(seed), csv, as_json)
    if wanted.bots and wanted.bots.count(",") >= game.players:
        if full or csv or replay:
            raise UsageError(
                "`--bots` names more bots than there are seats, so they would meet in a tournament. "
                "That cannot go with `--full`, `--csv` or `--replay`."
            )
        return hold_tournament(game, wanted, seed, as_json)
    from rulespec.playtest.experiments.planning import plan_for
    from rulespec.playtest.experiments.playtest import run_playtest
    from rulespec.playtest.report.data import report
    from rulespec.playtest.report.tables import summary
    from rulespec.playtest.running.csv_rows import CsvRows

    is_full = full or wanted.bots is None
    with closing(Spool(csv)) if csv else nullcontext() as rows:
        with progress.playing(wanted.jobs, wanted.cluster) as runner:
            seed = options.seed_or_fresh(seed)
            plan = plan_for([game], wanted.bots, seed, wanted.max_turns, is_full, runner, wanted.training)
            if not replay:
                listener = CsvRows(rows.write, game, plan).add if rows else None
                found = report(run_playtest(game, plan, wanted.games, is_full, runner, listener))
        if replay:
            return _save(game, plan, replay, Path(file).stem, as_json)
        return present(found, summary(found), as_json, wanted.html, runner.failure, rows)


def _save(game: Game, plan: Plan, number: int, stem: str, as_json: bool) -> int:
    from rulespec.playtest.running.replay import choices_of, shortened_if_endless, tickets_of
    from rulespec.table.save_files import free_names, write_record

    shortened = shortened_if_endless(game, plan, number - 1)
    choices, hole = choices_of(game, tickets_of(game, shortened or plan, number - 1))
    seats = ", ".join(plan.bots[bot] for bot in plan.seating(number - 1))
    path = next(free_names(f"{stem}-game-{number}"))
    write_record(path, game, choices, f"Bot game {number:,} of seed {plan.seed}, with {seats}.", plan.seed)
    if hole:
        hint = f"The game is saved. Step through it with `rulespec play {path}`."
        raise RulesError([hole.with_hint(hint)])
    if shortened:
        output.console(stderr=True).print(
            f"This game does not end within {plan.max_turns:,} turns. Its first {shortened.max_turns:,} are saved.",
            soft_wrap=True,
        )
    if as_json:
        output.print_json({"saved": str(path), "choices": list(map(str, choices))})
    else:
        output.console().print(
            f"Saved game {number:,}, with {seats}. Step through it with: rulespec play {path}", soft_wrap=True
        )
    return output.FINE
