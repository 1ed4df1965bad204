"""Sets people beside bots: whole bot games under the same rules, and a bot's choice in people's own positions."""

from __future__ import annotations

import random
from collections import Counter

from rulespec import bots
from rulespec.errors import RulesError
from rulespec.interface.state import Choice
from rulespec.playtest.experiments.actions import action_names
from rulespec.playtest.figures import Json, as_json, figures
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import MAIN_WORK, Quota
from rulespec.table.evaluator import tickets_by_action
from rulespec.table.playtests.folder import Played, Version

USUAL_BOT = "mcts:100"
_USUAL_GAMES = 200
_WORK = MAIN_WORK // 2  # for each version
_MOST_DECISIONS = 200


def compare_with_bots(version: Version, plan: Plan, games: int | None, runner: Runner) -> Json:
    """Old rules may have a hole that people never met, which is then all that is told."""
    try:
        return {**_bot_games(version, plan, games, runner), **_same_positions(version, plan, runner)}
    except RulesError as error:
        return {"error": error.diagnostics[0].message}


def _bot_games(version: Version, plan: Plan, games: int | None, runner: Runner) -> Json:
    quota = Quota(games) if games else Quota(_USUAL_GAMES, _WORK)
    run = runner.run(version.game, plan, quota, f"Playing bot games under version {version.number}")
    tally = run.tally
    return {
        "games": tally.games,
        "wins_by_seat": [as_json(tally.share(wins)) for wins in tally.wins_by_seat()] if tally.finished else None,
        "draws": as_json(tally.share(tally.draws())) if tally.finished else None,
        "median_turns": as_json(figures(run).get("median turns")) if tally.finished else None,
    }


def _same_positions(version: Version, plan: Plan, runner: Runner) -> Json:
    """The bot knows only what the person did."""
    game = version.game
    names = action_names(game)
    numbers = game.rules.graph.action_numbers()
    advisers = [bots.create(plan.bots[0], game, seat, plan.seed) for seat in range(game.players)]
    offered, people, advised = Counter[int](), Counter[int](), Counter[int]()
    agreements: list[bool] = []

    def actions_of(choice: Choice) -> dict[int, bool]:
        """By number, those on offer, and whether each is the one that was taken."""
        spans = tickets_by_action(choice.state).items()
        return {numbers[action.at, action.name]: choice.ticket in span for action, span in spans if span}

    decisions = _sample(version.matches, plan.seed)
    for played, move in decisions:
        if runner.is_interrupted:
            break
        runner.show_progress("Asking a bot what it would have done", len(agreements) / len(decisions))
        choice = played.match.choices[move]
        advice = advisers[choice.state.actor or 0].choose(played.match.choices[:move], choice.state)
        agreements.append(advice.words == choice.words)
        if len(taken := actions_of(choice)) > 1:
            offered.update(taken.keys())
            people.update(taken)
            advised.update(actions_of(advice))
    return {
        "decisions": len(agreements),
        "same_choice": sum(agreements),
        "actions": [
            {"name": names[number], "offered": times, "people": int(people[number]), "bot": int(advised[number])}
            for number, times in sorted(offered.items())
        ],
    }


def _sample(matches: list[Played], seed: int) -> list[tuple[Played, int]]:
    """Of people's real decisions, in the order of play."""
    moves = ((played, n) for played in matches for n in played.moves_by_people())
    real = [(played, n) for played, n in moves if len(played.match.choices[n].state.choices()) > 1]
    return [real[n] for n in sorted(random.Random(seed).sample(range(len(real)), min(len(real), _MOST_DECISIONS)))]
