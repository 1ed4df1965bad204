"""The Hypothesis strategies that users get."""

import importlib
import sys

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import rulespec
from rulespec import testing

RACE = """
    players: 2..3
    options:
      goal: {range: 2..6, default: 3}
      stride: 1
      mood: {choices: [calm, wild], default: calm}
    variants:
      crowd: {players: 4}
    state:
      player.score: 0..9
    rules:
      turn:
        actions:
          walk: active.score += stride
          rest: {when: mood is calm}
    end:
      arrived: {when: active.score >= goal, winner: active}
"""


def drawn(strategy, what):
    found = set()
    settings(max_examples=60)(given(strategy)(lambda game: found.add(what(game)) or None))()
    return found


def test_games_draws_variants_player_counts_and_option_values(rules_file):
    found = drawn(testing.games(rules_file(RACE)), lambda game: game)
    assert {(game.variants, game.players) for game in found} == {((), 2), ((), 3), (("crowd",), 4)}
    assert {name: {game.options[name] for game in found} for name in ("goal", "stride", "mood")} == {
        "goal": {2, 3, 4, 5, 6},
        "stride": {1},
        "mood": {"calm", "wild"},
    }


def test_what_is_given_is_not_drawn(rules_file):
    games = testing.games(rules_file(RACE), players=4, options={"goal": 5, "stride": st.integers(2, 3)})
    found = drawn(games, lambda game: (game.variants, game.options["goal"], game.options["stride"]))
    assert found == {(("crowd",), 5, 2), (("crowd",), 5, 3)}


def test_wrong_requests_are_refused(rules_file):
    with pytest.raises(rulespec.UsageError, match="played by 9"):
        testing.games(rules_file(RACE), players=9)
    with pytest.raises(rulespec.UsageError, match="Did you mean `crowd`"):
        testing.games(rules_file(RACE), variants=["crow"])


def test_a_failure_shrinks_and_prints_as_code_that_reaches_it(rules_file):
    play = find(testing.plays(testing.games(rules_file(RACE))), lambda play: play.last.result)
    assert (play.game.players, [str(choice) for choice in play.choices]) == (2, ["walk"] * 5)
    assert eval(repr(play)) == play.last


def test_a_hole_fails_the_test_with_the_way_to_it():
    @settings(report_multiple_bugs=False)
    @given(testing.states(rulespec.load("as_written/we_must_succeed"), max_choices=40))
    def reaches(state):
        assert state.game.players == 2

    with pytest.raises(rulespec.RulesError) as hole:
        reaches()
    assert any(note.endswith(".after('base camp').after('no')") for note in hole.value.__notes__)


def test_choices_draws_every_choice():
    assert drawn(testing.choices(rulespec.load("we_must_succeed").start()), str) == {"+3", "+2", "+1", "-1", "-2"}


def test_without_hypothesis_the_import_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "rulespec.testing")
    with pytest.raises(ImportError, match=r'pip install "rulespec\[testing\]"'):
        importlib.import_module("rulespec.testing")
