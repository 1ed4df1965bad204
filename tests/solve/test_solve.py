import json
import random
import sys

import pytest

import rulespec
from rulespec.cli.main import run
from rulespec.playtest.experiments.best_play import quick_best_play
from rulespec.solve import enumeration, solve

COIN_RACE = """
    rulespec: 1
    players: {players}
    state:
      player.score: 0..3
      is_over: yes or no
    rules:
      {setup}
      turn:
        actions:
          {actions}
    end:
      over: {{when: is_over, {result}}}
"""
GAMBLE = """gamble: |
            is_over = yes
            active.score = 1 if chance({odds}) else 0"""
GAMBLER_WINS = "winner: active if active.score is 1 else others"


@pytest.fixture
def little_game(rules_file):
    def write(odds="1 in 3", more="", players=2, setup="", result=GAMBLER_WINS):
        actions = GAMBLE.format(odds=odds) + f"\n          {more}"
        return rules_file(COIN_RACE.format(players=players, setup=setup, actions=actions, result=result))

    return write


@pytest.fixture
def solved(capsys):
    def command(*arguments, status=0):
        assert run(["solve", *map(str, arguments), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return command


@pytest.mark.parametrize(
    ("name", "value", "digits"), [("tic_tac_toe", 0.5, 11), ("pig", 0.530593, 6), ("we_must_succeed", 0.87428, 5)]
)
def test_known_values(solved, name, value, digits):
    result = solved(name)
    assert [round(one, digits) for one in result["value_by_turn_order"]] == [value, round(1 - value, digits)]
    assert 0 < result["error_bound"] < 1e-9


def test_each_opening_choice_has_its_worth(solved, little_game):
    result = solved(little_game("2 in 3", "wait: is_over = no"))
    (opening,) = result["openings"]
    assert opening["values"] == pytest.approx({"gamble": 2 / 3, "wait": 1 / 3}, abs=result["error_bound"])


@pytest.mark.parametrize(("odds", "value"), [("1 in 3", 0.5), ("2 in 3", 2 / 3), ("499999 in 1000000", 0.5)])
def test_a_player_stalls_for_ever_only_if_that_is_better(solved, little_game, odds, value):
    result = solved(little_game(odds, "wait: is_over = no"))
    assert abs(result["value_by_turn_order"][0] - value) <= result["error_bound"] < 1e-9


@pytest.mark.parametrize("players", [1, 3])
def test_solo_and_cooperative_games(solved, little_game, players):
    result = solved(little_game("3 in 4", players=players, result="winner: everyone if active.score is 1 else nobody"))
    assert result["value_by_turn_order"] == pytest.approx([0.75] * players)


def test_two_teams(solved, little_game):
    team = "{active, active.next.next}"
    result = solved(little_game(players=4, result=f"winner: '{team} if active.score is 1 else players - {team}'"))
    assert result["value_by_turn_order"] == pytest.approx([1 / 3, 2 / 3, 1 / 3, 2 / 3])


def test_turn_order_follows_whoever_moves_first(solved, little_game):
    result = solved(little_game(setup="setup: '(player(1) if chance(1 in 4) else player(2)) goes next'"))
    assert result["value_by_turn_order"] == pytest.approx([1 / 3, 2 / 3])
    assert result["value_by_seat"][0] == pytest.approx(1 / 4 * 1 / 3 + 3 / 4 * 2 / 3)


def test_a_choice_of_who_goes_first_is_made_well(solved, little_game):
    result = solved(little_game(setup="setup: {pick: p in players, do: p goes next}"))
    assert result["value_by_turn_order"] == pytest.approx([1 / 3, 2 / 3])
    assert result["value_by_seat"] == pytest.approx([2 / 3, 1 / 3])


def test_a_lone_shuffled_deck_is_no_secret(solved, rules_file):
    path = rules_file("""
        rulespec: 1
        players: 1
        components:
          card: {pips: 1..4}
        state:
          deck: {holds: bag of cards, starts: cards, seen_by: nobody}
          shown: bag of cards
          has_stopped: yes or no
        rules:
          turn:
            actions:
              hit: draw 1 from deck to shown
              stand: has_stopped = yes
        end:
          over:
            when: has_stopped or sum(c.pips for c in shown) >= 5
            winner: active if sum(c.pips for c in shown) is 5 else nobody
    """)
    # Of the six pairs that can come first, two make 5, and no third card can.
    assert solved(path)["value_by_turn_order"] == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["goofspiel"], "too many such histories: about 10^30"),
        (["leduc_poker", "--states", "5000"], "too many such histories: at least 5,001"),
        (["pig", "--players", "3"], "three or more sides"),
        (["connect_four", "--states", "50000"], "too many states"),
        (["we_must_succeed", "--time", "0.001"], "more than 0.001 seconds"),
    ],
)
def test_a_refusal_says_why_and_points_to_playtest(solved, arguments, why):
    error = solved(*arguments, status=2)["error"]
    assert why in error
    assert "rulespec playtest" in error


def test_a_game_that_both_can_lose_is_refused(solved, little_game):
    path = little_game(result="winner: active if active.score is 1 else nobody")
    assert f"`over` ({path}:15), it can be that both sides lose" in solved(path, status=2)["error"]


def test_a_hole_is_the_fault_of_the_rules(solved):
    assert solved("as_written/we_must_succeed", status=1)["diagnostics"][0]["code"] == "no-choice"


def test_the_words(capsys):
    assert run(["solve", "pig", "--set", "goal=2"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "  0.857143  for whoever moves first" in lines  # 5/6 of the first roll, and so on: 6/7
    assert "  0.857143  roll (best)" in lines


def best_play(solution):
    """The choice of the strategy that was proved, in any state."""
    numbers = {key.tobytes(): number for number, key in enumerate(solution.space.rows)}
    key = solution.space.moves.layout.key
    return lambda state: state.choices()[int(solution.bounds.choices[numbers[key(state.record).tobytes()]])]


def test_best_play_never_loses_at_tic_tac_toe():
    game = rulespec.load("tic_tac_toe")
    best = best_play(solve(game))

    def worst(state, seat):
        if state.actor is None:
            return state.result[seat]
        choices = [best(state)] if state.actor == seat else state.choices()
        return min(worst(state.after(choice), seat) for choice in choices)

    assert [worst(game.start(), seat) for seat in (0, 1)] == [0.5, 0.5]


def test_best_play_ends_a_game_in_which_stalling_looks_as_good():
    game, dice = rulespec.load("pig", options={"goal": 20}), random.Random(1)
    best, wins = best_play(solution := solve(game)), 0
    for _ in range(400):
        state = game.start()
        while state.actor is not None:
            assert state.turn < 200
            state = state.after(dice.choice(state.choices()) if state.actor == rulespec.CHANCE else best(state))
        wins += state.result[0]
    assert wins / 400 == pytest.approx(solution.value_by_seat[0], abs=0.08)


def test_a_game_that_breaks_its_own_invariant_gets_no_value(solved, rules_file):
    house = rules_file("""
        rulespec: 1
        extends: pig
        options: {goal: 10}
        invariants:
          small stakes: at_stake < before(at_stake) + 6
    """)
    (diagnostic,) = solved(house, status=1)["diagnostics"]
    assert diagnostic["code"] == "invariant" and "small stakes" in diagnostic["message"]


def test_memory_is_blamed_only_once_it_is_full(solved, monkeypatch):
    monkeypatch.setattr(enumeration, "usual_limit", lambda: 250_000_000)
    assert "still doubles with each step. `--states N`" in solved("hex", "--states", 2_000_000, status=2)["error"]
    monkeypatch.setattr(enumeration, "usual_limit", lambda: 10_000_000)
    assert "would not fit in memory" in solved("hex", status=2)["error"]


def test_a_space_that_barely_doubles_is_not_refused_while_it_may_level_off():
    hex_of_size_four = 2_600_000, 1_250_000  # found and followed; it ends at 9,386,235
    assert not enumeration._is_soon_past(*hex_of_size_four, 20_000_000)
    assert enumeration._is_soon_past(*hex_of_size_four, 10_000_000)


def test_states_that_cannot_be_followed_in_time_are_refused_without_waiting(monkeypatch):
    clock = iter(range(0, 10**9, 1000))
    monkeypatch.setattr(enumeration, "process_time", lambda: next(clock))
    with pytest.raises(rulespec.UsageError, match="more than 120 seconds"):
        solve(rulespec.load("connect_four"))


DRUNKARD = """
    players: 1
    state: {{at: 0..{far} = {start}}}
    rules: {{turn: "at += random({{-1, 1}})"}}
    end: {{home: {{when: at is {far}, winner: active}}, ditch: {{when: at is 0, winner: nobody}}}}
"""


@pytest.mark.parametrize("far", [400, 2000])
def test_a_long_walk_has_the_gamblers_odds(rules_file, solved, far):
    assert solved(rules_file(DRUNKARD.format(far=far, start=far // 4)))["value_by_seat"] == [pytest.approx(0.25)]


def test_only_a_large_game_that_goes_round_needs_scipy(rules_file, solved, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    assert solved(rules_file(DRUNKARD.format(far=400, start=100)))["value_by_seat"] == [pytest.approx(0.25)]
    large = rules_file(DRUNKARD.format(far=2000, start=500))
    assert '-m pip install "rulespec[solve]"' in solved(large, status=2)["error"]
    assert quick_best_play(rulespec.load(large)).by_seat is None
