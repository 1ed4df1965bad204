"""Samples a game that is too large to list, as a coverage-guided fuzzer does.

A position with a new *feature* (a path through the rules, a value, or a pair of values) becomes a *checkpoint*, from
which later walks start. A walk is either uniformly random or *biased*: at each kind of decision or chance event it
mostly picks the same part of the list.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rulespec_interpreter.backends import streams
from rulespec_interpreter.backends.native.intrinsics import below, copy, count_ones
from rulespec_interpreter.backends.native.kernels import Flags, Indices, Words, kernel
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.lowered import CHANCE
from rulespec_interpreter.search.biases import biased_selector, hashed
from rulespec_interpreter.search.moves import (
    BY_THE_ODDS,
    CHOICES,
    CHOSEN,
    FRACTION,
    FRACTION_BITS,
    GAME_OVER,
    PATH_HASH,
    MoveGenerator,
    MoveSearch,
)

_TREE_NODES = 1 << 21
_LONGEST_WALK = 20_000
_CHECKPOINTS = 1 << 13  # of each tier
_CHECKPOINT_WORDS = 1 << 20  # for the keys of each tier
_COVERAGE_BITS = 20
_NARROW_BITS = 12  # each value of so narrow a field is a feature of its own
_VALUE_BITS = 16  # of a feature, beneath the number of its field
_INFINITY = 1 << 62
_WORD_SHIFT, _BIT_IN_WORD = 6, 63
_PAUSE_FIELD = 0
_NO_CHECKPOINT = -1

# Of every eight walks, two begin at the start of the game, four at a new value and two at a new pair.
_ORIGINS = 8
_FIRST_AT_A_VALUE = 2
_FIRST_AT_A_PAIR = 6
_RECENCY_SCALES = 16  # a checkpoint is one of the last 1, 2, 4 and so on
_STEPS_TO_A_UNIFORM_ONE = 4
_SHORTEST_BIASED_WALK, _BIASED_WALK_SCALES = 8, 8

# How new a step is. The tiers of checkpoints are for a new value or path, and for a new pair of values.
_OLD, _NEW_PAIR, _NEW = range(3)
# Why a walk stopped, where it was not at fault n, which is -1 - n.
_FINISHED, _UNFINISHED = range(2)


class Sampler(MoveSearch):
    """The walks depend only on the seed, however they are sliced in time."""

    random: Words
    endings: int  # walks that reached one
    games: int  # those of them that began at the start
    steps: int
    uniform_steps: int
    # The fields of a key, in order. Those of word w run from word_fields[w] up to word_fields[w + 1].
    word_fields: Words
    field_starts: Words
    field_masks: Words
    field_count: int
    watched_words: Words  # those that have any field
    watched_count: int
    highest: Words
    lowest: Words
    coverage: Flags  # by the hash of a feature
    # A tree of the choices that lead to checkpoints. Node 0 is the start of the game.
    tree_choices: Indices
    tree_parents: Indices
    tree_size: int
    tree_kept: int  # later nodes lead to no checkpoint, and are used again
    # Checkpoints of new values come first, and those of new pairs from `tier_capacity` on.
    tier_capacity: int
    tier_sizes: Words
    checkpoint_keys: Words
    checkpoint_nodes: Words
    checkpoint_depths: Words
    checkpoint_actors: Words
    # The walk in hand
    key: Words
    last_key: Words
    actor: int
    origin: int  # its checkpoint
    node: int
    depth: int
    steps_left: int
    bias_seed: int  # 0 for uniformly random play
    paired_field: int
    pair_checkpoint: int
    fault_depths: Words

    def __init__(self, moves: MoveGenerator, seed: int) -> None:
        super().__init__(moves)
        self.random = np.array([streams.key(seed, CHANCE) >> 1])
        self._lay_out_fields()
        self.tree_choices, self.tree_parents = np.empty((2, _TREE_NODES), np.int32)
        self.tier_capacity = min(_CHECKPOINTS, _CHECKPOINT_WORDS // self.words)
        capacity = 2 * self.tier_capacity
        self.checkpoint_keys = np.empty(capacity * self.words, np.int64)
        self.checkpoint_nodes, self.checkpoint_depths, self.checkpoint_actors = np.zeros((3, capacity), np.int64)
        self.key = moves.root.copy()
        self.last_key = moves.root.copy()
        self.fault_depths = np.full(len(moves.program.faults), _INFINITY)
        self._start_afresh()

    def _lay_out_fields(self) -> None:
        """A wide value counts as one field for each of its words, and a hash as none."""
        parts = sorted(
            (field.start + offset, min(field.bits, 64))
            for register, fields in self.moves.layout.fields.items()
            if not register.is_a_hash
            for field in fields
            for offset in range(0, field.bits, 64)
        )
        self.field_count = len(parts)
        self.field_starts = np.array([start for start, _ in parts])
        self.field_masks = np.array([(1 << bits) - 1 for _, bits in parts], np.uint64).view(np.int64)
        self.word_fields = np.searchsorted(self.field_starts, 64 * np.arange(self.words + 1))
        self.watched_words = np.flatnonzero(np.diff(self.word_fields))
        self.watched_count = len(self.watched_words)
        self.highest, self.lowest = np.empty((2, len(parts)), np.int64)

    def _start_afresh(self) -> None:
        self.coverage = np.zeros(2 << _COVERAGE_BITS, np.int8)
        self.highest[:] = 0
        self.lowest[:] = _INFINITY
        # The only checkpoint is the start of the game.
        self.tier_sizes = np.array([1, 0])
        self.checkpoint_keys[: self.words] = self.moves.root
        self.checkpoint_actors[0] = self.moves.opening
        self.tree_kept = 1

    def sample(self, seconds: float) -> Iterator[int | None]:
        """Yields each fault that it reaches by a shorter way than before, and None for a long walk with no ending.

        `way` and `key` are then those of that walk.
        """
        with self.halting_after(seconds):
            while not self.halt:
                if not self.steps_left and self.tree_kept + _LONGEST_WALK > _TREE_NODES:
                    self._start_afresh()
                yield from _met(_sample(self))

    def walk_on_from(self, way: list[int], seconds: float) -> Iterator[int | None]:
        """Like `sample`, for one uniformly random walk from the end of a way, which also becomes a checkpoint."""
        if self.tree_kept + len(way) + _LONGEST_WALK > _TREE_NODES:
            self._start_afresh()
        _follow(self, np.array([*way, 0]), len(way))
        with self.halting_after(seconds):
            yield from _met(_walk(self))

    def way(self) -> list[int]:
        choices = np.empty(self.depth, np.int64)
        _unwind(self, choices)
        return choices.tolist()


def _met(status: int) -> Iterator[int | None]:
    if status != _FINISHED:
        yield None if status == _UNFINISHED else -1 - status


@kernel
def _cover(sampler: Sampler, feature: int, is_pair: int) -> int:
    """Tells whether the feature is new."""
    slot = hashed(feature) >> (FRACTION_BITS - _COVERAGE_BITS)
    slot |= is_pair << _COVERAGE_BITS
    was_covered = sampler.coverage[slot]
    sampler.coverage[slot] = 1
    return int(not was_covered)


@kernel
def _field_in(sampler: Sampler, word: int, field: int) -> int:
    return int((word >> (sampler.field_starts[field] & _BIT_IN_WORD)) & sampler.field_masks[field])


@kernel
def _field(sampler: Sampler, field: int) -> int:
    return _field_in(sampler, sampler.key[sampler.field_starts[field] >> _WORD_SHIFT], field)


@kernel
def _is_wide(sampler: Sampler, field: int) -> int:
    return int(sampler.field_masks[field] >> _NARROW_BITS != 0)


@kernel
def _is_new_extreme(sampler: Sampler, field: int, value: int) -> int:
    is_new = (value > sampler.highest[field]) | (value < sampler.lowest[field])
    sampler.highest[field] = max(sampler.highest[field], value)
    sampler.lowest[field] = min(sampler.lowest[field], value)
    return int(is_new)


@kernel
def _novelty(sampler: Sampler) -> int:
    paired_value = _field(sampler, sampler.paired_field)
    if _is_wide(sampler, sampler.paired_field):
        paired_value = count_ones(paired_value)
    pairing = (paired_value * GOLDEN + sampler.paired_field) * GOLDEN
    is_new = _cover(sampler, sampler.report[PATH_HASH], 0)
    is_new_pair = _cover(sampler, sampler.report[PATH_HASH] + pairing, 1)
    for position in range(sampler.watched_count):
        word = sampler.watched_words[position]
        changed = sampler.key[word] ^ sampler.last_key[word]
        if not changed:
            continue
        for field in range(sampler.word_fields[word], sampler.word_fields[word + 1]):
            if not _field_in(sampler, changed, field):
                continue
            value = _field(sampler, field)
            if _is_wide(sampler, field):
                # It may be a number or a set: its extremes and its size stand for it.
                is_new |= _is_new_extreme(sampler, field, value)
                value = count_ones(value)
            feature = field << _VALUE_BITS | value
            is_new |= _cover(sampler, feature, 0)
            is_new_pair |= _cover(sampler, feature + pairing, 1)
    if is_new:
        return _NEW
    return _NEW_PAIR if is_new_pair else _OLD


@kernel
def _new_checkpoint(sampler: Sampler, tier: int) -> int:
    """In a full tier, it replaces any but the first."""
    position = sampler.tier_sizes[tier]
    if position < sampler.tier_capacity:
        sampler.tier_sizes[tier] += 1
    else:
        position = 1 + below(sampler.random, sampler.tier_capacity - 1)
    return int(tier * sampler.tier_capacity + position)


@kernel
def _keep_checkpoint(sampler: Sampler, novelty: int) -> None:
    if novelty == _NEW:
        checkpoint = _new_checkpoint(sampler, 0)
    else:
        if not sampler.pair_checkpoint:  # a walk keeps only its last new pair
            sampler.pair_checkpoint = _new_checkpoint(sampler, 1)
        checkpoint = sampler.pair_checkpoint
    copy(sampler.checkpoint_keys[checkpoint * sampler.words :], sampler.key, sampler.words)
    sampler.checkpoint_nodes[checkpoint] = sampler.node
    sampler.checkpoint_depths[checkpoint] = sampler.depth
    sampler.checkpoint_actors[checkpoint] = sampler.actor
    sampler.tree_kept = sampler.tree_size


@kernel
def _pick_origin(sampler: Sampler) -> int:
    """Recent checkpoints, which were the hardest to reach, are much more likely."""
    lot = below(sampler.random, _ORIGINS)
    if lot < _FIRST_AT_A_VALUE:
        return 0
    tier = int(lot >= _FIRST_AT_A_PAIR) & (sampler.tier_sizes[1] > 0)
    recent = min(sampler.tier_sizes[tier], 1 << below(sampler.random, _RECENCY_SCALES))
    latest = tier * sampler.tier_capacity + sampler.tier_sizes[tier] - 1
    return int(latest - below(sampler.random, recent))


@kernel
def _return_to(sampler: Sampler, origin: int) -> None:
    sampler.origin = origin
    copy(sampler.key, sampler.checkpoint_keys[origin * sampler.words :], sampler.words)
    sampler.node = sampler.checkpoint_nodes[origin]
    sampler.depth = sampler.checkpoint_depths[origin]
    sampler.actor = sampler.checkpoint_actors[origin]
    sampler.tree_size = sampler.tree_kept
    sampler.paired_field = below(sampler.random, sampler.field_count)
    sampler.pair_checkpoint = 0


@kernel
def _begin_walk(sampler: Sampler) -> None:
    _return_to(sampler, _pick_origin(sampler))
    if _STEPS_TO_A_UNIFORM_ONE * sampler.uniform_steps > sampler.steps:
        sampler.bias_seed = 1 + below(sampler.random, FRACTION)
        sampler.steps_left = _SHORTEST_BIASED_WALK << below(sampler.random, _BIASED_WALK_SCALES)
    else:
        sampler.bias_seed = 0
        sampler.steps_left = _LONGEST_WALK


@kernel
def _next_selector(sampler: Sampler) -> int:
    if sampler.bias_seed:
        return biased_selector(sampler.random, sampler.bias_seed, _field(sampler, _PAUSE_FIELD), sampler.actor)
    sampler.uniform_steps += 1
    return BY_THE_ODDS + below(sampler.random, FRACTION + 1)


@kernel
def _extend_tree(sampler: Sampler) -> None:
    node = sampler.tree_size
    sampler.tree_choices[node] = sampler.report[CHOSEN]
    sampler.tree_parents[node] = sampler.node
    sampler.tree_size += 1
    sampler.node = node
    sampler.depth += 1


@kernel
def _follow(sampler: Sampler, choices: Words, length: int) -> None:
    _return_to(sampler, 0)
    sampler.steps_left = 0
    for step in range(length):
        copy(sampler.last_key, sampler.key, sampler.words)
        sampler.actor = sampler.move(sampler.last_key, sampler.key, choices[step], sampler.report)
        if sampler.actor <= GAME_OVER:
            sampler.endings += sampler.actor == GAME_OVER
            return
        _extend_tree(sampler)
    _keep_checkpoint(sampler, _NEW)
    sampler.origin = _NO_CHECKPOINT
    sampler.bias_seed = 0
    sampler.steps_left = _LONGEST_WALK


@kernel
def _walk(sampler: Sampler) -> int:
    while sampler.steps_left and not sampler.halt:
        copy(sampler.last_key, sampler.key, sampler.words)
        actor = sampler.move(sampler.last_key, sampler.key, _next_selector(sampler), sampler.report)
        sampler.actor = actor
        sampler.steps += 1
        sampler.steps_left -= 1
        if sampler.report[CHOICES]:
            _extend_tree(sampler)
        if actor == GAME_OVER:
            sampler.steps_left = 0
            sampler.endings += 1
            sampler.games += sampler.origin == 0
        elif actor < 0:
            sampler.steps_left = 0
            fault = -1 - actor
            if sampler.depth < sampler.fault_depths[fault]:
                sampler.fault_depths[fault] = sampler.depth
                return int(actor)
        else:
            novelty = _novelty(sampler)
            if novelty != _OLD:
                _keep_checkpoint(sampler, novelty)
            if not sampler.steps_left and not sampler.bias_seed:
                return _UNFINISHED
    return _FINISHED


@kernel
def _sample(sampler: Sampler) -> int:
    status = _FINISHED
    while status == _FINISHED and not sampler.halt:
        if not sampler.steps_left:
            if sampler.tree_kept + _LONGEST_WALK > _TREE_NODES:
                break
            _begin_walk(sampler)
        status = _walk(sampler)
    return status


@kernel
def _unwind(sampler: Sampler, choices: Words) -> None:
    node = sampler.node
    for back in range(sampler.depth):
        choices[sampler.depth - 1 - back] = sampler.tree_choices[node]
        node = sampler.tree_parents[node]
