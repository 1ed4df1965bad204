"""The choices of a decision, narrowed a step at a time: an action, a piece, where it goes, one more card."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from interpreter.expressions import Op
from interpreter.faults import Fault
from interpreter.graph import Action, Pick
from interpreter.things import Role, members
from rulespec.language.naming import place_name, spaced
from rulespec.state import Choice, State
from rulespec.table.reckoning import Reckoner, binding
from rulespec.table.saves import label_of

MOST_LISTED = 300
_MOST_SUBSETS_TRIED = 1_000


class _Entry(NamedTuple):
    """One choice. A subset stands in the key as (size, members), which is the order in which tickets run."""

    key: tuple[Any, ...]
    picks: tuple[int, ...]
    ticket: int


class _Catalogue:
    """The choices in order of their keys, each looked at only when a search comes upon it."""

    def __init__(self, state: State, tickets: Sequence[int] | None) -> None:
        offer = state.game.machine.offer(state.record)
        assert offer
        self.state, self.actions, self.reckoner = state, offer.actions, Reckoner(state)
        self._positions = {action.label: position for position, action in enumerate(self.actions)}
        self._tickets = range(len(state.choices())) if tickets is None else sorted(tickets)
        self._entries: dict[int, _Entry] = {}
        self.spans = list(self.split(range(len(self._tickets)), 0))

    def sort(self, span: range) -> None:
        self._entries |= dict(zip(span, sorted(self[index] for index in span), strict=True))

    def _entry(self, ticket: int) -> _Entry:
        try:
            told = self.state.game.machine.label(self.state.record, ticket)
        except Fault as fault:
            raise self.state.game.error(fault) from None
        position = self._positions[told.tell]
        picked = zip(self.actions[position].picks, told.picks, strict=True)
        key = ((value.bit_count(), value) if pick.sizes else value for pick, value in picked)
        return _Entry((position, *key), told.picks, ticket)

    def __getitem__(self, index: int) -> _Entry:
        if index not in self._entries:
            self._entries[index] = self._entry(self._tickets[index])
        return self._entries[index]

    def having(self, span: range, part: int, value: Any) -> range:
        def key(index: int) -> Any:
            return self[index].key[part]

        return span[bisect_left(span, value, key=key) : bisect_right(span, value, key=key)]

    def split(self, span: range, part: int) -> Iterator[range]:
        """The stretches that agree in one part of their keys."""
        while span:
            size = bisect_right(span, self[span[0]].key[part], key=lambda index: self[index].key[part])
            yield span[:size]
            span = span[size:]


@dataclass(frozen=True)
class _Run:
    """The choices of one action that agree in their first `made` picks. `held` is a subset picked in part."""

    action: Action
    span: range
    made: int = 0
    held: int = 0

    @property
    def pick(self) -> Pick | None:
        return self.action.picks[self.made] if self.made < len(self.action.picks) else None


def _is_a_step(picks: list[Pick]) -> bool:
    """Tickets run in the order of the picks, except that a last step from cell to cell is numbered by direction."""
    kinds = {pick.local.type.kind for pick in picks if not pick.sizes}
    if len(picks) != 2 or len(kinds) != 1 or not all(kind and kind.board for kind in kinds):
        return False
    return not any(pick.sizes for pick in picks) and all(part.op is not Op.SLIDE for part in picks[1].among.walk())


class Option(NamedTuple):
    """`targets` are the ids of what stands for it in the scene."""

    text: str
    then: Menu
    targets: tuple[str, ...] = ()


class Menu:
    def __init__(self, catalogue: _Catalogue, runs: list[_Run], picked: tuple[str, ...] = ()) -> None:
        self._catalogue, self._runs, self.picked = catalogue, runs, picked
        self.state = catalogue.state

    @classmethod
    def of(cls, state: State, among: Sequence[Choice] | None = None) -> Menu:
        catalogue = _Catalogue(state, None if among is None else [choice.ticket for choice in among])
        return cls(catalogue, [_Run(catalogue.actions[catalogue[span[0]].key[0]], span) for span in catalogue.spans])

    @property
    def size(self) -> int:
        """How many choices are left, at most."""
        return sum(len(run.span) for run in self._runs)

    @property
    def has_subsets(self) -> bool:
        return any(pick.sizes for run in self._runs for pick in run.action.picks)

    @property
    def is_gathering(self) -> bool:
        """Whether the next things to pick are members of a subset."""
        return any(run.pick and run.pick.sizes for run in self._runs)

    @property
    def is_midway(self) -> bool:
        return any(run.held for run in self._runs)

    @property
    def choice(self) -> Choice | None:
        """The choice, once all its picks have been made and no other is left."""
        return self.choices()[0] if self.size == 1 and self._runs[0].pick is None else None

    @property
    def offered(self) -> list[Action]:
        return [run.action for run in self._runs]

    def choices(self) -> list[Choice]:
        """All that are left, for a menu that is small and not midway through a subset."""
        every = self.state.choices()
        return [every[self._catalogue[index].ticket] for run in self._runs for index in run.span]

    def _narrowed(self, runs: list[_Run], text: str) -> Menu:
        return Menu(self._catalogue, runs, (*self.picked, text) if text else self.picked)

    @cached_property
    def whole(self) -> list[Option]:
        """Each choice that is left, by its label."""
        for run in self._runs:
            self._catalogue.sort(run.span)
        runs = [
            _Run(run.action, range(index, index + 1), len(run.action.picks)) for run in self._runs for index in run.span
        ]
        menus = [self._narrowed([run], "") for run in runs]
        return [Option(label_of(menu.choices()[0]), menu) for menu in menus]

    @cached_property
    def actions(self) -> list[Option]:
        return [Option(name, self._narrowed([run], name)) for run in self._runs for name in [spaced(run.action.name)]]

    @cached_property
    def finishes(self) -> list[Option]:
        """The ways on that pick nothing more: a choice that is complete, or a subset that is large enough."""
        found = []
        for run in self._runs:
            if ended := run if run.pick is None else self._closed(run):
                then = self._narrowed([ended], "")
                found.append(Option(label_of(then.choice) if then.choice else "that is all", then))
        return found

    @cached_property
    def things(self) -> list[Option]:
        """What can be picked next, whatever the action. Copies that lie together count as one."""
        reckoner, stores = self._catalogue.reckoner, self.state.game.viewer.stores
        groups: dict[Any, tuple[str, tuple[str, ...], dict[Action, _Run]]] = {}
        for run in self._runs:
            for value, following in self._next(run):
                assert run.pick
                local = run.pick.local
                type = local.type.member if local.type.is_set else local.type
                text, targets, kind = reckoner.name(type, value), reckoner.targets(local, value), type.kind
                text += reckoner.aside(type, value)
                is_alike = False
                if kind and kind.role is Role.COMPONENT and kind.has_copies and kind.holders and targets:
                    place = reckoner.place(type, value) or 0
                    holder = kind.places[place][0]
                    is_alike = holder.shape != "pile" and not any(store.owner is kind for store in stores)
                    if holder.owner and holder.owner.board:
                        text = f"{text} in {place_name(kind, place)}"
                group = groups.setdefault(targets if is_alike else (kind, value), (text, targets, {}))
                group[2].setdefault(run.action, following)
        return [
            Option(text, self._narrowed([*runs.values()], text), targets) for text, targets, runs in groups.values()
        ]

    @property
    def wanted(self) -> str:
        """What to pick next, in the rules' words: `2 spaces`, `the card`."""
        return " or ".join(dict.fromkeys(self._wanted_by(run) for run in self._runs if run.pick))

    def _wanted_by(self, run: _Run) -> str:
        assert run.pick
        kind = run.pick.local.type.kind
        noun, name = spaced(kind.name) if kind else "number", spaced(run.pick.local.name)
        if not run.pick.sizes:
            return f"the {name if len(name) > 2 else noun}"
        least, most = (max(size - run.held.bit_count(), 0) for size in self._sizes(run))
        amount = f"{most}" if least == most else f"{least} to {most}" if least else f"up to {most}"
        nouns = noun if most == 1 else spaced(kind.plural) if kind else "numbers"
        return f"{amount} {'more ' if run.held else ''}{nouns}"

    def _sizes(self, run: _Run) -> tuple[int, int]:
        return self._catalogue[run.span[0]].key[run.made + 1][0], self._catalogue[run.span[-1]].key[run.made + 1][0]

    def _closed(self, run: _Run) -> _Run | None:
        if run.pick is None or not run.pick.sizes:
            return None
        span = self._catalogue.having(run.span, run.made + 1, (run.held.bit_count(), run.held))
        return _Run(run.action, span, run.made + 1) if span else None

    def _next(self, run: _Run) -> Iterator[tuple[int, _Run]]:
        catalogue, pick = self._catalogue, run.pick
        if pick and not pick.sizes:
            if _is_a_step(run.action.picks[run.made :]):
                catalogue.sort(run.span)
            for span in catalogue.split(run.span, run.made + 1):
                yield catalogue[span[0]].picks[run.made], _Run(run.action, span, run.made + 1)
        elif pick:
            if len(run.span) <= _MOST_SUBSETS_TRIED:
                subsets = {catalogue[index].picks[run.made] for index in run.span}
                possible = [subset for subset in subsets if subset & run.held == run.held]
            else:
                earlier = binding(run.action.picks[: run.made], catalogue[run.span[0]].picks)
                possible = [catalogue.reckoner.value(pick.among, earlier) or 0]
            most = self._sizes(run)[1]
            for bit in members(reduce(or_, possible, 0) & ~run.held if run.held.bit_count() < most else 0):
                grown = replace(run, held=run.held | 1 << bit)
                is_full = grown.held.bit_count() == most or not any(
                    subset != grown.held and subset >> bit & 1 for subset in possible
                )
                if following := self._closed(grown) if is_full else grown:
                    yield catalogue.reckoner.members(pick.local.type, 1 << bit)[0], following
