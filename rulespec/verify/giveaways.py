"""Words the public effects that show what would otherwise be a secret choice."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator

from rulespec.interface.game import Game
from rulespec.interface.narration import step
from rulespec.interface.state import State
from rulespec.language.report import Problem
from rulespec.verify.alternative_plays import sampled_plays
from rulespec_interpreter.graph.nodes import Giveaway, Offer
from rulespec_interpreter.graph.span import Span

_SAMPLES = 6
_MOST_CHOICES = 128


def effects_that_give_secrets_away(game: Game) -> Iterator[Problem]:
    """One warning for each decision or roll in the file."""
    giveaways = game.rules.graph.giveaways
    found: dict[Span, Giveaway] = {}
    for giveaway in (one for one in giveaways if not one.is_suspected):
        found.setdefault(giveaway.offer.at, giveaway)
    for giveaway in _confirmed(game, [one for one in giveaways if one.offer.at not in found]):
        found.setdefault(giveaway.offer.at, giveaway)
    for giveaway in found.values():
        yield Problem("gives-secret-away", giveaway.at, what=_secret(game, giveaway), cure=_cure(giveaway.offer))


def _secret(game: Game, giveaway: Giveaway) -> str:
    offer, outcome = giveaway.offer, giveaway.outcome
    if offer.answer or not offer.actor:
        return f"the outcome of `{game.quote(offer.at)}`"
    return f"the pick `{outcome.name}`" if outcome else f"which action of `{offer.name}` was taken"


def _cure(offer: Offer) -> str:
    if offer.is_a_rule:
        return f"If it is meant to be known, give `{offer.name}` the key `secret: no`."
    if offer.actor and not offer.answer:
        return "If it is meant to be known, write `openly chooses`."
    return "If it is meant to be known, say so with `show ... to everyone`."


def _confirmed(game: Game, suspects: list[Giveaway]) -> Iterator[Giveaway]:
    """Those whose outcome a spectator can mostly read from the table, in a short, seeded sample of play."""
    offers = {one.offer for one in suspects}
    states = defaultdict[Offer, list[State]](list)
    dice = random.Random(0)
    for moves in sampled_plays(game, dice, lambda: any(len(states[offer]) < _SAMPLES for offer in offers)):
        for state in (move.before for move in moves):
            if (offer := game.machine.offer(state.record)) in offers and offer and len(state.choices()) > 1:
                states[offer].append(state)
    for suspect in suspects:
        met = states[suspect.offer]
        verdicts = [_can_be_read(suspect, state) for state in dice.sample(met, min(len(met), _SAMPLES))]
        if verdicts.count(True) > verdicts.count(False):
            yield suspect


def _can_be_read(suspect: Giveaway, state: State) -> bool | None:
    """None if the outcome has only one value here."""
    (action,) = (one for one in suspect.offer.actions if any(pick.local is suspect.outcome for pick in one.picks))
    position = [pick.local for pick in action.picks].index(suspect.outcome or action.picks[0].local)
    tickets = state.game.machine.spans(state.record)[suspect.offer.actions.index(action)]
    outcomes: dict[Hashable, set[int]] = defaultdict(set)
    for ticket in tickets[:_MOST_CHOICES]:
        if after := (taken := step(state, state.choices().holding(ticket))).state:
            outcomes[after.view(None).stores].add(taken.told[0].picks[position])
    if len(set().union(*outcomes.values())) < 2:
        return None
    return all(len(values) == 1 for values in outcomes.values())
