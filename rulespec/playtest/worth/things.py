"""All that is known of one card, space or option, and whether it is a basic card."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from rulespec.bots.pickables import LOTS, Family
from rulespec.playtest.statistics import intervals
from rulespec.playtest.worth.effects import Effect, Effects, typical

if TYPE_CHECKING:
    from rulespec.playtest.statistics.pick_counts import Usage

SELDOM = 0.1  # of the seats that could take it
WORTH_HAVING = 0.03
NEXT_TO_NOTHING = 0.01
_NEARLY_EVERYONE = 0.9  # where so many are offered every card, there is no luck of the deal
# Money has this many times the usual copies, and at least so many. Victory cards are piles that are taken late.
_MONEY_RATIO, _MONEY_COPIES = 2, 10
_PILE = 5  # copies
_EARLY, _LATE = 0.4, 0.6  # parts of a game


class Verdict(Enum):
    TOO_STRONG = "too strong"
    RATHER_STRONG = "rather strong"  # too strong, unless worth is meant to grow faster than cost
    UNWANTED = "dead"  # bots pass it over, and rightly
    IDLE = "too weak"  # bots take it, and would do as well without
    OUT_OF_REACH = "out of reach"
    UNPROVEN = "unproven"  # it looks dead or too weak, but bots that have it seldom use it


class FollowUp(NamedTuple):
    """What a player can do with a thing after taking it, and at what share of their chances the bots do."""

    verb: str
    share: float
    number: int  # of the thing, as it is picked then


@dataclass
class Thing:
    """Shares are of *sittings*: one seat in one game."""

    number: int
    name: str
    cost: int
    copies: int
    sittings: int
    offered_in: int
    taken_in: int
    offers: int
    takes: int
    turn: float | None  # at which it is taken, on average
    part: float | None  # the same, from 0 at the start of a game to 1 at its end
    offered_in_all: int = 0  # with the experiment's sittings too
    worth: Effect | None = None
    forced: Effect | None = None
    dealt: Effect | None = None  # what having it on offer gains, over a typical card; only for cards that are free
    follow_up: FollowUp | None = None
    forced_and_used: Effect | None = None  # as `forced`, but the seat must also follow it up whenever it can
    is_basic: bool = False
    usual_worth: float | None = None  # of its peers
    verdict: Verdict | None = None
    is_judged_by_the_deal: bool = False
    payoff_span: float | None = None  # of which its effects are shares, if the game has payoffs

    @property
    def takes_a_game(self) -> float:
        return self.takes / self.sittings

    @property
    def best_worth(self) -> Effect | None:
        """A bot that underrates a thing does better when it is made to take it."""
        is_underrated = self.forced and self.forced.estimate(intervals.COMPARISONS).is_above(0)
        return self.worth + self.forced if self.worth and self.forced and is_underrated else self.worth

    @property
    def taken(self) -> float:
        return self.taken_in / max(self.offered_in, 1)

    @property
    def is_used(self) -> bool:
        """Once a game is decided, bots take any junk, and that does not count."""
        is_junk = self.worth and self.worth.estimate().is_below(NEXT_TO_NOTHING) and (self.part or 0) > _LATE
        return self.taken >= SELDOM and not is_junk


def things_of(family: Family, usage: Usage, sittings: int, effects: Effects | None = None) -> list[Thing]:
    copies = Counter(family.kind.names)
    usual_copies = median(copies.values())
    things = []
    for number, name, cost in zip(family.numbers, family.names, family.costs, strict=True):
        offered_in, taken_in, offers, takes, turns, parts = (int(totals[number]) for totals in usage)
        when = (turns / takes, parts / takes / LOTS) if takes else (None, None)
        thing = Thing(number, name, cost, copies[name], sittings, offered_in, taken_in, offers, takes, *when)
        thing.offered_in_all = offered_in + (effects.offered_in(number) if effects else 0)
        if effects:
            thing.worth, thing.forced = effects.worth(number), effects.forced(number)
        thing.is_basic = bool(family.cost_parts) and _is_basic(thing, usual_copies, family)
        things.append(thing)
    are_free_cards = family.is_of_components and not family.cost_parts and not family.is_unequal_by_nature
    if effects and are_free_cards and any(0 < thing.offered_in < _NEARLY_EVERYONE * sittings for thing in things):
        _add_dealt(things, effects)
    return things


def _add_dealt(things: list[Thing], effects: Effects) -> None:
    scores = [(thing, score) for thing in things if (score := effects.score_if_offered(thing.number))]
    usual = typical([score for _, score in scores]) if scores else Effect(0, 0)
    for thing, score in scores:
        thing.dealt = score - usual


def _is_basic(thing: Thing, usual_copies: float, family: Family) -> bool:
    """Money and victory cards are meant to be bought by all, and curses by none."""
    is_money = thing.copies >= max(_MONEY_RATIO * usual_copies, _MONEY_COPIES)
    part = 1 if thing.part is None else thing.part
    pays_off = thing.worth is not None and thing.worth.value > WORTH_HAVING
    is_a_pile = thing.copies >= _PILE and thing.name not in family.shuffled
    is_for_scoring = is_a_pile and ((thing.name in family.scoring and part > _EARLY) or (pays_off and part > _LATE))
    return is_money or is_for_scoring or (thing.cost == 0 and not thing.is_used)
