"""Holds the bounds to exact values, found by trying every pair of strategies in fractions."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from rulespec.solve import values
from rulespec.solve.bounds import bound
from rulespec.solve.game_graph import CHANCE, END, MAX, MIN, GameGraph


def random_arena(seed):
    """Small, and full of components, stalling and long odds."""
    dice = random.Random(seed)
    owners = [dice.choice([CHANCE, MAX, MIN]) for _ in range(6)] + [END] * 3
    edges = [dice.choices(range(9), [3] * 6 + [1] * 3, k=dice.choice([1, 2, 2, 3])) for _ in range(6)] + [[]] * 3
    odds = [
        dice.choice([0, 0.25, 2.0**-12, 1 - 2.0**-12]) if picker == CHANCE and len(targets) == 2 else 0
        for picker, targets in zip(owners, edges, strict=True)
    ]
    return GameGraph(
        np.array(owners, np.int8),
        np.array([0] * 6 + [-0.5, dice.choice([0, 0.5]), 0.5]),
        np.array(odds, float),
        np.cumsum([0, *map(len, edges)]).astype(np.int32),
        np.array([target for targets in edges for target in targets], np.int32),
    )


def exact_values(graph, choices):
    """Takes the states out one at a time. What never leaves a state is endless play, worth 0."""
    rows = []
    for state, picker in enumerate(graph.owners):
        targets, odds = graph.edges[graph.firsts[state] : graph.firsts[state + 1]].tolist(), Fraction(graph.odds[state])
        targets = targets if picker in (CHANCE, END) else [targets[choices[state]]]
        row = [Fraction(0)] * graph.size + [Fraction(graph.payoffs[state])]
        for position, target in enumerate(targets):
            row[target] += (1 - odds if position else odds) if odds else Fraction(1, len(targets))
        rows.append(row)
    for state in range(graph.size):
        leaving, rows[state][state] = 1 - rows[state][state], 0
        own = rows[state] = [share and share / leaving for share in rows[state]]
        for row in rows:
            if through := row[state]:
                row[:] = [share + through * more if more else share for share, more in zip(row, own, strict=True)]
                row[state] = 0
    return [row[-1] for row in rows]


def strategies(graph, side):
    states = np.flatnonzero(graph.owners == side).tolist()
    return [dict(zip(states, one, strict=True)) for one in product(*(range(graph.degrees[state]) for state in states))]


def assured(graph, high):
    return np.min([exact_values(graph, high | low) for low in strategies(graph, MIN)], axis=0)


def true_values(graph):
    return np.max([assured(graph, high) for high in strategies(graph, MAX)], axis=0)


@pytest.mark.parametrize("batch", range(5))
def test_the_bounds_meet_around_the_true_values_and_the_choices_achieve_them(batch):
    for seed in range(60 * batch, 60 * batch + 60):
        graph = random_arena(seed)
        bounds, truth = bound(graph, lambda: None), true_values(graph)
        assert all(map(Fraction.__ge__, map(Fraction, truth), map(Fraction, bounds.lower))), seed
        assert all(map(Fraction.__le__, map(Fraction, truth), map(Fraction, bounds.upper))), seed
        assert (bounds.upper - bounds.lower).max() < 2e-6, seed
        chosen = {state: bounds.choices[state] for state in np.flatnonzero(graph.owners == MAX).tolist()}
        assert np.all(assured(graph, chosen).astype(float) >= bounds.lower), seed


def test_wrong_estimates_give_wide_bounds_and_never_wrong_ones(monkeypatch):
    noise = np.random.default_rng(1)

    def badly(self, poll):
        self.values[self.owners != END] = noise.uniform(-0.5, 0.5)

    monkeypatch.setattr(values.ValueEstimate, "settle", badly)
    for seed in range(40):
        graph = random_arena(seed)
        bounds, truth = bound(graph, lambda: None), true_values(graph).astype(float)
        assert np.all((bounds.lower <= truth) & (truth <= bounds.upper)), seed
