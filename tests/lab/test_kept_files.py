"""What a run has found is not lost to another sweep, or to a file that cannot be written."""

import errno
import json
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from lab_runs import RACE, ask

import rulespec
from rulespec.playtest.comparing import sweep as sweeping
from rulespec.playtest.comparing.sweep_results import Question, SweepResults

FORMAT_1 = Path(__file__).with_name("format_1")
FEW = ("--bots", "random", "--games", 20)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    for name in ("here", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))


def goals_in(path):
    return sorted(int(row["setting"]["goal"]) for row in json.loads(Path(path).read_text())["settings"])


def after_the_first_setting(monkeypatch, act):
    play = sweeping._play

    def play_and_act(*arguments):
        monkeypatch.setattr(sweeping, "_play", play)
        row = play(*arguments)
        act()
        return row

    monkeypatch.setattr(sweeping, "_play", play_and_act)


def refuse_to_replace(monkeypatch, is_held):
    """As Windows does with a file that a spreadsheet has open."""
    replace = Path.replace

    def refusing(draft, target):
        if is_held(target):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)


@pytest.mark.parametrize("named", [[], ["--results", "shared.json"]])
def test_two_sweeps_at_once_share_a_seed_and_keep_everything(rules_file, monkeypatch, named):
    command, seeds = ["sweep", rules_file(RACE), *FEW, *named, "--vary"], []
    after_the_first_setting(monkeypatch, lambda: seeds.append(ask(*command, "goal=4..6")["seed"]))
    report = ask(*command, "goal=2..4")
    (kept,) = Path().iterdir()
    assert goals_in(kept) == [2, 3, 4, 5, 6] and seeds == [report["seed"]] and len(report["settings"]) == 3


def test_many_writers_lose_no_row():
    question = Question(rulespec.load("pig"), "random", 1, None)

    def write(first):
        results = SweepResults(Path("all.json"), question, None, first, pytest.fail)
        for goal in range(first, 40, 4):
            blank = {"games": 0, "unfinished": 0, "figures": {}, "targets": {}, "distance": 0}
            results.keep({"setting": {"goal": str(goal)}, **blank})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert goals_in("all.json") == list(range(40))


def test_another_question_for_a_file_in_use_is_refused_before_it_plays(rules_file, monkeypatch):
    command, errors = ["sweep", rules_file(RACE), "--results", "shared.json", "--vary", "goal=2..3"], []
    after_the_first_setting(monkeypatch, lambda: errors.append(ask(*command, "--bots", "greedy", status=2)["error"]))
    ask(*command, *FEW)
    assert "other rules, bots" in errors[0] and goals_in("shared.json") == [2, 3]


@pytest.mark.parametrize("mishap", ["held", "taken"])
def test_results_that_cannot_go_to_their_file_go_to_one_that_is_named(rules_file, monkeypatch, capsys, mishap):
    mishaps = {
        "held": lambda: refuse_to_replace(monkeypatch, lambda target: target.name == "kept.json"),
        "taken": lambda: Path("kept.json").write_text("mine"),
    }
    after_the_first_setting(monkeypatch, mishaps[mishap])
    command = "sweep", rules_file(RACE), *FEW, "--vary", "goal=2..4", "--results"
    report = ask(*command, "kept.json", status=2)
    spare = re.search(r"kept in (\S+)", capsys.readouterr().err)[1]
    assert goals_in(spare) == [2, 3, 4] and ask(*command, spare) == report
    assert mishap == "held" or Path("kept.json").read_text() == "mine"


@pytest.mark.parametrize("held", ["the files", "the folder"])
def test_a_sheet_and_a_page_that_cannot_be_replaced_are_written_elsewhere(monkeypatch, capsys, held):
    command = "playtest", "pig", *FEW, "--seed", 1, "--csv", "games.csv", "--html", "report.html"
    ask(*command)
    files = [Path("games.csv").resolve(), Path("report.html").resolve()]
    wanted = [file.read_bytes() for file in files]
    for file in files:
        file.write_text("old")
    refuse_to_replace(
        monkeypatch, lambda target: target in files or (held == "the folder" and target.parent.name == "here")
    )
    assert ask(*command, status=2)["games"] == 20
    spares = re.findall(r"open in another program, or read-only. Wrote `(.*)` instead", capsys.readouterr().err)
    assert [Path(spare).read_bytes() for spare in spares] == wanted
    assert [file.read_text() for file in files] == ["old", "old"]


@pytest.mark.parametrize(
    "command", [("playtest", "--csv", "a.csv"), ("compare", "--html", "a.html"), ("sweep", "--vary", "goal=5")]
)
def test_the_report_is_given_even_if_nothing_can_be_written(monkeypatch, capsys, command):
    refuse_to_replace(monkeypatch, lambda target: True)
    assert ask(*command, "pig", "--set", "goal=9", *FEW, status=2)["game"] == "Pig"
    said = capsys.readouterr().err
    assert "cannot be written" in said and "Wrote" not in said and "kept in" not in said


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_during_the_run_costs_only_the_sheet(monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda mode: open("/dev/full", mode))  # noqa: SIM115
    assert ask("playtest", "pig", *FEW, "--csv", "games.csv", status=2)["games"] == 20
    assert "No space left" in capsys.readouterr().err and not Path("games.csv").exists()


def test_results_of_format_1_open_whole_and_can_be_added_to():
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    (path,) = Path().glob("*.sweep.json")
    stored = json.loads(path.read_text())
    old = {row["setting"]["goal"]: row for row in stored["settings"]}
    command = "sweep", "race.yaml", "--bots", "random", "--games", 200, "--max-turns", 20, "--vary"
    rows = {row["setting"]["goal"]: row for row in ask(*command, "goal=1,12,29")["settings"]}
    assert json.loads(path.read_text()) == stored

    assert old["1"]["unfinished"] == 0 and rows["1"]["figures"] == old["1"]["figures"]
    assert old["12"]["unfinished"] == 73 and old["12"]["targets"]["median turns"] == "met"
    assert rows["12"]["targets"]["median turns"] == "unclear" and rows["29"]["targets"]["median turns"] == "missed"
    afresh = ask(*command, "goal=1,12,29", "--seed", stored["seed"], "--results", "afresh.json")["settings"]
    for row in afresh:
        opened = rows[row["setting"]["goal"]]
        assert opened["best_play"] == row["best_play"]
        assert opened["figures"].pop("median turns")["value"] <= row["figures"].pop("median turns")["value"]
        for name, figure in row["figures"].items():
            assert opened["figures"][name]["value"] == pytest.approx(figure["value"])

    ask(*command, "goal=2")
    assert json.loads(path.read_text())["settings"][:3] == stored["settings"] and goals_in(path) == [1, 2, 12, 29]
