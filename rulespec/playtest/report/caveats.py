"""Says how far a report can be trusted, where its games were few, cut short or unfinished."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.naming import counted
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.presentation.wording import Advice, Caveat, number
from rulespec.playtest.running.runs import Run

_MANY_GUESSES = 0.01
SOLVER_OVERDUE = Caveat("The clock stopped the search for best play. `rulespec solve` allows it more time.")


def caveats(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    if playtest.is_interrupted:
        yield Caveat(f"Interrupted: this covers the {counted(run.tally.games, 'game')} played so far.")
    if run.tally.games and any(one.is_overdue for one in playtest.runs):
        yield Caveat(
            "The clock cut this report short, so its seed may not repeat it exactly. With `--games`, it would."
        )
    if playtest.best_play.is_overdue:
        yield SOLVER_OVERDUE
    guesses = run.ratios["guesses"].estimate()
    if guesses and guesses.value > _MANY_GUESSES:
        yield Caveat(
            f"At {number(guesses.value, True)} of their decisions, the bots found no position that fitted all they "
            "knew, and chose at random. A larger budget makes that rarer."
        )


def unfinished_findings(run: Run, opening: str, is_interrupted: bool) -> Iterator[str]:
    tally = run.tally
    kind = str if tally.is_nearly_all_finished else Advice
    if tally.unfinished:
        yield kind(
            f"{opening}, {tally.unfinished:,} of {counted(tally.games, 'game')} were stopped unfinished at "
            f"{counted(run.plan.max_turns, 'turn')}. They are not draws: each counts as at least that long, and as "
            "open to any result. `--max-turns` moves that limit."
        )
    if run.is_abandoned:
        yield kind(
            f"{opening}, the run was ended early, as nearly all its time went on games that do not end. "
            "Name a `--max-turns` to have every game played."
        )
    if not tally.games and not is_interrupted:
        yield Caveat(
            f"{opening}, no game ended in the time for a quick report. "
            "Name a number of `--games` to wait for them, or a `--max-turns` to stop them sooner."
        )
