"""Samples a game that is too large to list, steering toward rules and values that have not been reached.

A position that shows something new becomes a *landmark*, from which later walks set out. A walk is either plain
random play, or has *habits*: at each kind of decision or chance event it mostly picks the same part of the list.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from interpreter import streams
from interpreter.lowered import CHANCE
from interpreter.native.intrinsics import below, copy, mixed
from interpreter.native.kernels import Entry, Flags, Indices, Shared, Words, kernel
from interpreter.search.moves import BY_THE_ODDS, CHOICES, CHOSEN, EVENLY, FRACTION, NOBODY, ROUTE, Moves
from interpreter.streams import GOLDEN

_TRAIL = 1 << 21
_LONGEST_WALK = 20_000
_LANDMARKS = 1 << 13  # of each tier
_SIGHT_BITS = 20
_FEW_BITS = 12  # each value of so narrow a field is a sight of its own
_NO_TRACE = 1 << 62

# How new a step is. The tiers of landmarks are for a new value or route, and for a new pair of values.
_OLD, _NEW_PAIR, _NEW = range(3)
# Why a walk stopped, where it was not at fault n, which is -1 - n.
_FINISHED, _UNFINISHED = range(2)


class Sampler(Shared):
    """The walks depend only on the seed, however they are sliced in time."""

    move: Entry
    report: Words
    words: int
    random: Words
    endings: int  # walks that reached one
    games: int  # those of them that set out from the start
    steps: int
    plain_steps: int
    # The fields of a key, in order. Those of word w run from word_fields[w] up to word_fields[w + 1].
    word_fields: Words
    field_starts: Words
    field_masks: Words
    field_count: int
    highest: Words
    lowest: Words
    sights: Flags
    # The trail is a tree of the choices that lead to landmarks. Node 0 is the start of the game.
    trail_choices: Indices
    trail_parents: Indices
    trail_size: int
    # Landmarks of new values come first, and those of new pairs from `room` on.
    room: int
    counts: Words
    landmark_keys: Words
    landmark_nodes: Words
    landmark_depths: Words
    landmark_actors: Words
    # The walk in hand
    key: Words
    last_key: Words
    actor: int
    origin: int  # its landmark
    node: int
    depth: int
    steps_left: int
    trail_kept: int
    habits: int  # 0 for plain random play
    companion: int  # the field that values are paired with
    pair_landmark: int
    fault_depths: Words

    def __init__(self, moves: Moves, seed: int) -> None:
        super().__init__()
        self.moves, self.words = moves, moves.layout.words
        self.move, self.report = moves.code, moves.new_report()
        self.random = np.array([streams.key(seed, CHANCE) >> 1])
        parts = sorted(
            (field.start + offset, min(field.bits, 64))
            for fields in moves.layout.fields.values()
            for field in fields
            for offset in range(0, field.bits, 64)
        )
        self.field_count, self.field_starts = len(parts), np.array([start for start, _ in parts])
        self.field_masks = np.array([(1 << bits) - 1 for _, bits in parts], np.uint64).view(np.int64)
        self.word_fields = np.searchsorted(self.field_starts, 64 * np.arange(self.words + 1))
        self.highest, self.lowest = (np.empty(len(parts), np.int64) for _ in range(2))
        self.trail_choices, self.trail_parents = (np.empty(_TRAIL, np.int32) for _ in range(2))
        self.room = min(_LANDMARKS, (1 << 20) // self.words)
        self.landmark_keys = np.empty(2 * self.room * self.words, np.int64)
        self.landmark_nodes, self.landmark_depths, self.landmark_actors = np.zeros((3, 2 * self.room), np.int64)
        self.key, self.last_key = moves.root.copy(), moves.root.copy()
        self.fault_depths = np.full(len(moves.program.faults), _NO_TRACE)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.sights, self.counts = np.zeros(2 << _SIGHT_BITS, np.int8), np.array([1, 0])
        self.highest[:], self.lowest[:] = 0, _NO_TRACE
        self.landmark_keys[: self.words], self.landmark_actors[0] = self.moves.root, self.moves.opening
        self.trail_kept = 1

    def sample(self, seconds: float) -> Iterator[int | None]:
        """Yields each fault that it reaches by a shorter way than before, and None for a long walk with no ending.

        `way` and `key` are then those of that walk.
        """
        with self.halting_after(seconds):
            while not self.halt:
                if not self.steps_left and self.trail_kept + _LONGEST_WALK > _TRAIL:
                    self._start_afresh()
                if status := _sample(self):
                    yield None if status == _UNFINISHED else -1 - status

    def way(self) -> list[int]:
        choices = np.empty(self.depth, np.int64)
        _unwind(self, choices)
        return choices.tolist()


@kernel
def _mixed(word: int) -> int:
    """32 bits that depend on all of the word."""
    return mixed(word + GOLDEN) & FRACTION


@kernel
def _is_first_sight(sampler: Sampler, sight: int, is_pair: int) -> int:
    position = _mixed(sight) >> 32 - _SIGHT_BITS | is_pair << _SIGHT_BITS
    was_seen, sampler.sights[position] = sampler.sights[position], 1
    return int(not was_seen)


@kernel
def _field(sampler: Sampler, key: Words, field: int) -> int:
    return int(key[sampler.field_starts[field] >> 6] >> (sampler.field_starts[field] & 63) & sampler.field_masks[field])


@kernel
def _novelty(sampler: Sampler) -> int:
    is_new = _is_first_sight(sampler, sampler.report[ROUTE], 0)
    beside = _field(sampler, sampler.key, sampler.companion)
    if sampler.field_masks[sampler.companion] >> _FEW_BITS:
        beside = beside.bit_count()
    beside = (beside * GOLDEN + sampler.companion) * GOLDEN
    is_new_pair = _is_first_sight(sampler, sampler.report[ROUTE] + beside, 1)
    for word in range(sampler.words):
        changed = sampler.key[word] ^ sampler.last_key[word]
        if not changed:
            continue
        for field in range(sampler.word_fields[word], sampler.word_fields[word + 1]):
            if not changed >> (sampler.field_starts[field] & 63) & sampler.field_masks[field]:
                continue
            value = _field(sampler, sampler.key, field)
            if sampler.field_masks[field] >> _FEW_BITS:
                # A wide field may be a number or a set: its extremes and its size stand for it.
                is_new |= (value > sampler.highest[field]) | (value < sampler.lowest[field])
                sampler.highest[field] = max(sampler.highest[field], value)
                sampler.lowest[field] = min(sampler.lowest[field], value)
                value = value.bit_count()
            is_new |= _is_first_sight(sampler, field << 16 | value, 0)
            is_new_pair |= _is_first_sight(sampler, (field << 16 | value) + beside, 1)
    return _NEW if is_new else is_new_pair


@kernel
def _keep_landmark(sampler: Sampler, novelty: int) -> int:
    landmark, tier = sampler.pair_landmark, int(novelty == _NEW_PAIR)
    if novelty == _NEW or not landmark:  # a walk keeps only its last new pair
        landmark = sampler.counts[tier]
        if landmark < sampler.room:
            sampler.counts[tier] += 1
        else:
            landmark = 1 + below(sampler.random, sampler.room - 1)
        landmark += tier * sampler.room
    if tier:
        sampler.pair_landmark = landmark
    copy(sampler.landmark_keys[landmark * sampler.words :], sampler.key, sampler.words)
    sampler.landmark_nodes[landmark], sampler.landmark_depths[landmark] = sampler.node, sampler.depth
    sampler.landmark_actors[landmark], sampler.trail_kept = sampler.actor, sampler.trail_size
    return 0


@kernel
def _set_out(sampler: Sampler) -> int:
    landmark, origin = 0, below(sampler.random, 8)
    if origin >= 2:
        tier = int(origin >= 6) & (sampler.counts[1] > 0)
        # Recent landmarks, which were the hardest to reach, are much more likely.
        recent = min(sampler.counts[tier], 1 << below(sampler.random, 16))
        landmark = tier * sampler.room + sampler.counts[tier] - 1 - below(sampler.random, recent)
    copy(sampler.key, sampler.landmark_keys[landmark * sampler.words :], sampler.words)
    sampler.node, sampler.depth = sampler.landmark_nodes[landmark], sampler.landmark_depths[landmark]
    sampler.actor, sampler.trail_size = sampler.landmark_actors[landmark], sampler.trail_kept
    sampler.companion, sampler.pair_landmark = below(sampler.random, sampler.field_count), 0
    sampler.origin, sampler.habits, sampler.steps_left = landmark, 0, _LONGEST_WALK
    if 4 * sampler.plain_steps > sampler.steps:
        sampler.habits, sampler.steps_left = 1 + below(sampler.random, FRACTION), 8 << below(sampler.random, 8)
    return 0


@kernel
def _wish(sampler: Sampler) -> int:
    fraction = below(sampler.random, FRACTION + 1)
    if not sampler.habits:
        sampler.plain_steps += 1
        return BY_THE_ODDS + fraction
    seat = sampler.actor if sampler.habits & 1 else 0  # in half the walks, all seats have the same habits
    habit = _mixed(sampler.habits << 28 ^ _field(sampler, sampler.key, 0) << 5 ^ seat)
    if below(sampler.random, 1 << (habit & 7) * (habit >> 3 & 1)):
        leaning = habit >> 4 & 3
        fraction = habit if leaning >= 2 else leaning * FRACTION
    return EVENLY + fraction


@kernel
def _sample(sampler: Sampler) -> int:
    while not sampler.halt:
        if not sampler.steps_left:
            if sampler.trail_kept + _LONGEST_WALK > _TRAIL:
                break
            _set_out(sampler)
        copy(sampler.last_key, sampler.key, sampler.words)
        actor = sampler.move(sampler.last_key, sampler.key, _wish(sampler), sampler.report)
        sampler.actor, sampler.steps, sampler.steps_left = actor, sampler.steps + 1, sampler.steps_left - 1
        if sampler.report[CHOICES]:
            sampler.trail_choices[sampler.trail_size] = sampler.report[CHOSEN]
            sampler.trail_parents[sampler.trail_size] = sampler.node
            sampler.node, sampler.trail_size = sampler.trail_size, sampler.trail_size + 1
            sampler.depth += 1
        if actor <= NOBODY:
            sampler.endings += actor == NOBODY
            sampler.games += (actor == NOBODY) & (sampler.origin == 0)
            sampler.steps_left = 0
            if actor < 0 and sampler.depth < sampler.fault_depths[-1 - actor]:
                sampler.fault_depths[-1 - actor] = sampler.depth
                return int(actor)
            continue
        novelty = _novelty(sampler)
        if novelty != _OLD:
            _keep_landmark(sampler, novelty)
        if not sampler.steps_left and not sampler.habits:
            return _UNFINISHED
    return _FINISHED


@kernel
def _unwind(sampler: Sampler, choices: Words) -> int:
    node = sampler.node
    for back in range(sampler.depth):
        choices[sampler.depth - 1 - back], node = sampler.trail_choices[node], sampler.trail_parents[node]
    return 0
