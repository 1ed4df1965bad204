"""Says which actions are never or always taken, and what a bot loses without each."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.naming import counted
from rulespec.playtest.experiments.actions import action_names, ways_to_decline
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.figures import (
    lead_of_first_bot,
    mean_payoffs,
    of_ratio,
)
from rulespec.playtest.presentation.wording import Advice, written
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import COMPARISONS, Estimate

_RARE = 0.02


def loss(playtest: Playtest, action: int, comparisons: int = 1) -> Estimate | None:
    """The score that a bot gives up by doing without an action."""
    trial = playtest.forbidding.get(action)
    main = playtest.main
    if not trial or not trial.tally.games:
        return None
    if main.is_cooperative and trial.is_cooperative:
        free, bound = (
            (mean_payoffs(tally, "bot", comparisons) or [tally.share(tally.wins_by_bot(draw=0.5)[0], comparisons)])[0]
            for tally in (main.tally, trial.tally)
        )
        return intervals.gap(free, bound)
    return lead_of_first_bot(trial, comparisons).times(-1)


def actions_in_words(playtest: Playtest) -> Iterator[str]:
    """That a bot loses without the game's main action is true by definition, and is left to the table."""
    ratios = playtest.main.ratios
    names = action_names(playtest.main.game)
    comparisons = max(COMPARISONS, 2 * len(names))
    never = []
    always = []
    for action, name in names.items():
        taken = of_ratio(ratios[f"taken/{action}"], True, comparisons)
        lost = loss(playtest, action, comparisons)
        usual = f"`{name}`, {written(of_ratio(ratios[f'taken/{action}'], True), True)}"
        # A rare action that a bot cannot do without is doing its job.
        if taken and taken.is_below(_RARE) and not (lost and lost.is_above(0)):
            never.append((action, usual))
        elif taken and taken.is_above(1 - _RARE) and not name.startswith(("agree to ", "refuse to ")):
            always.append(usual)
        if lost and lost.is_below(0):
            yield f"These bots misjudge `{name}`: one that does without it does better."
    declining = ways_to_decline(playtest.main.game)
    if unused := [words for action, words in never if action not in declining]:
        yield Advice(f"Almost never taken when on offer: {'; '.join(unused)}.")
    if always and not never:
        yield f"Almost always taken when on offer, and so hardly a choice: {'; '.join(always)}."
    if playtest.untested:
        untested = counted(len(playtest.untested), "action")
        yield f"There was no time to try doing without {untested}. `--games` tries each."
