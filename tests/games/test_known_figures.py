"""Holds bundled games to figures that others have published."""

from collections import Counter

import numpy as np
import pytest

import rulespec


def next_layer(paths):
    """How many move paths reach each position, one move later."""
    following = Counter()
    for state, count in paths.items():
        for choice in state.choices():
            following[state.after(choice)] += count
    return following


def every_layer(name):
    paths = Counter([rulespec.load(name).start()])
    while paths:
        yield paths
        paths = next_layer(paths)


def test_tic_tac_toe_has_255168_games_and_5478_positions():
    layers = list(every_layer("tic_tac_toe"))
    results = Counter()
    for paths in layers:
        for state, count in paths.items():
            results[state.result] += count * (state.actor is None)
    assert +results == {(1, 0): 131_184, (0, 1): 77_904, (0.5, 0.5): 46_080}
    assert results.total() == 255_168
    assert sum(map(len, layers)) == 5_478


@pytest.mark.parametrize(
    ("name", "depth", "wanted"), [("connect_four", 7, 823_536), ("breakthrough", 4, 256_036), ("reversi", 7, 55_092)]
)
def test_move_paths(name, depth, wanted):
    paths = Counter([rulespec.load(name).start()])
    for _ in range(depth - 1):
        paths = next_layer(paths)
    assert sum(count * len(state.choices()) for state, count in paths.items()) == wanted


def test_snakes_and_ladders_takes_39_225_turns_alone():
    """Althoen, King and Schilling, 1993."""
    states = [rulespec.load("snakes_and_ladders", players=1).start()]
    steps = []
    for number, state in enumerate(states):
        rolling = state.after("roll")
        for roll in rolling.choices():
            reached = rolling.after(roll)
            if reached.actor is not None:
                states += [reached] * (reached not in states)
                steps.append((number, states.index(reached), roll.probability))
    equations = np.eye(len(states))
    for origin, target, probability in steps:
        equations[origin, target] -= probability
    assert np.linalg.solve(equations, np.ones(len(states)))[0] == pytest.approx(39.225, abs=0.0005)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_kuhn_poker_player_decides_from_six_views(seat):
    assert len({state.view(seat) for paths in every_layer("kuhn_poker") for state in paths if state.actor == seat}) == 6


ONLY_MONEY = """\
extends: deck_builder
define:
  wanted: most(c.cost for c in supply within {shilling, guinea, manor} where c.cost <= purse)
rules:
  shop:
    actions:
      buy: {pick: card in wanted}
      finish: {when: otherwise}
"""


def test_the_deck_builder_plays_as_other_simulators_do_when_both_buy_only_money(rules_file):
    """pyminion 0.4.0 agrees with these figures."""
    found = rulespec.report(rulespec.load(rules_file(ONLY_MONEY)), games=10_000, bots="random").data
    assert found["wins_by_seat"] == pytest.approx([0.244, 0.423], abs=0.015)
    assert found["mean_turns"] == pytest.approx(34.21, abs=0.1)


@pytest.mark.parametrize("market", ["first", "second", "third", "mixed"])
def test_each_market_of_the_deck_builder_has_ten_piles_beside_the_basic_seven(market):
    state = rulespec.load("deck_builder", options={"market": market}).start()
    while state.actor == rulespec.CHANCE:
        state = state.after(state.choices()[0])
    assert len(set(state.view(None)["supply"])) == 17
