"""The choices of a decision, narrowed a step at a time: an action, a piece, where it goes, one more card."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from rulespec.interface.labels import numbered
from rulespec.interface.narrowing import ChoiceRange, runs_of
from rulespec.interface.state import Choice, State
from rulespec.language.naming import place_name, spaced, with_article
from rulespec.table.evaluator import Bound, SeatEvaluator
from rulespec.table.saves import label_of
from rulespec.table.scene import place_id
from rulespec_interpreter.graph.expressions import Local, Op
from rulespec_interpreter.graph.nodes import Action, Move, Pick
from rulespec_interpreter.graph.things import NONE, Kind, thing

MOST_LISTED = 300
_MOST_ALTERNATIVES = 2


class MenuItem(NamedTuple):
    """`targets` are the ids of what stands for it in the scene."""

    text: str
    then: Menu
    targets: tuple[str, ...] = ()


class Menu:
    """`action` is set once one has been chosen by name, and `on_offer` are the actions of the whole decision."""

    def __init__(self, evaluator: SeatEvaluator, runs: list[ChoiceRange], picked: tuple[str, ...] = ()) -> None:
        self._evaluator = evaluator
        self._runs = runs
        self.picked = picked
        self.state = evaluator.state
        self.action: Action | None = None
        self.on_offer = self.offered

    @classmethod
    def of(cls, state: State, among: Sequence[Choice] | None = None, picked: tuple[str, ...] = ()) -> Menu:
        return cls(SeatEvaluator(state), runs_of(state, among), picked)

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
        return bool(self.held)

    @property
    def held(self) -> int:
        """The members so far of a subset that is being picked."""
        return max(run.held for run in self._runs)

    @cached_property
    def made(self) -> Bound:
        """The picks that are complete."""
        run = min(self._runs, key=lambda run: run.made)
        (first,) = replace(run, span=run.span[:1]).choices()
        picked = [pick.local for pick in run.action.picks[: run.made]]
        return tuple(zip(picked, first.picks, strict=False))

    @cached_property
    def choice(self) -> Choice | None:
        """The choice, once all its picks have been made and no other is left."""
        return self.choices()[0] if self.size == 1 and self._runs[0].pick is None else None

    @property
    def offered(self) -> list[Action]:
        return [run.action for run in self._runs]

    def next_picks(self, action: Action) -> list[int]:
        return [value for run in self._runs if run.action is action for value in run.values(is_exact=False)]

    def choices(self) -> list[Choice]:
        """All that are left, for a menu that is small and not midway through a subset."""
        return [choice for run in self._runs for choice in run.choices()]

    def _narrowed(self, runs: list[ChoiceRange], text: str, action: Action | None = None) -> Menu:
        menu = Menu(self._evaluator, runs, (*self.picked, text) if text else self.picked)
        menu.action = action or self.action
        menu.on_offer = self.on_offer
        return menu

    @cached_property
    def whole(self) -> list[MenuItem]:
        """Each choice that is left, by its label."""
        menus = [self._narrowed([one], "") for run in self._runs for one in run.each()]
        return [MenuItem(label_of(menu.choices()[0]), menu) for menu in menus]

    @cached_property
    def distinct(self) -> list[MenuItem]:
        """As `whole`, but choices that differ only in which of some copies they take count as one."""
        firsts: dict[Hashable, MenuItem] = {}
        for option in self.whole:
            (run,) = option.then._runs
            (choice,) = option.then.choices()
            picked = (
                tuple(sorted(self._identity(pick, one) for one in self._members(pick, value)))
                for pick, value in zip(run.action.picks, choice.picks, strict=True)
            )
            firsts.setdefault((run.action, *picked), option)
        texts = numbered([option.text for option in firsts.values()])  # a vast decision leaves that undone
        return [option._replace(text=text) for option, text in zip(firsts.values(), texts, strict=True)]

    def _members(self, pick: Pick, value: int) -> list[int]:
        return self._evaluator.members(pick.local.type, value) if pick.sizes else [value]

    def _identity(self, pick: Pick, value: int) -> tuple[int, int]:
        """Where the rules offer every copy, the same for those that lie together in no order."""
        if pick in self._evaluator.machine.lowering.equal_copies.merges:
            return value, NONE
        kind = pick.local.type.kind
        place = self._place(pick.local, value)
        if kind is None or place is None or kind.places[place][0].shape == "pile":
            return value, NONE
        is_plain = not any(store.owner is kind for store in self.state.game.viewer.stores)
        return (kind.first_copies[value], place) if is_plain else (value, NONE)

    def _place(self, local: Local, value: int) -> int | None:
        """Where one of several copies is seen to lie."""
        kind = local.type.kind
        return self._evaluator.place(thing(kind), value) if kind and kind.has_copies and kind.holders else None

    @cached_property
    def actions(self) -> list[MenuItem]:
        named = ((spaced(run.action.name), run) for run in self._runs)
        return [MenuItem(name, self._narrowed([run], name, run.action)) for name, run in named]

    @cached_property
    def destination(self) -> tuple[str, ...]:
        """The id of the place that a complete choice takes a picked piece to, from a board."""
        if self.choice is None:
            return ()
        for move in self._runs[0].action.then.effects:
            if isinstance(move, Move) and move.what.op is Op.LOCAL and move.what.data in dict(self.made):
                type = move.what.type
                origin = None if type.is_set else self._evaluator.place(type, dict(self.made)[move.what.data])
                place = self._evaluator.known(move.place, self.made)
                if origin is not None and place is not None and _is_on_a_board(type.of, origin):
                    return () if _is_on_a_board(type.of, place) else (place_id(type.of, place),)
        return ()

    @cached_property
    def finishes(self) -> list[MenuItem]:
        """The ways on that pick nothing more: a choice that is complete, or a subset that is large enough."""
        found = []
        for run in self._runs:
            if ended := run if run.pick is None else run.closed():
                then = self._narrowed([ended], "")
                found.append(MenuItem(label_of(then.choice) if then.choice else "that is all", then))
        return found

    @cached_property
    def things(self) -> list[MenuItem]:
        """What can be picked next, whatever the action. Copies that lie together count as one."""
        evaluator = self._evaluator
        groups: dict[Any, tuple[str, tuple[str, ...], dict[Action, ChoiceRange]]] = {}
        for run in self._runs:
            for value in run.values(is_exact=False):
                if not (following := run.picking(value, is_exact=False)):
                    continue
                assert run.pick
                local = run.pick.local
                type = local.type.member if local.type.is_set else local.type
                text = evaluator.name(type, value)
                targets = evaluator.targets(local, value)
                kind = type.kind
                text += evaluator.face_value(type, value)
                if kind and (place := self._place(local, value)) is not None:
                    text += f" in {place_name(kind, place)}" if _is_on_a_board(kind, place) else ""
                group = groups.setdefault((kind, self._identity(run.pick, value)), (text, targets, {}))
                group[2].setdefault(run.action, following)
        return [
            MenuItem(text, self._narrowed([*runs.values()], text), targets) for text, targets, runs in groups.values()
        ]

    @property
    def wanted(self) -> str:
        """What to pick next, in the rules' words: `2 spaces`, `a card`. Empty if it depends much on the action."""
        wanted = dict.fromkeys(self._wanted_by(run) for run in self._runs if run.pick)
        return " or ".join(wanted) if len(wanted) <= _MOST_ALTERNATIVES else ""

    def _wanted_by(self, run: ChoiceRange) -> str:
        assert run.pick
        kind = run.pick.local.type.kind
        noun = spaced(kind.name) if kind else "number"
        name = spaced(run.pick.local.name)
        if not run.pick.sizes:
            return f"the {name}" if len(name) > 2 and name != noun else with_article(noun)
        least, most = (max(size - run.held.bit_count(), 0) for size in run.sizes)
        amount = f"{most}" if least == most else f"{least} to {most}" if least else f"up to {most}"
        nouns = noun if most == 1 else spaced(kind.plural) if kind else "numbers"
        return f"{amount} {'more ' if run.held else ''}{nouns}"


def _is_on_a_board(kind: Kind, place: int) -> bool:
    owner = kind.places[place][0].owner
    return bool(owner and owner.board)
