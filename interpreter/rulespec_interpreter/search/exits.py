"""Finds the listed states that have an *exit*: a way to an ending or to a fault."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.kernels import Flags, Indices, kernel
from rulespec_interpreter.search.moves import GAME_OVER
from rulespec_interpreter.search.space import FAULT, Space

_LEAST_SWEEP_YIELD = 1 / 16


def first_trap(space: Space) -> int | None:
    """The nearest state that surely has no exit."""
    can_exit = np.zeros(space.found, np.int8)
    can_exit[space.done :] = 1  # nothing is known of these
    undecided = space.done
    # Sweeps are quick, so they go on for as long as they pay.
    while (marked := _sweep_for_exits(space, can_exit)) > _LEAST_SWEEP_YIELD * undecided:
        undecided -= marked
    heads = np.zeros(space.found, np.int32)
    predecessors, links = np.empty((2, space.edge_count + 1), np.int32)
    stack = np.empty(space.found + 1, np.int32)
    _propagate_exits(space, can_exit, heads, predecessors, links, stack)
    state = int(can_exit.argmin())
    return None if can_exit[state] else state


@kernel
def _has_exit(space: Space, can_exit: Flags, state: int) -> int:
    for edge in range(space.firsts[state], space.firsts[state + 1]):
        if space.edges[edge] == FAULT or can_exit[space.edges[edge]]:
            return 1
    return int(space.actors[state] == GAME_OVER)


@kernel
def _sweep_for_exits(space: Space, can_exit: Flags) -> int:
    marked = 0
    for back in range(space.done):
        state = space.done - 1 - back
        if not can_exit[state] and _has_exit(space, can_exit, state):
            can_exit[state] = 1
            marked += 1
    return marked


@kernel
def _propagate_exits(
    space: Space, can_exit: Flags, heads: Indices, predecessors: Indices, links: Indices, stack: Indices
) -> None:
    """Goes from the last state to the first. One with no exit yet joins a linked list at each of its successors."""
    used = 0
    for back in range(space.done):
        state = space.done - 1 - back
        if can_exit[state]:
            continue
        if not _has_exit(space, can_exit, state):
            for edge in range(space.firsts[state], space.firsts[state + 1]):
                successor = space.edges[edge]
                used += 1
                predecessors[used] = state
                links[used] = heads[successor]
                heads[successor] = used
            continue
        can_exit[state] = 1
        stack[0] = state
        pending = 1
        while pending:
            pending -= 1
            link = heads[stack[pending]]
            while link:
                predecessor = predecessors[link]
                if not can_exit[predecessor]:
                    can_exit[predecessor] = 1
                    stack[pending] = predecessor
                    pending += 1
                link = links[link]
