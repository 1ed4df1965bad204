"""Spells each choice in a small, fixed vocabulary, so that an action number always means the same.

One number for every possible choice would not do: picking any 4 of 52 cards is already 270,725 of them.
"""

from __future__ import annotations

from collections import Counter

from rulespec.interface.game import Game
from rulespec.interface.narrowing import ChoiceRange, runs_of
from rulespec.interface.state import Choice, State
from rulespec.language.naming import spaced
from rulespec_interpreter.graph.nodes import Action
from rulespec_interpreter.graph.things import Kind

Spelling = tuple[int, ...]

_DONE, _MINUS, _ZERO = range(3)
_COMMON = ["done", "minus", *"0123456789"]


class Vocabulary:
    """There is a word for each action, and for each thing that can be picked."""

    def __init__(self, game: Game) -> None:
        self.names = list(_COMMON)
        self.actions: dict[Action, int] = {}
        self._kinds: dict[Kind, int] = {}
        numbers: dict[str, int] = {}
        for offer in game.rules.graph.offers():
            for action in offer.actions if offer.actor else ():
                name = ": ".join(map(spaced, dict.fromkeys([offer.name, action.name])))
                if name not in numbers:
                    numbers[name] = self._add([name])
                self.actions[action] = numbers[name]
                for pick in action.picks:
                    if (kind := pick.local.type.kind) and kind not in self._kinds:
                        self._kinds[kind] = self._add([f"{spaced(kind.name)} {thing}" for thing in kind.names])

    def _add(self, names: list[str]) -> int:
        self.names += names
        return len(self.names) - len(names)

    def spell(self, kind: Kind | None, values: list[int]) -> dict[Spelling, int]:
        """No spelling is the start of another. Copies of a component are told apart by a count."""
        if kind is None:
            return {_digits(value): value for value in values}
        start = self._kinds[kind]
        if not kind.has_copies:
            return {(start + value,): value for value in values}
        spelt = {}
        copies = Counter[int]()
        for value in values:
            copies[word := start + kind.first_copies[value]] += 1
            spelt[word, *_digits(copies[word])] = value
        return spelt


def _digits(number: int) -> Spelling:
    return *(_MINUS if digit == "-" else _ZERO + int(digit) for digit in str(number)), _DONE


class Decision:
    """A choice being made a word at a time: its action, and then each pick. Words that leave no option are skipped."""

    def __init__(self, vocabulary: Vocabulary, state: State) -> None:
        self._vocabulary = vocabulary
        self._run: ChoiceRange | None = None
        self.said: list[int] = []
        # What is left to say of the action or pick in hand: for a run that is known, or for a value to pick.
        self._ways: dict[Spelling, ChoiceRange | int] = {
            (vocabulary.actions[run.action],): run for run in runs_of(state)
        }
        self.allowed = {spelling[0] for spelling in self._ways}
        if len(state.choices()) > 1 and len(self.allowed) == 1:
            self.say(*self.allowed)

    def say(self, word: int) -> Choice | None:
        """The choice, once only one is left."""
        self.said.append(word)
        self._ways = {spelling[1:]: way for spelling, way in self._ways.items() if spelling[0] == word}
        if () in self._ways:
            way = self._ways[()]
            run = self._run = way if isinstance(way, ChoiceRange) else self._run and self._run.picking(way)
            assert run
            if len(run.span) == 1:
                return run.choices()[0]
            assert run.pick
            self._ways = {**self._vocabulary.spell(run.pick.local.type.kind, run.values())}
            if closed := run.closed():
                self._ways[_DONE,] = closed
        self.allowed = {spelling[0] for spelling in self._ways}
        return self.say(*self.allowed) if len(self.allowed) == 1 else None
