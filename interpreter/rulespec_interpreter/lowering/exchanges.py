"""Lowers an exchange of two things that can be hidden, with which a bot loses track of them."""

from __future__ import annotations

from rulespec_interpreter.graph.nodes import Graph
from rulespec_interpreter.graph.span import NOWHERE
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import Kind, set_of
from rulespec_interpreter.lowered import Statement, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.values import Values
from rulespec_interpreter.secrecy.audiences import can_hide

PARTNERS = 1 << 20  # an exchange is numbered `thing * PARTNERS + partner`, and the partner is counted going round


def _groups(graph: Graph) -> list[Kind | Variable]:
    """Components are exchanged with others of their kind, and values with others of their entry."""
    variables = (one for one in graph.stores if isinstance(one, Variable) and one.seen_by and one.size > 1)
    return [*filter(can_hide, graph.kinds), *variables]


def exchangeable(graph: Graph) -> int:
    """How many things there are to exchange."""
    return sum(group.size for group in _groups(graph))


def exchange(lowering: Lowering) -> list[Statement]:
    """Code that makes the exchange whose number is its argument. It faults where a place has no room for that."""
    code, values = lowering.code, lowering.values
    with values.asking() as body:
        number = code.op("argument", (), 0, exchangeable(lowering.graph) * PARTNERS)
        thing = code.div(number, lift(PARTNERS))
        partner = code.mod(number, lift(PARTNERS))
        first = 0
        for group in _groups(lowering.graph):
            with code.when(code.both(code.le(first, thing), code.lt(thing, first + group.size))):
                one = code.known(code.sub(thing, first), 0, group.size - 1)
                other = code.mod(partner, lift(group.size))
                if isinstance(group, Kind):
                    _exchange_components(values, group, one, other)
                else:
                    _exchange_values(values, group, one, other)
            first += group.size
    return body


def _exchange_values(values: Values, variable: Variable, one: Value, other: Value) -> None:
    stored = values.storage.variables[variable]
    first, second = stored.read(one), stored.read(other)
    stored.write(one, second)
    stored.write(other, first)


def _exchange_components(values: Values, kind: Kind, one: Value, other: Value) -> None:
    code = values.code
    components = values.storage.components[kind]
    here = components.place_of(one)
    there = components.place_of(other)
    slots = set_of(place for place, (holder, _) in enumerate(kind.places) if holder.shape == "slot")
    is_in_a_slot = code.has(slots, here)
    is_other_in_a_slot = code.has(slots, there)
    are_both_in_slots = code.both(is_in_a_slot, is_other_in_a_slot)
    with code.when(are_both_in_slots):
        components.swap(here, there, NOWHERE)
    with code.when(code.negate(are_both_in_slots)):
        # A slot must be emptied before it is filled.
        leaving = code.select(is_in_a_slot, one, other)
        entering = code.select(is_in_a_slot, other, one)
        components.move_one(leaving, code.select(is_in_a_slot, there, here), NOWHERE)
        components.move_one(entering, code.select(is_in_a_slot, here, there), NOWHERE)
