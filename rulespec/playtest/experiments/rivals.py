"""The other bots by which a report's bot is measured, and what it takes for one of them to show it up."""

from __future__ import annotations

from rulespec.bots.names import MOST_SIMULATIONS, read_name
from rulespec.bots.strategies import needs_no_thought, strategy_names
from rulespec.interface.game import Game
from rulespec.playtest.figures import lead_of_first_bot
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Run

STRENGTH_RATIO = 4  # of simulations, from one bot to the next stronger
_FEWEST_SIMULATIONS = 10
_MODEST_SEARCH = "mcts:50"
_SEARCHING_LEARNER = "learned:40"
_MOST_STRATEGIES = 3
_LOOKS = 4  # at the ways in which a bot might be beaten
# How far below an even share a bot must fall, to be too weak for advice. A strategy is tuned to its one game.
_OUTPLAYED = 0.05
_OUTPLAYED_BY_A_STRATEGY = 0.15


def weaker_searchers(bot: str) -> list[str]:
    name = read_name(bot)
    if name.kind == "perfect":
        return [_MODEST_SEARCH]
    if name.kind == "learned":
        return ["learned"] if name.simulations else []
    is_worth_shortening = name.simulations >= STRENGTH_RATIO * _FEWEST_SIMULATIONS
    return [f"mcts:{name.simulations // STRENGTH_RATIO}"] if is_worth_shortening else []


def stronger_searcher(game: Game, bot: str) -> str | None:
    name = read_name(bot)
    if name.simulations:
        return f"{name.kind}:{min(STRENGTH_RATIO * name.simulations, MOST_SIMULATIONS)}"
    if name.kind == "learned":
        return None if game.rules.graph.has_secrets else _SEARCHING_LEARNER  # a search through secrets is slow
    return _MODEST_SEARCH


def simpler_bots(game: Game, plan: Plan) -> list[str]:
    """Leaves out any that the contest has tried, or found too slow to try."""
    bot = plan.bots[0]
    rivals = ["random", "greedy"] if game.rules.graph.progress else ["random"]
    rivals += weaker_searchers(bot)
    if read_name(bot).kind == "learned":
        if not plan.contest:
            rivals.append(_MODEST_SEARCH)
        elif "greedy" in rivals and not any(match.rival == "greedy" for match in plan.contest.matches):
            rivals.remove("greedy")
        rivals += [name for name in strategy_names(game) if needs_no_thought(name, game)][-_MOST_STRATEGIES:]
    return [rival for rival in rivals if rival != bot]


def is_behind(trial: Run) -> bool:
    """Whether the first bot surely does worse than the others. A perfect one may only trail by luck."""
    return trial.plan.bots[0] != "perfect" and lead_of_first_bot(trial, _LOOKS).is_below(0)


def is_outplayed(trial: Run) -> bool:
    is_a_strategy = read_name(trial.plan.bots[1]).kind == "strategy"
    margin = _OUTPLAYED_BY_A_STRATEGY if is_a_strategy else _OUTPLAYED
    return is_behind(trial) and lead_of_first_bot(trial).value < -margin
