"""Beam search toward a target: from the nearest states of each level, short random walks lead to the next level."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.intrinsics import below, copy, row_size, rows_of
from rulespec_interpreter.backends.native.kernels import Indices, Shared, Words, kernel
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.search.attempts import ARRIVED, GAVE_UP, HALTED, LONGEST_WAY, Attempt, play, random_selector
from rulespec_interpreter.search.biases import hashed
from rulespec_interpreter.search.distances import DISTANCE, TURNS, UNMEASURED
from rulespec_interpreter.search.moves import CHOSEN, FRACTION, GAME_OVER

A_TURN = 0  # as a stride
_TREE_NODES = 1 << 22
_KEY_WORDS = 1 << 20  # for each of the two levels
_WIDEST = 1 << 14
_LONGEST_TURN = 200
_LEAST_PATIENCE = 300  # steps of depth without coming nearer
_NOISE_BITS = 8
_EMPTY = 1 << 62


class _Slot:
    """A state in a level."""

    score: int
    latest: int  # the least distance in the last walk that had any
    nearest: int  # of all the distances on its way
    actor: int
    node: int
    depth: int


_entry_at = rows_of(_Slot)


class Beam(Shared):
    """A level is a hash table, and a state keeps its slot only against farther ones. So no state is there twice."""

    attempt: Attempt
    width: int
    walks: int  # from each level, for each slot
    stride: int
    noise: int  # how much chance counts in a score, in units of distance shifted by _NOISE_BITS
    salt: int
    entries: Words  # of both levels
    keys: Words
    level: int  # the first slot of the finished level: 0 or `width`
    filled: Words  # its slots that hold a state
    filled_count: int
    walks_left: int
    level_depth: int
    tree_choices: Indices
    tree_parents: Indices
    tree_size: int
    walk: Words  # the choices of the walk in hand

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self.attempt = attempt
        self.widest = max(min(_WIDEST, _KEY_WORDS // attempt.words), 1)
        self.entries = np.empty(2 * self.widest * row_size(_Slot), np.int64)
        self.keys = np.empty(2 * self.widest * attempt.words, np.int64)
        self.filled = np.empty(self.widest, np.int64)
        self.tree_choices, self.tree_parents = np.empty((2, _TREE_NODES), np.int32)
        self.walk = np.empty(_LONGEST_TURN, np.int64)

    def begin(self, width: int, walks: int, stride: int, noise: float) -> None:
        self.width = min(width, self.widest)
        self.walks = walks
        self.stride = stride
        self.noise = 1 + int(noise * (1 << _NOISE_BITS))
        self.tree_size = 0

    def go_on(self) -> int:
        return _search(self)


@kernel
def _open_level(beam: Beam) -> None:
    """The level that was being filled becomes the finished one."""
    attempt = beam.attempt
    beam.level = beam.width - beam.level
    beam.filled_count = 0
    for slot in range(beam.width):
        if _entry_at(beam.entries, beam.level + slot).score != _EMPTY:
            beam.filled[beam.filled_count] = beam.level + slot
            beam.filled_count += 1
            beam.level_depth = _entry_at(beam.entries, beam.level + slot).depth
        _entry_at(beam.entries, beam.width - beam.level + slot).score = _EMPTY
    beam.walks_left = beam.walks * min(beam.width, beam.filled_count * beam.walks)
    beam.salt = below(attempt.random, FRACTION)


@kernel
def _plant_root(beam: Beam) -> None:
    attempt = beam.attempt
    copy(attempt.key, attempt.root, attempt.words)
    actor = attempt.opening
    for step in range(attempt.start_length):
        if actor > GAME_OVER:
            actor = play(attempt, attempt.choices[step])
    beam.level = beam.width
    beam.tree_size = 1
    for slot in range(beam.width):
        _entry_at(beam.entries, slot).score = _EMPTY
    if actor > GAME_OVER:
        root = _entry_at(beam.entries, 0)
        root.score = 0
        root.node = 0
        root.latest = UNMEASURED
        root.nearest = UNMEASURED
        root.actor = actor
        root.depth = attempt.start_length
        copy(beam.keys, attempt.key, attempt.words)
    _open_level(beam)


@kernel
def _pick_parent(beam: Beam) -> int:
    attempt = beam.attempt
    one = beam.filled[below(attempt.random, beam.filled_count)]
    other = beam.filled[below(attempt.random, beam.filled_count)]
    return int(one if _entry_at(beam.entries, one).score < _entry_at(beam.entries, other).score else other)


@kernel
def _keep_way(beam: Beam, parent: _Slot, steps: int) -> None:
    attempt = beam.attempt
    attempt.length = parent.depth + steps
    copy(attempt.choices[parent.depth :], beam.walk, steps)
    node = parent.node
    for back in range(parent.depth - attempt.start_length):
        attempt.choices[parent.depth - 1 - back] = beam.tree_choices[node]
        node = beam.tree_parents[node]


@kernel
def _offer(beam: Beam, parent: _Slot, steps: int, actor: int, latest: int) -> None:
    attempt = beam.attempt
    nearest = min(parent.nearest, latest)
    digest = beam.salt
    for word in range(attempt.words):
        digest = (digest ^ attempt.key[word]) * GOLDEN
        digest ^= digest >> 32
    slot = beam.width - beam.level + hashed(digest) % beam.width
    score = ((latest + nearest) << _NOISE_BITS) + hashed(digest + 1) % beam.noise
    entry = _entry_at(beam.entries, slot)
    if score >= entry.score:
        return
    entry.score = score
    entry.latest = latest
    entry.nearest = nearest
    entry.actor = actor
    entry.depth = parent.depth + steps
    entry.node = parent.node
    for step in range(steps):
        beam.tree_choices[beam.tree_size] = beam.walk[step]
        beam.tree_parents[beam.tree_size] = entry.node
        entry.node = beam.tree_size
        beam.tree_size += 1
    copy(beam.keys[slot * attempt.words :], attempt.key, attempt.words)


@kernel
def _walk(beam: Beam) -> int:
    """Tells whether it arrived."""
    attempt = beam.attempt
    slot = _pick_parent(beam)
    parent = _entry_at(beam.entries, slot)
    copy(attempt.key, beam.keys[slot * attempt.words :], attempt.words)
    actor = parent.actor
    latest = UNMEASURED
    bias_seed = below(attempt.random, FRACTION) if beam.stride != 1 and below(attempt.random, 2) else 0
    attempt.report[TURNS] = 0
    steps = 0
    is_by_turns = beam.stride == A_TURN
    most_steps = _LONGEST_TURN if is_by_turns else beam.stride
    while steps < most_steps and not (is_by_turns and attempt.report[TURNS]):
        actor = play(attempt, random_selector(attempt, bias_seed, actor))
        beam.walk[steps] = attempt.report[CHOSEN]
        steps += 1
        latest = min(latest, attempt.report[DISTANCE])
        if attempt.has_arrived or latest < attempt.nearest:
            attempt.nearest = min(attempt.nearest, latest)
            _keep_way(beam, parent, steps)
        if attempt.has_arrived or actor <= GAME_OVER:
            return attempt.has_arrived
    if parent.depth + steps < min(attempt.longest, LONGEST_WAY - _LONGEST_TURN):
        _offer(beam, parent, steps, actor, parent.latest if latest == UNMEASURED else latest)
    return 0


@kernel
def _search(beam: Beam) -> int:
    attempt = beam.attempt
    if not beam.tree_size:
        _plant_root(beam)
    while not beam.halt:
        if not beam.walks_left:
            _open_level(beam)
        is_stale = beam.level_depth > 2 * attempt.length + _LEAST_PATIENCE
        if is_stale or not beam.filled_count or beam.tree_size + _LONGEST_TURN > _TREE_NODES:
            return GAVE_UP
        beam.walks_left -= 1
        if _walk(beam):
            return ARRIVED
    return HALTED
