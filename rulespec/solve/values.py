"""Estimates the value of every state, one strongly connected component at a time. `bounds.py` trusts none of it.

Most components settle after a few sweeps of value iteration. Where play can go round for very long, sweeps creep
and only look settled, so such a component is solved by improving strategies, each evaluated as linear equations.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rulespec.solve.equations import solver_for
from rulespec.solve.game_graph import CHANCE, END, MAX, MIN, GameGraph
from rulespec_interpreter.backends.native.kernels import Flags, Indices, Reals, Shared, kernel

_SETTLED = 1e-15
_SWEEPS = 300
_SWEPT_STATES = 300_000  # a small component gets more sweeps, up to this much work
_MOST_EQUATIONS = 200_000  # factorising more could take minutes
_MOST_IMPROVEMENTS = 2000
_REFINEMENTS = 3  # of a solution to the equations, by solving for what is left over
_SLICE = 0.1  # seconds
_CLEAR_GAIN, _ANY_GAIN = 0, 1  # for which a side changes its choice


class ValueEstimate(Shared):
    """A state is worth `discount` times what follows it, less `step_cost`. Components come successors first."""

    owners: Flags
    odds: Reals
    firsts: Indices
    edges: Indices
    discount: float
    step_cost: float
    values: Reals
    starts: Indices  # of each component, and then the end of the last
    components: int
    component: int
    sweeps: int

    def __init__(self, graph: GameGraph, starts: Indices, guess: Reals, discount: float, step_cost: float) -> None:
        super().__init__()
        self.owners = graph.owners
        self.odds = graph.odds
        self.firsts = graph.firsts
        self.edges = graph.edges
        self.starts = starts
        self.components = len(starts) - 1
        self.discount = discount
        self.step_cost = step_cost
        self.values = np.where(graph.owners == END, graph.payoffs, guess)

    def settle(self, poll: Callable[[], None]) -> None:
        while self.component < self.components:
            with self.halting_after(_SLICE):
                while _sweep(self):
                    start, stop = self.starts[self.component : self.component + 2].tolist()
                    if np.count_nonzero(self.owners[start:stop] == CHANCE) <= _MOST_EQUATIONS:
                        self._improve_strategies(start, stop, poll)
                        self.component += 1
                    self.sweeps = 0
            poll()

    def best_edges(self) -> Indices:
        """For each state where a side picks, its best edge."""
        chosen = self.firsts[:-1].copy()
        for side in (MAX, MIN):
            _switch(self, 0, len(chosen), chosen, side, _ANY_GAIN)
        return chosen

    def stepped(self) -> Reals:
        """What each state is worth by the values of its successors, with no cost."""
        result = self.values.copy()
        _step_all(self, result, len(result))
        return result

    def _improve_strategies(self, start: int, stop: int, poll: Callable[[], None]) -> None:
        """Hoffman and Karp's method: MAX improves only once MIN has found its best answer."""
        chosen = self.firsts[start:stop].copy()
        tried = set[int]()
        for side in (MAX, MIN):
            _switch(self, start, stop, chosen, side, _ANY_GAIN)
        # Only rounding can bring a pair of strategies round again.
        while len(tried) < _MOST_IMPROVEMENTS and (strategies := hash(chosen.tobytes())) not in tried:
            tried.add(strategies)
            self._evaluate(start, stop, chosen)
            poll()
            if not _switch(self, start, stop, chosen, MIN, _CLEAR_GAIN):
                _switch(self, start, stop, chosen, MAX, _CLEAR_GAIN)

    def _evaluate(self, start: int, stop: int, chosen: Indices) -> None:
        """Sets the values of a component to what they are when both sides take the chosen edges."""
        size = stop - start
        chance = np.flatnonzero(self.owners[start:stop] == CHANCE)
        # A state is worth `offset` plus `factor` times the value of its anchor: the next chance state, if any.
        # The sums are kept in long doubles where the processor has them, so that the result is good to the last bit.
        target = self.edges[chosen]
        is_inside = (start <= target) & (target < stop)
        anchor = np.where(is_inside, target - start, np.arange(size))
        factor = np.where(is_inside, self.discount, 0).astype(np.longdouble)
        offset = (np.where(is_inside, 0, self.discount * self.values[target]) - self.step_cost).astype(np.longdouble)
        anchor[chance] = chance
        factor[chance] = 1
        offset[chance] = 0
        unknown = np.full(size, len(chance))
        unknown[chance] = np.arange(len(chance))
        moving = np.flatnonzero(unknown == len(chance))
        for _ in range(size.bit_length() + 1):
            moving = moving[(unknown[anchor[moving]] == len(chance)) & (factor[moving] != 0)]
            onward = anchor[moving]
            offset[moving] += factor[moving] * offset[onward]
            factor[moving] = factor[moving] * factor[onward]
            anchor[moving] = anchor[onward]
        solved = np.zeros(len(chance) + 1, np.longdouble)  # the last is for no anchor: an exit, or a cycle of choices
        if len(chance):
            firsts = self.firsts[start + chance]
            degrees = self.firsts[start + chance + 1] - firsts
            rows = np.repeat(np.arange(len(chance)), degrees)
            offsets = np.cumsum(degrees) - degrees
            outcome = np.arange(len(rows)) - offsets[rows]
            odds = self.odds[start + chance][rows].astype(np.longdouble)
            weights = self.discount * np.where(
                odds > 0, np.where(outcome, 1 - odds, odds), np.longdouble(1) / degrees[rows]
            )
            target = self.edges[firsts[rows] + outcome]
            inner = np.clip(target - start, 0, size - 1)
            is_inside = inner == target - start
            known = np.add.reduceat(weights * np.where(is_inside, offset[inner], self.values[target]), offsets)
            weights = weights * factor[inner] * is_inside
            columns = unknown[anchor[inner]]
            is_step = (weights != 0) & (columns < len(chance))
            solve = solver_for(len(chance), rows[is_step], columns[is_step], weights[is_step].astype(float))
            for _ in range(_REFINEMENTS):
                left_over = known - self.step_cost + np.add.reduceat(weights * solved[columns], offsets) - solved[:-1]
                solved[:-1] += solve(left_over.astype(float))
        self.values[start:stop] = offset + factor * solved[unknown[anchor]]


@kernel
def _step(game: ValueEstimate, state: int, result: Reals) -> None:
    """Puts into `result[0]` what a state that is no end is worth by its successors."""
    edges = game.edges
    values = game.values
    first = game.firsts[state]
    last = game.firsts[state + 1]
    worth = values[edges[first]]
    if game.owners[state] == MAX:
        for edge in range(first + 1, last):
            worth = max(worth, values[edges[edge]])
    elif game.owners[state] == MIN:
        for edge in range(first + 1, last):
            worth = min(worth, values[edges[edge]])
    elif game.odds[state] > 0:
        worth = game.odds[state] * worth + (1 - game.odds[state]) * values[edges[last - 1]]
    else:
        for edge in range(first + 1, last):
            worth += values[edges[edge]]
        worth /= last - first
    result[0] = worth


@kernel
def _step_all(game: ValueEstimate, result: Reals, size: int) -> None:
    for state in range(size):
        if game.owners[state] != END:
            _step(game, state, result[state:])


@kernel
def _sweep(game: ValueEstimate) -> int:
    """Gives 1 if the component in hand will not settle."""
    values = game.values
    discount = game.discount
    step_cost = game.step_cost
    while game.component < game.components and not game.halt:
        start = game.starts[game.component]
        stop = game.starts[game.component + 1]
        change = 0.0
        for state in range(start, stop):
            if game.owners[state] != END:
                old = values[state]
                _step(game, state, values[state:])
                values[state] = discount * values[state] - step_cost
                change = max(change, abs(values[state] - old))
        game.sweeps += 1
        if change <= _SETTLED:
            game.component = game.component + 1
            game.sweeps = 0
        elif game.sweeps > _SWEEPS + _SWEPT_STATES // (stop - start):
            return 1
    return 0


@kernel
def _switch(game: ValueEstimate, start: int, stop: int, chosen: Indices, side: int, gain: int) -> int:
    """Changes one side's chosen edges for better ones, and gives how many changed."""
    sign = 1.0 if side == MAX else -1.0
    least = 0.0 if gain == _ANY_GAIN else _SETTLED
    switched = 0
    for state in range(start, stop):
        if game.owners[state] == side:
            to_beat = sign * game.values[game.edges[chosen[state - start]]] + least
            for edge in range(game.firsts[state], game.firsts[state + 1]):
                if sign * game.values[game.edges[edge]] > to_beat:
                    to_beat = sign * game.values[game.edges[edge]]
                    chosen[state - start] = edge
                    switched += 1
    return switched
