"""Finds a *blind pick*: of a component that its player cannot see, among choices that read alike.

Choices come in the order of their kind, and not shuffled as cards in a fan are. So the last is always the highest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable

from rulespec_interpreter.graph.expressions import Expr, Local, Op, place_of, use
from rulespec_interpreter.graph.nodes import Action, Pick, blanks
from rulespec_interpreter.graph.things import members, thing
from rulespec_interpreter.running.machine import ACTOR, Machine, Record, Told
from rulespec_interpreter.secrecy.audiences import can_hide

_MOST_COMPARED = 128  # choices of one action


class BlindPicks:
    """`suspects` are made from something hidden, and are not named in their labels. Each has who sees a component."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.suspects: dict[Pick, tuple[Local, Expr]] = {}
        secrecy = machine.observations.secrecy
        actions = (action for offer in machine.graph.offers() if offer.actor for action in offer.actions)
        for action in actions:
            for pick in _unnamed_components(action):
                component = Local("", thing(pick.local.type.of))
                seers = secrecy.onlookers(place_of(use(component)))
                if seers and secrecy.audience(pick.among):
                    self.suspects[pick] = component, seers

    def at(self, record: Record) -> Pick | None:
        offer = self._machine.offer(record)
        if offer is None or not any(pick in self.suspects for pick in offer.picks):
            return None
        for action, tickets in zip(offer.actions, self._machine.spans(record), strict=True):
            for position, pick in enumerate(action.picks):
                may_be_blind = pick in self.suspects and tickets and (position or self._has_unseen(record, pick))
                if may_be_blind and self._is_blind(record, tickets, pick, position):
                    return pick
        return None

    def _unseen(self, record: Record, pick: Pick, components: Iterable[int]) -> list[int]:
        component, seers = self.suspects[pick]
        sees = 1 << record[ACTOR]
        return [one for one in components if not self._machine.value(seers, record, {component: one}) & sees]

    def _has_unseen(self, record: Record, first_pick: Pick) -> bool:
        """A pick from one's own hand is cleared without a look at its choices."""
        return bool(self._unseen(record, first_pick, members(self._machine.value(first_pick.among, record))))

    def _is_blind(self, record: Record, tickets: range, pick: Pick, position: int) -> bool:
        """Whether two choices that read alike take unseen components of different sorts."""
        seat = record[ACTOR]
        sorts = pick.local.type.of.first_copies
        taken = defaultdict[Hashable, set[Hashable]](set)
        for ticket in tickets[:_MOST_COMPARED]:
            label = self._machine.label(record, ticket)
            picked = members(label.picks[position]) if pick.sizes else [label.picks[position]]
            unseen = self._unseen(record, pick, picked)
            taken[_as_read_by(seat, label), len(unseen)].add(tuple(sorts[one] for one in unseen))
        return any(len(different) > 1 for different in taken.values())


def _unnamed_components(action: Action) -> list[Pick]:
    named = {blank.data for blank in blanks(action.label.text) if blank.op is Op.LOCAL}
    picks = (pick for pick in action.picks if pick.local not in named)
    return [pick for pick in picks if pick.local.type.is_component and can_hide(pick.local.type.kind)]


def _as_read_by(seat: int, label: Told) -> Hashable:
    return tuple(value if who >> seat & 1 else None for value, who in zip(label.values, label.audiences, strict=True))
