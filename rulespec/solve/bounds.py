"""Proves a lower and an upper bound on the value of every state.

First come good strategies, from a game in which each step discounts the value a little, so that a side that is ahead
makes progress. Then MAX's strategy is fixed, and what MIN can do against it is a lower bound:

1. Every region where MIN can stall for ever becomes one state, from which MIN takes an exit or the draw.
   Now every play ends.
2. The values are worked out with a tiny cost on each step.
3. Each value is tested to be below what its successors give, by more than rounding can explain.
   Where every play ends, values that pass are below the true ones.

The upper bound is the same, with the sides exchanged.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rulespec.solve.game_graph import CHANCE, END, LOSS, MAX, MIN, GameGraph
from rulespec.solve.values import ValueEstimate
from rulespec_interpreter.backends.native.kernels import Indices, Reals

_CLOSE = 1e-7
# Too large a rate changes the best choices, and too small a one drowns in rounding.
_DISCOUNT_RATES = (1e-9, 1e-12, 1e-6)
_STEP_COSTS = (1e-14, 1e-12, 1e-10)
_ROUNDING = 2.0**-53
_ROUNDINGS_A_STEP = 4  # besides one for each outcome of chance


@dataclass(frozen=True)
class Bounds:
    """For each state. A side that takes the `choices`, counted from 0, gets at least its own bound."""

    lower: Reals
    upper: Reals
    choices: Indices


def bound(game: GameGraph, poll: Callable[[], None]) -> Bounds:
    """`poll` is called often, and may raise to give up."""
    game = _with_a_draw(game)
    order, components = game.components(np.ones(game.size, bool), poll)
    graph, numbers = game.renumbered(order)
    own = numbers[:-1]
    draw = numbers[-1]
    starts = np.append(np.flatnonzero(components[order] == np.arange(game.size)), game.size).astype(np.int32)
    guess = np.zeros(game.size)
    tries = []
    for rate in _DISCOUNT_RATES:
        estimate = ValueEstimate(graph, starts, guess, 1 - rate, 0)
        estimate.settle(poll)
        guess = estimate.values
        chosen = estimate.best_edges()
        lower = _guaranteed(graph, starts, chosen, guess, draw, poll)
        upper = -_guaranteed(graph.mirrored(), starts, chosen, -guess, draw, poll)
        tries.append(Bounds(lower[own], upper[own], chosen[own] - graph.firsts[own]))
        if _gap(tries[-1]) <= _CLOSE:
            break
    return min(tries, key=_gap)


def _gap(bounds: Bounds) -> float:
    return float((bounds.upper - bounds.lower).max())


def _with_a_draw(game: GameGraph) -> GameGraph:
    """Adds a last state, which stands for endless play."""
    owners = np.append(game.owners, np.int8(END))
    firsts = np.append(game.firsts, game.firsts[-1])
    return GameGraph(owners, np.append(game.payoffs, 0), np.append(game.odds, 0), firsts, game.edges)


def _guaranteed(
    graph: GameGraph, starts: Indices, chosen: Indices, guess: Reals, draw: int, poll: Callable[[], None]
) -> Reals:
    """What MAX surely gets with the chosen edges, whatever MIN does."""
    sources = graph.sources
    is_kept = (graph.owners[sources] != MAX) | (chosen[sources] == np.arange(len(sources), dtype=np.int32))
    graph = _without_end_components(graph.with_edges(sources[is_kept], graph.edges[is_kept]), draw, poll)
    most_outcomes = int(graph.degrees[graph.owners == CHANCE].max(initial=0))
    rounding = _ROUNDING * (_ROUNDINGS_A_STEP + most_outcomes)
    for step_cost in _STEP_COSTS:
        estimate = ValueEstimate(graph, starts, guess, 1, step_cost + 2 * rounding)
        estimate.settle(poll)
        guess = estimate.values
        is_below_successors = (estimate.stepped() - guess >= rounding) | (graph.owners == END)
        if is_below_successors.all() and np.abs(guess).max() <= 1:
            return np.maximum(guess, LOSS)
    return np.where(graph.owners == END, graph.payoffs, LOSS)


def _without_end_components(graph: GameGraph, draw: int, poll: Callable[[], None]) -> GameGraph:
    """Collapses each maximal end component into its first state. MAX has one edge everywhere."""
    among = graph.owners != END
    sources = graph.sources
    targets = graph.edges
    while True:
        order, components = graph.components(among, poll)
        stays = components[sources] == components[targets]
        can_stay, can_leave = np.zeros((2, graph.size), bool)
        can_stay[sources[stays]] = True
        can_leave[sources[~stays]] = True
        remaining = among & can_stay & ~(can_leave & (graph.owners == CHANCE))
        if np.array_equal(remaining, among) or not remaining.any():
            break
        among = remaining
        is_relevant = remaining[sources]
        sources = sources[is_relevant]
        targets = targets[is_relevant]
    if not remaining.any():
        return graph
    members = np.flatnonzero(among)
    head = np.arange(graph.size)
    head[members] = order[components[members]]
    sources = graph.sources
    is_kept = ~among[sources] | (head[sources] != head[graph.edges])
    onward = np.where(head[members] == members, draw, head[members])
    collapsed = replace(graph, owners=np.where(among, np.int8(MIN), graph.owners))
    return collapsed.with_edges(np.append(head[sources[is_kept]], members), np.append(graph.edges[is_kept], onward))
