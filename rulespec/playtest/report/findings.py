"""Says in sentences what a playtest shows. A difference is named only if it is well beyond the noise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rulespec.bots.names import read_name
from rulespec.language.naming import counted
from rulespec.playtest.experiments.challenge import challenge_in_words
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.figures import (
    Known,
    deciding_figures,
    figures,
    metric_figure,
    shares,
)
from rulespec.playtest.presentation.measure_groups import groups_of, thing_of
from rulespec.playtest.presentation.wording import Advice, bare_points, points, some_of, written
from rulespec.playtest.report.actions import actions_in_words
from rulespec.playtest.report.caveats import caveats, unfinished_findings
from rulespec.playtest.report.fairness import best_play_in_words, fairness_in_words, judged
from rulespec.playtest.report.strength import strength_in_words, weakness_in_words
from rulespec.playtest.running.contest import STALLED_GAMES, STALLED_TURNS
from rulespec.playtest.running.plan import PHASES
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics.intervals import COMPARISONS
from rulespec.playtest.worth.findings import worth_in_words

_WHEN = dict(zip(PHASES, ("in the opening", "in mid-game", "late in the game"), strict=True))
_MANY_DRAWS = 0.1
_RUNAWAY = 0.8
_WORTH_SAYING = 1.2  # times the stakes of another phase
_LEAST_GAP = 0.01


def findings(playtest: Playtest) -> Iterator[str]:
    """`wording.in_order` puts caveats first, and then what to change."""
    run = playtest.main
    yield from caveats(playtest)
    yield from weakness_in_words(playtest)
    yield from best_play_in_words(run.game, playtest.best_play)
    yield from unfinished_findings(run, "Among these bots", playtest.is_interrupted)
    if not run.tally.games:
        return
    if playtest.is_weak:
        yield from map(str, _outcomes(playtest))  # as plain facts, and not as advice
        return
    yield from _stalling(run)
    yield from worth_in_words(playtest.worth, run.game)
    yield from _outcomes(playtest)
    yield from strength_in_words(playtest)
    yield from challenge_in_words(playtest.challenge)
    # What a strategy never does, it never does by definition.
    if run.plan.is_measured and not any(read_name(bot).kind == "strategy" for bot in run.plan.bots):
        yield from actions_in_words(playtest)
    if run.plan.is_measured:
        yield from _shape(run)


def _stalling(run: Run) -> Iterator[str]:
    """Said only where the report's own bots show that the game is far shorter."""
    contest = run.plan.contest
    if contest and contest.learner_stalls and not run.tally.unfinished and 2 * max(run.tally.lengths) < STALLED_TURNS:
        yield Advice(
            f"Players may gain by stalling. Bots that taught themselves the game ended none of {STALLED_GAMES} games "
            f"in {counted(STALLED_TURNS, 'turn')}, though `{contest.winner}` ends all of its own. Look for a way to "
            "wait or hoard at no cost, and limit it. `rulespec play` with `learned` in every seat shows what they do."
        )


def _outcomes(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    found = figures(run)
    yield from _missed_targets(playtest)
    yield from fairness_in_words(playtest)
    if len(run.tally.lengths) == 1 and not run.tally.unfinished:
        yield f"Every game took {counted(min(run.tally.lengths), 'turn')}."
    else:
        yield f"The median game takes {written(found['median turns'])} turns."
    if "final progress" in found and run.is_cooperative and run.tally.is_nearly_all_finished:
        yield f"The score that the bots play for, the file's `progress`, averages {written(found['final progress'])}."
    if figures(run, COMPARISONS)["draws"].is_above(_MANY_DRAWS) and not run.is_cooperative:
        yield f"{written(found['draws'], True)} of games are drawn."


def _missed_targets(playtest: Playtest) -> Iterator[str]:
    game = playtest.main.game
    found = deciding_figures(figures(playtest.main), playtest.best_play.by_turn_order)
    groups = groups_of(game)
    things = defaultdict[tuple[bool, str, str], list[str]](list)  # by any doubt, their group and its target
    for target in game.rules.measures.targets:
        if judged(playtest, target) != "missed":
            continue
        is_sure = judged(playtest, target, COMPARISONS) == "missed"
        figure = written(found[target.name], shares(game)[target.name])
        if target.name in groups:
            thing = f"`{thing_of(target.name, groups)}` at {figure}"
            things[not is_sure, groups[target.name], target.text].append(thing)
        else:
            misses = "misses" if is_sure else "probably misses"
            yield Advice(f"`{target.name}` is {figure}, which {misses} the target of {target.text}.")
    for (is_in_doubt, group, wanted), missing in sorted(things.items()):
        missed = "probably missed" if is_in_doubt else "missed"
        yield Advice(f"The target of {wanted} for `{group}` is {missed} by {some_of(missing, 'one')}.")


def _shape(run: Run) -> Iterator[str]:
    stakes = {phase: found for phase in PHASES if (found := run.ratios[f"{phase}/stakes"].estimate(COMPARISONS))}
    if stakes and run.tally.is_nearly_all_finished:
        least, most = (end(stakes, key=lambda phase: stakes[phase].value) for end in (min, max))
        ceiling = stakes[least].high
        if ceiling is not None and stakes[most].is_above(max(ceiling * _WORTH_SAYING, ceiling + _LEAST_GAP)):
            low, high = (run.ratios[f"{phase}/stakes"].estimate() for phase in (least, most))
            yield (
                f"Choices matter most {_WHEN[most]}: a good one adds {points(high)} to the chance of winning, "
                f"against {bare_points(low)} {_WHEN[least]}."
            )
    runaway = metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True, COMPARISONS)
    if runaway and runaway.is_above(_RUNAWAY):
        usual = written(metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True), True)
        yield Advice(f"The leader runs away: whoever leads after a third of the game wins {usual}.")
