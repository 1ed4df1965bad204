"""A report says how much a bot gains by practising against the others."""

import pytest
from lab_runs import RACE, ask, timeless

# For three, so that it is not solved. Each player wants to beat the next, and the first seat wins its ties too.
THROW = """
    rulespec: 1
    players: 3
    kinds: {sign: [rock, paper, scissors]}
    state: {player.shown: sign or none, thrown: yes or no}
    define:
      beats(a, b): (a is paper and b is rock) or (a is rock and b is scissors) or (a is scissors and b is paper)
      victors: p in players where beats(p.shown, p.next.shown) or (p.seat is 1 and p.shown is p.next.shown)
    rules:
      turn: |
        for p in players:
          for beat in 1..WAVES:
            p chooses height in 1..2
        together for p in players:
          p chooses s in signs
          p.shown = s
        thrown = yes
    end:
      over: {when: thrown, winner: victors}
"""
# Where few of its choices are blind, the bot does not learn to mix them.
READABLE = THROW.replace("WAVES", "5")
# A player's secret choice changes nobody else's payoff, so there is nothing to read.
STAKED = """
    rulespec: 1
    players: 3
    state: {player.stake: 0..2, player.chips: 0..20, thrown: yes or no}
    rules:
      turn: |
        together for p in players:
          p chooses stake in 1..2
          p.stake = stake
        for p in players:
          let luck = random(1..10)
          p.chips = luck * p.stake
        thrown = yes
    end:
      over: {when: thrown, winner: most(p.chips for p in players), payoff: player.chips}
"""
FULL = ("--bots", "learned", "--full", "--games", 60, "--seed", 1, "--training", 0.03)


def test_bots_with_a_habit_are_outwitted_and_the_report_opens_with_that(rules_file):
    report = ask("playtest", rules_file(READABLE), *FULL)
    challenger = report["challenger"]
    assert challenger["unit"] == "wins" and challenger["is_large"] and challenger["gain"]["low"] > 0.1
    assert report["findings"][0].startswith("These bots can be outwitted:")
    assert any("the seat matters" in finding for finding in report["findings"])
    assert not any("the seat matters" in finding for finding in report["to_change"])
    assert timeless(ask("playtest", rules_file(READABLE), *FULL, "--jobs", 1)) == timeless(report)


def test_nothing_is_gained_against_bots_that_play_best(rules_file):
    challenger = ask("playtest", rules_file(STAKED), *FULL)["challenger"]
    assert challenger["unit"] == "payoff" and not challenger["is_large"]
    assert challenger["gain"]["value"] == pytest.approx(0, abs=0.05)


def test_an_open_or_solved_game_needs_no_challenger(rules_file):
    for game in (rules_file(RACE), "kuhn_poker"):
        assert ask("playtest", game, *FULL)["challenger"] is None
