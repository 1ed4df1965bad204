"""Lists the reachable states breadth first, with the edges between them. States are compared whole, never by hash."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulespec_interpreter.backends.native.kernels import Flags, Indices, Reals, Words, kernel, prefetch
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.search.moves import CHOICES, GAME_OVER, SPLIT, TICKETS, MoveGenerator, MoveSearch

FAULT = -1  # in place of the state that an edge leads to
MOST_STATES = 700_000_000  # states and edges are numbered in 31 bits
_MOST_EDGES = 2_000_000_000
_BATCH = 64  # successors are looked up together, so that their cache misses overlap
_HALF = 32  # bits
_LOW_HALF = (1 << _HALF) - 1
_FIRST_TABLE_BITS = 8
_SMALL_TABLE_BITS = 20
_LOAD_FACTOR = 0.7
_SPARE_EDGES = 64 * _BATCH
# The memory that a state takes, with the room to grow and to be analysed
_BYTES_A_STATE = 40
_BYTES_A_WORD = 10
_BYTES_AN_EDGE = 6
_BYTES_FOR_ODDS = 8


class Space(MoveSearch):
    """States are numbered as they are found. Those before `done` have all their edges, one for each choice."""

    found: int
    done: int
    choice: int  # the next choice of state `done`
    depth: int  # every state that is fewer steps than this from the root is done
    depth_ends: int
    edge_count: int
    endings: int
    state_limit: int  # where the kernel must hand back for more room
    edge_limit: int
    keys: Words
    actors: Flags
    parents: Indices
    firsts: Indices  # the edges of state s run from firsts[s] up to firsts[s + 1]
    edges: Indices
    wants_odds: int
    odds: Reals  # of the first outcome, where a chance event is weighted; else 0
    table: Words  # each slot is 0, or 32 bits of a hash above a state's number plus 1
    table_bits: int
    batch: Words
    batch_actors: Words
    batch_parents: Words
    batch_hashes: Words
    fault_states: Words  # for each fault, the first state from which it came, or -1
    fault_choices: Words  # and by which choice, or -1 if it came before the choice

    def __init__(self, moves: MoveGenerator, root: Words, actor: int, wants_odds: bool = False) -> None:
        super().__init__(moves)
        self.wants_odds = wants_odds
        self.keys = np.empty(0, np.int64)
        self.actors = np.empty(0, np.int8)
        self.odds = np.empty(0)
        self.parents, self.firsts, self.edges = np.zeros((3, 1), np.int32)
        self.table_bits = _FIRST_TABLE_BITS
        self.table = np.zeros(1 << self.table_bits, np.int64)
        self.batch = np.empty(_BATCH * self.words, np.int64)
        self.batch_actors, self.batch_parents, self.batch_hashes = np.zeros((3, _BATCH), np.int64)
        self.fault_states, self.fault_choices = np.full((2, len(moves.program.faults)), -1)
        self._make_room()
        _add(self, root, _hash(root, self.words), actor, 0)
        self.depth_ends = 1

    @property
    def is_complete(self) -> bool:
        return self.done == self.found

    @property
    def is_full(self) -> bool:
        return self.found >= MOST_STATES or self.edge_count >= _MOST_EDGES

    @property
    def waiting(self) -> int:
        return self.found - self.done

    @property
    def state_bytes(self) -> int:
        """About how much memory each state takes, with its edges."""
        edges = self.edge_count // max(self.found, 1) + 1
        return _BYTES_A_STATE + _BYTES_A_WORD * self.words + _BYTES_AN_EDGE * edges + _BYTES_FOR_ODDS * self.wants_odds

    @property
    def rows(self) -> Words:
        return self.keys[: self.found * self.words].reshape(self.found, self.words)

    def explore(self, seconds: float, most_states: int = MOST_STATES) -> None:
        """Goes on until it is complete, the time is up, or it has found about so many states."""
        with self.halting_after(seconds):
            while not (self.is_complete or self.halt or self.is_full) and self.found < most_states:
                self._make_room()
                self.state_limit = min(self.state_limit, most_states)
                _explore(self)

    def _make_room(self) -> None:
        if self.found + 2 * _BATCH > len(self.actors):
            self._grow_table()
        if self.edge_count + 2 * _BATCH > len(self.edges):
            self.edges = _enlarged(self.edges, 2 * len(self.edges) + _SPARE_EDGES)
        self.state_limit = len(self.actors) - _BATCH
        self.edge_limit = min(len(self.edges) - _BATCH, _MOST_EDGES)

    def _grow_table(self) -> None:
        # Memory that is not yet written to costs nothing, so a small table grows fourfold.
        self.table_bits += 2 if self.table_bits < _SMALL_TABLE_BITS else 1
        old = self.table
        self.table = np.zeros(1 << self.table_bits, np.int64)
        _rehash(self, old, len(old))
        capacity = int(len(self.table) * _LOAD_FACTOR)
        self.keys = _enlarged(self.keys, capacity * self.words)
        self.actors = _enlarged(self.actors, capacity)
        self.parents = _enlarged(self.parents, capacity)
        self.firsts = _enlarged(self.firsts, capacity + 1)
        if self.wants_odds:
            self.odds = _enlarged(self.odds, capacity)

    def successors(self, state: int) -> list[int]:
        listed: list[int] = self.edges[self.firsts[state] : self.firsts[state + 1]].tolist()
        return listed

    def way_to(self, state: int) -> list[int]:
        """The choices of a shortest way from the root."""
        choices = np.empty(self.depth + 2, np.int64)
        return choices[: _way_back(self, state, choices)][::-1].tolist()  # type: ignore[no-any-return]

    def ways_to_faults(self) -> dict[int, list[int]]:
        ways = {}
        for fault in np.flatnonzero(self.fault_states >= 0).tolist():
            ways[fault] = self.way_to(self.fault_states[fault])
            if self.fault_choices[fault] >= 0:
                ways[fault].append(int(self.fault_choices[fault]))
        return ways


def _enlarged(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _high_half(word: int) -> int:
    return (word >> _HALF) & _LOW_HALF


@kernel
def _home_slot(space: Space, hashed: int) -> int:
    return hashed >> (_HALF - space.table_bits)


@kernel
def _state_in(space: Space, slot: int) -> int:
    return int(space.table[slot] & _LOW_HALF) - 1


@kernel
def _hash(key: Words, words: int) -> int:
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ key[word]) * GOLDEN
        mixed ^= _high_half(mixed)
    return _high_half(mixed * GOLDEN)


@kernel
def _slot(space: Space, key: Words, hashed: int) -> int:
    """Where the key is in the table, or the empty slot where it belongs."""
    table, words = space.table, space.words
    slot = _home_slot(space, hashed)
    while table[slot]:
        if _high_half(table[slot]) == hashed:
            other = space.keys[_state_in(space, slot) * words :]
            difference = 0
            for word in range(words):
                difference |= key[word] ^ other[word]
            if difference == 0:
                break
        slot = (slot + 1) & ((1 << space.table_bits) - 1)
    return slot


@kernel
def _add(space: Space, key: Words, hashed: int, actor: int, parent: int) -> int:
    slot = _slot(space, key, hashed)
    if space.table[slot]:
        return _state_in(space, slot)
    state = space.found
    space.table[slot] = (hashed << _HALF) | (state + 1)
    kept = space.keys[state * space.words :]
    for word in range(space.words):
        kept[word] = key[word]
    space.actors[state] = actor
    space.parents[state] = parent
    space.endings += actor == GAME_OVER
    space.found = state + 1
    return state


@kernel
def _rehash(space: Space, old: Words, size: int) -> None:
    table = space.table
    last_slot = (1 << space.table_bits) - 1
    for position in range(size):
        if old[position]:
            slot = _home_slot(space, _high_half(old[position]))
            while table[slot]:
                slot = (slot + 1) & last_slot
            table[slot] = old[position]


@kernel
def _fill_batch(space: Space) -> int:
    words, report = space.words, space.report
    size = 0
    while size < _BATCH and space.done < space.depth_ends and not space.halt:
        state = space.done
        if space.actors[state] != GAME_OVER:
            key = space.batch[size * words :]
            actor = space.move(space.keys[state * words :], key, space.choice, report)
            if actor >= 0:
                hashed = _hash(key, words)
                prefetch(space.table[_home_slot(space, hashed) :])
                space.batch_hashes[size] = hashed
            elif space.fault_states[-1 - actor] < 0:
                space.fault_states[-1 - actor] = state
                space.fault_choices[-1 - actor] = space.choice if report[CHOICES] else -1
            space.batch_actors[size] = actor
            space.batch_parents[size] = state
            size += 1
            space.choice += 1
            if space.choice < report[CHOICES]:
                continue
            if space.wants_odds:
                space.odds[state] = 1.0 * report[SPLIT] / report[TICKETS]
        space.firsts[state + 1] = space.edge_count + size
        space.done = state + 1
        space.choice = 0
    return size


@kernel
def _explore(space: Space) -> None:
    while space.done < space.found and space.found < space.state_limit and space.edge_count < space.edge_limit:
        if space.halt:
            break
        for n in range(_fill_batch(space)):
            state = FAULT
            if space.batch_actors[n] >= 0:
                key = space.batch[n * space.words :]
                state = _add(space, key, space.batch_hashes[n], space.batch_actors[n], space.batch_parents[n])
            space.edges[space.edge_count] = state
            space.edge_count += 1
        if space.done == space.depth_ends:
            space.depth += 1
            space.depth_ends = space.found


@kernel
def _way_back(space: Space, state: int, choices: Words) -> int:
    steps = 0
    while state:
        parent = space.parents[state]
        choice = 0
        while space.edges[space.firsts[parent] + choice] != state:
            choice += 1
        choices[steps] = choice
        steps += 1
        state = parent
    return steps
