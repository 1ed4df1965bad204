"""Plays a game at every combination of some options and player counts, and ranks them by the designer's targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulespec.bots.learning import Training, usual_amount
from rulespec.bots.names import read_name
from rulespec.bots.strategies import fallback_of
from rulespec.interface.game import Game
from rulespec.playtest.comparing.ranking import distance_from_equal_pay, judged_setting, rank
from rulespec.playtest.comparing.settings import Setting, game_at
from rulespec.playtest.comparing.sweep_findings import sweep_findings
from rulespec.playtest.comparing.sweep_results import Question, SweepResults, figures_of_all_games
from rulespec.playtest.experiments.best_play import BestPlay, solved
from rulespec.playtest.experiments.default_bots import default_bot
from rulespec.playtest.experiments.planning import main_quota
from rulespec.playtest.experiments.playtest import bots_that_outplay
from rulespec.playtest.figures import (
    Json,
    figures,
    mean_payoffs,
    needs_metrics,
    shares,
)
from rulespec.playtest.presentation import headings
from rulespec.playtest.presentation.measure_groups import groups_of
from rulespec.playtest.presentation.wording import Caveat, in_order, setting_in_words
from rulespec.playtest.running.plan import Plan, default_max_turns, line_up
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.worth.cells import cards_set
from rulespec.playtest.worth.experiment import measure_worth, usage_of, watching_picks
from rulespec.playtest.worth.prices import things_named

PLAIN_BOTS = "mcts:100"  # a file of results that was begun with these by default goes on with them
_WORK_A_SETTING = 150_000_000


def question_for(asked: Question, runner: Runner) -> Question:
    """Settles the default bots, and the training."""
    game = asked.game
    amount = asked.training or usual_amount()
    bots = asked.bots
    if asked.has_default_bots:
        winner = default_bot([game], Training(amount), runner)[0].winner
        bots = "learned" if winner == "perfect" else winner  # other settings may be too large to solve
    learns = any(read_name(fallback_of(bot.strip(), game)).kind == "learned" for bot in bots.split(","))
    return replace(asked, bots=bots, training=amount if learns else None)


def sweep(
    game: Game, settings: list[Setting], results: SweepResults, runner: Runner, caveats: Sequence[Caveat] = ()
) -> Json:
    """Plays the settings that the results lack, and keeps each. Gives the report."""
    question = results.question
    cards = cards_set(game, settings[0])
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
    return {
        "game": game.name,
        "bots": question.bots,
        "seed": results.seed,
        "interrupted": runner.is_interrupted,
        **in_order([*caveats, *sweep_findings(rows, varied, cards, question)]),
        **headings.setup_of(game),
        "targets": headings.targets_of(game),
        "best": rows[0]["setting"] if rows else None,
        "varied": varied,
        "cards": cards,
        "shares": [name for name, is_share in shares(game).items() if is_share],
        "measure_groups": groups_of(game),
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
    return solved(game, _plan(game, results), is_ranked_by_fairness and results.question.has_default_bots, runner)


def _play(game: Game, results: SweepResults, runner: Runner, doing: str, cards: set[str]) -> Json:
    plan = watching_picks(game, _plan(game, results)) if cards else _plan(game, results)
    run = runner.run(game, plan, main_quota(game, plan, results.question.games, _WORK_A_SETTING), doing)
    tally = run.tally
    found = figures(run)
    worth = replace(usage_of(run), focus=cards)
    measure_worth(worth, run, results.question.games, runner)
    # Draws and shared wins change what a fair share is.
    fair_share = sum(tally.wins_by_seat()) / game.players / max(tally.finished, 1)
    row = {
        "games": tally.games,
        "unfinished": tally.unfinished,
        **judged_setting(game, found, _best_play(game, results, runner), fair_share),
    }
    if game.rules.graph.has_payoffs and not game.rules.measures.targets:
        row["distance"] = distance_from_equal_pay(mean_payoffs(tally, "turn order"))
    if worth.tested and (things := things_named(worth, cards)):
        row["things"] = things
        row["outplayed_by"] = bots_that_outplay(run, runner)
    return row


def _judged_anew(row: Json, game: Game, results: SweepResults, runner: Runner) -> Json:
    """A row of format 1, whose verdicts rest on the finished bot games alone."""
    game = game_at(game, row["setting"])
    best = _best_play(game, results, runner)
    if not row["unfinished"] and not best.by_turn_order:
        return row | {"best_play": None}
    found = figures_of_all_games(row, _plan(game, results).max_turns)
    drawn = row["figures"].get("draws", {}).get("value", 0)
    return row | judged_setting(game, found, best, fair_share=(1 - drawn) / game.players)
