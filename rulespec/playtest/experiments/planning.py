"""Settles who plays a report's main run, and how many games."""

from __future__ import annotations

from rulespec.bots import check
from rulespec.bots.learning import training_for
from rulespec.bots.strategies import needs_no_thought
from rulespec.interface.game import Game
from rulespec.playtest.experiments.default_bots import default_bot
from rulespec.playtest.figures import needs_metrics
from rulespec.playtest.running.plan import Plan, default_max_turns, line_up
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import MAIN_WORK, Quota, quota_for

_MOST_GAMES = 10_000
_MOST_RANDOM_GAMES = 100_000


def main_quota(game: Game, plan: Plan, games: int | None, work: int = MAIN_WORK) -> Quota:
    most = _MOST_RANDOM_GAMES if plan.is_random_playout else _MOST_GAMES
    return quota_for(game, games, most, work)


def plan_for(
    games: list[Game],
    bots: str | None,
    seed: int,
    max_turns: int | None,
    is_measured: bool,
    runner: Runner,
    training_amount: float | None = None,
) -> Plan:
    """Games between bots that think are always measured, as that costs them little."""
    training = training_for(games, training_amount)
    contest = cap = None
    if bots is None:
        contest, cap = default_bot(games, training, runner)
        bots = contest.winner
    names = line_up(bots, games[0])
    for game in games[1:]:
        for one in names:
            check(one, game)
    has_thinkers = not all(needs_no_thought(one, game) for game in games for one in names)
    is_asked_to_measure = set(names) != {"random"} and any(map(needs_metrics, games))
    return Plan(
        names,
        seed,
        max_turns or cap or default_max_turns(names, is_measured),
        is_measured=is_measured or has_thinkers or is_asked_to_measure,
        training=training,
        contest=contest,
        has_default_cap=max_turns is None,
    )
