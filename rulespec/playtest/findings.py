"""Says in sentences what a study shows. A difference is named only if it is well beyond the noise."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.naming import counted
from rulespec.playtest import intervals
from rulespec.playtest.best_play import deciding_figures
from rulespec.playtest.fairness import best_play_in_words, fairness_in_words, judged
from rulespec.playtest.figures import Known, figures, lead_of_first_bot, of_ratio, shares, watched_figure
from rulespec.playtest.intervals import LOOKS, Estimate
from rulespec.playtest.plan import PHASES
from rulespec.playtest.runs import Run
from rulespec.playtest.study import Study, action_names
from rulespec.playtest.wording import bots_in_words, number, points, written

_WHEN = dict(zip(PHASES, ("in the opening", "in mid-game", "late in the game"), strict=True))
_RARE = 0.02
_MANY_DRAWS = 0.1
_RUNAWAY = 0.8
_WORTH_SAYING = 1.2
_MANY_GUESSES = 0.01
SOLVER_OVERDUE = "The clock stopped the search for best play. `rulespec solve` allows it more time."


def findings(study: Study) -> Iterator[str]:
    run, tally = study.main, study.main.tally
    who = f"With {bots_in_words(run.plan.bots)}"
    if study.is_interrupted:
        yield f"Interrupted: this covers the {counted(tally.games, 'game')} played so far."
    yield from best_play_in_words(run.game, study.best_play)
    yield from unfinished_findings(run, who, study.is_interrupted)
    if tally.games and any(one.is_overdue for one in study.runs):
        yield "The clock cut this report short, so its seed may not repeat it exactly. With `--games`, it would."
    if study.best_play.is_overdue:
        yield SOLVER_OVERDUE
    if run.plan.is_default and run.plan.is_random:
        yield (
            "This game is too slow for a quick report with bots that try to win, and random play can mislead. "
            "For a longer look, try `--bots mcts:50 --games 100 --full`."
        )
    if not tally.games:
        return
    yield from fairness_in_words(study)
    found = figures(run)
    yield f"{who}, the median game takes {written(found['median turns'])} turns."
    if "final progress" in found and tally.is_cooperative and tally.is_nearly_all_finished:
        yield f"{who}, `progress` ends at {written(found['final progress'])} on average."
    if figures(run, LOOKS)["draws"].is_above(_MANY_DRAWS):
        yield f"{who}, {written(found['draws'], True)} of games are drawn."
    yield from _skill(study)
    if run.plan.watched:
        yield from _actions(study, who)
        yield from _shape(run, who)
    yield from _missed_targets(study, who)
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


def _missed_targets(study: Study, who: str) -> Iterator[str]:
    game = study.main.game
    found = deciding_figures(figures(study.main), study.best_play.by_turn_order)
    for target in game.rules.measures.targets:
        if judged(study, target, LOOKS) == "missed":
            figure = found[target.name]
            claim = f"`{target.name}` is {written(figure, shares(game)[target.name])}"
            opening = claim if figure.exact else f"{who}, {claim}"
            yield f"{opening}, which misses the target of {target.text}."


def _record(trial: Run) -> str:
    tally = trial.tally
    wins, draws = tally.wins_by_bot()[0], tally.draws() / tally.games
    drawn = f", drawing {number(draws, True)}" if draws > _MANY_DRAWS else ""
    return f"{written(tally.share(wins), True)} against {trial.plan.bots[1]}{drawn}"


def _skill(study: Study) -> Iterator[str]:
    if not (trials := [trial for trial in study.skill if trial.tally.games]):
        return
    bot, games = trials[0].plan.bots[0], counted(trials[0].tally.games, "game")
    if beaten := [trial for trial in trials if lead_of_first_bot(trial, LOOKS).is_above(0)]:
        yield f"Skill matters: one {bot} bot wins {'; '.join(map(_record, beaten))}."
    elif not study.main.tally.is_cooperative:
        yield f"After {games}, it is not sure that skill matters: one {bot} bot wins {_record(trials[0])}."
    for trial in trials if bot.startswith("mcts") else ():
        if trial.plan.bots[1] == "greedy" and lead_of_first_bot(trial, LOOKS).is_below(0):
            yield f"{bot} loses to greedy, so it plays this game badly. Try `--full` with more simulations."


def loss(study: Study, action: int, among: int = 1) -> Estimate | None:
    """The score that a bot gives up by doing without an action."""
    trial, main = study.forbidding.get(action), study.main
    if not trial or not trial.tally.games:
        return None
    if main.tally.is_cooperative and trial.tally.is_cooperative:
        free, bound = (run.tally.share(run.tally.wins_by_bot(draw=0.5)[0], among) for run in (main, trial))
        return intervals.gap(free, bound)
    return lead_of_first_bot(trial, among).times(-1)


def _actions(study: Study, who: str) -> Iterator[str]:
    ratios, names, bot = study.main.ratios, action_names(study.main.game), study.main.plan.bots[0]
    among, costs, never, always = max(LOOKS, 2 * len(names)), [], [], []
    for action, name in names.items():
        taken, lost = of_ratio(ratios[f"taken/{action}"], True, among), loss(study, action, among)
        usual = f"`{name}`, {written(of_ratio(ratios[f'taken/{action}'], True), True)}"
        if taken and taken.is_below(_RARE):
            never.append(usual)
        elif taken and taken.is_above(1 - _RARE) and not name.startswith(("agree to ", "refuse to ")):
            always.append(usual)
        if lost and lost.is_above(0):
            costs.append((lost.value, f"{points(loss(study, action))} without `{name}`"))
        elif lost and lost.is_below(0):
            yield f"`{name}` misleads {bot} bots: one that does without it does better."
    for how, listed in (("never", never), ("always", always)):
        if listed:
            yield f"{who}, almost {how} taken when on offer: {'; '.join(listed)}."
    if costs:
        yield f"Among its like, one {bot} bot loses {'; '.join(text for _, text in sorted(costs)[::-1][:3])}."
    if study.untested:
        yield f"There was no time to try doing without {counted(len(study.untested), 'action')}. `--games` tries each."


def _shape(run: Run, who: str) -> Iterator[str]:
    stakes = {phase: found for phase in PHASES if (found := run.ratios[f"{phase}/stakes"].estimate(LOOKS))}
    if stakes and run.tally.is_nearly_all_finished:
        least, most = (end(stakes, key=lambda phase: stakes[phase].value) for end in (min, max))
        if (ceiling := stakes[least].high) is not None and stakes[most].is_above(ceiling * _WORTH_SAYING):
            low, high = (points(run.ratios[f"{phase}/stakes"].estimate()) for phase in (least, most))
            yield f"{who}, a decision is worth {high} {_WHEN[most]}, and {low} {_WHEN[least]}."
    runaway = watched_figure(run, "early leader wins", Known.NOT_AT_ALL, True, LOOKS)
    if runaway and runaway.is_above(_RUNAWAY):
        usual = written(watched_figure(run, "early leader wins", Known.NOT_AT_ALL, True), True)
        yield f"{who}, the leader runs away: whoever leads after a third of the game wins {usual}."
