"""Lowers the counting of an offer's tickets."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Offer, Pick, blanks
from rulespec_interpreter.lowered import Value
from rulespec_interpreter.lowering.choices import ActionChoices
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.equal_copies import Merge
from rulespec_interpreter.lowering.values import Values


class Tickets(NamedTuple):
    """Those of action i run from `ends[i]` up to `ends[i + 1]`. With odds, `split` parts the two outcomes."""

    ends: list[Value]
    split: Value
    choices: list[ActionChoices]  # none, if there are odds


def choices_in_turn(values: Values, offer: Offer, merges: dict[Pick, Merge]) -> Iterator[tuple[ActionChoices, Value]]:
    """Those of each action, and the ticket at which they end."""
    code = values.code
    end = lift(0)
    for action in offer.actions:
        is_open = code.eq(end, 0) if action.last_resort else lift(1)
        choices = ActionChoices(values, action, is_open, merges)
        end = code.add(end, choices.count)
        yield choices, end


def count_tickets(values: Values, offer: Offer, merges: dict[Pick, Merge]) -> Tickets:
    counted = list(choices_in_turn(values, offer, merges))
    return Tickets([lift(0), *(end for _, end in counted)], lift(0), [choices for choices, _ in counted])


def require_a_sound_question(values: Values, offer: Offer, actor: Value, tickets: Value) -> None:
    code = values.code
    if offer.actor:
        code.require(code.lt(0, tickets), FaultSite(Trouble.NO_CHOICE, offer.at, offer.name), actor)
    code.require(code.le(tickets, limits.CHOICES), FaultSite(Trouble.TOO_MANY_CHOICES, offer.at, offer.name))
    for blank in blanks(offer.prompt):
        values.value(blank)  # so that a search meets a fault in the question before a player does


def tickets_by_the_odds(values: Values, offer: Offer) -> Tickets:
    assert offer.odds
    code = values.code
    chances, total = map(values.value, offer.odds)
    is_within = code.both(code.le(0, chances), code.le(chances, total))
    code.require(code.both(is_within, code.lt(0, total)), FaultSite(Trouble.BAD_ODDS, offer.at))
    ends = [lift(0), code.max(chances, 0), code.max(total, 1)]
    return Tickets(ends, code.select(code.eq(chances, 0), ends[2], ends[1]), [])
