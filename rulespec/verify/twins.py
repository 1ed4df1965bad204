"""Finds twins: two plays of a game that differ, but that one seat cannot tell apart."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from rulespec.errors import RulesError
from rulespec.game import Game
from rulespec.narration import Step, opening, step
from rulespec.state import Choice, State

_MOST_SEARCHED = 300
_GUESSES = 6


@dataclass(frozen=True)
class Ply:
    before: State
    choice: Choice
    step: Step
    after: State


Appearance = Callable[[Ply], Hashable]


def _made(state: State, choice: Choice) -> Ply | None:
    done = step(state, choice)
    return Ply(state, choice, done, done.state) if done.state else None


def _choices(state: State) -> range:
    try:
        return range(len(state.choices()))
    except RulesError:
        return range(0)


def random_play(game: Game, dice: random.Random, most_moves: int) -> list[Ply]:
    """It stops short of any fault."""
    moves: list[Ply] = []
    state = opening(game).state
    while state and len(moves) < most_moves and (numbers := _choices(state)):
        move = _made(state, state.choices()[dice.choice(numbers)])
        moves += [move] if move else []
        state = move.after if move else None
    return moves


def twin(moves: list[Ply], fork: int, seat: int, appearance: Appearance, dice: random.Random) -> Iterator[Ply]:
    """Makes another choice at `fork`, and follows the later moves while they can be made to appear the same."""
    state, displaced = moves[fork].before, list[str]()
    for number, move in enumerate(moves[fork:]):
        label, wanted = str(move.choice), appearance(move)
        guesses = _guesses(state, dice) if state.actor != seat else []
        if number:
            # A card that was dealt early in place of another is best made up for with that other.
            guesses = [*_labelled(state, [label, *displaced * bool(guesses)], move.choice.ticket), *guesses]
        tried = (_made(state, choice) for choice in guesses if choice != move.choice or number)
        alike = next((one for one in tried if one and appearance(one) == wanted), None)
        if alike is None:
            return
        displaced += [label] * (str(alike.choice) != label)
        state = alike.after
        yield alike


def _guesses(state: State, dice: random.Random) -> list[Choice]:
    numbers = _choices(state)
    return [state.choices()[number] for number in dice.sample(numbers, min(len(numbers), _GUESSES))]


def _labelled(state: State, labels: list[str], ticket: int) -> list[Choice]:
    numbers = _choices(state)
    near = numbers if len(numbers) <= _MOST_SEARCHED else numbers[ticket : ticket + 1]
    found = {str(choice): choice for choice in (state.choices()[number] for number in near)}
    return [found[label] for label in labels if label in found]
