"""Says in sentences what a playtest shows. A difference is named only if it is well beyond the noise."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.naming import counted
from rulespec.playtest import intervals
from rulespec.playtest.best_play import deciding_figures
from rulespec.playtest.experiments import Playtest, action_names
from rulespec.playtest.fairness import best_play_in_words, fairness_in_words, judged
from rulespec.playtest.figures import Known, figures, lead_of_first_bot, metric_figure, of_ratio, shares
from rulespec.playtest.intervals import COMPARISONS, Estimate
from rulespec.playtest.plan import PHASES
from rulespec.playtest.runs import Run
from rulespec.playtest.wording import bots_in_words, number, points, written

_WHEN = dict(zip(PHASES, ("in the opening", "in mid-game", "late in the game"), strict=True))
_RARE = 0.02
_MANY_DRAWS = 0.1
_RUNAWAY = 0.8
_WORTH_SAYING = 1.2
_MANY_GUESSES = 0.01
_MOST_COSTS = 3
SOLVER_OVERDUE = "The clock stopped the search for best play. `rulespec solve` allows it more time."


def findings(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    tally = playtest.main.tally
    who = f"With {bots_in_words(run.plan.bots)}"
    if playtest.is_interrupted:
        yield f"Interrupted: this covers the {counted(tally.games, 'game')} played so far."
    yield from best_play_in_words(run.game, playtest.best_play)
    yield from unfinished_findings(run, who, playtest.is_interrupted)
    if tally.games and any(one.is_overdue for one in playtest.runs):
        yield "The clock cut this report short, so its seed may not repeat it exactly. With `--games`, it would."
    if playtest.best_play.is_overdue:
        yield SOLVER_OVERDUE
    if run.plan.is_default and run.plan.is_random:
        yield (
            "This game is too slow for a quick report with bots that try to win, and random play can mislead. "
            "For a longer look, try `--bots mcts:50 --games 100 --full`."
        )
    if not tally.games:
        return
    yield from fairness_in_words(playtest)
    found = figures(run)
    yield f"{who}, the median game takes {written(found['median turns'])} turns."
    if "final progress" in found and tally.is_cooperative and tally.is_nearly_all_finished:
        yield f"{who}, `progress` ends at {written(found['final progress'])} on average."
    if figures(run, COMPARISONS)["draws"].is_above(_MANY_DRAWS):
        yield f"{who}, {written(found['draws'], True)} of games are drawn."
    yield from _skill(playtest)
    if run.plan.is_measured:
        yield from _actions(playtest, who)
        yield from _shape(run, who)
    yield from _missed_targets(playtest, who)
    guesses = run.ratios["guesses"].estimate()
    if guesses and guesses.value > _MANY_GUESSES:
        yield (
            f"At {number(guesses.value, True)} of their decisions, the bots found no position that fitted all they "
            "knew, and chose at random. A larger budget makes that rarer."
        )


def unfinished_findings(run: Run, opening: str, is_interrupted: bool) -> Iterator[str]:
    tally = run.tally
    if tally.unfinished:
        yield (
            f"{opening}, {tally.unfinished:,} of {counted(tally.games, 'game')} were stopped unfinished at "
            f"{counted(run.plan.max_turns, 'turn')}. They are not draws: each counts as at least that long, and as "
            "open to any result. `--max-turns` moves that limit."
        )
    if run.is_abandoned:
        yield (
            f"{opening}, the run was ended early, as nearly all its time went on games that do not end. "
            "Name a `--max-turns` to have every game played."
        )
    if not tally.games and not is_interrupted:
        yield (
            f"{opening}, no game ended in the time for a quick report. "
            "Name a number of `--games` to wait for them, or a `--max-turns` to stop them sooner."
        )


def _missed_targets(playtest: Playtest, who: str) -> Iterator[str]:
    game = playtest.main.game
    found = deciding_figures(figures(playtest.main), playtest.best_play.by_turn_order)
    for target in game.rules.measures.targets:
        if judged(playtest, target, COMPARISONS) == "missed":
            figure = found[target.name]
            claim = f"`{target.name}` is {written(figure, shares(game)[target.name])}"
            opening = claim if figure.exact else f"{who}, {claim}"
            yield f"{opening}, which misses the target of {target.text}."


def _record(trial: Run) -> str:
    tally = trial.tally
    wins = tally.wins_by_bot()[0]
    draws = tally.draws() / tally.games
    drawn = f", drawing {number(draws, True)}" if draws > _MANY_DRAWS else ""
    return f"{written(tally.share(wins), True)} against {trial.plan.bots[1]}{drawn}"


def _skill(playtest: Playtest) -> Iterator[str]:
    if not (trials := [trial for trial in playtest.skill if trial.tally.games]):
        return
    bot = trials[0].plan.bots[0]
    games = counted(trials[0].tally.games, "game")
    if beaten := [trial for trial in trials if lead_of_first_bot(trial, COMPARISONS).is_above(0)]:
        yield f"Skill matters: one {bot} bot wins {'; '.join(map(_record, beaten))}."
    elif not playtest.main.tally.is_cooperative:
        yield f"After {games}, it is not sure that skill matters: one {bot} bot wins {_record(trials[0])}."
    for trial in trials if bot.startswith("mcts") else ():
        if trial.plan.bots[1] == "greedy" and lead_of_first_bot(trial, COMPARISONS).is_below(0):
            yield f"{bot} loses to greedy, so it plays this game badly. Try `--full` with more simulations."


def loss(playtest: Playtest, action: int, comparisons: int = 1) -> Estimate | None:
    """The score that a bot gives up by doing without an action."""
    trial = playtest.forbidding.get(action)
    main = playtest.main
    if not trial or not trial.tally.games:
        return None
    if main.tally.is_cooperative and trial.tally.is_cooperative:
        free, bound = (run.tally.share(run.tally.wins_by_bot(draw=0.5)[0], comparisons) for run in (main, trial))
        return intervals.gap(free, bound)
    return lead_of_first_bot(trial, comparisons).times(-1)


def _actions(playtest: Playtest, who: str) -> Iterator[str]:
    ratios = playtest.main.ratios
    names = action_names(playtest.main.game)
    bot = playtest.main.plan.bots[0]
    comparisons = max(COMPARISONS, 2 * len(names))
    costs = []
    never = []
    always = []
    for action, name in names.items():
        taken = of_ratio(ratios[f"taken/{action}"], True, comparisons)
        lost = loss(playtest, action, comparisons)
        usual = f"`{name}`, {written(of_ratio(ratios[f'taken/{action}'], True), True)}"
        if taken and taken.is_below(_RARE):
            never.append(usual)
        elif taken and taken.is_above(1 - _RARE) and not name.startswith(("agree to ", "refuse to ")):
            always.append(usual)
        if lost and lost.is_above(0):
            costs.append((lost.value, f"{points(loss(playtest, action))} without `{name}`"))
        elif lost and lost.is_below(0):
            yield f"`{name}` misleads {bot} bots: one that does without it does better."
    for how, listed in (("never", never), ("always", always)):
        if listed:
            yield f"{who}, almost {how} taken when on offer: {'; '.join(listed)}."
    if costs:
        largest = [text for _, text in sorted(costs, reverse=True)[:_MOST_COSTS]]
        yield f"Among its like, one {bot} bot loses {'; '.join(largest)}."
    if playtest.untested:
        untested = counted(len(playtest.untested), "action")
        yield f"There was no time to try doing without {untested}. `--games` tries each."


def _shape(run: Run, who: str) -> Iterator[str]:
    stakes = {phase: found for phase in PHASES if (found := run.ratios[f"{phase}/stakes"].estimate(COMPARISONS))}
    if stakes and run.tally.is_nearly_all_finished:
        least, most = (end(stakes, key=lambda phase: stakes[phase].value) for end in (min, max))
        if (ceiling := stakes[least].high) is not None and stakes[most].is_above(ceiling * _WORTH_SAYING):
            low, high = (points(run.ratios[f"{phase}/stakes"].estimate()) for phase in (least, most))
            yield f"{who}, a decision is worth {high} {_WHEN[most]}, and {low} {_WHEN[least]}."
    runaway = metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True, COMPARISONS)
    if runaway and runaway.is_above(_RUNAWAY):
        usual = written(metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True), True)
        yield f"{who}, the leader runs away: whoever leads after a third of the game wins {usual}."
