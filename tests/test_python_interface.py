import copy
import pickle
import random
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from both_back_ends import Stepping, play_in_lockstep

import rulespec
from rulespec_interpreter.running.machine import TURNS

LEAP = """
    players: 2
    state:
      player.score: 0..7
    rules:
      turn:
        actions:
          walk: active.score += 1
          wait:
          leap: |
            if chance(1 in 3): active.score += 5
    end:
      arrived: {when: active.score is 7, winner: active}
"""

FOREVER = """
    players: 1
    state: {n: 0..1}
    rules:
      turn: n = random(0..1)
    end:
      never: {when: n > 1, winner: active}
"""


@pytest.fixture
def leap(rules_file):
    return rulespec.load(rules_file(LEAP))


def test_weighted_chance_has_one_choice_for_each_outcome(leap):
    state = leap.start().after("leap")
    assert state.actor == rulespec.CHANCE
    assert [(str(choice), choice.probability) for choice in state.choices()] == [("yes", 1 / 3), ("no", 2 / 3)]
    assert [state.after(choice).view(0)["player.score"] for choice in state.choices()] == [(5, 0), (0, 0)]
    assert leap.start().choices()[0].probability is None


def test_choices_behave_as_a_list(leap):
    choices = leap.start().choices()
    assert [str(choices[at]) for at in (-1, np.int64(1), True)] == ["leap", "wait", "wait"]
    assert choices[1:] == list(choices)[1:]
    assert choices.index(leap.start().choice("wait")) == 1
    with pytest.raises(IndexError):
        choices[3]


def test_a_position_reached_again_is_the_same_state(leap):
    again = leap.start().after("wait").after("wait")
    assert (again, hash(again)) == (leap.start(), hash(leap.start()))
    assert (again.turn, leap.start().turn) == (3, 1)
    assert again != again.after("wait")


def test_states_survive_copying_and_pickling(leap):
    state = leap.start().after("walk")
    assert pickle.loads(pickle.dumps(state)) == copy.deepcopy(state) == state


def test_a_finished_game_has_a_result_and_no_choices(leap):
    state = leap.start()
    for label in ["leap", "yes", "wait", "walk", "wait", "walk"]:
        assert state.result is None
        state = state.after(label)
    assert (state.actor, state.result, state.ending, state.turn) == (None, (1, 0), "arrived", 5)
    assert state.choices() == []


def test_a_choice_of_another_state_is_refused(leap):
    with pytest.raises(rulespec.UsageError, match="another state"):
        leap.start().after("walk").after(leap.start().choices()[0])
    with pytest.raises(rulespec.UsageError, match="Did you mean `walk`"):
        leap.start().after("wlak")


def test_a_fault_is_raised_with_its_place(leap):
    with pytest.raises(rulespec.RulesError) as caught:
        leap.start().after("leap").after("yes").after("wait").after("leap").after("yes")
    (diagnostic,) = caught.value.diagnostics
    assert (diagnostic.code, diagnostic.line, diagnostic.column) == ("out-of-range", 10, 28)


@pytest.mark.parametrize(
    "settings", [{"players": 3}, {"variants": ["long"]}, {"options": {"ace": 12}}, {"options": {"acer": 1}}]
)
def test_settings_that_the_game_does_not_have_are_refused(settings):
    with pytest.raises(rulespec.UsageError):
        rulespec.load("cascades", **settings)


def test_a_batch_has_the_games_that_python_plays_whatever_the_jobs():
    game = rulespec.load("tic_tac_toe")
    native = Stepping(game.machine)
    batch, alone = (rulespec.random_games(game, 200_000, seed=4, jobs=jobs) for jobs in (3, 1))
    assert np.array_equal(batch.results, alone.results)
    for number in (0, 1, 77_777, 199_999):
        state = rulespec.State(game, play_in_lockstep(game.machine, native, 4, number, 100))
        assert tuple(batch.results[number]) == state.result
        assert (batch.turns[number], batch.endings[batch.ending[number]]) == (state.record[TURNS], state.ending)
    # The exact odds of random play: the first player wins 737 games in 1,260, and 160 are drawn.
    assert batch.results[:, 0].mean() == pytest.approx((737 + 160 / 2) / 1260, abs=0.004)


def test_a_game_stopped_at_the_cap_has_no_result():
    batch = rulespec.random_games(rulespec.load("tic_tac_toe"), 1000, max_turns=5)
    assert 0 < batch.finished.sum() < 1000
    assert np.array_equal(np.isnan(batch.results[:, 0]), ~batch.finished)
    assert set(batch.turns) == {5}


def test_a_fault_in_a_batch_is_raised(leap):
    with pytest.raises(rulespec.RulesError, match="outside its range"):
        rulespec.random_games(leap, 100)


def test_ctrl_c_stops_native_games(rules_file):
    game = rulespec.load(rules_file(FOREVER))
    rulespec.random_games(game, 1, max_turns=1)
    threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        rulespec.random_games(game, 1_000_000, max_turns=2_000_000_000)


def test_a_notebook_shows_the_table_but_no_secret():
    state = rulespec.load("kuhn_poker").start()
    dealt = [state.after(first).after(second)._repr_html_() for first, second in ("KJ", "QK")]
    assert dealt[0] == dealt[1]
    assert "face down" in dealt[0]
    assert "Choices: a1, b1" in rulespec.load("tic_tac_toe").start()._repr_html_()


def test_a_notebook_shows_a_files_text_as_text(rules_file):
    game = rulespec.load(
        rules_file(LEAP + '    name: "<b>Leap"\n    seats: ["<i>", B]\n    about: <script>go()</script>\n')
    )
    page = game._repr_html_() + game.start()._repr_html_()
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<script>"))


def test_a_report_has_the_figures_of_the_same_games():
    game = rulespec.load("tic_tac_toe")
    found, batch = rulespec.report(game, 500, "random", seed=3), rulespec.random_games(game, 500, seed=3)
    assert found.data["wins_by_seat"] == pytest.approx((batch.results == 1).mean(axis=0))
    assert "500 bot games" in repr(found)
    assert "500 bot games" in found._repr_html_()


@pytest.mark.parametrize("chances", range(6))
def test_each_outcome_holds_as_many_tickets_as_its_odds(rules_file, chances):
    choices = rulespec.load(rules_file(LEAP.replace("1 in 3", f"{chances} in 5"))).start().after("leap").choices()
    assert [str(choices.holding(ticket)) for ticket in range(5)] == ["yes"] * chances + ["no"] * (5 - chances)


def test_a_view_prints_as_its_entries():
    shown = repr(rulespec.load("kuhn_poker").start().after("K").after("J").view(0))
    assert shown.startswith("<View of seat 0; ") and "player.hand: ((K), (?))" in shown


def test_a_view_reads_like_a_dictionary():
    view = rulespec.load("pig").start().view(0)
    assert "at_stake" in view and "deck" not in view and dict(view)["player.score"] == (0, 0)


@pytest.mark.parametrize(
    "slip",
    [
        lambda game: game.start().after(0),
        lambda game: game.start().view(0)[0],
        lambda game: rulespec.random_games("pig", 5),
        lambda game: rulespec.report("pig"),
    ],
)
def test_an_ordinary_slip_is_a_usage_error(slip):
    with pytest.raises(rulespec.UsageError):
        slip(rulespec.load("pig"))


def test_threads_can_look_at_one_game_together():
    def views(game, seed):
        state, dice, seen = game.start(), random.Random(seed), []
        while state.actor is not None and len(seen) < 100:
            seen.append(state.view(0))
            state = state.after(dice.choice(state.choices()))
        return seen

    shared, usual = rulespec.load("cascades"), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(views, [shared] * 4, range(4)))
    finally:
        sys.setswitchinterval(usual)
    assert together == [views(rulespec.load("cascades"), seed) for seed in range(4)]
