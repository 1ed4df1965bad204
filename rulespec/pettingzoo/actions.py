"""Spells each choice in a small, fixed vocabulary, so that an action number always means the same.

One number for every possible choice would not do: picking any 4 of 52 cards is already 270,725 of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from interpreter.graph import Tell, blanks
from interpreter.machine import Told
from interpreter.things import NONE, Form, Kind, Type, members
from rulespec.game import Game
from rulespec.language.naming import spaced
from rulespec.state import Choice, State

Spelling = tuple[int, ...]

_DONE, _NONE, _MINUS, _ZERO = range(4)
_COMMON = ["done", "none", "minus", *"0123456789"]


class Vocabulary:
    """A choice is spelt as its action, and then the values in its label, as far as the chooser may know them."""

    def __init__(self, game: Game) -> None:
        self.names = list(_COMMON)
        self._floor = game.machine.program.floor
        self._actions: dict[Tell, int] = {}
        self._kinds: dict[Kind, int] = {}
        numbers: dict[str, int] = {}
        for offer in game.rules.graph.offers():
            for action in offer.actions if offer.actor else ():
                name = (
                    f"{spaced(offer.name)}: {spaced(action.name)}" if offer.name != action.name else spaced(offer.name)
                )
                if name not in numbers:
                    numbers[name] = self._add([name])
                self._actions[action.label] = numbers[name]
                for blank in blanks(action.label.text):
                    if (kind := blank.type.kind) and kind not in self._kinds and blank.type.form is not Form.PLACE:
                        self._kinds[kind] = self._add([f"{spaced(kind.name)} {thing}" for thing in kind.names])

    def _add(self, names: list[str]) -> int:
        self.names += names
        return len(self.names) - len(names)

    def spell(self, state: State) -> dict[Spelling, Choice]:
        """No spelling is the start of another."""
        seat, spelt, copies = state.actor, {}, Counter[Spelling]()
        assert seat is not None
        for choice in state.choices():
            words = tuple(self._words(state.game.machine.label(state.record, choice.ticket), seat))
            copies[words] += 1
            # Choices with the same label are told apart by a count, as in `pawn (2)`.
            spelt[(*words, *_digits(copies[words]))] = choice
        return spelt

    def _words(self, told: Told, seat: int) -> Iterator[int]:
        yield self._actions[told.tell]
        for blank, value, audience in zip(blanks(told.tell.text), told.values, told.audiences, strict=True):
            yield from self._value(blank.type, value) if audience >> seat & 1 else [_NONE]

    def _value(self, type: Type, value: int) -> Iterator[int]:
        if type.form is Form.NUMBERS:
            yield from (word for bit in members(value) for word in _digits(bit + self._floor))
            yield _DONE
        elif type.form is Form.SET:
            yield from sorted(word for one in members(value) for word in self._value(type.member, one))
            yield _DONE
        elif type.form is Form.THING:
            yield _NONE if value == NONE else self._kinds[type.of] + type.of.first_copies[value]
        else:
            yield from _digits(value)


def _digits(number: int) -> list[int]:
    return [*(_MINUS if digit == "-" else _ZERO + int(digit) for digit in str(number)), _DONE]


class Decision:
    """A choice being made a word at a time. Words that leave no option are skipped."""

    def __init__(self, choices: dict[Spelling, Choice]) -> None:
        self._choices, self._position = choices, 0
        self.said: list[int] = []
        if len(choices) > 1:
            self._skip_forced_words()

    def allowed(self) -> set[int]:
        return {spelling[self._position] for spelling in self._choices}

    def say(self, word: int) -> Choice | None:
        """The choice, once only one is left."""
        self._choices = {words: choice for words, choice in self._choices.items() if words[self._position] == word}
        if len(self._choices) == 1:
            return next(iter(self._choices.values()))
        self._skip_forced_words()
        return None

    def _skip_forced_words(self) -> None:
        while len(allowed := self.allowed()) == 1:
            self.said += allowed
            self._position += 1
