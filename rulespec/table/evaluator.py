"""Works out expressions of the rules in one position, for the seat that decides there."""

from __future__ import annotations

from functools import lru_cache

from rulespec.interface.state import State
from rulespec.interface.views import Held
from rulespec.language.naming import name_value
from rulespec.table.scene import number_id, piece_id, thing_id
from rulespec_interpreter.graph.expressions import Expr, Local, place_of, use
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.nodes import Action, Offer
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import Kind, Role, Type, members

Bound = tuple[tuple[Local, int], ...]


def offer_at(state: State) -> Offer:
    """Of a game that is not over."""
    offer = state.game.machine.offer(state.record)
    assert offer
    return offer


def tickets_by_action(state: State) -> dict[Action, range]:
    return dict(zip(offer_at(state).actions, state.game.machine.spans(state.record), strict=True))


def copies_of(kind: Kind, thing: int) -> list[int]:
    """Itself included."""
    return list(members(next(sort for sort in kind.sorts if sort >> thing & 1))) if kind.has_copies else [thing]


@lru_cache(maxsize=16)
def _whereabouts(type: Type) -> tuple[Expr, Local]:
    """Always the same expression, so that it is compiled once."""
    subject = Local("", type)
    return place_of(use(subject)), subject


class SeatEvaluator:
    def __init__(self, state: State) -> None:
        assert state.actor is not None
        self.state = state
        self.seat = state.actor
        self.machine = state.game.machine
        self.view = state.view(self.seat)

    def value(self, expr: Expr, bound: Bound = ()) -> int | None:
        """None where the expression has no value, as when it reads a field of `none`."""
        try:
            return self.machine.value(expr, self.state.record, dict(bound))
        except Fault:
            return None

    def known(self, expr: Expr, bound: Bound = ()) -> int | None:
        """The value, if the seat can see all that it depends on."""
        audience = self.state.game.viewer.audience(expr, *(local for local, _ in bound))
        return self.value(expr, bound) if not audience or (self.value(audience, bound) or 0) >> self.seat & 1 else None

    def members(self, type: Type, bits: int) -> list[int]:
        return type.members(bits, self.machine.program.floor)

    def name(self, type: Type, value: int) -> str:
        return name_value(type, value, self.machine.program.floor)

    def face_value(self, type: Type, thing: int) -> str:
        """What a thing with one number of its own shows, as a die does its face."""
        stores = [store for store in self.machine.graph.stores if type.kind and store.owner is type.kind]
        if len(stores) != 1 or type.of.role not in (Role.VALUE, Role.COMPONENT) or not isinstance(stores[0], Variable):
            return ""
        seen = self.view.seen(stores[0])[thing]
        return f" ({stores[0].name}: {self.name(stores[0].type, seen)})" if isinstance(seen, int) else ""

    def place(self, type: Type, component: int) -> int | None:
        """Where a component is, if the seat sees it there."""
        kind = type.of
        seen = [
            place
            for place, (holder, owner) in enumerate(kind.places)
            if isinstance(held := self.view.seen(holder)[owner], Held)
            and kind.first_copies[component] in (held.components or ())
        ]
        if kind.has_copies and seen:
            whereabouts, subject = _whereabouts(type)
            place = self.value(whereabouts, ((subject, component),))
            return place if place in seen else None
        return seen[0] if seen else None

    def targets(self, local: Local, value: int) -> tuple[str, ...]:
        """The ids in a scene of what stands for one picked thing or number."""
        type = local.type.member if local.type.is_set else local.type
        if type.kind is None:
            lines = (
                thing_id(kind, cell)
                for kind in self.machine.graph.kinds
                if kind.board and local.name in kind.attributes
                for cell, number in enumerate(kind.attributes[local.name].values)
                if number == value
            )
            return (number_id(value, self.seat), *lines)
        if type.kind.role is not Role.COMPONENT:
            return (thing_id(type.kind, value),)
        place = self.place(type, value)
        if place is None:
            return () if type.kind.holders else (thing_id(type.kind, value),)
        return (piece_id(type.kind, value, place),)
