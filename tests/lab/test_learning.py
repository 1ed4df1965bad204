"""The learned bot gets strong, and its weights depend on nothing but the game and the amount of training."""

import random
import threading

import numpy as np
import pytest
from lab_runs import RACE, ask, timeless

import rulespec
from rulespec import bots
from rulespec.bots.learning import Training, learner, training_for, weights
from rulespec.bots.learning.training import Trainer
from rulespec.playtest.running.contest import play_match
from rulespec.solve.equilibrium import exploitability
from rulespec.table import opponent
from rulespec.table.seats import bot_for
from rulespec.verify.alternative_plays import random_play

BRIEF = Training(0.004)
LEARNED = ("--bots", "learned", "--games", 200, "--seed", 1)

# Only the end of the game shows that high cards are good.
SOLO = """
    rulespec: 1
    players: 1
    components: {card: {pips: 1..6}}
    state:
      deck: {holds: bag of cards, starts: cards, seen_by: nobody}
      hand: bag of cards
      kept: bag of cards
      box: bag of cards
    rules:
      turn: |
        draw 2 from deck to hand
        active chooses card in hand
        move card to kept
        move hand to box
    end:
      over: {when: deck is empty, winner: active if sum(c.pips for c in kept) >= 13 else none}
"""
NEEDLE = """
    rulespec: 1
    players: 2
    state: {player.score: 0..9, turns: 0..4}
    rules:
      turn:
        actions:
          fumble: {pick: [a in 1..40, b in 1..40], do: turns += 1}
          score: active.score += 1; turns += 1
    end:
      over: {when: turns is 4, winner: most(p.score for p in players)}
"""
# The oracle's answer is not kept in the position.
ORACLE = """
    rulespec: 1
    players: 2
    state: {prize: {holds: 0..3, seen_by: nobody}, player.guess: 0..3, done: yes or no}
    rules:
      turn: |
        prize = random(1..3)
        player(1) chooses door in 1..3 as "ask about {door}"
        if door is prize:
          show "It is there." to player(1)
        else:
          show "It is not there." to player(1)
        together for p in players:
          p chooses guess in 1..3
          p.guess = guess
        done = yes
    end:
      over: {when: done, winner: p in players where p.guess is prize}
"""


@pytest.fixture(autouse=True)
def nothing_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "cache"))


def refuse_to_train(monkeypatch):
    monkeypatch.setattr(Trainer, "train", lambda *_: pytest.fail("It should have kept what it learned."))


def test_it_plays_pig_nearly_perfectly():
    report = ask(
        "playtest",
        "pig",
        "--set",
        "goal=30",
        "--bots",
        "learned,perfect",
        "--games",
        3000,
        "--seed",
        1,
        "--training",
        0.01,
    )
    assert report["wins_by_bot"][0] > 0.45


def test_it_learns_a_solo_game_without_progress(rules_file):
    game = rulespec.load(rules_file(SOLO))
    match = play_match(game, "learned", "random", 1e8, BRIEF)
    assert match.leads_by(3) and match.score.value > 0.7


def test_it_finds_a_lone_action_among_very_many_choices(rules_file):
    report = ask("playtest", rules_file(NEEDLE), "--bots", "learned,random", "--games", 40, "--seed", 1)
    assert report["wins_by_bot"][0] == 1


def test_it_mixes_its_play_in_a_game_of_bluff():
    game, training = rulespec.load("kuhn_poker"), Training(0.02)
    learned = exploitability(game, lambda history, state: learner.odds_of_choices(history, state, training))
    assert learned < exploitability(game, lambda history, state: [0.5, 0.5]) / 2


def test_it_remembers_the_same_however_the_history_arrives():
    game = rulespec.load("goofspiel", options={"cards": 5})
    moves, steady = random_play(game, random.Random(1), 40), bots.create("learned", game, 1, 9)
    for moment in (number for number, move in enumerate(moves) if move.before.actor == 1):
        given = [move.choice for move in moves[:moment]], moves[moment].before
        assert steady.choose(*given) == bots.create("learned", game, 1, 9).choose(*given)


def test_it_recalls_a_private_answer_and_the_others_do_not_hear_it(rules_file):
    report = ask("playtest", rules_file(ORACLE), "--bots", "learned", "--games", 2_000, "--seed", 1, "--training", 0.02)
    assert report["wins_by_seat"] == pytest.approx([2 / 3, 1 / 3], abs=0.04)


def test_search_makes_it_stronger():
    assert play_match(rulespec.load("connect_four"), "learned:100", "learned", 1e8, BRIEF).leads_by(2)


def test_it_obeys_an_experiment(rules_file):
    report = ask("playtest", rules_file(RACE), *LEARNED, "--full")
    running, _ = report["actions"]
    assert running["loss_if_forbidden"]["value"] == 0.5


def test_the_weights_are_the_same_on_any_number_of_threads(tmp_path, monkeypatch):
    found = []
    for jobs in (1, 3):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / str(jobs)))
        found.append(learner.learn(rulespec.load("goofspiel"), BRIEF, jobs))
    assert found[0] is not found[1] and np.array_equal(found[0].values, found[1].values)


def test_a_report_is_the_same_from_what_was_kept(rules_file, monkeypatch):
    first = ask("playtest", rules_file(RACE), *LEARNED)
    refuse_to_train(monkeypatch)
    assert timeless(ask("playtest", rules_file(RACE), *LEARNED)) == timeless(first)


@pytest.mark.parametrize("damage", [lambda text: text[:-40], lambda text: text.replace("A", "B", 1), lambda _: "[]"])
def test_a_damaged_file_is_learned_again(rules_file, damage):
    first = learner.learn(rulespec.load(rules_file(RACE)), BRIEF)
    (path,) = weights.folder().glob("*.json")
    whole = path.read_text()
    path.write_text(damage(whole))
    assert learner.kept_weights(rulespec.load(rules_file(RACE)), BRIEF) is None
    assert np.array_equal(learner.learn(rulespec.load(rules_file(RACE)), BRIEF).values, first.values)
    assert path.read_text() == whole


def test_other_rules_or_options_or_amounts_are_learned_anew(rules_file):
    path = rules_file(RACE)
    learner.learn(rulespec.load(path), BRIEF)
    assert learner.kept_weights(rulespec.load(path), BRIEF)
    assert not learner.kept_weights(rulespec.load(path), Training(0.005))
    assert not learner.kept_weights(rulespec.load(path, players=3), BRIEF)
    assert not learner.kept_weights(rulespec.load(path, options={"goal": 7}), BRIEF)
    assert not learner.kept_weights(rulespec.load(rules_file(RACE.replace("1..3", "1..4"))), BRIEF)


def test_a_cache_that_cannot_be_written_is_no_error(rules_file, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(rules_file(RACE)))
    assert ask("playtest", rules_file(RACE), *LEARNED)["games"] == 200


def test_the_sides_of_a_comparison_learn_the_same_in_either_order(rules_file, tmp_path, monkeypatch):
    found = []
    for goals in ([6, 9], [9, 6]):
        monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / str(goals[0])))
        games = [rulespec.load(rules_file(RACE), options={"goal": goal}) for goal in goals]
        training = training_for(games)
        found.append({game.options["goal"]: learner.learn(game, training).values.tobytes() for game in games})
    assert training.start and found[0] == found[1]


def test_it_knows_who_is_ahead(rules_file):
    state = rulespec.load(rules_file(RACE)).start()
    for label in ("run", "3", "doze", "run", "2", "doze"):
        state = state.after(label)
    leader, other = learner.estimate(state, BRIEF)
    assert leader > 0.7 and other < 0.3


@pytest.mark.parametrize("amount", ["0", "-1", "nan", "1e9"])
def test_an_amount_of_training_must_make_sense(amount):
    assert "`--training` needs" in ask("playtest", "pig", "--training", amount, status=2)["error"]


def test_at_a_table_it_moves_at_once_and_learns_meanwhile(monkeypatch):
    monkeypatch.setattr(opponent, "_LEAST_TRAINING", 0)
    monkeypatch.setattr(opponent, "_TRIAL_WORK", 0)
    may_learn, train = threading.Event(), Trainer.train
    monkeypatch.setattr(Trainer, "train", lambda *given: may_learn.wait(60) and train(*given))
    game = rulespec.load("tic_tac_toe")
    bot, start = bot_for(bots.DEFAULT, game, 0, 1), game.start()
    assert bot.choose([], start) == bots.create("mcts", game, 0, bot.seed).choose([], start)
    assert not learner.kept_weights(game, Training())

    may_learn.set()
    learner.learn(game, Training())
    with_search = bots.create("learned:10000", game, 0, bot.seed)
    state = start.after(first := start.choices()[0]).after(second := start.after(first).choices()[0])
    monkeypatch.setattr(bot, "_think", None)  # which is the stand-in's
    assert bot.choose([first, second], state) == with_search.choose([first, second], state)


def test_the_contest_passes_over_a_learner_that_plays_badly(monkeypatch):
    monkeypatch.setattr("rulespec.playtest.experiments.default_bots._SEARCHING_LEARNERS", ())
    report = ask("playtest", "connect_four", "--games", 2, "--training", 0.0001, "--seed", 1)
    assert report["bots"][0].startswith("mcts:")
