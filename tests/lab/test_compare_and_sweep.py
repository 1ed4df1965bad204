import os
import signal
import threading
from pathlib import Path

import pytest
from lab_runs import RACE, ask

import rulespec
from rulespec.playtest.comparing import sweep as sweeping
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota

(STORED,) = Path(__file__).with_name("format_1").glob("*.sweep.json")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_compare_names_a_real_change_and_no_other(rules_file):
    report = ask("compare", rules_file(RACE), "--bots", "greedy", "--games", 300, "--seed", 1, "--html", "sides.html")
    _, far, same = report["sides"]
    assert far["changes"]["mean turns"]["low"] > 4
    assert {change["value"] for change in same["changes"].values()} == {0}
    assert any("variant far takes `mean turns`" in finding for finding in report["findings"])
    assert not any("variant same takes" in finding for finding in report["findings"])
    assert "data:image/svg+xml" in Path("sides.html").read_text("utf-8")


def test_compare_takes_two_files(rules_file):
    house = rules_file("extends: pig\noptions: {goal: 30}\n", "house.yaml")
    report = ask("compare", "pig", house, "--bots", "random", "--games", 500, "--seed", 1)
    assert report["sides"][1]["changes"]["mean turns"]["high"] < 0
    assert "nothing to compare" in ask("compare", "pig", "pig", status=2)["error"]


def sweep(game, *more, status=0):
    varied = ["--vary", "goal=4..20 by 8", "--vary", "players=2,3"]
    return ask("sweep", game, *varied, "--bots", "greedy", "--games", 100, *more, status=status)


def test_a_sweep_ranks_by_the_targets(rules_file):
    report = sweep(rules_file(RACE), "--seed", 1, "--html", "sweep.html")
    assert len(report["settings"]) == 6
    assert report["settings"][0]["setting"] == {"goal": "12", "players": "2"}
    assert report["findings"][0] == "The best setting is goal=12 players=2, which meets every target."


def test_a_sweep_resumes_where_it_stopped(rules_file, monkeypatch):
    game, played, play = rules_file(RACE), [], sweeping._play

    def play_until_ctrl_c(*arguments):
        played.append(arguments[0].options["goal"])
        if len(played) == 3:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(sweeping, "_play", play_until_ctrl_c)
    assert len(sweep(game, status=130)["settings"]) == 2
    resumed = sweep(game)
    assert played == [4, 4, 12, 12, 12, 20, 20]
    assert resumed == sweep(game, "--seed", resumed["seed"], "--results", "afresh.json")


def test_results_of_another_sweep_are_left_alone(rules_file):
    game = rules_file(RACE)
    for text, words in (
        (STORED.read_text(), "other rules"),
        ("[1]", "not the results"),
        ('{"rulespec_sweep": 9}', "later"),
    ):
        Path("kept.json").write_text(text)
        assert words in sweep(game, "--results", "kept.json", status=2)["error"]
        assert Path("kept.json").read_text() == text


@pytest.mark.parametrize("varied", ["gaol=1..3", "goal", "players=2..9", "players=two", "goal=1..999999"])
def test_a_bad_sweep_is_refused_before_any_game(rules_file, varied):
    ask("sweep", rules_file(RACE), "--vary", varied, status=2)
    assert not list(Path().glob("*.json"))


@pytest.mark.parametrize("bot", ["random", "mcts:20"])
def test_ctrl_c_keeps_the_games_finished_so_far(bot):
    game, plan, pressed = rulespec.load("pig"), Plan((bot, bot), 1, 1000), []

    def press_soon(first, outcomes, metrics):
        if first and not pressed:
            pressed.append(threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)))
            pressed[0].start()

    runner = Runner()
    cut = runner.run(game, plan, Quota(10**12), listener=press_soon).tally
    assert runner.is_interrupted and cut.games
    assert cut.results == Runner().run(game, plan, Quota(cut.games)).tally.results


def test_without_targets_a_fair_game_with_draws_beats_an_unfair_one(rules_file, tmp_path):
    game = rules_file("""
        rulespec: 1
        players: 2
        options: {edge: 2}
        state: {roll: 0..10, player.score: 0..1}
        rules:
          turn: |
            roll = random(1..10)
            if roll <= edge:
              active.score = 1
            else if roll > 8:
              active.next.score = 1
        end:
          over: {when: roll > 0, winner: most(p.score for p in players)}
        """)
    options = "--bots", "random", "--games", 4000, "--seed", 1, "--results", tmp_path / "kept.json"
    report = ask("sweep", game, "--vary", "edge=5,2", "--vary", "players=2", *options, "--html", tmp_path / "a.html")
    assert [row["setting"]["edge"] for row in report["settings"]] == ["2", "5"]


def test_a_sweep_picks_its_bots_unless_it_was_begun_with_the_plain_ones(rules_file):
    command = "sweep", rules_file(RACE), "--vary", "goal=4,5", "--games", 20, "--seed", 1
    assert ask(*command)["bots"] == "learned"
    assert ask(*command, "--training", 0.01)["bots"] == "learned" and len(list(Path().glob("*.sweep.json"))) == 2
    begun = ask(*command, "--bots", "mcts:100", "--results", "kept.json")
    assert ask(*command, "--results", "kept.json") == begun
