"""A game that is stopped at the cap is at least that long, and could still have ended in any way."""

import base64
import csv
import re
import warnings

import numpy as np
import pytest
from lab_runs import ask, timeless

import rulespec
from rulespec.cli.main import run
from rulespec.playtest.comparing.comparison import compare
from rulespec.playtest.figures import figures, lead_of_first_bot
from rulespec.playtest.running import stalls
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota

# The first mover wins every short game, and the second every long one.
HARE_AND_TORTOISE = """
    players: 2
    options: {sprints: 2}
    variants:
      quick: {options: {sprints: 10}}
    state: {clock: 0..100, roll: 0..10}
    rules:
      turn: |
        clock += 1
        if clock is 1: roll = random(1..10)
        active chooses pace in 1..2
    end:
      sprint: {when: clock is 3 and roll <= sprints, winner: active}
      slog: {when: clock is 60, winner: active}
    measures:
      last clock: clock
      short: clock < 10
      early: {each_turn: clock <= 3}
    targets:
      median turns: at most 10
      mean turns: at most 30
      draws: at most 5%
      last clock: at most 5
      short: at least 90%
"""
DRIFTING = """
    players: 2
    options: {debt: 8}
    state: {player.purse: -1000000000..10}
    rules:
      turn:
        actions:
          work: active.purse += 1
          gamble: active.purse -= random(0..debt)
    end:
      rich: {when: active.purse is 10, winner: active}
"""
CAPPED = ("--bots", "greedy", "--games", 400, "--seed", 1, "--max-turns", 20)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def charts_of(page):
    return [base64.b64decode(data).decode() for data in re.findall('base64,([^"]*)', page.read_text("utf-8"))]


def test_a_report_rests_on_all_games(rules_file, tmp_path):
    report = ask("playtest", rules_file(HARE_AND_TORTOISE), *CAPPED, "--html", "r.html", "--csv", "r.csv")
    found, ended = report["figures"], 400 - report["unfinished"]
    assert 60 < ended < 100
    assert found["median turns"] == {"value": 20, "low": 20, "high": None, "at_least": True}
    assert report["mean_turns"] == (3 * ended + 20 * (400 - ended)) / 400 and found["mean turns"]["high"] is None
    assert report["wins_by_seat"] == [ended / 400, 0] and report["lengths"]["longest"] is None
    assert found["last clock"] == {"value": 3, "low": None, "high": None, "finished_only": True}
    assert found["early"]["value"] < 0.3
    assert [one["verdict"] for one in report["targets"]] == ["missed", "unclear", "unclear", "unclear", "unclear"]
    findings = " ".join(report["findings"])
    assert "takes at least 20 turns" in findings and "too many games are unfinished to tell" in findings
    assert "matters" not in findings and "no seat is" not in findings
    wins, lengths, _ = charts_of(tmp_path / "r.html")
    assert "(at least)" in wins and "unfinished" in lengths
    with open("r.csv", encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if row["finished"] == "no")
    assert (row["turns"], row["seat 1 result"], row["measure last clock"]) == ("20", "", "")
    assert float(row["measure early"]) == pytest.approx(0.2, abs=0.06)


def test_a_target_on_length_is_missed_even_if_no_game_ends(rules_file, capsys):
    assert run(["playtest", str(rules_file(HARE_AND_TORTOISE)), "--set", "sprints=0", *map(str, CAPPED)]) == 0
    assert re.search(r"median turns +at least 20 +at most 10 +missed", capsys.readouterr().out)


@pytest.mark.parametrize(("name", "cap"), [("pig", 60), ("pig", 100), ("we_must_succeed", 100), ("cascades", 180)])
def test_intervals_under_a_cap_hold_the_figures_of_the_whole_games(name, cap):
    game = rulespec.load(name)
    cut, whole = (Runner().run(game, Plan(("random",) * 2, 1, turns, True), Quota(120)) for turns in (cap, 10**6))
    assert cut.tally.unfinished and not whole.tally.unfinished
    bounds = figures(cut) | {"lead": lead_of_first_bot(cut)}
    truths = figures(whole) | {"lead": lead_of_first_bot(whole)}
    for figure in bounds.keys() - {"unfinished", "choices a turn"}:
        low, high, truth = bounds[figure].low, bounds[figure].high, truths[figure].value
        assert low is None or low <= truth, figure
        assert high is None or truth <= high, figure


def test_a_lead_that_the_unfinished_games_could_not_undo_is_still_found(rules_file):
    report = ask("playtest", rules_file(HARE_AND_TORTOISE), "--set", "sprints=9", *CAPPED)
    assert any("whoever moves 1st wins at least" in finding for finding in report["findings"])


def test_compare_finds_no_change_that_the_unfinished_games_could_undo(rules_file):
    report = ask("compare", rules_file(HARE_AND_TORTOISE), *CAPPED, "--html", "sides.html")
    findings, changes = " ".join(report["findings"]), report["sides"][1]["changes"]
    assert "In the plain game, 3" in findings and "`median turns` from at least 20 to 3" in findings
    assert (changes["mean turns"]["low"], changes["median turns"]["high"]) == (None, -17)
    assert not {"first mover wins", "last clock", "short"} & changes.keys()
    assert "leave it open whether variant quick changes first mover wins" in findings


def test_two_sides_that_are_both_cut_short_have_no_change_in_length(rules_file):
    file = rules_file(HARE_AND_TORTOISE)
    games = {f"side {sprints}": rulespec.load(file, options={"sprints": sprints}) for sprints in (1, 3)}
    report = compare(games, Plan(("random",) * 2, 1, 20), 400, Runner())
    assert list(report["sides"][1]["changes"]) == ["unfinished"]


def test_a_sweep_does_not_favour_a_setting_for_the_few_games_that_ended(rules_file, tmp_path):
    report = ask("sweep", rules_file(HARE_AND_TORTOISE), "--vary", "sprints=1,10", *CAPPED, "--html", "s.html")
    assert [row["setting"]["sprints"] for row in report["settings"]] == ["10", "1"]
    assert "met" not in report["settings"][1]["targets"].values()
    assert "≥" in charts_of(tmp_path / "s.html")[0]


def test_a_batch_gives_an_unfinished_game_the_cap_and_no_result(rules_file):
    batch = rulespec.random_games(rulespec.load(rules_file(HARE_AND_TORTOISE)), 50, max_turns=20)
    assert set(zip(batch.finished, batch.turns, batch.ending, strict=True)) == {(True, 3, 0), (False, 20, -1)}
    assert np.isnan(batch.results[~batch.finished]).all()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("rulespec.playtest.running.plan.RANDOM_MAX_TURNS", 10_000)
    monkeypatch.setattr(stalls, "_ENOUGH_WASTE", 100_000)
    monkeypatch.setattr(stalls, "_LONG_RUN", 1_000_000)
    monkeypatch.setattr(stalls, "_SECONDS_TO_WARN", 0)


@pytest.mark.parametrize("bots", ["random", "greedy", "mcts:2,random"])
def test_a_run_of_games_that_do_not_end_stops_early_and_repeats(rules_file, impatient, bots, capsys):
    endless = rules_file(DRIFTING.replace("active.purse += 1", "active.purse -= 1"))
    one, three = (ask("playtest", endless, "--bots", bots, "--games", 2000, "--seed", 1, "--jobs", n) for n in (1, 3))
    assert timeless(one) == timeless(three)
    assert one["games"] < 20 and one["games"] % 2 == 0 and "ended early" in one["findings"][1]
    assert "did not end within" in capsys.readouterr().err


def test_under_a_cap_that_the_user_named_every_game_is_played(rules_file, impatient):
    assert (
        ask("playtest", rules_file(DRIFTING), "--bots", "random", "--games", 300, "--max-turns", 10_000)["games"] == 300
    )


def test_compare_and_sweep_stop_early_only_where_games_do_not_end(rules_file, impatient):
    options = "--bots", "random", "--games", 2000, "--seed", 1
    sides = ask("compare", rules_file(DRIFTING), "--set", "debt=0", *options)
    assert [side["games"] == 2000 for side in sides["sides"]] == [False, True] and "ended early" in sides["findings"][1]
    swept = ask("sweep", rules_file(DRIFTING), "--vary", "debt=0,8", *options)
    assert [row["games"] == 2000 for row in swept["settings"]] == [True, False]
    assert any("ended early with debt=8" in finding for finding in swept["findings"])


def test_a_first_game_that_goes_on_and_on_is_told_from_slow_bots(rules_file):
    for debt, words in ((8, "20 did not end"), (0, "may only be slow")):
        game = rulespec.load(rules_file(DRIFTING), options={"debt": debt})
        waiting = stalls.Stalls(game, Plan(("mcts",) * 2, 2, 5000), 10)
        assert waiting.warning(1) is None and words in waiting.warning(10)
        compiling = stalls.Stalls(game, Plan(("mcts",) * 2, 2, 5000), 10, is_remote=True)
        assert compiling.warning(10) is None and words in compiling.warning(60)


def test_the_rules_are_not_blamed_for_a_bot_that_an_experiment_holds_back(rules_file):
    game = rulespec.load(rules_file(DRIFTING), options={"debt": 8})
    assert stalls.Stalls(game, Plan(("mcts",) * 2, 2, 5000, forbidden=0), 10).warning(60) is None


def test_python_programs_are_warned(rules_file, impatient):
    game = rulespec.load(rules_file(DRIFTING))
    with pytest.warns(RuntimeWarning, match="did not end within 1,000 turns"):
        rulespec.random_games(game, 20, max_turns=1000)
    with pytest.warns(RuntimeWarning, match="did not end within"):
        rulespec.report(game, 20, "random")
    with warnings.catch_warnings(action="error"):
        rulespec.random_games(rulespec.load("pig"), 20)


def test_only_the_start_of_a_game_that_does_not_end_is_saved(rules_file, monkeypatch, capsys):
    monkeypatch.setattr("rulespec.playtest.running.replay.SEARCH_MAX_TURNS", 50)
    endless = rules_file(DRIFTING.replace("active.purse += 1", "active.purse -= 1"))
    assert 50 <= len(ask("playtest", endless, "--bots", "random", "--seed", 1, "--replay", 1)["choices"]) <= 100
    assert "Its first 50 are saved" in capsys.readouterr().err
