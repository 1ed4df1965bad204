"""Shortens a way to a fault that sampling found."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from interpreter.native.intrinsics import below, copy
from interpreter.native.kernels import Entry, Flags, Shared, Words, kernel
from interpreter.search.moves import CHOICES, CHOSEN, NOBODY, Moves

_PATIENCE = 400  # tries without a gain, for each step of the way


def keys_along(moves: Moves, way: list[int]) -> list[Words]:
    keys, report = [moves.root], moves.new_report()
    for choice in way:
        keys.append(moves.after(keys[-1], choice, report)[0])
    return keys


def without_circles(moves: Moves, way: list[int]) -> list[int]:
    """The way, less every stretch that comes back to where it began. It must not end in a fault."""
    keys = [key.tobytes() for key in keys_along(moves, way)]
    last_visit = {key: step for step, key in enumerate(keys)}
    direct, step = [], last_visit[keys[0]]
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


def shrunk(moves: Moves, way: list[int], faults: Iterable[int], seconds: float) -> tuple[list[int], int]:
    """A way to one of the faults that is no longer than this one, and which fault that is."""
    if way:
        way = [*without_circles(moves, way[:-1]), way[-1]]
    shrinker, words = _Shrinker(), moves.layout.words
    shrinker.move, shrinker.report, shrinker.words = moves.code, moves.new_report(), words
    shrinker.random, shrinker.is_wanted = np.zeros(1, np.int64), np.zeros(len(moves.program.faults), np.int8)
    shrinker.is_wanted[list(faults)] = 1
    shrinker.way, shrinker.trial, shrinker.length = np.array([*way, 0]), np.array([*way, 0]), len(way)
    shrinker.keys, shrinker.trial_keys = (np.tile(moves.root, len(way) + 2) for _ in range(2))
    with shrinker.halting_after(seconds):
        fault = _shrink(shrinker)
    return shrinker.way[: shrinker.length].tolist(), fault


@kernel
def _try(shrinker: _Shrinker, start: int) -> int:
    """Plays the trial from a step on. If that gives a wanted fault soon enough, it becomes the way. Else gives -1."""
    words, keys, trial = shrinker.words, shrinker.trial_keys, shrinker.trial
    copy(keys[start * words :], shrinker.keys[start * words :], words)
    for step in range(start, shrinker.length + 1):
        actor = shrinker.move(keys[step * words :], keys[(step + 1) * words :], trial[step], shrinker.report)
        trial[step] = shrinker.report[CHOSEN]
        if actor > NOBODY:
            continue
        length = step + (shrinker.report[CHOICES] > 0)
        if actor == NOBODY or not shrinker.is_wanted[-1 - actor] or length > shrinker.length:
            break
        copy(shrinker.way[start:], trial[start:], length - start)
        copy(shrinker.keys[start * words :], keys[start * words :], (step + 1 - start) * words)
        shrinker.length = length
        return int(-1 - actor)
    return -1


@kernel
def _shrink(shrinker: _Shrinker) -> int:
    """Cuts out a stretch or changes a choice, at random, and keeps whatever is no worse."""
    fault, in_vain = _try(shrinker, 0), 0
    while in_vain < _PATIENCE * shrinker.length and not shrinker.halt:
        length, start, cut = shrinker.length, below(shrinker.random, shrinker.length), 0
        if below(shrinker.random, 3):
            cut = 1 + below(shrinker.random, min(length - start, 4 << below(shrinker.random, 12) // 2))
        for step in range(start, length + 1):
            shrinker.trial[step] = shrinker.way[min(step + cut, length)]
        if not cut or not below(shrinker.random, 3):
            shrinker.trial[start] = below(shrinker.random, 2 << below(shrinker.random, 6))
        found = _try(shrinker, start)
        fault, in_vain = (fault if found < 0 else found), (in_vain + 1 if shrinker.length == length else 0)
    return fault
