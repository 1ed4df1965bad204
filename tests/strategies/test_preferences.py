"""What each form of a line chooses."""

from collections import Counter

import numpy as np
import pytest

import rulespec
from rulespec import bots
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota
from rulespec.playtest.running.workers import worker

BAZAAR = """\
players: 3
kinds: {spice: [salt, pepper, saffron]}
board: {stall: {grid: {column: 3, row: 2}}}
components:
  sack: {spice: spices, weight: 1..3, copies: 2, label: "{spice}{weight}"}
state:
  market: bag of sacks = sacks
  player.cart: {holds: bag of sacks, seen_by: player}
  player.coins: 0..99 = 5
  stall.keeper: player or none
  days: 0..99
rules:
  turn:
    actions:
      take:
        pick: sack in market
        do: move sack to active.cart; days += 1
      load:
        pick: sacks_loaded in 0..2 of market
        do: move sacks_loaded to active.cart; days += 1
      open shop:
        pick: [stall in stalls where stall.keeper is none, rent in 1..3]
        do: stall.keeper = active; active.coins += rent; days += 1
      haggle: |
        let asked = random(1..6)
        active chooses partner in others, bid in 0..4 as "offer {bid} to {partner}"
        if partner agrees to "sell for {bid}, not {asked}": partner.coins += bid
        days += 1
      rest: {when: otherwise, do: days += 1}
end:
  dusk: {when: days >= 9, winner: most(p.coins + sum(s.weight for s in p.cart) for p in players)}
"""


@pytest.fixture
def with_lines(rules_file):
    def load(*lines, more=""):
        listed = "".join(f"    - {line}\n" for line in lines)
        return rulespec.load(rules_file(f"{BAZAAR}strategies:\n  mine:\n{listed}{more}"))

    return load


def chosen(game, *played, seeds=40):
    """How often each label is chosen after these."""
    state, history = game.start(), []
    for label in played:
        history.append(state.choice(label))
        state = state.after(history[-1])
    return Counter(str(bots.create("mine", game, state.actor, seed).choose(history, state)) for seed in range(seeds))


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["take pepper2"], {"take pepper2"}),
        (["take a pepper2 or salt1"], {"take pepper2", "take salt1"}),
        (["take saffron"], {"take saffron1", "take saffron2", "take saffron3"}),
        (["take sack with the highest sack.weight, then the lowest sack.spice"], {"take salt3"}),
        (["take salt unless sack.weight > 1"], {"take salt1"}),
        (["take salt1 if player.coins > 5", "rest", "haggle when days is 0", "take"], {"haggle"}),
        (["open shop b2, 3"], {"open shop b2, 3"}),
        (["open shop 2 where stall.row is 1 with the highest stall.column"], {"open shop c1, 2"}),
        (["choose stall, rent with the lowest 10 * stall.column + stall.row - rent"], {"open shop a1, 3"}),
        (["load salt3"], {"load salt3 and salt3"}),
        (["load nothing"], {"load nothing"}),
        (["load pepper with the lowest sum(s.weight for s in sacks_loaded)"], {"load pepper1 and pepper1"}),
    ],
)
def test_the_first_line_that_fits_decides(with_lines, lines, wanted):
    assert set(chosen(with_lines(*lines))) == wanted


def test_a_line_can_use_the_names_of_its_rule(with_lines):
    game = with_lines("offer player.previous, asked - 1", "agree to sell if bid >= asked", "refuse")
    assert set(chosen(game, "haggle", "3")) == {"offer 2 to Player 3"}
    assert set(chosen(game, "haggle", "3", "offer 3 to Player 2")) == {"yes"}
    assert set(chosen(game, "haggle", "3", "offer 2 to Player 2")) == {"no"}


def test_chance_and_ties_have_the_stated_odds(with_lines):
    game = with_lines("haggle if days is 0 and chance(1 in 4)", "open shop a1")
    counts = chosen(game, seeds=2000)
    assert len(counts) == 4
    assert list(counts.values()) == pytest.approx([500] * 4, abs=70)


def test_what_is_left_open_falls_to_another_strategy_and_then_a_bot(rules_file):
    game = rulespec.load(
        rules_file("""
        extends: tic_tac_toe
        strategies:
          central: {prefers: choose b2, otherwise: mcts:500}
          mine:
            prefers: |
              choose a1 if b2.mark is not none
                and a1.mark is none
              choose c3 if no
            otherwise: central
        """)
    )
    assert set(chosen(game, seeds=2)) == {"b2"}
    assert set(chosen(game, "b2", seeds=2)) == {"a1"}
    assert set(chosen(game, "b2", "a1", "b1", seeds=2)) == {"b3"}


def test_playouts_and_the_game_loop_make_the_same_choices(with_lines):
    game = with_lines(
        "haggle if chance(1 in 3)",
        "offer with the highest bid",
        "agree if bid > 2",
        "load saffron if count(player.cart) < 2",
        "open shop with the highest rent if days > 5",
        "take with the highest sack.weight if days is not 4",
    )
    plans = (Plan(("mine", "random", "mine"), 2, 100, is_measured) for is_measured in (False, True))
    fast, measured = (worker(game, plan).play(range(300)) for plan in plans)
    assert measured.metrics and not fast.metrics
    assert len(set(fast.outcomes["winners"])) > 3
    np.testing.assert_array_equal(fast.outcomes, measured.outcomes)


def test_holding_at_twenty_takes_the_known_number_of_turns(rules_file):
    """Neller and Presser give 12.637 turns to reach 100 by holding at 20 or at the goal."""
    rules = "extends: pig\nplayers: 1\nstrategies: {twenty: [hold if at_stake >= 20, roll, hold]}"
    found = rulespec.report(rulespec.load(rules_file(rules)), games=200_000, bots="twenty").data
    assert found["mean_turns"] == pytest.approx(12.637, abs=0.04)


@pytest.mark.parametrize("is_measured", [False, True])
def test_a_fault_in_a_line_is_reported_there(with_lines, is_measured):
    game = with_lines("take if 1 / (3 - days) >= 0")

    with pytest.raises(rulespec.RulesError, match=r"(?s)zero.*take if 1 / "):
        Runner(jobs=1).run(game, Plan(("mine",) * 3, 0, 100, is_measured), Quota(5))


def test_a_strategy_that_never_ends_its_turn_is_reported(rules_file):
    rules = """
        players: 2
        rules:
          turn: {actions: {dither: turn(), finish: ""}}
        end: {over: {when: no, winner: active}}
        strategies: {mine: [dither]}
    """
    with pytest.raises(rulespec.RulesError) as raised:
        rulespec.report(rulespec.load(rules_file(rules)), games=1, bots="mine")
    assert [one.code for one in raised.value.diagnostics] == ["endless-turn"]
