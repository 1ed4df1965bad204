"""Estimates the value of every state, one strongly connected component at a time. `bounds.py` trusts none of it.

Most components settle after a few sweeps of value iteration. Where play can go round for very long, sweeps creep
and only look settled, so such a component is solved by improving strategies, each evaluated as linear equations.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from interpreter.native.kernels import Flags, Indices, Reals, Shared, kernel
from rulespec.solve.arena import CHANCE, END, HIGH, LOW, Arena

_SETTLED = 1e-15
_SWEEPS = 300
_SWEPT_STATES = 300_000  # a small component gets more sweeps, up to this much work
_MOST_EQUATIONS = 200_000  # factorising more could take minutes
_MOST_IMPROVEMENTS = 2000
_SLICE = 0.1


class Values(Shared):
    """Each step keeps the share `kept` of what follows it, less `toll`. Components are in order, successors first."""

    pickers: Flags
    odds: Reals
    firsts: Indices
    edges: Indices
    kept: float
    toll: float
    values: Reals
    starts: Indices  # of each component, and then the end of the last
    components: int
    component: int
    sweeps: int

    def __init__(self, arena: Arena, starts: Indices, guess: Reals, kept: float, toll: float) -> None:
        super().__init__()
        self.pickers, self.odds, self.firsts, self.edges = arena.pickers, arena.odds, arena.firsts, arena.edges
        self.starts, self.components, self.kept, self.toll = starts, len(starts) - 1, kept, toll
        self.values = np.where(arena.pickers == END, arena.payoffs, guess)

    def settle(self, meanwhile: Callable[[], None]) -> None:
        while self.component < self.components:
            with self.halting_after(_SLICE):
                while _sweep(self):
                    start, stop = self.starts[self.component : self.component + 2].tolist()
                    if np.count_nonzero(self.pickers[start:stop] == CHANCE) <= _MOST_EQUATIONS:
                        self._improve_strategies(start, stop, meanwhile)
                        self.component += 1
                    self.sweeps = 0
            meanwhile()

    def best_edges(self) -> Indices:
        """For each state where a side picks, its best edge."""
        chosen = self.firsts[:-1].copy()
        for side in (HIGH, LOW):
            _switch(self, 0, len(chosen), chosen, side, 1)
        return chosen

    def stepped(self) -> Reals:
        """What each state is worth by the values of its successors, with no toll."""
        result = self.values.copy()
        _step_all(self, result, len(result))
        return result

    def _improve_strategies(self, start: int, stop: int, meanwhile: Callable[[], None]) -> None:
        """Hoffman and Karp's method: HIGH improves only once LOW has found its best answer."""
        chosen, tried = self.firsts[start:stop].copy(), set[int]()
        for side in (HIGH, LOW):
            _switch(self, start, stop, chosen, side, 1)
        # Only rounding can bring a pair of strategies round again.
        while len(tried) < _MOST_IMPROVEMENTS and (strategies := hash(chosen.tobytes())) not in tried:
            tried.add(strategies)
            self._evaluate(start, stop, chosen)
            meanwhile()
            if not _switch(self, start, stop, chosen, LOW, 0):
                _switch(self, start, stop, chosen, HIGH, 0)

    def _evaluate(self, start: int, stop: int, chosen: Indices) -> None:
        """Sets the values of a component to what they are when both sides take the chosen edges."""
        from scipy.sparse import csc_matrix, identity
        from scipy.sparse.linalg import splu

        size, chance = stop - start, np.flatnonzero(self.pickers[start:stop] == CHANCE)
        # A state is worth `offset` plus `factor` times the value of its anchor: the next chance state, if any.
        # The sums are kept in long doubles where the processor has them, so that the result is good to the last bit.
        target = self.edges[chosen]
        is_inside = (start <= target) & (target < stop)
        anchor = np.where(is_inside, target - start, np.arange(size))
        factor = np.where(is_inside, self.kept, 0).astype(np.longdouble)
        offset = (np.where(is_inside, 0, self.kept * self.values[target]) - self.toll).astype(np.longdouble)
        anchor[chance], factor[chance], offset[chance] = chance, 1, 0
        unknown = np.full(size, len(chance))
        unknown[chance] = np.arange(len(chance))
        moving = np.flatnonzero(unknown == len(chance))
        for _ in range(size.bit_length() + 1):
            moving = moving[(unknown[anchor[moving]] == len(chance)) & (factor[moving] != 0)]
            onward = anchor[moving]
            offset[moving] += factor[moving] * offset[onward]
            factor[moving], anchor[moving] = factor[moving] * factor[onward], anchor[onward]
        solved = np.zeros(len(chance) + 1, np.longdouble)  # the last is for no anchor: an exit, or a circle of choices
        if len(chance):
            firsts = self.firsts[start + chance]
            degrees = self.firsts[start + chance + 1] - firsts
            rows, offsets = np.repeat(np.arange(len(chance)), degrees), np.cumsum(degrees) - degrees
            outcome = np.arange(len(rows)) - offsets[rows]
            odds = self.odds[start + chance][rows].astype(np.longdouble)
            weights = self.kept * np.where(
                odds > 0, np.where(outcome, 1 - odds, odds), np.longdouble(1) / degrees[rows]
            )
            target = self.edges[firsts[rows] + outcome]
            inner = np.clip(target - start, 0, size - 1)
            is_inside = inner == target - start
            known = np.add.reduceat(weights * np.where(is_inside, offset[inner], self.values[target]), offsets)
            weights, columns = weights * factor[inner] * is_inside, unknown[anchor[inner]]
            steps = csc_matrix((weights.astype(float), (rows, columns)), shape=(len(chance), len(chance) + 1))
            steps.eliminate_zeros()
            factors = splu(identity(len(chance), format="csc") - steps[:, :-1])
            for _ in range(3):
                left_over = known - self.toll + np.add.reduceat(weights * solved[columns], offsets) - solved[:-1]
                solved[:-1] += factors.solve(left_over.astype(float))
        self.values[start:stop] = offset + factor * solved[unknown[anchor]]


@kernel
def _step(game: Values, state: int, result: Reals) -> int:
    """Puts into `result[0]` what a state that is no end is worth by its successors."""
    edges, values, first, last = game.edges, game.values, game.firsts[state], game.firsts[state + 1]
    worth = values[edges[first]]
    if game.pickers[state] == HIGH:
        for edge in range(first + 1, last):
            worth = max(worth, values[edges[edge]])
    elif game.pickers[state] == LOW:
        for edge in range(first + 1, last):
            worth = min(worth, values[edges[edge]])
    elif game.odds[state] > 0:
        worth = game.odds[state] * worth + (1 - game.odds[state]) * values[edges[last - 1]]
    else:
        for edge in range(first + 1, last):
            worth += values[edges[edge]]
        worth /= last - first
    result[0] = worth
    return 0


@kernel
def _step_all(game: Values, result: Reals, size: int) -> int:
    for state in range(size):
        if game.pickers[state] != END:
            _step(game, state, result[state:])
    return 0


@kernel
def _sweep(game: Values) -> int:
    """Gives 1 if the component in hand will not settle."""
    values, kept, toll = game.values, game.kept, game.toll
    while game.component < game.components and not game.halt:
        start, stop, change = game.starts[game.component], game.starts[game.component + 1], 0.0
        for state in range(start, stop):
            if game.pickers[state] != END:
                old = values[state]
                _step(game, state, values[state:])
                values[state] = kept * values[state] - toll
                change = max(change, abs(values[state] - old))
        game.sweeps += 1
        if change <= _SETTLED:
            game.component, game.sweeps = game.component + 1, 0
        elif game.sweeps > _SWEEPS + _SWEPT_STATES // (stop - start):
            return 1
    return 0


@kernel
def _switch(game: Values, start: int, stop: int, chosen: Indices, side: int, for_any_gain: int) -> int:
    """Changes one side's chosen edges for better ones, and gives how many changed."""
    sign, least, switched = (1.0 if side == HIGH else -1.0), (0.0 if for_any_gain else _SETTLED), 0
    for state in range(start, stop):
        if game.pickers[state] == side:
            to_beat = sign * game.values[game.edges[chosen[state - start]]] + least
            for edge in range(game.firsts[state], game.firsts[state + 1]):
                if sign * game.values[game.edges[edge]] > to_beat:
                    to_beat, chosen[state - start] = sign * game.values[game.edges[edge]], edge
                    switched += 1
    return switched
