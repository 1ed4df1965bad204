"""Proves a lower and an upper bound on the value of every state.

First come good strategies, from a game in which each step costs a sliver of the value, so that a side that is ahead
makes progress. Then HIGH's strategy is fixed, and what LOW can do against it is a lower bound:

1. Every region where LOW can stall for ever becomes one state, from which LOW takes an exit or the draw.
   Now every play ends.
2. The values are worked out with a tiny toll on each step.
3. Each value is tested to be below what its successors give, by more than rounding can explain.
   Where every play ends, values that pass are below the true ones.

The upper bound is the same, with the sides exchanged.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from interpreter.native.kernels import Indices, Reals
from rulespec.solve.arena import CHANCE, END, HIGH, LOW, Arena
from rulespec.solve.values import Values

_CLOSE = 1e-7
_SLIVERS = (1e-9, 1e-12, 1e-6)  # too large a sliver changes the best choices, and too small a one drowns in rounding
_TOLLS = (1e-14, 1e-12, 1e-10)
_ROUNDING = 2.0**-53


@dataclass(frozen=True)
class Bounds:
    """For each state. A side that takes the `choices`, counted from 0, gets at least its own bound."""

    lower: Reals
    upper: Reals
    choices: Indices


def bound(game: Arena, meanwhile: Callable[[], None]) -> Bounds:
    """`meanwhile` is called often, and may raise to give up."""
    game = _with_a_draw(game)
    order, circles = game.circles(np.ones(game.size, bool), meanwhile)
    arena, numbers = game.renumbered(order)
    starts = np.append(np.flatnonzero(circles[order] == np.arange(game.size)), game.size).astype(np.int32)
    guess, tries = np.zeros(game.size), []
    for sliver in _SLIVERS:
        estimate = Values(arena, starts, guess, 1 - sliver, 0)
        estimate.settle(meanwhile)
        guess, chosen = estimate.values, estimate.best_edges()
        lower = _assured(arena, starts, chosen, guess, numbers[-1], meanwhile)
        upper = -_assured(arena.mirrored(), starts, chosen, -guess, numbers[-1], meanwhile)
        own = numbers[:-1]
        tries.append(Bounds(lower[own], upper[own], chosen[own] - arena.firsts[own]))
        if _gap(tries[-1]) <= _CLOSE:
            break
    return min(tries, key=_gap)


def _gap(bounds: Bounds) -> float:
    return float((bounds.upper - bounds.lower).max())


def _with_a_draw(game: Arena) -> Arena:
    """Adds a last state, which stands for endless play."""
    pickers, firsts = np.append(game.pickers, np.int8(END)), np.append(game.firsts, game.firsts[-1])
    return Arena(pickers, np.append(game.payoffs, 0), np.append(game.odds, 0), firsts, game.edges)


def _assured(
    arena: Arena, starts: Indices, chosen: Indices, guess: Reals, draw: int, meanwhile: Callable[[], None]
) -> Reals:
    """What HIGH surely gets with the chosen edges, whatever LOW does."""
    sources = arena.sources
    is_kept = (arena.pickers[sources] != HIGH) | (chosen[sources] == np.arange(len(sources), dtype=np.int32))
    arena = _without_stalling(arena.with_edges(sources[is_kept], arena.edges[is_kept]), draw, meanwhile)
    rounding = _ROUNDING * (4 + int(arena.degrees[arena.pickers == CHANCE].max(initial=0)))
    for toll in _TOLLS:
        estimate = Values(arena, starts, guess, 1, toll + 2 * rounding)
        estimate.settle(meanwhile)
        guess = estimate.values
        if np.all((estimate.stepped() - guess >= rounding) | (arena.pickers == END)) and np.abs(guess).max() <= 1:
            return np.maximum(guess, -0.5)
    return np.where(arena.pickers == END, arena.payoffs, -0.5)


def _without_stalling(arena: Arena, draw: int, meanwhile: Callable[[], None]) -> Arena:
    """Collapses each maximal end component into its first state. HIGH has one edge everywhere."""
    among, sources, targets = arena.pickers != END, arena.sources, arena.edges
    while True:
        order, circles = arena.circles(among, meanwhile)
        stays = circles[sources] == circles[targets]
        can_stay, can_leave = np.zeros((2, arena.size), bool)
        can_stay[sources[stays]], can_leave[sources[~stays]] = True, True
        remaining = among & can_stay & ~(can_leave & (arena.pickers == CHANCE))
        if np.array_equal(remaining, among) or not remaining.any():
            break
        among, is_relevant = remaining, remaining[sources]
        sources, targets = sources[is_relevant], targets[is_relevant]
    if not remaining.any():
        return arena
    members, head = np.flatnonzero(among), np.arange(arena.size)
    head[members] = order[circles[members]]
    sources = arena.sources
    is_kept = ~among[sources] | (head[sources] != head[arena.edges])
    onward = np.where(head[members] == members, draw, head[members])
    collapsed = replace(arena, pickers=np.where(among, np.int8(LOW), arena.pickers))
    return collapsed.with_edges(np.append(head[sources[is_kept]], members), np.append(arena.edges[is_kept], onward))
