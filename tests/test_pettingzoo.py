"""Games as PettingZoo environments."""

import importlib
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import rulespec
from rulespec.language.files import bundled_games
from rulespec.pettingzoo import env
from rulespec.pettingzoo.actions import Decision, Vocabulary

ODDS_AND_ENDS = """
    players: 2
    components:
      chip: {colour: [red, blue], copies: 2}
    state:
      hidden: {holds: pile of chips, starts: chips, seen_by: nobody}
      heap: pile of chips
      marks: set of -2..3
      total: -20..20
    rules:
      turn:
        actions:
          count: {pick: n in -12..12, do: total = n}
          mark: {pick: some in 0..2 of -2..3, do: marks = some}
          total: {pick: some in 2..3 of 1..6 where sum(n for n in some) is 9, do: total = 9}
          pair: {pick: [low in 1..4, high in low + 2..5], do: total = high - low}
          stack: {pick: shade in colours, do: move first(c in chips where c.colour is shade) to heap}
          blind: {pick: chip in hidden, do: move chip to heap}
          gamble: |
            if chance(1 in 10): total = 20
    end:
      lucky: {when: total is 20, winner: active}
"""


def say(environment, *words):
    for word in words:
        environment.step(environment.action_names.index(word))


def on_offer(environment):
    return {environment.action_names[number] for number in np.flatnonzero(environment.last()[0]["action_mask"])}


def seen(environment, agent, name):
    return environment.observe(agent)["observation"][environment.observation_layout[name]].tolist()


def started(*arguments, seed=1, **settings):
    environment = env(*arguments, **settings)
    environment.reset(seed=seed)
    return environment


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against dictionary observations, which masks need
@pytest.mark.parametrize("name", bundled_games())
def test_pettingzoos_own_api_and_seed_tests_pass(name):
    turns = 5 if name.startswith("as_written/") else 12  # those have holes further on
    environment = started(name, max_turns=turns)
    for agent in environment.possible_agents:
        environment.action_space(agent).seed(1)
    api_test(environment, num_cycles=12)
    seed_test(lambda: env(name, max_turns=turns), num_cycles=12)


def test_an_action_number_always_means_the_same_and_a_win_is_rewarded():
    environment = started("tic_tac_toe")
    say(environment, "square a1", "square a2", "square b1", "square b2")
    assert on_offer(environment) == {f"square {name}" for name in ("c1", "c2", "a3", "b3", "c3")}
    say(environment, "square c1")
    assert (environment.rewards, all(environment.terminations.values())) == ({"player_0": 1, "player_1": -1}, True)


def test_every_choice_can_be_spelt_and_no_word_leads_nowhere(rules_file):
    game = rulespec.load(rules_file(ODDS_AND_ENDS))
    vocabulary, reached, waiting = Vocabulary(game), set(), [[]]
    while waiting:
        decision, words = Decision(vocabulary, game.start()), waiting.pop()
        if made := list(filter(None, map(decision.say, words))):
            reached.update(made)
        else:
            assert len(decision.allowed) > 1
            waiting += [[*words, word] for word in decision.allowed]
    assert reached == set(game.start().choices())


def test_a_large_decision_takes_several_steps_that_only_its_agent_sees(rules_file):
    environment = started(rules_file(ODDS_AND_ENDS))
    other = environment.observe("player_1")
    say(environment, "turn: count", "minus", "1")
    assert (environment.agent_selection, on_offer(environment)) == ("player_0", {"0", "1", "2", "done"})
    assert sum(seen(environment, "player_0", "(said)")) == 3
    assert all(np.array_equal(other[key], environment.observe("player_1")[key]) for key in other)
    say(environment, "2")
    assert (environment.agent_selection, seen(environment, "player_1", "total")) == ("player_1", [-12])


def test_a_pile_is_seen_in_order_and_a_hidden_one_by_its_size(rules_file):
    environment = started(rules_file(ODDS_AND_ENDS))
    say(environment, "turn: stack", "colour blue", "turn: stack", "colour red")
    assert seen(environment, "player_0", "heap") == [2, 1, 0, 1, 0, 1, 0, 2, 0]
    assert seen(environment, "player_0", "hidden") == [2, *[0] * 8, 1, 0]


def test_an_observation_depends_only_on_the_seats_view():
    environment, found = started("kuhn_poker"), {}
    for seed in range(60):
        environment.reset(seed=seed)
        deal = tuple(environment.position.view(seat)["player.hand"][seat] for seat in (0, 1))
        found[deal] = environment.observe("player_0")["observation"].tobytes()
    assert len(found) == 6
    for one in found:
        assert {other for other in found if found[other] == found[one]} == {deal for deal in found if deal[0] == one[0]}


def test_chance_keeps_its_odds(rules_file):
    environment, wins = started(rules_file(ODDS_AND_ENDS)), 0
    for _ in range(400):
        environment.reset()
        say(environment, "turn: gamble")
        wins += environment.terminations["player_0"]
    assert 20 < wins < 60


def test_a_game_that_runs_too_long_is_truncated_without_reward():
    environment = started("tic_tac_toe", max_turns=2)
    say(environment, "square a1", "square a2")
    assert environment.last()[1:4] == (0, False, True)


@pytest.mark.parametrize("action", [0, -1, 999, None, "a1", 14.5])
def test_an_action_that_is_not_on_offer_is_refused_and_changes_nothing(action):
    environment = started("tic_tac_toe")
    with pytest.raises(rulespec.UsageError, match="not on offer"):
        environment.step(action)
    assert len(on_offer(environment)) == 9


def test_rendering_shows_no_secret():
    assert "player.hand: ((?), (?))" in started("kuhn_poker", render_mode="ansi").render()


def test_without_pettingzoo_the_import_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo.utils.wrappers", None)
    monkeypatch.delitem(sys.modules, "rulespec.pettingzoo")
    with pytest.raises(ImportError, match=r'pip install "rulespec\[pettingzoo\]"'):
        importlib.import_module("rulespec.pettingzoo")


def test_an_endless_run_of_chance_is_a_hole(rules_file):
    text = """
        players: 1
        state: {face: 0..6}
        rules:
          turn: |
            repeat until face > 6: face = random(1..6)
        end: {over: {when: face > 5, winner: active}}
    """
    with pytest.raises(rulespec.RulesError, match=r"game.yaml:5:.*no decision"):
        env(rules_file(text)).reset(seed=1)
