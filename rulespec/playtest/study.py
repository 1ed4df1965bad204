"""Decides which games to play: the main run, and the experiments on skill and on each action."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from interpreter.graph import Action, Offer
from rulespec.bots.names import read_name
from rulespec.game import Game
from rulespec.language.naming import spaced
from rulespec.playtest.casting import best_play, default_bot, pilot
from rulespec.playtest.plan import Plan, default_max_turns, line_up
from rulespec.playtest.runs import Listener, Run, Runner
from rulespec.playtest.work import MAIN_WORK, Quota

_SKILL_WORK = 90_000_000
_ACTION_WORK = 200_000_000
_LONE_THINKER = "mcts:20"
_MOST_GAMES = 10_000
_MOST_RANDOM_GAMES = 100_000
_MOST_IN_AN_EXPERIMENT = 2_000
_FEWEST_IN_AN_EXPERIMENT = 10  # fewer could show nothing


@dataclass
class Study:
    main: Run
    best_play: list[float] | None = None  # by turn order
    skill: list[Run] = field(default_factory=list)  # the first bot against weaker ones
    forbidding: dict[int, Run] = field(default_factory=dict)  # by action
    untested: list[int] = field(default_factory=list)  # actions for whose experiments there was no time
    is_interrupted: bool = False


def quota(plan: Plan, games: int | None, work: int = MAIN_WORK) -> Quota:
    most = _MOST_RANDOM_GAMES if plan.is_plain else _MOST_GAMES
    return Quota(games) if games else Quota(most - most % len(plan.bots), work)


def plan_for(games: list[Game], bots: str | None, seed: int, max_turns: int | None, watched: bool) -> Plan:
    """Games between bots that think are always watched, as that costs them little."""
    name, cap = (bots, None) if bots is not None else default_bot(games)
    names = line_up(name, games[0])
    return Plan(
        names,
        seed,
        max_turns or cap or default_max_turns(names),
        watched=watched or set(names) != {"random"},
        is_default=bots is None,
        has_default_cap=max_turns is None,
    )


def action_names(game: Game) -> dict[int, str]:
    """By number, the actions that a player can be offered beside others."""
    numbers, names = game.rules.graph.action_numbers(), {}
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
    has_time_to_spare = is_full and not plan.is_random and not action_names(game)
    work = MAIN_WORK + _ACTION_WORK * has_time_to_spare
    study = Study(runner.run(game, plan, quota(plan, games, work), f"Playing {plan.bots[0]}", listener))
    # Where most games do not end, no experiment could show anything.
    if is_full and study.main.tally.finished > study.main.tally.unfinished and not runner.is_interrupted:
        try:
            study.best_play = best_play(game)
            _experiment(study, games, runner)
        except KeyboardInterrupt:
            runner.is_interrupted = True
    study.is_interrupted = runner.is_interrupted
    return study


def _experiment(study: Study, games: int | None, runner: Runner) -> None:
    main, game, bot = study.main, study.main.game, study.main.plan.bots[0]

    def trial(others: str, forbidden: int | None, work: int, doing: str, bot: str = bot) -> Run:
        bots, plan = (bot, *[others] * (game.players - 1)), main.plan
        is_usual_cap = plan.has_default_cap and plan.max_turns == default_max_turns(plan.bots)
        max_turns = default_max_turns(bots) if is_usual_cap and others != bot else plan.max_turns
        plan = replace(plan, bots=bots, watched=False, forbidden=forbidden, max_turns=max_turns)
        most = _MOST_IN_AN_EXPERIMENT - _MOST_IN_AN_EXPERIMENT % game.players
        return runner.run(game, plan, Quota(games) if games else Quota(most, work), doing)

    if bot == "random":
        # A table of bots that think was too slow, but one of them among random bots may not be.
        work, bots = _SKILL_WORK + _ACTION_WORK, [_LONE_THINKER, *[bot] * (game.players - 1)]
        most = work / _FEWEST_IN_AN_EXPERIMENT
        if main.plan.is_default and not games and game.players > 1 and pilot(game, bots, most)[0] <= most:
            study.skill = [trial(bot, None, work, "Against random", _LONE_THINKER)]
        return
    rivals = _weaker(game, bot) if game.players > 1 else []
    study.skill = [trial(rival, None, _SKILL_WORK // len(rivals), f"Against {rival}") for rival in rivals]
    if read_name(bot).kind != "own" and len(set(main.plan.bots)) == 1:
        taken = {number: name for number, name in action_names(game).items() if main.ratios[f"taken/{number}"].top}
        affordable = len(taken) if games else _ACTION_WORK * main.tally.games // main.work // _FEWEST_IN_AN_EXPERIMENT
        by_use = sorted(taken, key=lambda number: -main.ratios[f"taken/{number}"].top)
        tested, study.untested = sorted(by_use[:affordable]), by_use[affordable:]
        study.forbidding = {
            number: trial(bot, number, _ACTION_WORK // len(tested), f"Without `{taken[number]}`") for number in tested
        }
