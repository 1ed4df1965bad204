"""Shortens a way to a fault that sampling found."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rulespec_interpreter.backends.native.intrinsics import below, copy
from rulespec_interpreter.backends.native.kernels import Entry, Flags, Shared, Words, kernel
from rulespec_interpreter.search.moves import CHOICES, CHOSEN, GAME_OVER, MoveGenerator

_TRIES_A_STEP = 400  # without a gain, for each step of the way
_ODDS_AGAINST = 3  # one try in so many cuts nothing, and one cut in so many also changes a choice
# Lengths and choices are drawn below a random power of two, so that small ones are likelier.
_SHORTEST_CUT_BOUND, _CUT_SCALES = 4, 6
_CHOICE_SCALES = 6


def keys_along(moves: MoveGenerator, way: list[int]) -> list[Words]:
    keys = [moves.root]
    report = moves.new_report()
    for choice in way:
        keys.append(moves.after(keys[-1], choice, report)[0])
    return keys


def without_cycles(moves: MoveGenerator, way: list[int]) -> list[int]:
    """The way, less every stretch that comes back to where it began. It must not end in a fault."""
    keys = [key.tobytes() for key in keys_along(moves, way)]
    last_visit = {key: step for step, key in enumerate(keys)}
    direct = []
    step = last_visit[keys[0]]
    while step < len(way):
        direct.append(way[step])
        step = last_visit[keys[step + 1]]
    return direct


class _Shrinker(Shared):
    move: Entry
    report: Words
    words: int
    random: Words
    is_wanted: Flags  # by fault
    way: Words
    length: int
    keys: Words  # before each step of the way
    trial: Words
    trial_keys: Words

    def __init__(self, moves: MoveGenerator, way: list[int], faults: Iterable[int]) -> None:
        super().__init__()
        self.move = moves.code
        self.report = moves.new_report()
        self.words = moves.layout.words
        self.random = np.zeros(1, np.int64)
        self.is_wanted = np.zeros(len(moves.program.faults), np.int8)
        self.is_wanted[list(faults)] = 1
        self.way = np.array([*way, 0])  # a fault can come one step after the last choice
        self.length = len(way)
        self.keys = np.tile(moves.root, len(way) + 2)
        self.trial = self.way.copy()
        self.trial_keys = self.keys.copy()


def shrunk(moves: MoveGenerator, way: list[int], faults: Iterable[int], seconds: float) -> tuple[list[int], int]:
    """A way to one of the faults that is no longer than this one, and which fault that is."""
    if way:
        way = [*without_cycles(moves, way[:-1]), way[-1]]
    shrinker = _Shrinker(moves, way, faults)
    with shrinker.halting_after(seconds):
        fault = _shrink(shrinker)
    return shrinker.way[: shrinker.length].tolist(), fault


@kernel
def _try(shrinker: _Shrinker, start: int) -> int:
    """Plays the trial from a step on. If that gives a wanted fault soon enough, it becomes the way. Else gives -1."""
    words = shrinker.words
    keys = shrinker.trial_keys
    trial = shrinker.trial
    copy(keys[start * words :], shrinker.keys[start * words :], words)
    for step in range(start, shrinker.length + 1):
        actor = shrinker.move(keys[step * words :], keys[(step + 1) * words :], trial[step], shrinker.report)
        trial[step] = shrinker.report[CHOSEN]
        if actor > GAME_OVER:
            continue
        length = step + (shrinker.report[CHOICES] > 0)
        if actor == GAME_OVER or not shrinker.is_wanted[-1 - actor] or length > shrinker.length:
            break
        copy(shrinker.way[start:], trial[start:], length - start)
        copy(shrinker.keys[start * words :], keys[start * words :], (step + 1 - start) * words)
        shrinker.length = length
        return int(-1 - actor)
    return -1


@kernel
def _mutate(shrinker: _Shrinker, start: int) -> int:
    """Makes the trial from the way: cuts out a stretch, changes a choice, or both."""
    length, random = shrinker.length, shrinker.random
    cut = 0
    if below(random, _ODDS_AGAINST):
        longest = min(length - start, _SHORTEST_CUT_BOUND << below(random, _CUT_SCALES))
        cut = 1 + below(random, longest)
    for step in range(start, length + 1):
        shrinker.trial[step] = shrinker.way[min(step + cut, length)]
    if not cut or not below(random, _ODDS_AGAINST):
        shrinker.trial[start] = below(random, 2 << below(random, _CHOICE_SCALES))
    return 0


@kernel
def _shrink(shrinker: _Shrinker) -> int:
    """Keeps each random change that is no worse."""
    fault = _try(shrinker, 0)
    failures = 0
    while failures < _TRIES_A_STEP * shrinker.length and not shrinker.halt:
        length = shrinker.length
        start = below(shrinker.random, length)
        _mutate(shrinker, start)
        found = _try(shrinker, start)
        if found >= 0:
            fault = found
        failures = failures + 1 if shrinker.length == length else 0
    return fault
