"""The theorems about components, which hold in every game because of how `lowering/component_layouts.py` moves them.

They are all that a proof assumes of a state. The tests prove them from the lowered code of small games, and nothing is
proved of a game in which a sampled state breaks one.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulespec_interpreter.graph.expressions import Op
from rulespec_interpreter.graph.nodes import Effect, Graph, Shuffle, Swap
from rulespec_interpreter.graph.things import NONE, members
from rulespec_interpreter.induction.formulas import Formula, folded
from rulespec_interpreter.induction.stations import Stations
from rulespec_interpreter.lowered import Value
from rulespec_interpreter.lowering.component_layouts import Components, PackedBags

_MOST_PLACES = 130
_MOST_CHAINED = 16  # components, for saying anything of the whole of each pile
_MOST_MASKS = 6


class ComponentTheorems:
    """Of one kind. `contents` has the set in each place, unless the layout is too large or is not one that is known."""

    def __init__(self, components: Components, stations: Stations, values: list[Value], graph: Graph) -> None:
        self.kind = components.kind
        self._components = components
        self._names = stations.names
        self.contents = self._contents() if len(self.kind.places) <= _MOST_PLACES else []
        counted = [value.args[0].args for value in values if value.op == "count" and value.args[0].op == "and"]
        masks = [mask.lo for bits, mask in counted if mask.is_const and bits.data is components.holds]
        self.counted_masks = list(dict.fromkeys(masks))[:_MOST_MASKS]
        stations.counted_masks[components.holds] = self.counted_masks
        self._keeps_order = not any(self._loosens(effect) for node in graph.nodes() for effect in node.effects)
        self._piles = list(members(components.piles)) if self.contents else []

    def _loosens(self, effect: Effect) -> bool:
        """Whether it may leave components in a pile that are not in its chain."""
        if isinstance(effect, Swap) and effect.one.type.kind is self.kind:
            shapes = {place.data.shape if place.op is Op.PLACE else None for place in (effect.one, effect.other)}
            return None in shapes or len(shapes) > 1
        return isinstance(effect, Shuffle) and effect.place.type.kind is self.kind

    def _contents(self) -> list[Formula]:
        cells = self._names[self._components.holds]
        if type(self._components) is not PackedBags:
            return [*cells] if type(self._components) is Components else []
        contents = []
        for place in range(len(self.kind.places)):
            inside: Formula = self.kind.everything
            for digit, cell in enumerate(cells):
                inside = ("and" if place >> digit & 1 else "without", inside, cell)
            contents.append(inside)
        return contents

    def tops(self) -> list[Formula]:
        return [self._names[self._components.tops][pile] for pile in self._piles]

    def totals(self) -> Iterator[Formula]:
        """Each component is in one place, so the counts add up, also among any group that the rules count."""
        for mask in (self.kind.everything, *self.counted_masks) if self.contents else ():
            yield ("eq", ("sum", *[("count", ("and", place, mask)) for place in self.contents]), mask.bit_count())

    def placement(self) -> Iterator[Formula]:
        """Each component is in one place, and the registers that repeat where it is say the same."""
        components, contents = self._components, self.contents
        if not contents:
            return
        yield ("eq", folded("or", contents), self.kind.everything)
        yield _apart(contents)
        if components.filled:
            yield ("eq", self._names[components.filled][0], ("gather", *contents))
        if components.where:
            for place, held in enumerate(contents):
                yield ("eq", held, ("gather", *[("eq", cell, place) for cell in self._names[components.where]]))

    def chains(self) -> Iterator[Formula]:
        """Only a pile has a chain. It hangs from the top, stays inside the pile, and comes to no component twice."""
        if not self._piles or not self._components.where:
            return
        tops = self._names[self._components.tops]
        unders = self._names[self._components.unders]
        for place, top in enumerate(tops):
            yield ("within", ("bit", top), self.contents[place]) if place in self._piles else ("eq", top, NONE)
        if self._keeps_order:
            yield from self._all_in_order()
        if self.kind.size > _MOST_CHAINED:
            return
        where = self._names[self._components.where]
        for one, under in enumerate(unders):
            is_beside = ("all", ("has", self._components.piles, where[one]), ("eq", ("at", under, *where), where[one]))
            yield ("any", ("eq", under, NONE), ("all", is_beside, ("has", folded("or", self._links()), one)))
        yield _apart(self._links())
        ends: list[Formula] = [*unders]
        for _ in range(self.kind.size - 1):
            ends = [("at", end, *unders, NONE) for end in ends]
        yield from (("eq", end, NONE) for end in ends)

    def guesses(self) -> Iterator[Formula]:
        """No theorems: a pile may be shuffled, and a rule that overfills a place is at fault."""
        for holder in self.kind.holders if self.contents else ():
            if holder.limit < self.kind.size:
                places = self.contents[holder.first_place : holder.first_place + holder.size]
                yield ("all", *[("le", ("count", place), holder.limit) for place in places])
        if self._piles and not self._keeps_order:
            yield from self._all_in_order()

    def _all_in_order(self) -> Iterator[Formula]:
        tops = self._names[self._components.tops]
        yield ("all", *[("eq", ("eq", tops[pile], NONE), ("eq", self.contents[pile], 0)) for pile in self._piles])
        if self.kind.size <= _MOST_CHAINED:
            yield ("within", folded("or", [self.contents[pile] for pile in self._piles]), folded("or", self._links()))

    def _links(self) -> list[Formula]:
        tops = self._names[self._components.tops]
        return [("bit", cell) for cell in (*self._names[self._components.unders], *[tops[at] for at in self._piles])]


def _apart(sets: list[Formula]) -> Formula:
    return ("all", 1, *[("eq", ("and", folded("or", sets[:end]), sets[end]), 0) for end in range(1, len(sets))])
