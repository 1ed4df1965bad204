"""The ways to lay out in registers where components are, and to find and move them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import NONE, Kind, Type, members, set_of, thing, things
from rulespec_interpreter.lowered import MoveAll, Register, Value
from rulespec_interpreter.lowering.code import WORD_BITS, Operand, lift

if TYPE_CHECKING:
    from rulespec_interpreter.lowering.storage import Storage

_FEW_PLACES = 8


def smallest_layout(kind: Kind) -> type[Components]:
    return PackedBags if suits_packing(kind) else Components


def lies_in_bags(kind: Kind) -> bool:
    """No place keeps an order, and none has more owners than there can be players."""
    return all(holder.shape != "pile" and holder.size <= limits.PLAYERS for holder in kind.holders)


def suits_packing(kind: Kind) -> bool:
    """Whether it is a large deck of few sorts, for which an entry for each component would be most of the state."""
    return lies_in_bags(kind) and len(kind.places) > _FEW_PLACES and kind.size > max(WORD_BITS, 2 * len(kind.sorts))


class Components:
    """Where the components of one kind are: a set for each place, and a chain from the top of each pile.

    The chain has all that lie in order. Those at its end that lie under the shuffled remainder are *buried*.
    """

    def __init__(self, storage: Storage, kind: Kind) -> None:
        self.storage = storage
        self.code = storage.code
        self.kind = kind
        places = kind.places
        self.limits = [holder.limit for holder, _ in places]
        self.piles = set_of(place for place, (holder, _) in enumerate(places) if holder.shape == "pile")
        self.where: Register | None = None
        self.buried: Register | None = None
        self.filled: Register | None = None  # the places that hold anything, so that empty spaces are found at once
        self._lay_out([holder.starts[owner] for holder, owner in places])

    def _lay_out(self, starts: list[int]) -> None:
        storage = self.storage
        kind = self.kind
        places = self.kind.places
        self.holds = storage.register(kind, f"{kind.name} places", 0, kind.everything, starts)
        if self.piles or len(places) > _FEW_PLACES:
            where = {component: place for place, held in enumerate(starts) for component in members(held)}
            self.where = storage.register(
                kind, f"{kind.name}.place", 0, len(places) - 1, [where[component] for component in range(kind.size)]
            )
        if self.where and any(
            holder.size > _FEW_PLACES and holder.owner and holder.owner.board for holder in kind.holders
        ):
            filled = set_of(place for place, held in enumerate(starts) if held)
            self.filled = storage.register(kind, f"{kind.name} filled places", 0, (1 << len(places)) - 1, [filled])
        if self.piles:
            tops = [NONE] * len(places)
            unders = [NONE] * kind.size
            for place in members(self.piles):
                for component in members(starts[place]):
                    unders[component] = tops[place]
                    tops[place] = component
            self.tops = storage.register(kind, f"{kind.name} tops", NONE, kind.size - 1, tops)
            self.unders = storage.register(kind, f"{kind.name}.under", NONE, kind.size - 1, unders)
        if any(holder.can_bury for holder in kind.holders):
            self.buried = storage.register(kind, f"buried {kind.plural}", 0, kind.everything, [0])

    def contents(self, place: Operand) -> Value:
        return self.storage.load(self.holds, place)

    def filled_owners(self, holder: Holder) -> Value:
        assert self.filled
        return self.code.shift(self.storage.load(self.filled), -holder.first_place, (1 << holder.size) - 1)

    def _set_contents(self, place: Value, held: Value, surely_filled: bool = False) -> None:
        code = self.code
        code.put(self.holds, held, place)
        if self.filled:
            filled = code.load(self.filled)
            bit = code.bit(place)
            is_filled = lift(1) if surely_filled else code.any(held)
            code.put(self.filled, code.select(is_filled, code.union(filled, bit), code.without(filled, bit)))

    def place_of(self, component: Value) -> Value:
        if self.where:
            return self.storage.load(self.where, component)
        found = lift(0)
        for place in range(1, self.holds.size):
            found = self.code.select(self.code.has(self.contents(place), component), place, found)
        return found

    def head(self, place: Value) -> Value:
        """The first of a pile's chain."""
        return self.storage.load(self.tops, place) if self.piles else lift(NONE)

    def next_in_chain(self, component: Value) -> Value:
        return self.storage.load(self.unders, component) if self.piles else lift(NONE)

    def _is_buried(self, component: Value) -> Value:
        return self.code.has(self.storage.load(self.buried), component) if self.buried else lift(0)

    def top(self, place: Value) -> Value:
        head = self.head(place)
        return self.code.select(self._is_buried(head), NONE, head)

    def under(self, component: Value) -> Value:
        code = self.code
        following = self.next_in_chain(component)
        is_beyond_the_shuffled = code.lt(self._is_buried(component), self._is_buried(following))
        return code.select(is_beyond_the_shuffled, NONE, following)

    def shuffled(self, place: Value) -> Value:
        return self.code.without(self.contents(place), self.ordered(place))

    def order_of(self, place: Value) -> Iterator[Value]:
        """Yields a pile's chain inside a loop, with NONE before the first that is buried."""
        code = self.code
        was_buried = code.variable(0, 0, 1) if self.buried else None
        with self.downward(self.head(place)) as component:
            if was_buried:
                with code.when(code.lt(code.load(was_buried), self._is_buried(component))):
                    code.put(was_buried, 1)
                    yield lift(NONE)
            yield component

    @contextmanager
    def downward(self, start: Value) -> Iterator[Value]:
        """Runs the body for a component, if there is one, and for each beneath it."""
        code = self.code
        cursor = code.variable(start, NONE, self.kind.size - 1)
        with code.loop():
            code.leave_if(code.eq(code.load(cursor), NONE))
            component = code.known(code.load(cursor), 0, self.kind.size - 1)
            code.put(cursor, self.next_in_chain(component))
            yield component

    def outside_slots(self) -> Value:
        """At least all that can share a place with another."""
        others = [place for place, (holder, _) in enumerate(self.kind.places) if holder.shape != "slot"]
        return (
            self.code.union_of(map(self.contents, others)) if len(others) <= _FEW_PLACES else lift(self.kind.everything)
        )

    def ordered(self, place: Value) -> Value:
        """Those that lie in order, over or under the shuffled remainder of a pile."""
        code = self.code
        if not self._may_be_pile(place):
            return lift(0)
        found = code.variable(0, 0, self.kind.everything)
        with self.downward(self.head(place)) as component:
            code.put(found, code.union(code.load(found), code.bit(component)))
        return code.load(found)

    def used_places(self) -> Value:
        """At least those that hold anything."""
        return self.code.load(self.filled) if self.filled else lift((1 << len(self.limits)) - 1)

    def holding_components(self) -> list[tuple[Register, Type]]:
        """The registers whose values are components, or sets of them."""
        chains = [self.tops, self.unders] if self.piles else []
        sets = [(register, things(self.kind)) for register in (self.holds, self.buried) if register]
        return [*sets, *((register, thing(self.kind)) for register in chains)]

    def by_component(self) -> list[Register]:
        """The registers that have an entry for each component."""
        return [*filter(None, [self.where]), *([self.unders] if self.piles else [])]

    def above(self, component: Value) -> Value:
        code = self.code
        found = code.variable(0, 0, self.kind.everything)
        place = self.place_of(component)
        with self.downward(self.head(place)) as higher:
            code.leave_if(code.eq(higher, component))
            code.put(found, code.union(code.load(found), code.bit(higher)))
        if not self.buried:
            return code.load(found)
        over_the_buried = code.union(code.load(found), self.shuffled(place))
        over_the_others = code.without(code.load(found), self.storage.load(self.buried))
        return code.select(self._is_buried(component), over_the_buried, over_the_others)

    def _may_be_pile(self, place: Value) -> bool:
        return bool(self.piles >> place.lo & ((2 << (place.hi - place.lo)) - 1))

    def move_one(self, component: Value, place: Value, at: Span, underneath: bool = False) -> None:
        if not self.where:
            self.move_all(self.code.bit(component), place, at)
            return
        self._relocate(component, place, underneath)
        self._require_room(place, at)

    def move_all(self, moving: Value, place: Value, at: Span, underneath: bool = False) -> None:
        code = self.code
        if not self.where:
            for source in range(self.holds.size):
                code.put(self.holds, code.without(self.contents(source), moving), source)
            code.put(self.holds, code.union(self.contents(place), moving), place)
        elif not self._may_be_pile(place):
            summary = None if self.piles else MoveAll(moving, place, self.holds, self.where, self.filled)
            with code.each(moving, summary) as component:
                self._relocate(component, place, underneath)
        else:
            waiting = code.variable(moving, 0, self.kind.everything)
            with code.loop():
                left = code.load(waiting)
                code.leave_if(code.eq(left, 0))
                component = self._next_to_move(left, underneath)
                code.put(waiting, code.without(left, code.bit(component)))
                self._relocate(component, place, underneath)
        self._require_room(place, at)

    def _next_to_move(self, waiting: Value, underneath: bool) -> Value:
        """To keep their order, components go on top of a pile lowest first, and under it highest first."""
        code = self.code
        some = code.lowest(waiting)
        chosen = code.variable(some, 0, self.kind.size - 1)
        with self.downward(self.head(self.place_of(some))) as component:
            code.put(chosen, code.select(code.has(waiting, component), component, code.load(chosen)))
            if underneath:
                code.leave_if(code.has(waiting, component))
        return code.load(chosen)

    def _relocate(self, component: Value, place: Value, underneath: bool) -> None:
        assert self.where
        code = self.code
        source = self.place_of(component)
        bit = self.code.bit(component)
        if self.piles:
            self._unlink(component, source)
        self._set_contents(source, code.without(self.contents(source), bit))
        if self.buried:
            self._unbury(bit)
            with code.when(code.any(code.both(self.contents(source), code.load(self.buried)))):
                self._unbury(code.select(code.any(self.shuffled(source)), 0, self.contents(source)))
        if self._may_be_pile(place):
            with code.when(code.has(self.piles, place)):
                if underneath:
                    self._link_at_bottom(component, place)
                else:
                    code.put(self.unders, self.head(place), component)
                    code.put(self.tops, component, place)
        self._set_contents(place, code.union(self.contents(place), bit), surely_filled=True)
        code.put(self.where, place, component)

    def _unbury(self, components: Value) -> None:
        if self.buried:
            self.code.put(self.buried, self.code.without(self.code.load(self.buried), components))

    def _unlink(self, component: Value, source: Value) -> None:
        code = self.code
        beneath = self.next_in_chain(component)
        top = self.head(source)
        on_top = code.eq(top, component)
        code.put(self.tops, code.select(on_top, beneath, top), source)
        with self.downward(code.select(on_top, NONE, top)) as higher:
            below = self.next_in_chain(higher)
            code.put(self.unders, code.select(code.eq(below, component), beneath, below), higher)
        code.put(self.unders, NONE, component)

    def _link_at_bottom(self, component: Value, place: Value) -> None:
        code = self.code
        if self.buried:
            with code.when(code.any(self.shuffled(place))):
                code.put(self.buried, code.union(code.load(self.buried), code.bit(component)))
        bottom = code.variable(NONE, NONE, self.kind.size - 1)
        with self.downward(self.head(place)) as lower:
            code.put(bottom, lower)
        lowest = code.load(bottom)
        with code.when(code.eq(lowest, NONE)):
            code.put(self.tops, component, place)
        with code.when(code.ne(lowest, NONE)):
            code.put(self.unders, component, code.max(lowest, 0))

    def _require_room(self, place: Value, at: Span) -> None:
        code = self.code
        fits = code.le(code.count(self.contents(place)), code.table(self.limits, place))
        code.require(fits, FaultSite(Trouble.FULL, at, kind=self.kind), place)

    def shuffle(self, place: Value) -> None:
        if self._may_be_pile(place):
            self._unbury(self.contents(place))
            with self.downward(self.head(place)) as component:
                self.code.put(self.unders, NONE, component)
            self.code.put(self.tops, NONE, place)

    def swap(self, one: Value, other: Value, at: Span) -> None:
        code = self.code
        held = (self.contents(one), self.contents(other))
        tops = (self.head(one), self.head(other))
        for place, source in ((one, 1), (other, 0)):
            self._set_contents(place, held[source])
            if self.piles:
                code.put(self.tops, tops[source], place)
        for place in (one, other):
            if self.where:
                with code.each(self.contents(place)) as component:
                    code.put(self.where, place, component)
            if self.piles:
                with code.when(code.negate(code.has(self.piles, place))), self.downward(self.head(place)) as component:
                    self._unbury(code.bit(component))
                    code.put(self.unders, NONE, component)
                    code.put(self.tops, NONE, place)
            self._require_room(place, at)


class PackedBags(Components):
    """Bags and slots, as a set for each binary digit of a place's number: those components whose place has it."""

    def _lay_out(self, starts: list[int]) -> None:
        digits = [
            sum(held for place, held in enumerate(starts) if place >> digit & 1)
            for digit in range((len(starts) - 1).bit_length())
        ]
        self.holds = self.storage.register(self.kind, f"{self.kind.name} place digits", 0, self.kind.everything, digits)

    def contents(self, place: Operand) -> Value:
        code = self.code
        found = lift(self.kind.everything)
        for digit in range(self.holds.size):
            inside = code.both(found, self.storage.load(self.holds, digit))
            outside = code.op("xor", (found, inside), 0, self.kind.everything)
            found = code.select(code.has(place, digit), inside, outside)
        return found

    def place_of(self, component: Value) -> Value:
        code = self.code
        digits = (code.has(self.storage.load(self.holds, digit), component) for digit in range(self.holds.size))
        place = code.union_of(code.shift(is_set, digit) for digit, is_set in enumerate(digits))
        return code.known(place, 0, len(self.limits) - 1)

    def move_all(self, moving: Value, place: Value, at: Span, underneath: bool = False) -> None:
        self._put(moving, place)
        self._require_room(place, at)

    def swap(self, one: Value, other: Value, at: Span) -> None:
        held = self.contents(one), self.contents(other)
        self._put(held[1], one)
        self._put(held[0], other)
        for place in (one, other):
            self._require_room(place, at)

    def _put(self, moving: Value, place: Value) -> None:
        code = self.code
        for digit in range(self.holds.size):
            with_them = code.union(code.load(self.holds, digit), moving)
            without_them = code.op("xor", (with_them, moving), 0, self.kind.everything)
            code.put(self.holds, code.select(code.has(place, digit), with_them, without_them), digit)
