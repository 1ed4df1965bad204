"""Where a game can be solved in seconds, its value outranks the bots. Elsewhere, bots of other strengths are tried."""

from pathlib import Path

import pytest
from lab_runs import ask, timeless

import rulespec
from rulespec.playtest.experiments import best_play
from rulespec.solve import enumeration, solve
from rulespec.solve.limits import Size, Unsolvable

# By Bouton's theorem, the first mover loses with an even number of equal heaps, and wins with an odd one.
NIM = """
    players: 2
    options: {piles: 4}
    board:
      heap: {track: piles}
    state:
      heap.stones: 0..6 = 6
    rules:
      turn:
        pick: [h in heaps where h.stones > 0, n in 1..h.stones]
        do: h.stones -= n
    end:
      over: {when: all(h.stones is 0 for h in heaps), winner: active}
"""
FAIR_NIM = NIM + "    targets: {first mover wins: 45..55%}\n"
# Only a search that tries every door finds the one that wins.
DOORS = """
    players: 2
    state:
      door: 0..16
      coin: {holds: 0..2, seen_by: nobody}
    rules:
      turn:
        pick: n in 1..16
        do: |
          door = n
          coin = random(1..2)
    end:
      found: {when: door is 7, winner: active}
      lucky: {when: coin is 1, winner: active}
      unlucky: {when: coin is 2, winner: active.next}
    targets: {first mover wins: 40..60%}
"""
RANDOM = ("--bots", "random", "--games", 2000, "--seed", 1)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("piles", "value"), [(4, 0), (5, 1)])
def test_best_play_leads_the_report_and_decides_the_target(rules_file, piles, value):
    report = ask("playtest", rules_file(FAIR_NIM), "--set", f"piles={piles}", *RANDOM, "--html", "nim.html")
    assert report["figures"]["first mover wins"]["value"] == pytest.approx(0.5, abs=0.03)
    assert report["best_play"][0] == value and report["targets"][0]["verdict"] == "missed"
    assert report["findings"][0].startswith(f"With best play, the first mover scores {100 * value}.0%")
    page = Path("nim.html").read_text("utf-8")
    assert f"{100 * value}.0% at best play" in page and "clearly favoured" not in page


def test_best_play_can_meet_a_target_that_the_bots_miss(rules_file):
    report = ask("playtest", rules_file("extends: tic_tac_toe\ntargets: {first mover wins: 45..55%}\n"), *RANDOM)
    assert report["figures"]["first mover wins"]["low"] > 0.55 and report["targets"][0]["verdict"] == "met"


def test_named_bots_wait_for_the_solver_only_if_asked(rules_file):
    quick, full = (ask("playtest", rules_file(NIM), *RANDOM, *more) for more in ([], ["--full"]))
    assert quick["best_play"] is None and "`--full` looks for one" in quick["findings"][0]
    assert full["best_play"] == [0, 1]


def test_compare_gives_each_sides_value(rules_file):
    report = ask("compare", rules_file(FAIR_NIM), "--set", "piles=3", *RANDOM, "--html", "sides.html")
    assert "scores 0.0% in the plain game and 100.0% in piles=3" in report["findings"][0]
    assert [side["targets"]["first mover wins"] for side in report["sides"]] == ["missed", "missed"]


def test_a_sweep_judges_by_best_play_and_says_where_it_cannot(rules_file, monkeypatch):
    monkeypatch.setattr(best_play, "_MOST_STATES", 10_000)
    report = ask("sweep", rules_file(FAIR_NIM), "--vary", "piles=3..5", *RANDOM, "--html", "sweep.html")
    verdicts = {row["setting"]["piles"]: row["targets"]["first mover wins"] for row in report["settings"]}
    assert verdicts == {"3": "missed", "4": "missed", "5": "met"}
    assert "not known for piles=5" in report["findings"][1]


@pytest.mark.parametrize("seconds", [1e-5, 10])
def test_what_is_solved_at_once_depends_on_its_size_and_not_on_the_clock(rules_file, monkeypatch, seconds):
    monkeypatch.setattr(enumeration, "_SLICE", seconds)
    game = rulespec.load(rules_file(NIM), options={"piles": 5})
    whole = solve(game)
    states, edges = whole.states, whole.space.edge_count
    assert solve(game, quick=Size(states, edges)).states == states
    for size in (Size(states - 1, edges), Size(states, edges - 1)):
        with pytest.raises(Unsolvable):
            solve(game, quick=size)


def test_the_report_says_when_the_clock_stopped_the_solver(rules_file, monkeypatch):
    monkeypatch.setattr(best_play, "_LAST_RESORT_SECONDS", -1)
    assert "The clock stopped the search" in ask("playtest", rules_file(FAIR_NIM), *RANDOM)["findings"][0]


def test_mixed_play_leads_the_report_of_a_game_with_secrets(rules_file):
    assert ask("playtest", rules_file(DOORS), *RANDOM)["best_play"] == pytest.approx([1, 0])
    report = ask("playtest", "kuhn_poker", "--games", 200, "--seed", 1)
    assert report["bots"] == ["perfect", "perfect"]
    assert any("average payoff is -0.056 for Player 1" in finding for finding in report["findings"])


@pytest.fixture
def unsolved(monkeypatch):
    monkeypatch.setattr(best_play, "_MOST_STATES", 0)


def test_a_balance_that_shifts_with_stronger_bots_is_said_and_meets_no_target(rules_file, unsolved):
    command = "playtest", rules_file(DOORS), "--bots", "random", "--games", 1500, "--seed", 1
    assert ask(*command)["targets"][0]["verdict"] == "met"
    report, again = (ask(*command, "--full", "--jobs", jobs) for jobs in (1, 3))
    findings = " ".join(report["findings"])
    assert "The balance shifts with stronger bots: whoever moves 1st" in findings and "clearly favoured" not in findings
    assert report["targets"][0]["verdict"] == "unclear" and timeless(report) == timeless(again)


def test_a_balance_that_holds_is_not_said_to_shift(rules_file, unsolved):
    game = rules_file(DOORS.replace("door is 7", "door > 16"))
    report = ask("playtest", game, "--bots", "mcts:40", "--full", "--games", 400, "--seed", 1)
    assert [table["bots"] for table in report["balance"]] == ["random", "mcts:10", "mcts:40", "mcts:160"]
    assert "shifts" not in " ".join(report["findings"]) and report["targets"][0]["verdict"] == "met"
