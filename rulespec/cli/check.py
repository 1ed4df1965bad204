"""`rulespec check`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulespec.cli import options, output
from rulespec.errors import RulesError, UsageError
from rulespec.language.files import locate
from rulespec.language.model import Settings

if TYPE_CHECKING:
    from rulespec.verify.holes import Hole


def _save(hole: Hole, path: Path) -> str:
    """Gives the reason, if it cannot."""
    from rulespec.table.save_files import write_record

    try:
        write_record(path, hole.game, hole.choices, hole.problem.message)
    except UsageError as error:
        return str(error)
    return ""


@click.command()
@options.files
@options.flag("--static", "Only read the file and run its examples.")
@options.seconds("How long to spend on each file.", 5)
@options.number("--memory", "The most that states may take.", 10**9, metavar="MB")
@click.option("--save", metavar="FILE", type=options.ANY_PATH, help="Save the way to the first hole, for `play`.")
@options.flag("--watch", "Check again whenever a file is saved.")
@options.flag("--lemmas", "Show the lemmas of each proof by induction.")
@options.game_settings
@click.option(
    "--vary", metavar="OPTION[=VALUES]", multiple=True, help="Check every value of an option, or these. Repeatable."
)
@click.option("--seed", metavar="N", default=0, help="Another seed samples other games.")
@options.as_json
def check(
    files: tuple[str, ...],
    static: bool,
    time: float,
    memory: int | None,
    save: Path | None,
    watch: bool,
    lemmas: bool,
    asked: Settings,
    vary: tuple[str, ...],
    seed: int,
    as_json: bool,
) -> int:
    """Find the mistakes in a rules file, then prove its rules sound or show a hole.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec check cascades
    """
    from rulespec.cli import progress
    from rulespec.cli.checking import ranges, report, watching
    from rulespec.cli.checking.as_json import checkups_as_json
    from rulespec.cli.checking.lemmas import print_lemmas
    from rulespec.verify.checkup import Checkup, check_file
    from rulespec.verify.verdicts import Budget
    from rulespec_interpreter.search.memory import usual_limit

    if watch and as_json:
        raise UsageError("`--json` prints one result, so it cannot go with `--watch`.")
    if save:
        from rulespec.table.save_files import record_file

        record_file(save)  # before a search that may be long
    paths = [locate(file) for file in files]
    budget = None if static else Budget(time, memory * 2**20 if memory else usual_limit(), seed)

    def checked(path: Path, settings: Settings, saves: watching.Saves | None) -> Checkup:
        with progress.searching(time, saves.interrupt if saves else None) as listener:
            try:
                return check_file(path, settings, budget, listener)
            except UsageError as error:
                raise UsageError(f"{path}: {error}") if len(paths) > 1 else error from None

    def once(saves: watching.Saves | None = None) -> int:
        done: list[tuple[ranges.Values, Checkup]] = []
        screen = output.console()
        hole = None
        unsaved = ""
        for path in paths:
            first = len(done)
            for values, settings in ranges.each_setting(path, asked, vary):
                checkup = checked(path, settings, saves)
                done.append((values, checkup))
                if checkup.stories and not hole:
                    hole = next(iter(checkup.stories.values()))
                    # It is saved before it is told, as the reader may leave, and told even if it cannot be saved.
                    unsaved = _save(hole, save) if save else ""
                if values and not as_json:
                    ranges.print_latest(screen, done[first:])
                elif not as_json:
                    report.print_checkup(screen, checkup, is_first=len(done) == 1)
                if lemmas and not as_json:
                    print_lemmas(screen, checkup)
            if done[-1][0] and not as_json:
                ranges.print_summary(screen, done[first:])
        if as_json:
            output.print_json(({"error": unsaved} if unsaved else {}) | checkups_as_json(done, lemmas))
        elif unsaved:
            raise UsageError(unsaved)
        elif hole:
            screen.print(report.how_to_replay(save), soft_wrap=True)
        diagnostics = [diagnostic for _, checkup in done for diagnostic in checkup.diagnostics]
        if unsaved or RulesError(diagnostics).is_past_a_limit:
            return output.REFUSED
        return output.RULES_AT_FAULT if any(one.severity == "error" for one in diagnostics) else output.FINE

    return watching.on_every_save(paths, once) if watch else once()
