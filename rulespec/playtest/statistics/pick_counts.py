"""Adds up, thing by thing, what the seats of a run were offered and took, and how they fared under each lot.

Every total is a whole number, so it does not depend on how the games were shared out.
"""

from __future__ import annotations

import inspect
from typing import NamedTuple

import numpy as np

from rulespec.bots.model import model_of
from rulespec.bots.pick_watch import FORCED, FREE, WITHHELD, PickRecord
from rulespec.bots.pickables import LOTS, Family, count_things, families_of
from rulespec.bots.scoring import DRAW, WIN
from rulespec.interface.game import Game
from rulespec_interpreter.backends.native.kernels import Reals, Words
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.running.engine import Outcomes, payoffs_of

_FIELDS = list(inspect.get_annotations(PickRecord))


class Usage(NamedTuple):
    """Each has a total for every thing. A *sitting* is one seat in one game."""

    offered_in: Reals  # sittings
    taken_in: Reals
    offers: Reals
    takes: Reals
    turns: Reals  # at which it was taken
    parts: Reals  # the same, as parts of each game's length, in `LOTS`


class Arm(NamedTuple):
    """The sittings that drew one lot, with their scores and what their bots had expected, both in `LOTS`."""

    sittings: Reals
    unfinished: Reals
    scores: Reals
    score_squares: Reals
    expectations: Reals
    expectation_squares: Reals
    products: Reals


def _first_namesakes(families: list[Family]) -> Words:
    """For each thing, the lowest number that it has in any family."""
    first: dict[tuple[Kind, str], int] = {}
    things = [(family.kind, name) for family in families for name in family.names]
    return np.array([first.setdefault(thing, number) for number, thing in enumerate(things)], np.int64)


class PickCounts:
    def __init__(self, game: Game) -> None:
        self._things = things = count_things(families_of(game))
        self._game = game
        self._namesakes = _first_namesakes(families_of(game))
        # The second is of the sittings that were made to take a namesake: the card that they bought, they may play.
        self.usage, self.usage_if_granted = (Usage(*np.zeros((len(Usage._fields), things))) for _ in range(2))
        # Two experiments, each with its control: on sittings that wanted a thing, and on those that were offered it.
        self.withheld, self.allowed, self.forced, self.unforced = (
            Arm(*np.zeros((len(Arm._fields), things))) for _ in range(4)
        )

    def add(self, outcomes: Outcomes, records: list[Words]) -> None:
        """Each game has an outcome, and rows of `PickRecord`."""
        field = dict(zip(_FIELDS, np.concatenate(records).T, strict=True))
        outcome = np.repeat(outcomes, list(map(len, records)))
        things, takes, lots = field["thing"], field["takes"], field["lot"]
        parts = field["turns"] * LOTS // np.maximum(outcome["turns"], 1)
        usage = [np.ones_like(takes), takes > 0, field["offers"], takes, field["turns"], parts]
        self._add(self.usage, things, usage)
        games = np.repeat(np.arange(len(records)), list(map(len, records)))
        holdings = (games * self._game.players + field["seat"]) * self._things + self._namesakes[things]
        is_granted = np.isin(holdings, holdings[(lots == FORCED) & (takes > 0)])
        self._add(self.usage_if_granted, things[is_granted], [term[is_granted] for term in usage])

        is_unfinished = outcome["ending"] < 0
        all_scores = np.rint(np.where(is_unfinished, DRAW, self._scores(outcome, field["seat"])) * LOTS)
        was_wanted = field["was_wanted"] > 0
        for arm, is_in_it, all_expected in (
            (self.withheld, was_wanted & (lots == WITHHELD), field["expected_at_want"]),
            (self.allowed, was_wanted & (lots == FREE), field["expected_at_want"]),
            (self.forced, lots == FORCED, field["expected_at_offer"]),
            (self.unforced, lots == FREE, field["expected_at_offer"]),
        ):
            scores, expected = all_scores[is_in_it], all_expected[is_in_it]
            terms = [scores, scores * scores, expected, expected * expected, scores * expected]
            self._add(arm, things[is_in_it], [np.ones_like(scores), is_unfinished[is_in_it], *terms])

    def _scores(self, outcomes: Outcomes, seats: Words) -> Reals:
        """As the bots score a finished game, for one seat in each."""
        scores: Reals
        if self._game.rules.graph.has_payoffs:
            model = model_of(self._game)
            payoffs = payoffs_of(outcomes)[np.arange(len(seats)), seats]
            scores = DRAW + (payoffs - model.middle_payoff) / model.payoff_span
        else:
            scores = WIN * (outcomes["winners"] >> seats & 1) + DRAW * (outcomes["drawn"] >> seats & 1)
        return scores

    def _add(self, totals: Usage | Arm, things: Words, terms: list[Words | Reals]) -> None:
        for total, term in zip(totals, terms, strict=True):
            total += np.bincount(things, term, self._things)
