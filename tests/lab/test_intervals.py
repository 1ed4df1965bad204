"""Holds the statistics to figures that were worked out elsewhere."""

import random
from collections import Counter

import numpy as np
import pytest
from lab_runs import ask
from scipy import stats

import rulespec
from rulespec.playtest.comparing.changes import paired_change
from rulespec.playtest.figures import figures
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota
from rulespec.playtest.statistics import intervals


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize(
    ("name", "turns", "first"), [("we_must_succeed", 513.655, 0.50099), ("cascades", 180.28, 0.506)]
)
def test_intervals_cover_the_known_figures_at_their_stated_rate(name, turns, first):
    game, runner = rulespec.load(name), Runner(1)
    found = [figures(runner.run(game, Plan(("random",) * 2, seed, 10**7), Quota(250))) for seed in range(400)]
    for figure, truth in (("mean turns", turns), ("first mover wins", first)):
        assert 0.92 <= np.mean([covers(one[figure], truth) for one in found]) <= 0.98
        assert np.mean([one[figure].value for one in found]) == pytest.approx(truth, rel=0.011)


def test_the_default_cap_leaves_the_long_game_whole():
    report = ask("playtest", "we_must_succeed", "--variant", "long", "--bots", "random", "--games", 1000, "--seed", 1)
    assert report["unfinished"] == 0
    assert report["mean_turns"] == pytest.approx(44_702, rel=0.1)


@pytest.mark.parametrize("size", [2, 3, 5, 30])
def test_a_mean_agrees_with_scipy(size):
    values = [n * n % 17 for n in range(size)]
    expected, found = stats.ttest_1samp(values, 0).confidence_interval(), intervals.mean(Counter(values))
    assert (found.low, found.high) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (7, 10), (500, 1000), (3, 3)])
def test_a_share_agrees_with_scipy(wins, games):
    expected, found = stats.binomtest(wins, games).proportion_ci(method="wilson"), intervals.share(wins, games)
    assert (found.low, found.high) == pytest.approx(expected)


def test_medians_ratios_and_paired_changes_are_covered():
    dice, covered = random.Random(1), Counter()
    for _ in range(600):
        lengths, ratio, pairs = Counter(int(dice.expovariate(0.001)) for _ in range(100)), intervals.Ratio(), []
        for _ in range(100):
            turns, mood, luck = dice.randint(1, 30), dice.random(), dice.random()
            ratio.add(sum(dice.random() < mood for _ in range(turns)), turns)
            pairs.append([(luck < 0.5, 1), ((luck if mood < 0.5 else dice.random()) < 0.6, 1)])
        covered["median"] += covers(intervals.quantile(lengths, 0.5), 693)
        covered["ratio"] += covers(ratio.estimate(), 0.5)
        covered["change"] += covers(paired_change(*np.array(pairs, float).swapaxes(0, 1), True), 0.1)
    assert all(0.92 <= count / 600 <= 0.98 for count in covered.values()), covered
