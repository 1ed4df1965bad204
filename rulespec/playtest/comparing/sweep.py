"""Plays a game at every combination of some options and player counts, and ranks them by the designer's targets."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from statistics import fmean

from rulespec.bots.learning import Training, usual_amount
from rulespec.bots.names import read_name
from rulespec.bots.strategies import fallback_of
from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_texts, warn_of_idle_settings
from rulespec.language.measures import Target
from rulespec.language.naming import counted, joined
from rulespec.playtest.comparing.sweep_results import Question, SweepResults, figures_of_all_games, rank
from rulespec.playtest.experiments.best_play import EVEN, FAIRNESS, BestPlay, deciding_figures
from rulespec.playtest.experiments.default_bots import default_bot
from rulespec.playtest.experiments.playtest import quota, solved
from rulespec.playtest.figures import FIRST_PAYOFF, Json, as_json, figures, mean_payoffs, needs_metrics, shares, verdict
from rulespec.playtest.presentation import headings
from rulespec.playtest.presentation.wording import Advice, Caveat, in_order, setting_in_words, some_of, written
from rulespec.playtest.report.tables import judged_figures
from rulespec.playtest.running.plan import Plan, default_max_turns, line_up
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.statistics.tally import is_nearly_all_finished
from rulespec.playtest.worth.experiment import measure_worth, usage_of, watching_picks
from rulespec.playtest.worth.prices import cards_varied, distance_from_fair, fair_values_in_words, things_named

PLAIN_BOTS = "mcts:100"  # a file of results that was begun with these by default goes on with them
MOST_SETTINGS = 1_000
_WORK_A_SETTING = 150_000_000

Setting = dict[str, str]


def settings_of(varied: tuple[str, ...]) -> list[Setting]:
    """From texts such as `squares=5..12`, `goal=20..100 by 20` or `ace=1,11`."""
    axes: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = (part.strip() for part in text.partition("="))
        values: list[str] = []
        for part in filter(None, map(str.strip, listed.split(","))):
            if ends := re.fullmatch(r"(-?[0-9]{1,9}) ?\.\. ?(-?[0-9]{1,9})(?: by ([1-9][0-9]{0,8}))?", part):
                values += map(str, range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))[: MOST_SETTINGS + 1])
            else:
                values.append(part)
        if not values or (name == "players" and not all(re.fullmatch("[0-9]{1,2}", value) for value in values)):
            raise UsageError(f"`--vary {text}` needs values, as in `--vary {name}=2..5` or `--vary {name}=2,4`.")
        axes[name] = list(dict.fromkeys(axes.get(name, []) + values))
    if math.prod(map(len, axes.values())) > MOST_SETTINGS:
        raise UsageError(f"A sweep can have at most {MOST_SETTINGS:,} settings.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def game_at(game: Game, setting: Setting) -> Game:
    options = {name: value for name, value in setting.items() if name != "players"}
    players = int(setting.get("players", game.players))
    varied = load_texts(game.source.texts, replace(game.settings, players=players, options=game.options | options))
    warn_of_idle_settings(varied.rules)
    return varied


def question_for(asked: Question, runner: Runner) -> Question:
    """Settles the default bots, and the training."""
    game = asked.game
    amount = asked.training or usual_amount()
    bots = asked.bots
    if asked.is_default:
        winner = default_bot([game], Training(amount), runner)[0].winner
        bots = "learned" if winner == "perfect" else winner  # other settings may be too large to solve
    learns = any(read_name(fallback_of(bot.strip(), game)).kind == "learned" for bot in bots.split(","))
    return replace(asked, bots=bots, training=amount if learns else None)


def require_playable(game: Game, settings: list[Setting], bots: str) -> None:
    """Tries each value, so that a bad one is refused before hours of play."""
    for pair in dict.fromkeys(pair for setting in settings for pair in setting.items()):
        line_up(bots, game_at(game, next(one for one in settings if pair in one.items())))


def sweep(game: Game, settings: list[Setting], results: SweepResults, runner: Runner) -> Json:
    """Plays the settings that the results lack, and keeps each. Gives the report."""
    question = results.question
    cards = cards_varied(game, settings[0])
    waiting = [setting for setting in settings if not results.row(setting)]
    try:
        for position, setting in enumerate(waiting, len(settings) - len(waiting) + 1):
            if results.row(setting):
                continue  # another sweep has played it meanwhile
            doing = f"{setting_in_words(setting)} ({position} of {len(settings)})"
            row = _play(game_at(game, setting), results, runner, doing, set(cards.values()))
            if runner.is_interrupted:
                break
            results.keep({"setting": setting, **row})
    except KeyboardInterrupt:
        runner.is_interrupted = True
    rows = [
        row if "best_play" in row else _judged_anew(row, game, results, runner)
        for row in results.rows
        if row["setting"] in settings
    ]
    rows.sort(key=lambda row: (rank(row), settings.index(row["setting"])))
    varied = {name: list(dict.fromkeys(setting[name] for setting in settings)) for name in settings[0]}
    prices = [one for axis, card in cards.items() for one in fair_values_in_words(rows, axis, card, varied[axis])]
    return {
        "game": game.name,
        "bots": question.bots,
        "seed": results.seed,
        "interrupted": runner.is_interrupted,
        **in_order([*prices, *_findings(rows, len(settings), question)]),
        **headings.settings_of(game),
        "targets": headings.targets_of(game),
        "best": rows[0]["setting"] if rows else None,
        "varied": varied,
        "cards": cards,
        "shares": [name for name, is_share in shares(game).items() if is_share],
        "settings": rows,
    }


def _plan(game: Game, results: SweepResults) -> Plan:
    question = results.question
    bots = line_up(question.bots, game)
    max_turns = question.max_turns or default_max_turns(bots, needs_metrics(game))
    # Every setting tops up what was learned of the plain game, whichever other settings are played.
    training = Training(question.training or usual_amount(), start=question.game)
    is_measured = needs_metrics(game)
    return Plan(bots, results.seed, max_turns, is_measured, has_default_cap=not question.max_turns, training=training)


def _best_play(game: Game, results: SweepResults, runner: Runner) -> BestPlay:
    is_ranked_by_fairness = not game.rules.measures.targets
    return solved(game, _plan(game, results), is_ranked_by_fairness and results.question.is_default, runner)


def _play(game: Game, results: SweepResults, runner: Runner, doing: str, cards: set[str]) -> Json:
    plan = watching_picks(game, _plan(game, results)) if cards else _plan(game, results)
    run = runner.run(game, plan, quota(plan, results.question.games, _WORK_A_SETTING), doing)
    tally = run.tally
    found = figures(run)
    worth = replace(usage_of(run), focus=cards)
    measure_worth(worth, run, results.question.games, runner)
    # Draws and shared wins change what a fair share is.
    fair_share = sum(tally.wins_by_seat()) / game.players / max(tally.finished, 1)
    row = {
        "games": tally.games,
        "unfinished": tally.unfinished,
        **_judged(game, found, _best_play(game, results, runner), fair_share),
    }
    if game.rules.graph.has_payoffs and not game.rules.measures.targets:
        row["distance"] = _distance_from_equal_pay(mean_payoffs(tally, "turn order"))
    if worth.tested and (things := things_named(worth, cards)):
        row["things"] = things
        if not game.rules.measures.targets:
            row["distance"] = sum(map(distance_from_fair, things))
    return row


def _judged_anew(row: Json, game: Game, results: SweepResults, runner: Runner) -> Json:
    """A row of format 1, whose verdicts rest on the finished bot games alone."""
    game = game_at(game, row["setting"])
    best = _best_play(game, results, runner)
    if not row["unfinished"] and not best.by_turn_order:
        return row | {"best_play": None}
    found = figures_of_all_games(row, _plan(game, results).max_turns)
    drawn = row["figures"].get("draws", {}).get("value", 0)
    return row | _judged(game, found, best, fair_share=(1 - drawn) / game.players)


def _judged(game: Game, found: dict[str, Estimate], best: BestPlay, fair_share: float) -> Json:
    targets = game.rules.measures.targets
    deciding = deciding_figures(found, best.by_turn_order)
    if best.by_turn_order:
        fair_share = deciding[FAIRNESS].value if best.is_cooperative else EVEN
    aims = targets or [Target(FAIRNESS, "", fair_share, fair_share)]
    unfinished = found["unfinished"].value if found else 0
    return {
        "figures": {name: as_json(estimate) for name, estimate in found.items()},
        "best_play": best.by_turn_order,
        "targets": {target.name: verdict(target, deciding.get(target.name)) for target in targets},
        "distance": sum(_distance(aim, deciding.get(aim.name), unfinished) for aim in aims),
    }


def _distance(target: Target, figure: Estimate | None, unfinished: float) -> float:
    """How far a figure is from its target, from 0 to 1, so that figures of any size can be added.

    A figure that the `unfinished` share of the games could still change is at least that share away, unless it is met.
    """
    if figure is None:
        return 1
    nearest = min(max(figure.value, target.low), target.high)
    distance = abs(figure.value - nearest) / (abs(figure.value) + abs(nearest)) if figure.value != nearest else 0
    is_open = (figure.at_least or figure.finished_only) and verdict(target, figure) != "met"
    return max(distance, unfinished) if is_open else distance


def _distance_from_equal_pay(by_turn_order: list[Estimate]) -> float:
    """How far the first mover's payoff is from the average of all, brought to the same range."""
    if not by_turn_order:
        return 1
    gap = abs(by_turn_order[0].value - fmean(payoff.value for payoff in by_turn_order))
    return gap / (gap + 1)


def _named(rows: list[Json]) -> list[str]:
    return [setting_in_words(row["setting"]) for row in rows]


def _findings(rows: list[Json], wanted: int, question: Question) -> Iterator[str]:
    if len(rows) < wanted:
        done = f"{len(rows)} of {counted(wanted, 'setting')}"
        yield Caveat(f"Interrupted after {done}. The same command goes on from there.")
    if not rows:
        return
    yield Advice(_best_in_words(rows, question.game))
    if any(row["best_play"] for row in rows):
        unsolved = _named([row for row in rows if not row["best_play"]])
        rest = f" It is not known for {some_of(unsolved, 'setting')}, where the bots decide." if unsolved else ""
        yield f"Best play decides `{FAIRNESS}` (solved exactly; a draw counts as half).{rest}"
    if stalled := _named([row for row in rows if not is_nearly_all_finished(row["games"], row["unfinished"])]):
        yield (
            f"Games were stopped unfinished with {some_of(stalled, 'setting')}. Each counts as at least that long, "
            "and as open to any result. `--max-turns` moves that limit."
        )
    if cut_short := _named([row for row in rows if row["games"] < (question.games or 0)]):
        yield (
            f"The run was ended early with {some_of(cut_short, 'setting')}, as nearly all its time went on games that "
            "do not end. Name a `--max-turns` to have every game played."
        )
    if unplayed := _named([row for row in rows if not row["games"]]):
        yield f"No game ended in time with {some_of(unplayed, 'setting')}. Name a number of `--games` to wait for them."
    verdicts = [(row, set(row["targets"].values())) for row in rows[1:]]
    if met := _named([row for row, found in verdicts if found == {"met"}]):
        yield f"Every target is also met by {some_of(met, 'setting')}."
    if unclear := [row for row, found in verdicts if "unclear" in found and found <= {"met", "unclear"}]:
        more = "`--games` or `--max-turns`" if any(row["unfinished"] for row in unclear) else "`--games`"
        yield f"It takes more {more} to tell whether every target is met by {some_of(_named(unclear), 'setting')}."


def _best_in_words(rows: list[Json], game: Game) -> str:
    best = rows[0]
    opening = f"The best setting is {setting_in_words(best['setting'])}"
    if not best["targets"] and "things" in best:
        return f"{opening}, going by the worth of {joined(thing['name'] for thing in best['things'])}."
    if not best["targets"] and game.rules.graph.has_payoffs:
        figure = written(best["figures"].get(FIRST_PAYOFF))
        fairest = f"the first mover's payoff is nearest the average of all, at {figure}"
        return f"{opening}: the file has no `targets`, and there {fairest}."
    if not best["targets"]:
        figure = written(judged_figures(best).get(FAIRNESS), True)
        return f"{opening}: the file has no `targets`, and there the first mover is nearest a fair share, at {figure}."
    failings = []
    for words, verdicts in (("misses", ("missed", "not measured")), ("may or may not meet", ("unclear",))):
        if names := [name for name, found in best["targets"].items() if found in verdicts]:
            figures = (f"`{name}`, at {written(judged_figures(best).get(name), shares(game)[name])}" for name in names)
            failings.append(f"{words} the target for {joined(figures)}")
    if not failings:
        return f"{opening}, which meets every target."
    none_meets_all = " No setting meets every target." if rank(best)[0] else ""
    return f"{opening}, which {'; and '.join(failings)}.{none_meets_all}"
