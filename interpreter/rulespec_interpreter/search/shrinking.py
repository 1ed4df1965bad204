"""Shortens a way that sampling found, to a fault or into a trap."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rulespec_interpreter.backends.native.intrinsics import below, copy, count_ones
from rulespec_interpreter.backends.native.kernels import Flags, Words, kernel
from rulespec_interpreter.search.moves import CHOICES, CHOSEN, EVENLY, FRACTION, GAME_OVER, MoveGenerator, MoveSearch

_TRIES_A_STEP = 400  # without a gain, for each step of the way
_ODDS_AGAINST = 3  # one try in so many cuts nothing, and one cut in so many also changes a choice
# Lengths and choices are drawn below a random power of two, so that small ones are likelier.
_SHORTEST_CUT_BOUND, _CUT_SCALES = 4, 6
_CHOICE_SCALES = 6
_MOST_TO_REALIGN = 6
_STEPS_IN_A_TRAP = 30_000  # to see what stays as it is
_NOT_THERE = -1


class LikelyTrap(NamedTuple):
    """A state, and those bits of its key that seem never to change afterwards."""

    key: Words
    frozen: Words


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


class _Shrinker(MoveSearch):
    random: Words
    is_wanted: Flags  # by fault
    seeks_trap: int  # if so, a key is wanted whose `frozen` bits are those of the `trap`
    frozen: Words
    trap: Words
    way: Words
    length: int
    keys: Words  # before each step of the way
    trial: Words
    trial_keys: Words

    def __init__(self, moves: MoveGenerator, way: list[int], faults: Iterable[int]) -> None:
        super().__init__(moves)
        self.random = np.zeros(1, np.int64)
        self.is_wanted = np.zeros(len(moves.program.faults), np.int8)
        self.is_wanted[list(faults)] = 1
        self.frozen, self.trap = np.zeros((2, self.words), np.int64)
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


def likely_trap(moves: MoveGenerator, key: Words) -> LikelyTrap | None:
    """None if random play from the key stops."""
    shrinker = _Shrinker(moves, [], ())
    shrinker.trap[:] = key
    return LikelyTrap(shrinker.trap, shrinker.frozen) if _find_frozen(shrinker, _STEPS_IN_A_TRAP) else None


def shrunk_into_trap(moves: MoveGenerator, way: list[int], seconds: float) -> list[int]:
    """A way to a state that seems to be in the same trap."""
    trap = likely_trap(moves, keys_along(moves, way)[-1])
    if trap is None:
        return way
    shrinker = _Shrinker(moves, way, ())
    shrinker.seeks_trap = True
    shrinker.trap, shrinker.frozen = trap
    with shrinker.halting_after(seconds):
        _shrink(shrinker)
    shorter: list[int] = shrinker.way[: shrinker.length].tolist()
    return shorter


@kernel
def differences(key: Words, other: Words, mask: Words, words: int) -> int:
    count = 0
    for word in range(words):
        count += count_ones((key[word] ^ other[word]) & mask[word])
    return count


@kernel
def _find_frozen(shrinker: _Shrinker, steps: int) -> int:
    """Tells whether play went on for so many steps."""
    words = shrinker.words
    key, following = shrinker.keys, shrinker.trial_keys
    copy(key, shrinker.trap, words)
    for word in range(words):
        shrinker.frozen[word] = -1
    for _ in range(steps):
        shrinker.move(key, following, EVENLY + below(shrinker.random, FRACTION + 1), shrinker.report)
        # Only a numbered choice renumbers copies.
        if shrinker.move(key, following, shrinker.report[CHOSEN], shrinker.report) <= GAME_OVER:
            return 0
        copy(key, following, words)
        for word in range(words):
            shrinker.frozen[word] &= key[word] ^ shrinker.trap[word] ^ -1
    return 1


@kernel
def _is_like_the_trap(shrinker: _Shrinker, key: Words) -> int:
    return int(not differences(key, shrinker.trap, shrinker.frozen, shrinker.words))


@kernel
def _try(shrinker: _Shrinker, start: int, cut: int, changes: int) -> int:
    """Plays the way less `cut` steps from `start`, with so many other choices in their place.

    If that gets there soon enough, it becomes the way. Gives the fault, 0 for a trap, or _NOT_THERE.
    """
    words, random = shrinker.words, shrinker.random
    keys = shrinker.trial_keys
    copy(keys[start * words :], shrinker.keys[start * words :], words)
    following = start + cut
    spare = _MOST_TO_REALIGN if cut and below(random, 2) else 0
    for step in range(start, shrinker.length + 1):
        following = min(following, shrinker.length)
        is_out_of_step = (keys[step * words] ^ shrinker.keys[following * words]) & shrinker.pause_mask
        if step < start + changes or (spare and is_out_of_step):
            spare -= spare > 0
            choice = below(random, 2 << below(random, _CHOICE_SCALES))
        else:
            choice = shrinker.way[following]
            following += 1
        actor = shrinker.move(keys[step * words :], keys[(step + 1) * words :], choice, shrinker.report)
        shrinker.trial[step] = shrinker.report[CHOSEN]
        is_trapped = (
            shrinker.seeks_trap and actor > GAME_OVER and _is_like_the_trap(shrinker, keys[(step + 1) * words :])
        )
        if actor > GAME_OVER and not is_trapped:
            continue
        length = step + (shrinker.report[CHOICES] > 0)
        if length > shrinker.length or not (is_trapped or (actor < GAME_OVER and shrinker.is_wanted[-1 - actor])):
            break
        copy(shrinker.way[start:], shrinker.trial[start:], length - start)
        copy(shrinker.keys[start * words :], keys[start * words :], (step + 2 - start) * words)
        shrinker.length = length
        return int(max(-1 - actor, 0))
    return _NOT_THERE


@kernel
def _try_a_change(shrinker: _Shrinker) -> int:
    """Cuts out a stretch, changes a choice, or both."""
    random = shrinker.random
    start = below(random, shrinker.length)
    cut = 0
    if below(random, _ODDS_AGAINST):
        cut = 1 + below(random, min(shrinker.length - start, _SHORTEST_CUT_BOUND << below(random, _CUT_SCALES)))
    changes = int(not cut or not below(random, _ODDS_AGAINST))
    return _try(shrinker, start, cut + changes, changes)


@kernel
def _shrink(shrinker: _Shrinker) -> int:
    """Keeps each random change that is no worse."""
    fault = _try(shrinker, 0, 0, 0)
    failures = 0
    while failures < _TRIES_A_STEP * shrinker.length and not shrinker.halt:
        length = shrinker.length
        found = _try_a_change(shrinker)
        if found != _NOT_THERE:
            fault = found
        failures = failures + 1 if shrinker.length == length else 0
    return fault
