"""Proves that a game must end, and within how many turns, from measures that run down.

Among stations that can all reach one another, a measure never rises. It is bounded, so in endless play it would come to
rest, and the steps on which it must fall would be taken no more. The same is then said of the cycles that remain.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from rulespec_interpreter.induction.block_order import components
from rulespec_interpreter.induction.formulas import Formula
from rulespec_interpreter.induction.goals import Arrival, Goal
from rulespec_interpreter.induction.stations import START, Station
from rulespec_interpreter.lowered import ENDED

_MOST_MEASURES = 6  # one beneath another
_MOST_TRIES = 3  # for each
_MOST_TURNS_A_UNIT = 16
_MOST_DOUBLINGS = 10

Link = tuple[Station, Station]
Changes = Callable[[Link, Formula], tuple[list[int], list[int]]]  # in each sample, the value before and after


class _Descent(NamedTuple):
    """Why play cannot stay among some stations."""

    goals: list[Goal]
    measures: list[Formula]


class Termination(NamedTuple):
    goals: list[Goal]
    most_turns: int | None


class TerminationProver:
    """`proves` may be wrong, as long as the goals that come of it are rechecked."""

    def __init__(
        self,
        links: Sequence[Link],
        measures: Callable[[list[Station]], list[Formula]],
        changes: Changes,
        proves: Callable[[Goal], bool],
    ) -> None:
        self._links = links
        self._measures = measures
        self._changes = cache(changes)
        self._proves = cache(proves)

    def termination(self) -> Termination | None:
        goals: list[Goal] = []
        potentials: dict[Station, Formula] = {}
        is_bounded = True
        for cycle in _cycles(self._links):
            samples = {link: list(range(len(self._changes(link, 0)[0]))) for link in cycle}
            if (descent := self._run_down(samples, [])) is None:
                return None
            goals += descent.goals
            potential = self._potential(cycle, descent.measures)
            is_bounded &= potential is not None
            potentials |= {source: potential or 0 for source, _ in cycle}
        bound = self._bound(potentials) if is_bounded else None
        return Termination([*goals, *bound.goals], bound.most_turns) if bound else Termination(goals, None)

    def _run_down(self, samples: Mapping[Link, list[int]], at_rest: list[Formula]) -> _Descent | None:
        """`samples` has, for each link of a cycle, those in which the measures so far stay as they are."""
        if len(at_rest) == _MOST_MEASURES:
            return None
        for measure in self._likeliest(samples)[:_MOST_TRIES]:
            descent = _Descent([], [measure])
            level = {}
            for link, numbers in samples.items():
                before, after = self._changes(link, measure)
                resting = [number for number in numbers if before[number] == after[number]]
                falls, never_rises = (Arrival(*link, _unless_moved(at_rest, op, measure)) for op in ("lt", "le"))
                if not resting and self._proves(falls):
                    descent.goals.append(falls)
                elif self._proves(never_rises):
                    descent.goals.append(never_rises)
                    level[link] = resting
                else:
                    break
            else:
                for cycle in _cycles(list(level)):
                    if (inner := self._run_down({one: level[one] for one in cycle}, [*at_rest, measure])) is None:
                        return None
                    descent.goals.extend(inner.goals)
                    descent.measures.extend(inner.measures)
                return descent
        return None

    def _likeliest(self, samples: Mapping[Link, list[int]]) -> list[Formula]:
        """The measures that never rise in the samples; first those that always fall on most links."""
        scores = {}
        for measure in self._measures(list(dict.fromkeys(source for source, _ in samples))):
            falls = []
            for link, numbers in samples.items():
                before, after = self._changes(link, measure)
                falls.append([before[number] - after[number] for number in numbers])
            if min(min(some, default=0) for some in falls) >= 0 and any(map(any, falls)):
                scores[measure] = (
                    sum(bool(some) and all(some) for some in falls),
                    sum(sum(map(bool, one)) for one in falls),
                )
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _potential(self, cycle: list[Link], measures: list[Formula]) -> Formula | None:
        """A number that pays for each turn by falling, over any way round the cycle."""
        for potential in _potentials(measures):
            costs = {link: self._sampled_cost(link, potential, potential) for link in cycle}
            if all(_longest(source, costs) is not None for source in dict(cycle)):
                return potential
        return None

    def _sampled_cost(self, link: Link, before: Formula, after: Formula) -> int | None:
        turns = zip(*self._changes(link, "turns"), strict=True)
        values = zip(turns, self._changes(link, before)[0], self._changes(link, after)[1], strict=True)
        return max((later - earlier + new - old for (earlier, later), old, new in values), default=None)

    def _bound(self, potentials: Mapping[Station, Formula]) -> Termination | None:
        """The cost of a step is its turns and the rise in potential. Over a whole game, the rises cancel."""
        goals: list[Goal] = []
        costs: dict[Link, int | None] = {}
        for link in self._links:
            before, after = (potentials.get(station, 0) for station in link)
            cost = ("sub", ("add", ("turns",), after), ("was", before))
            seen = self._sampled_cost(link, before, after)
            if seen is None and self._proves(Arrival(*link, 0)):
                goals.append(Arrival(*link, 0))
                continue
            costs[link] = most = self._least(seen or 0, lambda most: Arrival(*link, ("le", cost, most)))
            if most is None:
                return None
            goals.append(Arrival(*link, ("le", cost, most)))
        longest = _longest(START, costs)
        return Termination(goals, longest[ENDED]) if longest and ENDED in longest else None

    def _least(self, start: int, goal: Callable[[int], Goal]) -> int | None:
        """The least number from the start on, for which the goal is proved."""
        too_low = start - 1
        for enough in (start + (1 << doubling) - 1 for doubling in range(_MOST_DOUBLINGS)):
            if self._proves(goal(enough)):
                while (middle := (too_low + enough) // 2) > too_low:
                    if self._proves(goal(middle)):
                        enough = middle
                    else:
                        too_low = middle
                return enough
            too_low = enough
        return None


def _unless_moved(at_rest: list[Formula], op: str, measure: Formula) -> Formula:
    return ("any", *[("ne", one, ("was", one)) for one in at_rest], (op, measure, ("was", measure)))


def _potentials(measures: list[Formula]) -> Iterator[Formula]:
    first, *others = measures
    yield 0
    for factor in range(1, _MOST_TURNS_A_UNIT + 1):
        yield ("mul", factor, first)
        yield from (("add", ("mul", factor, first), other) for other in others)


def _cycles(links: Sequence[Link]) -> list[list[Link]]:
    """The links within each group of stations that can all reach one another."""
    stations = list(dict.fromkeys(source for source, _ in links))
    onward = {station: [target for source, target in links if source == station] for station in stations}
    groups = [[link for link in links if set(link) <= set(group)] for group in components(stations, onward)]
    return [group for group in groups if group]


def _longest(start: Station, costs: Mapping[Link, int | None]) -> dict[Station, int] | None:
    """The greatest cost of a way to each station, unless some cycle costs more than nothing."""
    found = {start: 0}
    for _ in range(len(costs) + 1):
        settled = dict(found)
        for (source, target), cost in costs.items():
            if cost is not None and source in found:
                found[target] = max(found.get(target, found[source] + cost), found[source] + cost)
        if found == settled:
            return found
    return None
