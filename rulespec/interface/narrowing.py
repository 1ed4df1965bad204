"""Narrows a decision one pick at a time, without listing its choices."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from rulespec.interface.state import Choice, State
from rulespec_interpreter.graph.nodes import Action, Pick

_MOST_SUBSETS_TRIED = 1_000


class _KeyedChoice(NamedTuple):
    """One choice. A subset stands in the key as (size, members), which is the order in which tickets run."""

    key: tuple[Any, ...]
    picks: tuple[int, ...]
    ticket: int


class _SortedChoices:
    """Some choices of one action in order of their keys, each looked at only when a search comes upon it."""

    def __init__(self, state: State, action: Action, tickets: Sequence[int], is_whole: bool) -> None:
        self.state = state
        self.action = action
        self.tickets = tickets
        self.is_whole = is_whole
        self._entries: dict[int, _KeyedChoice] = {}
        self._sorted: set[range] = set()

    def __getitem__(self, index: int) -> _KeyedChoice:
        if index not in self._entries:
            picks = self.state.choices()[self.tickets[index]].picks
            picked = zip(self.action.picks, picks, strict=True)
            key = tuple((value.bit_count(), value) if pick.sizes else value for pick, value in picked)
            self._entries[index] = _KeyedChoice(key, picks, self.tickets[index])
        return self._entries[index]

    def sort(self, span: range) -> None:
        if span not in self._sorted:
            self._entries |= dict(zip(span, sorted(self[index] for index in span), strict=True))
            self._sorted.add(span)

    def having(self, span: range, part: int, value: Any) -> range:
        def key(index: int) -> Any:
            return self[index].key[part]

        return span[bisect_left(span, value, key=key) : bisect_right(span, value, key=key)]


def runs_of(state: State, among: Sequence[Choice] | None = None) -> list[ChoiceRange]:
    """One for each action that has any of these choices, or any at all."""
    offer = state.game.machine.offer(state.record)
    runs = []
    assert offer
    state.choices()  # raises a fault in the decision, with its words
    for action, span in zip(offer.actions, state.game.machine.spans(state.record), strict=True):
        tickets = span if among is None else sorted(choice.ticket for choice in among if choice.ticket in span)
        if tickets:
            runs.append(ChoiceRange(_SortedChoices(state, action, tickets, among is None), range(len(tickets))))
    return runs


@dataclass(frozen=True)
class ChoiceRange:
    """The choices of one action that agree in their first `made` picks. `held` is a subset picked in part."""

    _sorted_choices: _SortedChoices
    span: range
    made: int = 0
    held: int = 0

    @property
    def action(self) -> Action:
        return self._sorted_choices.action

    @property
    def pick(self) -> Pick | None:
        return self.action.picks[self.made] if self.made < len(self.action.picks) else None

    @property
    def sizes(self) -> tuple[int, int]:
        """Of the smallest and the largest subset that can be picked next."""
        return self._sorted_choices[self.span[0]].key[self.made][0], self._sorted_choices[self.span[-1]].key[self.made][
            0
        ]

    def choices(self) -> list[Choice]:
        every = self._sorted_choices.state.choices()
        return [every[self._sorted_choices[index].ticket] for index in self.span]

    def each(self) -> list[ChoiceRange]:
        """A complete run for each choice."""
        self._sorted_choices.sort(self.span)
        return [
            ChoiceRange(self._sorted_choices, range(index, index + 1), len(self.action.picks)) for index in self.span
        ]

    def closed(self) -> ChoiceRange | None:
        """With the subset as it is held, if that can be picked."""
        if self.pick is None or not self.pick.sizes:
            return None
        span = self._sorted_choices.having(self.span, self.made, (self.held.bit_count(), self.held))
        return ChoiceRange(self._sorted_choices, span, self.made + 1) if span else None

    def values(self, is_exact: bool = True) -> list[int]:
        """What can be picked next, or added to the subset. Unless `is_exact`, some of many may lead nowhere."""
        sorted_choices, pick = self._sorted_choices, self.pick
        if pick is None:
            return []
        if pick.sizes:
            bits = reduce(or_, self._subsets(is_exact), 0) & ~self.held if self.held.bit_count() < self.sizes[1] else 0
            bits = self._distinct(bits)
        elif self._is_free:
            bits = self._distinct(self._among)
        else:
            self._put_in_order()
            values = []
            span = self.span
            while span:
                values.append(sorted_choices[span[0]].picks[self.made])
                span = span[len(sorted_choices.having(span, self.made, values[-1])) :]
            return values
        return pick.among.type.members(bits, self._floor)

    def picking(self, value: int, is_exact: bool = True) -> ChoiceRange | None:
        """With one of the `values`. A subset is closed once it can take no more."""
        assert self.pick
        if not self.pick.sizes and self.made + 1 == len(self.action.picks) and self._is_free and self._is_in_order:
            earlier = (self._distinct(self._among) & self._bit(value) - 1).bit_count()
            return ChoiceRange(self._sorted_choices, self.span[earlier : earlier + 1], self.made + 1)
        if not self.pick.sizes:
            self._put_in_order()
            return ChoiceRange(
                self._sorted_choices, self._sorted_choices.having(self.span, self.made, value), self.made + 1
            )
        grown = replace(self, held=self.held | self._bit(value))
        return grown if grown.values(is_exact) else grown.closed()

    @property
    def _floor(self) -> int:
        return self._sorted_choices.state.game.machine.program.floor

    def _bit(self, value: int) -> int:
        """As a member of the next pick's set."""
        assert self.pick
        return 1 << value - self.pick.among.type.lowest(self._floor)

    @cached_property
    def _is_free(self) -> bool:
        """Whether anything in the next pick's set leads to a choice."""
        pick, *later = self.action.picks[self.made :]
        is_needed = any(pick.local in expr.free for one in later for expr in one.inputs())
        return self._sorted_choices.is_whole and not pick.condition and not is_needed

    @cached_property
    def _among(self) -> int:
        assert self.pick
        state = self._sorted_choices.state
        made = self._sorted_choices[self.span[0]].picks[: self.made]
        bound = {pick.local: value for pick, value in zip(self.action.picks, made, strict=False)}
        return state.game.machine.value(self.pick.among, state.record, bound)

    def _distinct(self, among: int) -> int:
        """Of equal copies, only the first can be picked next."""
        state = self._sorted_choices.state
        made = self._sorted_choices[self.span[0]].picks[: self.made]
        return state.game.machine.distinct(state.record, self.action, made, among)

    def _subsets(self, is_exact: bool) -> list[int]:
        """Those that have all that is held, or else one set with all their members."""
        if self._is_free or (len(self.span) > _MOST_SUBSETS_TRIED and not is_exact):
            return [self._among]
        subsets = (self._sorted_choices[index].picks[self.made] for index in self.span)
        return [subset for subset in subsets if subset & self.held == self.held]

    @property
    def _is_in_order(self) -> bool:
        """Whether the tickets run in the order of the next pick's values."""
        assert self.pick
        machine = self._sorted_choices.state.game.machine
        merge = machine.lowering.equal_copies.merges.get(self.pick)
        return self.pick not in machine.program.numbered_by_offset and not (merge and merge.runs_by_place)

    def _put_in_order(self) -> None:
        if not self._is_in_order:
            self._sorted_choices.sort(self.span)
