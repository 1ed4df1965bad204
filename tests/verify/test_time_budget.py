"""`check` keeps to its time, whatever would take it. A clock of the test's own stands in for a slow file."""

import threading
from types import SimpleNamespace

import pytest

import rulespec
from rulespec.language.model import Settings
from rulespec.verify import case, deadline, schedule, survey
from rulespec.verify.checkup import check_file
from rulespec.verify.verdicts import Budget, Limit
from rulespec_interpreter.backends.native import compiler
from rulespec_interpreter.search.moves import MoveGenerator

GAME = """
    players: 2..4
    state: {n: 0..%d}
    rules:
      turn: {pick: step in 1..2, do: n += step}
    end:
      over: {when: n > 4, winner: active}
"""


@pytest.fixture
def time_to_read_every_variant():
    """These tests have clocks of their own, and want the real allowance."""


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    for name in ("monotonic", "process_time"):
        monkeypatch.setattr(deadline, name, lambda: now[0])
    return now


def check(path, seconds=5):
    return check_file(path, Settings(), Budget(seconds, 1 << 30))


def taking(seconds, clock, function):
    def slow(*arguments):
        clock[0] += seconds
        return function(*arguments)

    return slow


def test_ways_to_play_that_there_was_no_time_to_read_are_owned_up_to(rules_file, clock, monkeypatch):
    monkeypatch.setattr(survey, "check_rules", taking(3, clock, survey.check_rules))
    checkup = check(rules_file(GAME % 9))
    assert [one.effort.limit for one in checkup.findings] == [None, None] and not checkup.is_exhaustive
    assert [one.code for one in checkup.diagnostics] == ["out-of-time"]


def test_compiling_counts_against_the_time(rules_file, clock, monkeypatch):
    monkeypatch.setattr(schedule, "Case", taking(6, clock, schedule.Case))
    assert [one.effort.states for one in check(rules_file(GAME % 9)).findings][1:] == [0, 0]


def test_a_move_that_takes_too_long_is_not_waited_for(rules_file, clock, monkeypatch):
    is_over = threading.Event()
    monkeypatch.setattr(case.Case, "explore", taking(60, clock, lambda *_: is_over.wait(60)))
    try:
        findings = check(rules_file(GAME % 9)).findings
    finally:
        is_over.set()
    assert [one.effort.limit for one in findings] == [Limit.TIME] * 3


@pytest.mark.parametrize("share", [0, 1], ids=["unoptimised", "optimised"])
def test_a_large_game_is_compiled_in_another_process(share, rules_file, clock, monkeypatch):
    monkeypatch.setattr(compiler, "_LIGHT", 0)
    monkeypatch.setattr(compiler, "_OPTIMISING_SHARE", share)
    path = rules_file(GAME.replace("2..4", "2") % 5)
    (findings,) = check(path, seconds=300).findings
    assert [str(choice) for choice in findings.holes[0].choices] == ["2", "2", "2"]


def test_compiling_is_given_up_at_the_deadline(monkeypatch):
    monkeypatch.setattr(compiler, "_LIGHT", 0)
    with pytest.raises(compiler.OutOfTime):
        MoveGenerator(rulespec.load("pig").machine, checking=True, seconds_to_compile=0.001)


def test_induction_begins_with_the_fewest_players_whichever_is_looked_at_first(rules_file, clock, monkeypatch):
    first_look, is_last_seen, asked = schedule._Schedule._first_look, threading.Event(), []

    def out_of_order(self, one):
        if one.game.players == 2:
            is_last_seen.wait(60)
        first_look(self, one)
        if one.game.players == 4:
            is_last_seen.set()

    def proofs(self, game, is_wanted):
        asked.append(game.players)
        clock[0] += 60
        return []

    monkeypatch.setattr(schedule._Schedule, "_first_look", out_of_order)
    monkeypatch.setattr(schedule.ProverProcess, "proofs", proofs)
    check(rules_file(GAME.replace("n > 4", "n > 9999999") % 99999999))
    assert asked[0] == 2


def test_a_proof_that_listing_overtakes_is_let_finish_while_others_wait(rules_file, monkeypatch):
    """To stop it would end its process, and the next proof would wait for a new one."""
    monkeypatch.setattr(schedule, "monotonic", lambda: 0)
    plan = schedule._Schedule([], Budget(600, 0), deadline.Deadline(600))
    game = rulespec.load(rules_file(GAME % 9))
    listed, waiting = plan.open = [case.Case(game, plan.budget) for _ in range(2)]
    listed.is_complete = True
    answers = []
    prover = SimpleNamespace(proofs=lambda game, is_wanted: answers.append(is_wanted()) or [])
    for plan.unproved in ([waiting], []):
        plan._prove(prover, listed)
    assert answers == [True, False]
