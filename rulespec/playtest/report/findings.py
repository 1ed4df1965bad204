"""Says in sentences what a playtest shows. A difference is named only if it is well beyond the noise."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.bots.names import read_name
from rulespec.interface.game import Game
from rulespec.language.naming import counted
from rulespec.playtest.experiments.best_play import deciding_figures
from rulespec.playtest.experiments.challenge import challenge_in_words
from rulespec.playtest.experiments.playtest import Playtest, action_names
from rulespec.playtest.figures import Known, figures, lead_of_first_bot, mean_payoffs, metric_figure, of_ratio, shares
from rulespec.playtest.presentation.wording import Advice, Caveat, bare_points, number, points, written
from rulespec.playtest.report.fairness import best_play_in_words, fairness_in_words, judged
from rulespec.playtest.report.strength import strength_in_words, weakness_in_words
from rulespec.playtest.running.plan import PHASES
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import COMPARISONS, Estimate
from rulespec.playtest.worth.findings import worth_in_words

_WHEN = dict(zip(PHASES, ("in the opening", "in mid-game", "late in the game"), strict=True))
_RARE = 0.02
_MANY_DRAWS = 0.1
_RUNAWAY = 0.8
_WORTH_SAYING = 1.2
_MANY_GUESSES = 0.01
SOLVER_OVERDUE = Caveat("The clock stopped the search for best play. `rulespec solve` allows it more time.")


def findings(playtest: Playtest) -> Iterator[str]:
    """`wording.in_order` puts caveats first, and then what to change."""
    run = playtest.main
    yield from _caveats(playtest)
    yield from weakness_in_words(playtest)
    yield from best_play_in_words(run.game, playtest.best_play)
    yield from unfinished_findings(run, "Among these bots", playtest.is_interrupted)
    if not run.tally.games:
        return
    if playtest.is_weak:
        yield from map(str, _outcomes(playtest))  # as plain facts, and not as advice
        return
    yield from worth_in_words(playtest.worth, run.game)
    yield from _outcomes(playtest)
    yield from strength_in_words(playtest)
    yield from challenge_in_words(playtest.challenge)
    # What a strategy never does, it never does by definition.
    if run.plan.is_measured and not any(read_name(bot).kind == "strategy" for bot in run.plan.bots):
        yield from _actions(playtest)
    if run.plan.is_measured:
        yield from _shape(run)


def _caveats(playtest: Playtest) -> Iterator[str]:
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


def _outcomes(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    found = figures(run)
    yield from _missed_targets(playtest)
    yield from fairness_in_words(playtest)
    yield f"The median game takes {written(found['median turns'])} turns."
    if "final progress" in found and run.is_cooperative and run.tally.is_nearly_all_finished:
        yield f"The score that the bots play for, the file's `progress`, averages {written(found['final progress'])}."
    if figures(run, COMPARISONS)["draws"].is_above(_MANY_DRAWS) and not run.is_cooperative:
        yield f"{written(found['draws'], True)} of games are drawn."


def _missed_targets(playtest: Playtest) -> Iterator[str]:
    game = playtest.main.game
    found = deciding_figures(figures(playtest.main), playtest.best_play.by_turn_order)
    for target in game.rules.measures.targets:
        if judged(playtest, target) == "missed":
            misses = "misses" if judged(playtest, target, COMPARISONS) == "missed" else "probably misses"
            figure = written(found[target.name], shares(game)[target.name])
            yield Advice(f"`{target.name}` is {figure}, which {misses} the target of {target.text}.")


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


def _ways_to_decline(game: Game) -> set[int]:
    """The actions that pick nothing where the only other picks something, such as `finish` beside `buy`."""
    numbers = game.rules.graph.action_numbers()
    pairs = (offer.actions for offer in game.rules.graph.offers() if len(offer.actions) == 2)
    choices = (pair for pair in pairs if any(action.picks for action in pair))
    return {numbers[action.at, action.name] for pair in choices for action in pair if not action.picks}


def _actions(playtest: Playtest) -> Iterator[str]:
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
    declining = _ways_to_decline(playtest.main.game)
    if unused := [words for action, words in never if action not in declining]:
        yield Advice(f"Almost never taken when on offer: {'; '.join(unused)}.")
    if always and not never:
        yield f"Almost always taken when on offer, and so hardly a choice: {'; '.join(always)}."
    if playtest.untested:
        untested = counted(len(playtest.untested), "action")
        yield f"There was no time to try doing without {untested}. `--games` tries each."


def _shape(run: Run) -> Iterator[str]:
    stakes = {phase: found for phase in PHASES if (found := run.ratios[f"{phase}/stakes"].estimate(COMPARISONS))}
    if stakes and run.tally.is_nearly_all_finished:
        least, most = (end(stakes, key=lambda phase: stakes[phase].value) for end in (min, max))
        if (ceiling := stakes[least].high) is not None and stakes[most].is_above(ceiling * _WORTH_SAYING):
            low, high = (run.ratios[f"{phase}/stakes"].estimate() for phase in (least, most))
            yield (
                f"Choices matter most {_WHEN[most]}: a good one adds {points(high)} to the chance of winning, "
                f"against {bare_points(low)} {_WHEN[least]}."
            )
    runaway = metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True, COMPARISONS)
    if runaway and runaway.is_above(_RUNAWAY):
        usual = written(metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True), True)
        yield Advice(f"The leader runs away: whoever leads after a third of the game wins {usual}.")
