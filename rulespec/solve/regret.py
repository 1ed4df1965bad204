"""Finds strategies that are hard to exploit, by predictive, discounted CFR+. `sequence_form.py` trusts none of it."""

from __future__ import annotations

import numpy as np

from rulespec.solve.sequence_form import SequenceForm, Strategies, Treeplex, gather_gains, make_plan
from rulespec_interpreter.backends.native.kernels import Reals, Shared, kernel

_DISCOUNT_POWER = 2.3
_AVERAGING_POWER = 5
_PREDICTION = 0.5  # of the last regret. None suits poker best, and all of it suits simultaneous bids.


class _Learner(Shared):
    """The arrays are by sequence."""

    side: Treeplex
    regrets: Reals
    strategy: Reals
    total: Reals  # of the plans so far, each with its weight


@kernel
def _learn(learner: _Learner, rival: Treeplex, discount: float) -> None:
    side = learner.side
    gather_gains(side, rival)
    values = side.values
    regrets = learner.regrets
    strategy = learner.strategy
    starts = side.starts
    for number in range(side.sets - 1, -1, -1):
        start = starts[number]
        stop = starts[number + 1]
        expected = 0.0
        for sequence in range(start, stop):
            expected += strategy[sequence] * values[sequence]
        values[side.parents[number]] += expected
        total = 0.0
        for sequence in range(start, stop):
            regret = values[sequence] - expected
            kept = max(regrets[sequence] + regret, 0.0) * discount
            regrets[sequence] = kept
            values[sequence] = max(kept + _PREDICTION * regret, 0.0)
            total += values[sequence]
        if total > 0.0:
            for sequence in range(start, stop):
                strategy[sequence] = values[sequence] / total


@kernel
def _play(learner: _Learner, weight: float) -> None:
    """Makes the side's plan, and adds it to the total."""
    side = learner.side
    make_plan(side, learner.strategy)
    plan = side.plan
    total = learner.total
    for sequence in range(side.sequences):
        total[sequence] += weight * plan[sequence]


@kernel
def _iterate(first: _Learner, second: _Learner, discounts: Reals, weights: Reals, rounds: int) -> None:
    make_plan(second.side, second.strategy)
    for number in range(rounds):
        learner = first
        rival = second
        for _side in range(2):
            _learn(learner, rival.side, discounts[number])
            _play(learner, weights[number])
            learner, rival = rival, learner


def _normalised(side: Treeplex, weights: Reals) -> Reals:
    """A strategy in proportion to the weights of each set, and even where it has none."""
    strategy = np.ones(side.sequences)
    if side.sets:
        widths = np.diff(side.starts)
        totals = np.repeat(np.add.reduceat(weights, side.starts[:-1]), widths)
        strategy[1:] = np.repeat(1 / widths, widths)
        np.divide(weights[1:], totals, out=strategy[1:], where=totals > 0)
    return strategy


class RegretMinimiser:
    def __init__(self, form: SequenceForm) -> None:
        self.rounds = 0
        self._learners = _Learner(), _Learner()
        for learner, side in zip(self._learners, form.pair, strict=True):
            learner.side = side
            learner.regrets, learner.total = np.zeros((2, side.sequences))
            learner.strategy = _normalised(side, learner.total)

    def iterate(self, rounds: int) -> None:
        numbers = np.arange(self.rounds + 1.0, self.rounds + rounds + 1)
        _iterate(*self._learners, 1 - 1 / (numbers**_DISCOUNT_POWER + 1), numbers**_AVERAGING_POWER, rounds)
        self.rounds += rounds

    def average(self) -> Strategies:
        first, second = (_normalised(learner.side, learner.total) for learner in self._learners)
        return first, second
