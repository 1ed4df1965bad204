"""Trains a challenger against the report's bots. If it gains much, the balance that they show is unsure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean, pstdev, pvariance
from typing import TYPE_CHECKING

from rulespec.playtest.figures import Json, as_json
from rulespec.playtest.presentation.wording import Caveat, points, written
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Run, Runner, is_cooperative
from rulespec.playtest.running.work import step_weight
from rulespec.playtest.statistics.intervals import Estimate, around

if TYPE_CHECKING:
    from rulespec.bots.runner import GameRunner

_BOT = "learned"
_WORK = 60_000_000
_MOST_GAMES = 6_000
_FEWEST_GAMES = 30
_LARGE_GAIN = 0.1  # of the standard deviation of a result: 5 percentage points in an even game for two


@dataclass(frozen=True)
class Challenge:
    games: int  # each was also played with the usual bot in the challenger's seat
    gain: Estimate  # in payoff, or else in the share of wins, with a draw as half
    is_in_payoff: bool
    is_large: bool


def can_be_challenged(main: Run, trials: list[Run]) -> bool:
    """Only a network can be trained against quickly. Bots with a habit may always tie, so other `trials` count too."""
    has_opponents = not is_cooperative(main.game, [main, *trials])
    return has_opponents and main.game.rules.graph.has_secrets and set(main.plan.bots) == {_BOT}


def challenge(main: Run, runner: Runner) -> Challenge | None:
    """None if too few games were finished to tell."""
    from rulespec.bots.learning.learner import learn_to_beat
    from rulespec.bots.runner import GameRunner

    game, plan = main.game, main.plan
    trained = learn_to_beat(game, plan.training, runner.jobs, partial(runner.show_progress, "Studying the bots"))
    table = partial(GameRunner, game, plan.bots, plan.seed, plan.max_turns, training=plan.training)
    challenged, usual = table(first_training=trained), table()
    pairs = list(_paired_scores(challenged, usual, plan, runner))
    finished = [(own, other) for own, other in pairs if own is not None and other is not None]
    if len(finished) < _FEWEST_GAMES:
        return None
    gains = [own - other for own, other in finished]
    gain = around(fmean(gains), pvariance(gains) * len(gains), len(gains), 1)
    is_large = gain.is_above(0) and gain.value > _LARGE_GAIN * pstdev(other for _, other in finished)
    has_payoffs = game.rules.graph.has_payoffs
    gain = gain.times(usual.context.payoff_span) if has_payoffs else gain
    return Challenge(len(finished), replace(gain, finished_only=len(finished) < len(pairs)), has_payoffs, is_large)


def _paired_scores(
    challenged: GameRunner, usual: GameRunner, plan: Plan, runner: Runner
) -> Iterator[tuple[float | None, float | None]]:
    """Both tables play each game, with the same luck. The first bot has every seat equally often."""
    game = usual.game
    most = _MOST_GAMES - _MOST_GAMES % game.players
    work = 0.0
    for number in range(most):
        if number % game.players == 0 and work >= _WORK:
            return
        runner.show_progress("Trying to outwit the bots", min(max(number / most, work / _WORK), 1))
        seating = plan.seating(number)
        yield _score_of_first_bot(challenged, number, seating), _score_of_first_bot(usual, number, seating)
        work += (challenged.context.work + usual.context.work) * step_weight(game)


def _score_of_first_bot(table: GameRunner, number: int, seating: list[int]) -> float | None:
    """None if the game is not finished."""
    table.context.work = 0
    table.begin(number, seating)
    status = table.run()
    return None if status else table.scores(status)[seating.index(0)]


def challenge_in_words(found: Challenge | None) -> Iterator[str]:
    if not found:
        return
    gain = written(found.gain) if found.is_in_payoff else points(found.gain)
    measure = "average payoff" if found.is_in_payoff else "chance of winning"
    result = f"one that practises briefly against the others adds {gain} to its {measure}"
    if found.is_large:
        yield Caveat(
            f"These bots can be outwitted: {result}. So take the findings on balance as rough, since players who "
            "learn each other's habits may find otherwise."
        )
    elif found.gain.is_above(0):
        yield f"These bots can be outwitted a little: {result}. A smaller edge between seats may be only their habit."
    else:
        yield "A bot that practises briefly against these bots finds no way to outwit them. Longer practice might."


def challenge_as_json(found: Challenge | None) -> Json | None:
    if not found:
        return None
    unit = "payoff" if found.is_in_payoff else "wins"
    return {"games": found.games, "gain": as_json(found.gain), "unit": unit, "is_large": found.is_large}
