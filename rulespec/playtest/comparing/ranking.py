"""Judges a setting of a sweep by the designer's targets, and says how far it is from them."""

from __future__ import annotations

from statistics import fmean

from rulespec.interface.game import Game
from rulespec.language.measures import Target
from rulespec.playtest.experiments.best_play import BestPlay
from rulespec.playtest.figures import (
    EVEN,
    FAIRNESS,
    Json,
    as_json,
    deciding_figures,
    verdict,
)
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.worth.prices import distance_from_fair


def judged_setting(game: Game, found: dict[str, Estimate], best: BestPlay, fair_share: float) -> Json:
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


def distance_from_equal_pay(by_turn_order: list[Estimate]) -> float:
    """How far the first mover's payoff is from the average of all, brought to the same range."""
    if not by_turn_order:
        return 1
    gap = abs(by_turn_order[0].value - fmean(payoff.value for payoff in by_turn_order))
    return gap / (gap + 1)


def goes_by_worth(row: Json) -> bool:
    """In a sweep over cards, unless the designer has targets."""
    return "things" in row and not row["targets"]


def rank(row: Json) -> tuple[int, float, int]:
    """The best setting has the least."""
    verdicts = list(row["targets"].values())
    distance = sum(map(distance_from_fair, row["things"])) if goes_by_worth(row) else float(row["distance"])
    return verdicts.count("missed") + verdicts.count("not measured"), distance, -verdicts.count("met")
