"""Numbers that may run down as a game goes on, and what they do in sampled steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

from rulespec_interpreter.graph.nodes import Offer
from rulespec_interpreter.graph.things import Kind, set_of
from rulespec_interpreter.induction.formulas import Formula, columns, folded
from rulespec_interpreter.induction.guessing import Guesser
from rulespec_interpreter.induction.sampling import Transitions, spread
from rulespec_interpreter.induction.stations import Station
from rulespec_interpreter.induction.termination import Link
from rulespec_interpreter.induction.vocabulary import Vocabulary
from rulespec_interpreter.lowered import ENDED

_SAMPLES = 150  # of each link
_FEW_HOLDERS = 8


class RankingFunctions:
    def __init__(self, guesser: Guesser, real: Transitions) -> None:
        self._guesser = guesser
        self._stations = guesser.stations
        self._real = real
        self._columns = cache(self._columns_of)

    def among(self, stations: list[Station]) -> list[Formula]:
        numbers = dict.fromkeys(one for station in stations for one in _numbers(self._guesser.vocabulary(station)))
        measures = [signed for number in numbers for signed in (number, ("sub", 0, number))]
        node = self._stations.program.pauses[stations[0]] if len(stations) == 1 and stations[0] > ENDED else None
        if node and isinstance(node.exit, Offer) and len(node.exit.actions) > 1:
            measures += [("offered", action) for action in range(len(node.exit.actions))]  # no two passes in a row
        return measures

    def changes(self, link: Link, measure: Formula) -> tuple[list[int], list[int]]:
        before, after = self._columns(link)
        return before(measure), after(measure)

    def _columns_of(self, link: Link) -> list[Callable[[Formula], list[int]]]:
        steps = spread(self._real.get(link, []), _SAMPLES)
        size = self._stations.size
        ends = ([one.before for one in steps], [one.after for one in steps])
        padded = [[(*state, *[0] * (size - len(state))) for state in states] for states in ends]
        return [columns(states, self._stations.slot, self._guesser.probes.value) for states in padded]


def _numbers(vocabulary: Vocabulary) -> Iterator[Formula]:
    """The broadest come first, as they give the closest bounds."""
    totals = [(kind, ("sum", *[("count", place) for place in places])) for kind, _, places in vocabulary.holders]
    yield from (total for _, total in totals)
    if len(totals) <= _FEW_HOLDERS:
        yield from (("add", a, b) for (kind, a), (other, b) in combinations(totals, 2) if kind is other)
    yield from (("count", folded("or", planes)) for _, planes in vocabulary.planes)
    if vocabulary.blanks:
        yield ("sum", *[("count", row) for row in vocabulary.blanks])
    yield from (("sum", *entries) for _, entries in vocabulary.arrays)
    yield from (("count", bits) for sets in vocabulary.sets.values() for bits in sets)
    yield from vocabulary.scalars
    for owner, planes in vocabulary.planes:
        yield from (distance for plane in planes for distance in _distances(owner, plane))


def _distances(owner: Kind | None, cells: Formula) -> Iterator[Formula]:
    """How far some pieces still are from each edge of the board, in all."""
    for places in zip(*owner.board.spots, strict=True) if owner and owner.board else ():
        lines = [set_of(cell for cell, place in enumerate(places) if place == line) for line in range(max(places) + 1)]
        for ordered in (lines, lines[::-1]):
            yield ("sum", *[("mul", far, ("count", ("and", cells, line))) for far, line in enumerate(ordered)])
