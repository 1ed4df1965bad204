"""A game as bare numbers: states, edges, and who picks among them.

Values run from -0.5, a loss for the side that wants them high, to 0.5. So a draw, and endless play, are worth 0.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulespec_interpreter.backends.native.kernels import Flags, Indices, Reals, Shared, kernel

END, CHANCE, MAX, MIN = range(4)  # who picks the edge: MAX wants the highest value
LOSS = -0.5
Mask = NDArray[np.bool_]

_PLACED = (1 << 31) - 1


@dataclass(frozen=True)
class GameGraph:
    """The edges of state s run from `firsts[s]` up to `firsts[s + 1]`.

    At a chance state the outcomes are equally likely, unless `odds` gives the chance of the first of two.
    """

    owners: Flags
    payoffs: Reals  # at the ends
    odds: Reals
    firsts: Indices
    edges: Indices

    @property
    def size(self) -> int:
        return len(self.owners)

    @property
    def degrees(self) -> Indices:
        return np.diff(self.firsts)

    @property
    def sources(self) -> Indices:
        return np.repeat(np.arange(self.size, dtype=np.int32), self.degrees)

    def mirrored(self) -> GameGraph:
        """The same game, as the other side sees it."""
        return replace(self, owners=np.array([END, CHANCE, MIN, MAX], np.int8)[self.owners], payoffs=-self.payoffs)

    def with_edges(self, sources: NDArray[Any], targets: NDArray[Any]) -> GameGraph:
        """The edges of one state keep their order."""
        firsts = _running_total(np.bincount(sources, minlength=self.size))
        return replace(self, firsts=firsts, edges=targets[np.argsort(sources, kind="stable")].astype(np.int32))

    def renumbered(self, order: NDArray[Any]) -> tuple[GameGraph, Indices]:
        """The states in `order`, which holds every successor of its members, and the new number of each old state."""
        numbers = np.zeros(self.size, np.int32)
        numbers[order] = np.arange(len(order))
        degrees = self.degrees[order]
        firsts = _running_total(degrees)
        old_edges = np.repeat(self.firsts[order] - firsts[:-1], degrees) + np.arange(firsts[-1], dtype=np.int32)
        edges = numbers[self.edges[old_edges]]
        return GameGraph(self.owners[order], self.payoffs[order], self.odds[order], firsts, edges), numbers

    def components(self, among: Mask, poll: Callable[[], None]) -> tuple[Indices, Indices]:
        """The strongly connected components among some states: those states with successors first, and for each
        state the position in that order where its component starts, or -1."""
        search = _Search()
        search.size = self.size
        search.firsts = self.firsts
        search.edges = self.edges
        search.lows = np.where(among, 0, _PLACED).astype(np.int32)
        search.components = np.full(self.size, -1, np.int32)
        search.order, search.finished = np.empty((2, self.size + 1), np.int32)
        search.path, search.cursors, search.arrivals, search.bases = np.empty((4, self.size + 1), np.int32)
        poll()
        return search.order[: _find_components(search)], search.components


def _running_total(counts: NDArray[Any]) -> Indices:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)


class _Search(Shared):
    size: int
    firsts: Indices
    edges: Indices
    lows: Indices  # the earliest arrival that each state is known to reach; 0 before its own
    components: Indices
    order: Indices
    finished: Indices  # states whose component is not yet complete
    # For each state on the path from the root
    path: Indices
    cursors: Indices
    arrivals: Indices
    bases: Indices


@kernel
def _find_components(search: _Search) -> int:
    """Tarjan's algorithm. Unlike SciPy's, it gives states in the order in which they finish, which sweeps need."""
    lows = search.lows
    placed = 0
    finished = 0
    arrivals = 0
    for root in range(search.size):
        search.path[0] = root
        depth = -1 if lows[root] else 0
        while depth >= 0:
            state = search.path[depth]
            if not lows[state]:
                arrivals += 1
                lows[state] = arrivals
                search.arrivals[depth] = arrivals
                search.cursors[depth] = search.firsts[state]
                search.bases[depth] = finished
            if search.cursors[depth] < search.firsts[state + 1]:
                following = search.edges[search.cursors[depth]]
                if lows[following]:
                    lows[state] = min(lows[state], lows[following])
                    search.cursors[depth] += 1
                else:
                    depth += 1
                    search.path[depth] = following
                continue
            search.finished[finished] = state
            finished += 1
            if lows[state] == search.arrivals[depth]:
                start = placed
                for position in range(search.bases[depth], finished):
                    member = search.finished[position]
                    search.order[placed] = member
                    search.components[member] = start
                    lows[member] = _PLACED
                    placed += 1
                finished = search.bases[depth]
            depth -= 1
    return placed
