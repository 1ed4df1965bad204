"""A game with secrets in sequence form: each side's information sets, and a sparse matrix of payoffs.

An *information set* is the histories that the seat which decides cannot tell apart. A *sequence* is one choice in
one such set, and stands for all that its side chose on the way there. Sequence 0 is no choice at all. A *strategy*
gives each sequence its probability within its set, and a *plan* gives it the product of those along the way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rulespec.interface.state import Choice, State
from rulespec.solve.game_tree import ROOT, GameTree
from rulespec.solve.limits import Unsolvable
from rulespec.solve.sides import sides_of
from rulespec.solve.tree_walk import TreeWalk
from rulespec_interpreter.backends.native.kernels import Indices, Reals, Shared, kernel

Strategies = tuple[Reals, Reals]
Policy = Callable[[list[Choice], State], Sequence[float]]

_ROUNDING = 2.0**-52
_ROUNDINGS_A_TERM = 4
_LEAVES_WORTH_MERGING = 8  # for each sequence
_LARGEST_SLIP = 1e-6  # in the sum of a policy's probabilities


class Treeplex(Shared):
    """Sets come after those that lead to them. The sequences of set i run from `starts[i]` up to `starts[i + 1]`."""

    seats: int
    sets: int
    sequences: int
    starts: Indices
    parents: Indices  # by set, the sequence that leads to it
    examples: Indices  # by set, one of its nodes
    latest: Indices  # by node, the last sequence on the way to it
    # An entry of the matrix is what this side gains if it plays `own` and the other side plays `other`.
    entries: int
    own: Indices
    other: Indices
    gains: Reals
    # By sequence
    plan: Reals
    values: Reals


@kernel
def _find_sets(walk: TreeWalk, side: Treeplex, table: Indices, slots: int) -> int:
    """Gives a node at which the side does not know all that it has known and chosen, or else -1."""
    side.sequences = side.starts[0] = 1
    for node in range(walk.count):
        first = walk.firsts[node]
        latest = side.latest[node]
        is_own = walk.actors[node] >= 0 and side.seats >> walk.actors[node] & 1
        if is_own:
            slot = walk.keys[node] & (slots - 1)
            while table[slot] >= 0 and walk.keys[side.examples[table[slot]]] != walk.keys[node]:
                slot = (slot + 1) & (slots - 1)
            if table[slot] < 0:
                table[slot] = side.sets
                side.examples[side.sets] = node
                side.parents[side.sets] = latest
                side.sets += 1
                side.sequences += walk.widths[node]
                side.starts[side.sets] = side.sequences
            if side.parents[table[slot]] != latest:
                return node
            latest = side.starts[table[slot]]
        for child in range(walk.widths[node]):
            side.latest[first + child] = latest + child if is_own else latest
    return -1


@kernel
def make_plan(side: Treeplex, strategy: Reals) -> None:
    plan = side.plan
    plan[0] = 1.0
    for number in range(side.sets):
        reach = plan[side.parents[number]]
        for sequence in range(side.starts[number], side.starts[number + 1]):
            plan[sequence] = reach * strategy[sequence]


@kernel
def gather_gains(side: Treeplex, rival: Treeplex) -> None:
    """Sets the value of each sequence to what it gains against the rival's plan, where it is the last to be played."""
    values = side.values
    own = side.own
    other = side.other
    gains = side.gains
    plan = rival.plan
    for sequence in range(side.sequences):
        values[sequence] = 0.0
    for entry in range(side.entries):
        values[own[entry]] += gains[entry] * plan[other[entry]]


@kernel
def _respond(side: Treeplex, rival: Treeplex, rival_strategy: Reals) -> None:
    """Sets the value of each sequence to the most that the side can gain from there on."""
    make_plan(rival, rival_strategy)
    gather_gains(side, rival)
    values = side.values
    for number in range(side.sets - 1, -1, -1):
        best = values[side.starts[number]]
        for sequence in range(side.starts[number] + 1, side.starts[number + 1]):
            best = max(best, values[sequence])
        values[side.parents[number]] += best


class SequenceForm:
    """The first of `pair` is seat 1's side. In a co-operative game the second has no seats. Gains are payoffs less
    the even split, so the two sides' add up to 0."""

    def __init__(self, tree: GameTree) -> None:
        self.tree = tree
        self.sides = sides_of(tree.game, tree.outcomes)
        everyone = tree.game.rules.graph.players.everything
        self.pair = self._side(self.sides.first), self._side(everyone ^ self.sides.first)
        gains = tree.outcomes.payoffs[0] - self.sides.even_split
        self.span = float(gains.max() - gains.min()) or 1.0
        terms = len(gains) + sum(side.sequences for side in self.pair)
        self.rounding = _ROUNDING * _ROUNDINGS_A_TERM * terms * float(np.abs(gains).max())
        self._fill_matrix(gains * tree.walk.odds[tree.ends])

    def _side(self, seats: int) -> Treeplex:
        tree = self.tree
        nodes = int(np.count_nonzero(tree.is_decision_of(seats)))
        side = Treeplex()
        side.seats = seats
        side.starts, side.parents, side.examples = np.zeros((3, nodes + 1), np.int32)
        side.latest = np.zeros(len(tree.actors), np.int32)
        table = np.full(2 << nodes.bit_length(), -1, np.int32)
        if (node := _find_sets(tree.walk, side, table, len(table))) >= ROOT:
            name = tree.game.seats[tree.actors[node]]
            why = f"{name} can have to choose without knowing what a team-mate has seen or chosen."
            raise Unsolvable(tree.game, f"{why} With secrets, each side must be able to play as one mind.")
        side.starts = side.starts[: side.sets + 1]
        side.parents = side.parents[: side.sets]
        side.examples = side.examples[: side.sets]
        side.plan, side.values = np.zeros((2, side.sequences))
        return side

    def _fill_matrix(self, gains: Reals) -> None:
        first, second = self.pair
        matters = np.flatnonzero(gains)
        gains = gains[matters]
        rows, columns = (side.latest[self.tree.ends[matters]] for side in self.pair)
        if len(gains) > _LEAVES_WORTH_MERGING * (first.sequences + second.sequences):
            cells, cell_of_leaf = np.unique(rows.astype(np.int64) * second.sequences + columns, return_inverse=True)
            gains = np.bincount(cell_of_leaf, gains).astype(np.float64)
            rows, columns = (part.astype(np.int32) for part in np.divmod(cells, second.sequences))
        first.entries = second.entries = len(gains)
        first.own = second.other = rows
        first.other = second.own = columns
        first.gains = gains
        second.gains = -gains

    def bounds(self, strategies: Strategies) -> tuple[float, float]:
        """The least and the most that the first side gains, if one side plays its strategy and the other its best.

        It leaves the strategies' plans, and the best responses' values, in the sides.
        """
        first, second = self.pair
        _respond(first, second, strategies[1])
        _respond(second, first, strategies[0])
        return -float(second.values[0]) - self.rounding, float(first.values[0]) + self.rounding

    def exploitability(self, strategies: Strategies) -> float:
        """The most that a side can add to its payoff by playing otherwise, on average over the sides."""
        lower, upper = self.bounds(strategies)
        return (upper - lower) / (1 if self.sides.is_cooperative else 2)

    def strategies_of(self, policy: Policy) -> Strategies:
        """Asks the policy once for each information set with several choices, giving it one history of that set."""
        found = []
        for side in self.pair:
            found.append(np.ones(side.sequences))
            for node, start, stop in zip(side.examples, side.starts[:-1], side.starts[1:], strict=True):
                shares = np.asarray(policy(*self.tree.way_to(node)), float)
                if shares.shape != (stop - start,) or not (shares.min() >= 0 and abs(shares.sum() - 1) < _LARGEST_SLIP):
                    raise ValueError(f"A policy gives a probability for each of {stop - start} choices, not {shares}.")
                found[-1][start:stop] = shares / shares.sum()
        return found[0], found[1]
