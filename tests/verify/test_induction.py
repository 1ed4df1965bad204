"""Induction proves what is true of large games, and never what is false of any."""

import json
import subprocess
import sys

import pytest
from hypothesis import assume, given, settings
from planting import HOLES, plant
from random_rules import rules_texts
from test_encoding import FRESH, deep_recursion  # noqa: F401
from test_random_rules import load
from test_random_verdicts import plain_search, random_game

import rulespec
from rulespec.cli.main import run
from rulespec.verify import kept_lemmas
from rulespec.verify.case import Case
from rulespec.verify.doubts import doubt_located
from rulespec.verify.properties import ALWAYS_A_CHOICE, CAN_END, NO_FAULT, properties
from rulespec.verify.verdicts import Budget, proved_by
from rulespec_interpreter.induction import proof, prover
from rulespec_interpreter.induction.operations import ENCODINGS

# benchmarks/proofs.py tries all the holes.
SMALL = {"we_must_succeed", "tic_tac_toe", "connect_four", "pig", "snakes_and_ladders", "kuhn_poker"}
QUICK_HOLES = [
    name for name, hole in HOLES.items() if hole["game"] in SMALL and not hole.keys() & {"players", "variant"}
]

RACE = """
    players: 2
    options: {goal: {range: 1..5, default: 2}}
    state: {n: 0..4}
    rules: {turn: {pick: step in 1..2, do: n += step}}
    end: {over: {when: n >= goal, winner: active}}
"""
DRAWING = """
    players: 2
    components: {card: {number: 1..40}}
    state: {deck: bag of cards = cards, player.hand: bag of cards}
    rules:
      turn:
        actions:
          take: draw 1 from deck to active.hand
          grab: draw 2 from deck to active.hand
    end:
      out: {when: count(deck) < %d, winner: active}
    invariants:
      no card is lost: count(deck) + sum(count(p.hand) for p in players) is 40
"""


@pytest.fixture(autouse=True)
def fewer_samples(monkeypatch):
    monkeypatch.setattr(proof, "_THOROUGH", proof._THOROUGH._replace(steps=2_000))


def best_proof(game, kept=None):
    return [None, *proof.prove(game.machine, kept)][-1]


def proved(game, kept=None):
    return proved_by(best_proof(game, kept), game)


def safety(game):
    return set(properties(game)) - {CAN_END}


@pytest.mark.parametrize(
    ("name", "players"),
    [("we_must_succeed", 5), ("connect_four", 2), ("breakthrough", 2), ("pig", 4), ("crazy_eights", 2)],
)
def test_every_safety_property_is_proved(name, players):
    game = rulespec.load(name, players)
    assert proved(game) >= safety(game)


@pytest.mark.parametrize("name", QUICK_HOLES)
def test_a_planted_hole_is_never_proved(name, tmp_path):
    planted = HOLES[name]
    game = rulespec.load(plant(planted, tmp_path), planted.get("players"), planted.get("variant", ()))
    assert planted["breaks"] not in proved(game)


def test_of_the_race_as_written_just_the_hole_stays_open():
    game = rulespec.load("as_written/we_must_succeed")
    assert safety(game) - proved(game) == {ALWAYS_A_CHOICE}


def test_induction_never_contradicts_a_plain_search(monkeypatch):
    monkeypatch.setattr(proof, "_QUICK", proof._QUICK._replace(steps=5))  # so that false lemmas are guessed
    monkeypatch.setattr(proof, "_THOROUGH", proof._THOROUGH._replace(steps=50))
    true = false = found = 0
    for seed in range(25 + FRESH):
        game = random_game(seed)
        broken, holding = plain_search(game.machine)[1].keys(), proved(game)
        assert holding.isdisjoint(broken), seed
        true, false, found = true + len(safety(game) - broken), false + len(broken), found + len(holding)
    assert false > 15 and found > true / 2


@settings(max_examples=FRESH or 2, derandomize=not FRESH)
@given(rules_texts)
def test_induction_never_contradicts_the_search_of_random_rules(text):
    game = load(text)
    case = Case(game, Budget(seconds=1, memory=0))
    assume(case.space)
    case.explore(60, 20_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proof, "_QUICK", proof._QUICK._replace(steps=3))
        patch.setattr(proof, "_THOROUGH", proof._THOROUGH._replace(steps=20))
        assert proved(game).isdisjoint(case.broken)


def test_an_invariant_that_only_an_earlier_one_hides_is_not_proved(rules_file):
    hidden = "      plenty: count(deck) > 3\n      again: count(deck) > 3\n      also: count(deck) not in 3..3\n"
    game = rulespec.load(rules_file(DRAWING % 2 + hidden))
    assert proved(game) - {NO_FAULT, ALWAYS_A_CHOICE} == {"no card is lost"}


def test_what_stays_open_has_a_line(rules_file):
    game = rulespec.load(rules_file(DRAWING % 1))
    (doubt,) = best_proof(game).doubts
    assert doubt_located(game, doubt)[1:] == (
        8,
        "draw-from-nothing",
        "Could not rule out a draw from the empty `deck` here.",
    )


def test_an_operation_without_an_encoding_proves_nothing(monkeypatch):
    monkeypatch.delitem(ENCODINGS, "rest", raising=True)
    assert not proved(rulespec.load("we_must_succeed"))


def test_a_wrong_encoding_is_noticed_on_real_steps(rules_file, monkeypatch):
    monkeypatch.setitem(ENCODINGS, "without", lambda terms, bits, others: bits)
    monkeypatch.setitem(ENCODINGS, "or", lambda terms, bits, others: bits)
    assert not proved(rulespec.load(rules_file(DRAWING % 1)))


def test_a_prover_that_believes_its_guesses_is_overruled(rules_file, monkeypatch):
    monkeypatch.setattr(prover, "violation", lambda step, goal: step.terms.no)
    assert NO_FAULT not in proved(rulespec.load(rules_file(DRAWING % 1)))


def test_kept_lemmas_spare_the_search_and_are_not_trusted(rules_file, monkeypatch):
    game = rulespec.load(rules_file(DRAWING % 2))
    kept_lemmas.keep(game, best_proof(game).lemmas)
    edited = rulespec.load(rules_file(DRAWING % 1))
    assert kept_lemmas.recall(edited) and safety(edited) - proved(edited, kept_lemmas.recall(edited)) == {NO_FAULT}
    monkeypatch.delattr(proof._Attempt, "_search")
    assert proved(game, kept_lemmas.recall(game)) >= safety(game)


@pytest.mark.parametrize(
    "stored", ["", "[1]", '{"turn": 3}', '{"turn": [0, ["turns"], ["le"], [], {}, null, "x", ["count", -1], [[1]]]}']
)
def test_damaged_lemmas_change_nothing(stored, rules_file):
    game = rulespec.load(rules_file(DRAWING % 1))
    kept_lemmas.keep(game, {})
    kept_lemmas._path(game).write_text(stored)
    assert safety(game) - proved(game, kept_lemmas.recall(game)) == {NO_FAULT}


@pytest.mark.parametrize(("name", "turns"), [("tic_tac_toe", 9), ("connect_four", 42), ("goofspiel", 13)])
def test_a_game_must_end_within_its_known_length(name, turns):
    found = best_proof(rulespec.load(name))
    assert (found.must_end, found.most_turns) == (True, turns)


@pytest.mark.parametrize(("hand", "turns"), [(39, (39, 40)), (38, (None,))])
def test_a_game_must_end_unless_one_can_stall_however_rarely(hand, turns, rules_file):
    waiting = f"wait: {{when: count(active.hand) is {hand}}}\n          grab:"
    solitaire = (DRAWING % 2).replace("players: 2", "players: 1").replace("grab:", waiting)
    found = best_proof(rulespec.load(rules_file(solitaire)))
    assert found.must_end == (hand == 39) and found.most_turns in turns


def test_the_turns_of_a_rare_detour_are_counted(rules_file):
    detour = "again: {when: count(deck) is 2 and count(active.hand) is 38 and fuel > 0, do: fuel -= 1}\n          grab:"
    text = (DRAWING % 2).replace("players: 2", "players: 1").replace("grab:", detour)
    found = best_proof(rulespec.load(rules_file(text.replace("{deck:", "{fuel: 0..5 = 5, deck:"))))
    assert found.most_turns is None or found.most_turns >= 39 + 5


def test_an_options_whole_range_is_summed_up(rules_file, capsys):
    path = str(rules_file(RACE))
    assert run(["check", path, "--vary", "goal"]) == 1
    told = " ".join(capsys.readouterr().out.split())
    assert "no rule breaks down broken for goal = 4..5 proved for goal = 1..3" in told and told.count("error[") <= 1
    assert run(["check", path, "--set", "goal=2..3", "--json"]) == 0
    assert {one["options"]["goal"] for one in json.loads(capsys.readouterr().out)["verdicts"]} == {"2", "3"}
    assert [run(["check", path, "--vary", wrong]) for wrong in ("gaol", "goal=4..6", "goal=", "players")] == [2] * 4


@pytest.mark.parametrize("options", [[], ["--static"]])
def test_a_small_game_needs_no_solver(options, rules_file):
    command = [sys.executable, "-X", "importtime", "-m", "rulespec", "check", str(rules_file(RACE)), *options]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rulespec.verify" in imported and "pysat" not in imported


def test_check_proves_a_game_that_is_too_large_to_list(rules_file, capsys):
    assert run(["check", str(rules_file(DRAWING % 2)), "--time", "600", "--memory", "1", "--json", "--lemmas"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(one["verdict"], one["method"]) for one in result["verdicts"]] == [("proved", "induction")] * 4
    assert result["verdicts"][-1]["most_turns"] in (39, 40)
    assert "count(card places[0])" in str(result["lemmas"])
