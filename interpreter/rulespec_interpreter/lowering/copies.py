"""Lowers the choice of one copy to stand for all that are equal to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack

from rulespec_interpreter.analysis.identities import Reference
from rulespec_interpreter.graph.expressions import Local, as_set, use
from rulespec_interpreter.graph.nodes import Node, Offer, Pick
from rulespec_interpreter.graph.things import NONE, Kind
from rulespec_interpreter.lowered import Emit, Statement, Value
from rulespec_interpreter.lowering.code import Code, lift
from rulespec_interpreter.lowering.component_layouts import Components
from rulespec_interpreter.lowering.equal_copies import EqualCopies, Merge
from rulespec_interpreter.lowering.values import Values


def first_of_each_sort(code: Code, kind: Kind, copies: Value) -> Value:
    """Subtracts 1 from the bits of every sort at once. Its top bit is set first, so that none borrows from the next."""
    possible = [sort for sort in kind.sorts if sort & copies.mask]
    bottoms = sum(sort & -sort for sort in possible)
    tops = sum(1 << sort.bit_length() - 1 for sort in possible)
    lessened = code.op("sub", (code.union(copies, tops), lift(bottoms)), 0, sum(possible))
    return code.without(copies, lessened)


def held_by(values: Values, references: Iterable[Reference]) -> Iterator[Value]:
    """Yields the set that each holds; for a variable, inside a loop over its owners."""
    code = values.code
    for reference in references:
        if isinstance(reference, Local):
            yield values.value(as_set(use(reference)))
            continue
        with code.counting(reference.size) as owner:
            value = values.storage.variables[reference].read(owner)
            yield value if reference.type.is_set else code.bit(value)


def held_alike(code: Code, copies: Value, held: Iterable[Value]) -> Value:
    """Some of the copies, unless there are none: all that are in the same of the held sets, the earliest first."""
    group = code.variable(copies, 0, copies.mask)
    for one in held:
        inside = code.both(code.load(group), one)
        code.put(group, code.select(code.any(inside), inside, code.load(group)))
    return code.load(group)


def distinct(values: Values, kind: Kind, merge: Merge, among: Value) -> Value:
    """The first of each group of equal copies."""
    code = values.code
    if not among.hi:
        return among
    if not merge.by_place and not merge.by_references:
        return _firsts(values, kind, merge, among)
    crowded = code.both(among, values.storage.components[kind].outside_slots()) if merge.by_place else among
    found = code.variable(code.without(among, crowded), 0, among.mask)
    waiting = code.variable(crowded, 0, among.mask)
    with code.loop():
        left = code.load(waiting)
        code.leave_if(code.eq(left, 0))
        together = left
        ordered = lift(0)
        if merge.by_place:
            components = values.storage.components[kind]
            place = components.place_of(code.lowest(left))
            together = code.both(left, components.contents(place))
            ordered = code.both(together, components.ordered(place))
        group = held_alike(code, code.without(together, ordered), held_by(values, merge.by_references))
        code.put(found, code.union_of([code.load(found), ordered, _firsts(values, kind, merge, group)]))
        code.put(waiting, code.without(left, code.union(group, ordered)))
    return code.load(found)


def find_by_place(
    components: Components, among: Value, ticket: Value, tickets_of: Callable[[Value], Value]
) -> tuple[Value, Value]:
    """The member that has a ticket, where they take theirs from place to place, and which of its own that is.

    In a pile, those that are shuffled come first, and then the rest from the top down.
    """
    code = components.code
    used = components.used_places()
    left = code.variable(ticket, 0, ticket.hi)
    places = code.variable(used, 0, used.mask)
    here = code.variable(0, 0, among.mask)
    in_pile = code.variable(NONE, NONE, components.kind.size - 1 if components.piles else NONE)

    def enter_place() -> None:
        coming = code.load(places)
        place = code.lowest(coming)
        code.put(places, code.rest(coming))
        lying = code.both(among, components.contents(place))
        with code.when(code.any(lying) if components.piles else lift(1)):
            code.put(here, code.without(lying, components.ordered(place)))
            code.put(in_pile, components.head(place))

    with code.loop():
        with code.loop():
            code.leave_if(code.any(code.load(here)))
            copy = code.load(in_pile)
            with code.when(code.ne(copy, NONE)):
                code.put(here, code.both(among, code.bit(copy)))
                code.put(in_pile, components.next_in_chain(code.max(copy, 0)))
            with code.when(code.eq(copy, NONE)):
                enter_place()
        members = code.load(here)
        tickets = tickets_of(code.lowest(members))
        code.leave_if(code.lt(code.load(left), tickets))
        code.put(left, code.sub(code.load(left), tickets))
        code.put(here, code.rest(members))
    return code.lowest(code.both(code.load(here), among.mask)), code.load(left)


def offered_question(values: Values, found: EqualCopies, node: Node, pick: Pick | None) -> list[Statement]:
    """Code that emits some copies, and the distinct ones among them.

    For a player's pick, the arguments are those copies and the earlier picks. For chance, there are none.
    """
    code = values.code
    assert isinstance(node.exit, Offer)
    with values.asking() as body, ExitStack() as bindings:
        if pick is None:
            (pick,) = node.exit.actions[0].picks
            merge = found.outcomes[node]
            among = values.value(pick.among)
        else:
            picks = next(one.picks for one in node.exit.actions if pick in one.picks)
            merge = found.merges[pick]
            among = code.op("argument", (), 0, pick.local.type.of.everything, data=0)
            for position, earlier in enumerate(picks[: picks.index(pick)], 1):
                argument = code.op("argument", (), *values.ranges.span(earlier.local), data=position)
                bindings.enter_context(values.binding(earlier.local, argument))
        code.emit(Emit(0, (among, distinct(values, pick.local.type.of, merge, among))))
    return body


def _firsts(values: Values, kind: Kind, merge: Merge, group: Value) -> Value:
    code, in_sight = values.code, merge.in_sight
    if in_sight is None:
        return first_of_each_sort(code, kind, group)

    def if_seen() -> Value:
        assert in_sight.subject
        with values.binding(in_sight.subject, code.lowest(group)):
            return code.select(values.value(in_sight.body), first_of_each_sort(code, kind, group), group)

    return code.either(code.any(group), if_seen, lambda: 0)
