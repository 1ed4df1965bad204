"""Decides which games to play: the bots to use by default, and the experiments on skill and on each action."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import thread_time

from interpreter.graph import Action, Offer
from rulespec.bots.names import read_name
from rulespec.errors import RulesError
from rulespec.game import Game
from rulespec.language.naming import spaced
from rulespec.playtest.plan import THINKING_MAX_TURNS, Plan, default_max_turns, line_up
from rulespec.playtest.runs import SECONDS_A_STEP, Listener, Quota, Run, Runner

MAIN_WORK = 220_000_000
_SKILL_WORK = 90_000_000
_ACTION_WORK = 200_000_000
_MOST_GAMES = 10_000
_MOST_RANDOM_GAMES = 100_000
_MOST_IN_AN_EXPERIMENT = 2_000
_QUICKLY_SOLVED = 300_000  # states
_SOLVING_SECONDS = 15
_BUDGETS = {1000: 300, 500: 300, 200: 300, 100: 300, 50: 40, 20: 20, 10: 10}  # and the games each must leave time for
_PILOT_BUDGET = 50
_PILOT_SECONDS = 1
_FEWEST_GAMES = 15
_FEWEST_TURNS = 200


@dataclass
class Study:
    main: Run
    best_play: list[float] | None = None  # by turn order
    skill: list[Run] = field(default_factory=list)  # the first bot against weaker ones
    forbidding: dict[int, Run] = field(default_factory=dict)  # by action
    is_interrupted: bool = False


def quota(plan: Plan, games: int | None, work: int = MAIN_WORK) -> Quota:
    most = _MOST_RANDOM_GAMES if plan.is_random and not plan.watched else _MOST_GAMES
    return Quota(games) if games else Quota(most - most % len(plan.bots), work)


@lru_cache(maxsize=8)
def best_play(game: Game) -> list[float] | None:
    """The exact values by turn order, if they can be had at once."""
    from rulespec.bots.perfect import solution_of
    from rulespec.solve.limits import Unsolvable

    # A hole in the rules is left for the games to find, which then say where.
    with suppress(Unsolvable, RulesError):
        return solution_of(game, _QUICKLY_SOLVED, _SOLVING_SECONDS).value_by_turn_order
    return None


def plan_for(games: list[Game], bots: str | None, seed: int, max_turns: int | None, watched: bool) -> Plan:
    """Games between bots that think are always watched, as that costs them little."""
    name, cap = (bots, None) if bots is not None else _default_bot(games)
    names = line_up(name, games[0])
    return Plan(names, seed, max_turns or cap or default_max_turns(names), watched or set(names) != {"random"})


def _default_bot(games: list[Game]) -> tuple[str, int | None]:
    """The strongest that gives enough games in seconds, and a cap on turns that keeps a stalemate short."""
    # Without luck, perfect bots would repeat one game.
    if all(any(not offer.actor for offer in game.rules.graph.offers()) and best_play(game) for game in games):
        return "perfect", None
    a_game, a_turn = map(max, zip(*map(_pilot, games), strict=True))
    for budget, enough in _BUDGETS.items():
        if budget * a_game * enough <= MAIN_WORK:
            cap = int(MAIN_WORK / _FEWEST_GAMES / (budget * a_turn)) // 100 * 100
            return f"mcts:{budget}", min(max(cap, _FEWEST_TURNS), THINKING_MAX_TURNS)
    return "greedy" if all(game.rules.graph.progress for game in games) else "random", THINKING_MAX_TURNS


def _pilot(game: Game) -> tuple[float, float]:
    """The work of a game and of a turn, for each simulation of the budget. Unusually slow steps count for more."""
    from rulespec.bots.contest import Contest

    contest = Contest(game, [f"mcts:{_PILOT_BUDGET}"] * game.players, 0, _FEWEST_TURNS)
    games, turns, began = 0.0, 1, thread_time()
    with contest.desk.halting_after(_PILOT_SECONDS):
        while games < 2 and not contest.desk.halt:
            contest.begin(int(games), range(game.players))
            contest.run()
            games, turns = games + (0.25 if contest.desk.halt else 1), turns + contest.referee.turn
    work = max(contest.desk.work, 1)
    seconds = thread_time() - began
    if seconds > 0.02 + 2 * work * SECONDS_A_STEP:
        work = int(seconds / SECONDS_A_STEP)
    return work / max(games, 0.25) / _PILOT_BUDGET, work / turns / _PILOT_BUDGET


def action_names(game: Game) -> dict[int, str]:
    """By number, the actions that a player can be offered beside others."""
    from interpreter.lowering.hearing import action_numbers

    numbers, names = action_numbers(game.rules.graph), {}
    for offer in game.rules.graph.offers():
        for action in offer.actions if offer.actor and len(offer.actions) > 1 else ():
            names[numbers[action.at, action.name]] = _action_name(offer, action), offer.name
    plain = [name for name, _ in names.values()]
    return {
        number: name if plain.count(name) == 1 else f"{name} (in {spaced(rule)})"
        for number, (name, rule) in sorted(names.items())
    }


def _action_name(offer: Offer, action: Action) -> str:
    if offer.name != "agree":
        return spaced(action.name)
    deed = "".join(part if isinstance(part, str) else "…" for part in offer.prompt[1:-1])
    return f"{'agree' if action.name == 'yes' else 'refuse'} to {deed}"


def _weaker(game: Game, bot: str) -> list[str]:
    name = read_name(bot)
    rivals = ["random", *["greedy"] * bool(game.rules.graph.progress)]
    if name.kind == "perfect":
        rivals.append("mcts:50")
    elif name.simulations >= 40:
        rivals.append(f"mcts:{name.simulations // 4}")
    return [rival for rival in rivals if rival != bot]


def conduct(
    game: Game, plan: Plan, games: int | None, is_full: bool, runner: Runner, listener: Listener | None
) -> Study:
    study = Study(runner.run(game, plan, quota(plan, games), f"Playing {plan.bots[0]}", listener))
    if is_full and study.main.tally.finished and not runner.is_interrupted:
        try:
            study.best_play = best_play(game)
        except KeyboardInterrupt:
            runner.is_interrupted = True
        _experiment(study, games, runner)
    study.is_interrupted = runner.is_interrupted
    return study


def _experiment(study: Study, games: int | None, runner: Runner) -> None:
    main, game, bot = study.main, study.main.game, study.main.plan.bots[0]
    if bot == "random":
        return

    def trial(others: str, forbidden: int | None, work: int, doing: str) -> Run:
        bots, plan = (bot, *[others] * (game.players - 1)), main.plan
        is_default = plan.max_turns == default_max_turns(plan.bots)
        max_turns = default_max_turns(bots) if is_default and others != bot else plan.max_turns
        plan = replace(plan, bots=bots, watched=False, forbidden=forbidden, max_turns=max_turns)
        most = _MOST_IN_AN_EXPERIMENT - _MOST_IN_AN_EXPERIMENT % game.players
        return runner.run(game, plan, Quota(games) if games else Quota(most, work), doing)

    rivals = _weaker(game, bot) if game.players > 1 else []
    study.skill = [trial(rival, None, _SKILL_WORK // len(rivals), f"Against {rival}") for rival in rivals]
    if read_name(bot).kind != "own" and len(set(main.plan.bots)) == 1:
        taken = {number: name for number, name in action_names(game).items() if main.ratios[f"taken/{number}"].top}
        study.forbidding = {
            number: trial(bot, number, _ACTION_WORK // len(taken), f"Without `{name}`")
            for number, name in taken.items()
        }
