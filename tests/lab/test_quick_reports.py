"""With no options, a report is sized by counted work, and claims nothing that its games do not show."""

from collections import Counter

import pytest
from lab_runs import RACE, ask, timeless

import rulespec
from rulespec.playtest.experiments import default_bots
from rulespec.playtest.experiments import playtest as experiments
from rulespec.playtest.report.findings import findings
from rulespec.playtest.running import runs, work
from rulespec.playtest.running.contest import Contest, stalls
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.statistics.tally import Result, Tally
from rulespec.playtest.worth import experiment
from rulespec_interpreter.running.metering import operations_a_step

SLIDING = """
    rulespec: 1
    players: 2
    board:
      square: {grid: {column: 10, row: 10}}
    state:
      holes: set of squares
    define:
      free: squares - holes
    rules:
      turn:
        pick:
          - origin in free
          - target in slide(origin, directions, free)
        do: holes += target
    end:
      full: {when: count(holes) is 20, winner: active}
"""


def test_a_slow_step_counts_for_more(rules_file):
    one, again = (operations_a_step(rulespec.load(rules_file(SLIDING)).machine) for _ in range(2))
    assert one == again > 20 * operations_a_step(rulespec.load("pig").machine) > 0


def test_a_default_report_on_a_slow_game_repeats_whatever_the_jobs(rules_file, monkeypatch):
    for module, name in (
        (experiments, "MAIN_WORK"),
        (experiments, "_SKILL_WORK"),
        (experiments, "_ACTION_WORK"),
        (default_bots, "MAIN_WORK"),
        (default_bots, "_MATCH_WORK"),
        (experiments, "_STRONGER_TABLE_WORK"),
        (experiments, "_SPARE_WORK"),
        (experiment, "OTHER_WORK"),
    ):
        monkeypatch.setattr(module, name, getattr(module, name) // 20)
    monkeypatch.setattr(work, "_PATIENCE", 1000)
    one, three = (ask("playtest", rules_file(SLIDING), "--seed", 1, "--jobs", jobs) for jobs in (1, 3))
    assert timeless(one) == timeless(three) and 10 < one["games"] <= 2000


def test_a_game_too_slow_to_think_about_gets_random_bots_and_a_warning(monkeypatch):
    monkeypatch.setattr(default_bots, "MAIN_WORK", 1000)
    for name in ("MAIN_WORK", "_SKILL_WORK", "_ACTION_WORK"):
        monkeypatch.setattr(experiments, name, 10_000_000)
    report = ask("playtest", "hex", "--seed", 1)
    assert [(one["bot"], one["against"]) for one in report["skill"]] == [("mcts:20", "random")]
    assert report["bots"] == ["random", "random"] and "random play can mislead" in report["findings"][0]


def test_experiments_that_could_show_nothing_are_left_out(rules_file, monkeypatch):
    monkeypatch.setattr(experiments, "MAIN_WORK", 1_000_000)
    monkeypatch.setattr(experiments, "_SKILL_WORK", 1000)
    monkeypatch.setattr(experiments, "_ACTION_WORK", 1000)
    report = ask("playtest", rules_file(RACE), "--bots", "mcts:20", "--full", "--seed", 1)
    assert [action["games_forbidden"] for action in report["actions"]] == [0, 0]
    assert any("no time to try doing without 2 actions" in finding for finding in report["findings"])
    assert report["findings"][0].startswith(
        f"Bots are slow at this game, so this rests on only {report['games']} games."
    )


@pytest.mark.parametrize(("wins", "losses", "is_found"), [(6, 8, False), (20, 80, True)])
def test_losing_to_greedy_is_a_finding_only_beyond_the_noise(wins, losses, is_found):
    def run(rival, wins, losses):
        tally = Tally(2)
        tally.games, tally.lengths = wins + losses, Counter({5: wins + losses})
        tally.results = Counter({Result(0, 1, 0, 0, 0): wins, Result(0, 2, 0, 0, 0): losses})
        return runs.Run(rulespec.load("pig"), Plan(("mcts:50", rival), 1, 100), tally)

    found = experiments.Playtest(run("mcts:50", 50, 50), skill=[run("random", 99, 1), run("greedy", wins, losses)])
    assert any("worse than a simpler bot" in finding for finding in findings(found)) == is_found


def test_bots_that_end_no_game_are_found_to_stall(rules_file):
    game = rulespec.load(rules_file(RACE + "    strategies: {idle: [doze]}\n"))
    assert stalls(game, "idle", 10**9)
    assert not stalls(game, "greedy", 10**9)
    assert not stalls(game, "idle", 100)


@pytest.mark.parametrize(
    ("turns", "learner_stalls", "is_found"), [(50, True, True), (900, True, False), (50, False, False)]
)
def test_a_learner_that_stalls_in_a_short_game_is_a_finding(turns, learner_stalls, is_found):
    tally = Tally(2)
    tally.games, tally.lengths, tally.results = 9, Counter({turns: 9}), Counter({Result(0, 1, 0, 0, 0): 9})
    plan = Plan(("mcts:50",) * 2, 1, 5000, contest=Contest("mcts:50", learner_stalls=learner_stalls))
    found = findings(experiments.Playtest(runs.Run(rulespec.load("pig"), plan, tally)))
    assert any("may gain by stalling" in finding for finding in found) == is_found
