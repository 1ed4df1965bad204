"""Lists the reachable states breadth first, with the edges between them. States are compared whole, never by hash."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from interpreter.native.kernels import Entry, Flags, Indices, Reals, Shared, Words, kernel, prefetch
from interpreter.search.moves import CHOICES, NOBODY, SPLIT, TICKETS, Moves
from interpreter.streams import GOLDEN

FAULT = -1  # in place of the state that an edge leads to
MOST_STATES = 700_000_000  # states and edges are numbered in 31 bits
_MOST_EDGES = 2_000_000_000
_BATCH = 64  # successors are looked up together, so that their cache misses overlap
_LOW = (1 << 32) - 1


class Space(Shared):
    """States are numbered as they are found. Those before `done` have all their edges, one for each choice."""

    move: Entry
    report: Words
    words: int
    found: int
    done: int
    choice: int  # the next choice of state `done`
    depth: int  # every state that is fewer steps than this from the root is done
    depth_ends: int
    edge_count: int
    endings: int
    most: int  # where the kernel must hand back for more room
    most_edges: int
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

    def __init__(self, moves: Moves, root: Words, actor: int, wants_odds: bool = False) -> None:
        super().__init__()
        self.moves, self.words, self.wants_odds = moves, len(root), wants_odds
        self.move, self.report = moves.code, moves.new_report()
        self.keys, self.actors, self.odds = np.empty(0, np.int64), np.empty(0, np.int8), np.empty(0)
        self.parents, self.firsts, self.edges = (np.zeros(1, np.int32) for _ in range(3))
        self.table, self.table_bits = np.zeros(1 << 8, np.int64), 8
        self.batch = np.empty(_BATCH * self.words, np.int64)
        self.batch_actors, self.batch_parents, self.batch_hashes = (np.zeros(_BATCH, np.int64) for _ in range(3))
        self.fault_states, self.fault_choices = (np.full(len(moves.program.faults), -1) for _ in range(2))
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
        """The memory that each state takes, about, with its edges and the room to grow and to be analysed."""
        edges = self.edge_count // max(self.found, 1) + 1
        return 10 * self.words + 40 + 6 * edges + 8 * self.wants_odds

    @property
    def rows(self) -> Words:
        return self.keys[: self.found * self.words].reshape(self.found, self.words)

    def explore(self, seconds: float, most_states: int = MOST_STATES) -> None:
        """Goes on until it is complete, the time is up, or it has found about so many states."""
        with self.halting_after(seconds):
            while not (self.is_complete or self.halt or self.is_full) and self.found < most_states:
                self._make_room()
                self.most = min(self.most, most_states)
                _explore(self)

    def _make_room(self) -> None:
        if self.found + 2 * _BATCH > len(self.actors):
            # Memory that is not yet written to costs nothing, so a small table grows fourfold.
            old, self.table_bits = self.table, self.table_bits + (2 if self.table_bits < 20 else 1)
            self.table = np.zeros(1 << self.table_bits, np.int64)
            _rehash(self, old, len(old))
            room = len(self.table) * 7 // 10
            self.keys = _enlarged(self.keys, room * self.words)
            self.actors, self.parents = _enlarged(self.actors, room), _enlarged(self.parents, room)
            self.firsts, self.odds = _enlarged(self.firsts, room + 1), _enlarged(self.odds, room * self.wants_odds)
        if self.edge_count + 2 * _BATCH > len(self.edges):
            self.edges = _enlarged(self.edges, 2 * len(self.edges) + 64 * _BATCH)
        self.most, self.most_edges = len(self.actors) - _BATCH, min(len(self.edges) - _BATCH, _MOST_EDGES)

    def successors(self, state: int) -> list[int]:
        listed: list[int] = self.edges[self.firsts[state] : self.firsts[state + 1]].tolist()
        return listed

    def way_to(self, state: int) -> list[int]:
        """The choices of a shortest way from the root."""
        choices = np.empty(self.depth + 2, np.int64)
        return choices[: _way_back(self, state, choices)][::-1].tolist()  # type: ignore[no-any-return]

    def ways_to_faults(self) -> dict[int, list[int]]:
        return {
            int(fault): self.way_to(self.fault_states[fault]) + [int(choice)] * int(choice >= 0)
            for fault in np.flatnonzero(self.fault_states >= 0)
            for choice in [self.fault_choices[fault]]
        }

    def first_trap(self) -> int | None:
        """The nearest state from which there is surely no way to an ending, nor to a fault."""
        is_free, heads = np.zeros(self.found, np.int8), np.zeros(self.found, np.int32)
        waiters, links = (np.empty(self.edge_count + 1, np.int32) for _ in range(2))
        is_free[self.done :] = 1
        unsure = self.done
        while (freed := _sweep_for_ways_out(self, is_free)) > unsure // 16:  # sweeps are quick, for as long as they pay
            unsure -= freed
        _find_ways_out(self, is_free, heads, waiters, links, np.empty(self.found + 1, np.int32))
        state = int(is_free.argmin())
        return None if is_free[state] else state


def _enlarged(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _hash(key: Words, words: int) -> int:
    mixed = 0
    for word in range(words):
        mixed = (mixed ^ key[word]) * GOLDEN
        mixed ^= mixed >> 32 & _LOW
    return mixed * GOLDEN >> 32 & _LOW


@kernel
def _slot(space: Space, key: Words, hashed: int) -> int:
    """Where the key is in the table, or the empty slot where it belongs."""
    table, words, slot = space.table, space.words, hashed >> 32 - space.table_bits
    while table[slot]:
        if table[slot] >> 32 & _LOW == hashed:
            other, difference = space.keys[((table[slot] & _LOW) - 1) * words :], 0
            for word in range(words):
                difference |= key[word] ^ other[word]
            if difference == 0:
                break
        slot = slot + 1 & (1 << space.table_bits) - 1
    return slot


@kernel
def _add(space: Space, key: Words, hashed: int, actor: int, parent: int) -> int:
    slot, state = _slot(space, key, hashed), space.found
    if space.table[slot]:
        return int(space.table[slot] & _LOW) - 1
    space.table[slot] = hashed << 32 | state + 1
    kept = space.keys[state * space.words :]
    for word in range(space.words):
        kept[word] = key[word]
    space.actors[state], space.parents[state] = actor, parent
    space.endings += actor == NOBODY
    space.found = state + 1
    return state


@kernel
def _rehash(space: Space, old: Words, size: int) -> int:
    table, bits = space.table, space.table_bits
    for position in range(size):
        if old[position]:
            slot = (old[position] >> 32 & _LOW) >> 32 - bits
            while table[slot]:
                slot = slot + 1 & (1 << bits) - 1
            table[slot] = old[position]
    return 0


@kernel
def _fill_batch(space: Space) -> int:
    size, words, report = 0, space.words, space.report
    while size < _BATCH and space.done < space.depth_ends and not space.halt:
        state = space.done
        if space.actors[state] != NOBODY:
            key = space.batch[size * words :]
            actor = space.move(space.keys[state * words :], key, space.choice, report)
            if actor >= 0:
                hashed = _hash(key, words)
                prefetch(space.table[hashed >> 32 - space.table_bits :])
                space.batch_hashes[size] = hashed
            elif space.fault_states[-1 - actor] < 0:
                space.fault_states[-1 - actor] = state
                space.fault_choices[-1 - actor] = space.choice if report[CHOICES] else -1
            space.batch_actors[size], space.batch_parents[size] = actor, state
            size += 1
            space.choice += 1
            if space.choice < report[CHOICES]:
                continue
            if space.wants_odds:
                space.odds[state] = 1.0 * report[SPLIT] / report[TICKETS]
        space.firsts[state + 1] = space.edge_count + size
        space.done, space.choice = state + 1, 0
    return size


@kernel
def _explore(space: Space) -> int:
    while space.done < space.found and space.found < space.most and space.edge_count < space.most_edges:
        if space.halt:
            break
        for n in range(_fill_batch(space)):
            state, key = FAULT, space.batch[n * space.words :]
            if space.batch_actors[n] >= 0:
                state = _add(space, key, space.batch_hashes[n], space.batch_actors[n], space.batch_parents[n])
            space.edges[space.edge_count] = state
            space.edge_count += 1
        if space.done == space.depth_ends:
            space.depth, space.depth_ends = space.depth + 1, space.found
    return 0


@kernel
def _way_back(space: Space, state: int, choices: Words) -> int:
    steps = 0
    while state:
        parent, choice = space.parents[state], 0
        while space.edges[space.firsts[parent] + choice] != state:
            choice += 1
        choices[steps] = choice
        state, steps = parent, steps + 1
    return steps


@kernel
def _has_way_out(space: Space, is_free: Flags, state: int) -> int:
    for edge in range(space.firsts[state], space.firsts[state + 1]):
        if space.edges[edge] == FAULT or is_free[space.edges[edge]]:
            return 1
    return int(space.actors[state] == NOBODY)


@kernel
def _sweep_for_ways_out(space: Space, is_free: Flags) -> int:
    freed = 0
    for back in range(space.done):
        state = space.done - 1 - back
        if not is_free[state] and _has_way_out(space, is_free, state):
            is_free[state], freed = 1, freed + 1
    return freed


@kernel
def _find_ways_out(
    space: Space, is_free: Flags, heads: Indices, waiters: Indices, links: Indices, news: Indices
) -> int:
    """Goes from the last state to the first. One with no free successor yet waits on each, and is freed with it."""
    edges, used = space.edges, 0
    for back in range(space.done):
        state = space.done - 1 - back
        if is_free[state]:
            continue
        unheard = _has_way_out(space, is_free, state)
        if not unheard:
            for edge in range(space.firsts[state], space.firsts[state + 1]):
                used += 1
                waiters[used], links[used] = state, heads[edges[edge]]
                heads[edges[edge]] = used
        is_free[state], news[0] = unheard, state
        while unheard:
            unheard -= 1
            link = heads[news[unheard]]
            while link:
                if not is_free[waiters[link]]:
                    is_free[waiters[link]], news[unheard] = 1, waiters[link]
                    unheard += 1
                link = links[link]
    return 0
