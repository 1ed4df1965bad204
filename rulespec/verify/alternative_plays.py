"""Finds an alternative to a play of a game: one that differs from it, but that one seat cannot tell from it."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from time import process_time

from rulespec.errors import RulesError
from rulespec.interface.game import Game
from rulespec.interface.narration import Step, opening, step
from rulespec.interface.state import Choice, State
from rulespec_interpreter.graph.span import Span

_MOST_SEARCHED = 300
_GUESSES = 6
_EFFORT = 1500  # moves that are played or compared, for one game
_SECONDS = 1.0  # of processor time, which only games with very costly moves reach
_LONGEST_PLAY = 150
_SAMPLED_MOVES = 600
_FORKS = 12


@dataclass(frozen=True, eq=False)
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
        if move is None:
            break
        moves.append(move)
        state = move.after
    return moves


def sampled_plays(game: Game, dice: random.Random, wants_more: Callable[[], bool]) -> Iterator[list[Ply]]:
    """A short sample of random plays."""
    effort = 0
    while effort < _SAMPLED_MOVES and wants_more():
        moves = random_play(game, dice, _LONGEST_PLAY)
        effort += len(moves) + 1
        yield moves


def alternative_play(
    moves: list[Ply], fork: int, seat: int, appearance: Appearance, dice: random.Random
) -> Iterator[Ply]:
    """Makes another choice at `fork`, and follows the later moves while they can be made to appear the same."""
    state = moves[fork].before
    displaced = list[str]()
    for number, move in enumerate(moves[fork:]):
        label = str(move.choice)
        wanted = appearance(move)
        guesses = _guesses(state, dice) if state.actor != seat else []
        if number:
            # A card that was dealt early in place of another is best made up for with that other.
            guesses = [*_labelled(state, [label, *displaced] if guesses else [label], move.choice.ticket), *guesses]
        tried = (_made(state, choice) for choice in guesses if choice != move.choice or number)
        alike = next((one for one in tried if one and appearance(one) == wanted), None)
        if alike is None:
            return
        if str(alike.choice) != label:
            displaced.append(label)
        state = alike.after
        yield alike


class AlternativeSearch:
    """A short, seeded search."""

    def __init__(self, game: Game, briefly: bool) -> None:
        self._game = game
        self._dice = random.Random(1)
        self._effort_left = _EFFORT // 3 if briefly else _EFFORT
        self._deadline = process_time() + _SECONDS

    @property
    def _may_go_on(self) -> bool:
        return self._effort_left > 0 and process_time() < self._deadline

    def plays_reaching(
        self, span_of: Callable[[Ply], Span | None], wanted: Collection[Span]
    ) -> Iterator[tuple[Span, list[Ply]]]:
        """Plays whose last move is at one of the spans, for as long as any is still wanted."""
        while wanted and self._may_go_on:
            moves = random_play(self._game, self._dice, _LONGEST_PLAY)
            self._effort_left -= len(moves) // 4 + 1
            reached: dict[Span, list[int]] = {}
            for number, move in enumerate(moves):
                if at := span_of(move):
                    reached.setdefault(at, []).append(number)
            for at, numbers in reached.items():
                # Short plays are the cheapest to find an alternative to.
                yield at, moves[: min(self._dice.choices(numbers, k=2)) + 1]

    def last_moves(
        self, moves: list[Ply], seat: int, appearance: Appearance, last_appearance: Appearance | None = None
    ) -> Iterator[Ply]:
        """The last move of each of some alternatives to a play. Less may be asked of how that one appears."""
        forks = [number for number, move in enumerate(moves) if move.before.actor != seat]
        appearance = cache(appearance)  # each fork compares with the same moves
        for fork in self._dice.sample(forks, min(len(forks), _FORKS)):
            others: list[Ply] = []

            def counted(move: Ply) -> Hashable:
                self._effort_left -= 1
                is_last = fork + len(others) == len(moves) - 1
                return last_appearance(move) if is_last and last_appearance else appearance(move)

            for other in alternative_play(moves, fork, seat, counted, self._dice) if self._may_go_on else ():
                others.append(other)
            if len(others) == len(moves) - fork:
                yield others[-1]


def _guesses(state: State, dice: random.Random) -> list[Choice]:
    numbers = _choices(state)
    return [state.choices()[number] for number in dice.sample(numbers, min(len(numbers), _GUESSES))]


def _labelled(state: State, labels: list[str], ticket: int) -> list[Choice]:
    numbers = _choices(state)
    near = numbers if len(numbers) <= _MOST_SEARCHED else numbers[ticket : ticket + 1]
    found = {str(choice): choice for choice in (state.choices()[number] for number in near)}
    return [found[label] for label in labels if label in found]
