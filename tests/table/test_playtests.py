"""People's names, times, notes and answers are kept with a match, told to no other player, and counted."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from served import Table

import rulespec
from rulespec.cli.main import run
from rulespec.table.save_files import SaveFile

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES = """\
name: Race
players: 2
seats: [Ann, Bob]
state: {player.steps: 0..9}
rules:
  turn:
    actions:
      walk: active.steps += 1
      rest: active.steps += 0
end: {home: {when: active.steps is 2, winner: active}}
questions:
  How much fun was it (honestly)?: 1..5
  Again?: yes or no
  Why?: text
"""
NASTY = "=cmd() <b>[red]x\x1b[2J\u202e"
AS_KEPT = "=cmd() <b>[red]x [2J"
BOTS = ["--bots", "random", "--games", "20", "--jobs", "1", "--seed", "1"]


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr("rulespec.table.journal.monotonic", lambda: now[0])
    return now


@pytest.fixture
def race():
    Path("race.yaml").write_text(RULES)
    with Table("race.yaml") as table:
        table.room.show_all()
        yield table


def report(capsys, *more):
    capsys.readouterr()
    assert run(["playtest", "race.yaml", "--matches", ".", *BOTS, *more]) == 0
    printed = capsys.readouterr().out
    return json.loads(printed) if "--json" in more else printed


def note(table, client, text, back=0):
    move, about = table.replies(client, "moves")["moves"]["moves"][back]
    return table.ask(client, "note", move=move, about=about, text=text)


def answer(table, client, *answers, match=None):
    return table.ask(client, "answers", match=match or table.page(client)["closing"]["match"], answers=answers)


def test_a_report_counts_wins_minutes_pauses_notes_and_answers_by_version(clock, race, capsys):
    ann, bob = race.seats
    race.ask(ann, "name", name="Ada")
    for seat, seconds in ((0, 5), (1, 100), (0, 20)):
        clock[0] += seconds
        if seat:
            race.ask(bob, "why")
        race.choose(seat, "walk")
    assert note(race, bob, "this was confusing", back=1) is None
    assert answer(race, ann, "4", "yes", "") is None and answer(race, bob, "2", "", "slow") is None
    race.edit("steps is 2", "steps is 1")
    race.ask(race.host, "adopt")  # and with it a finished match that nobody played under these rules
    race.ask(race.host, "rematch")
    race.play("rest walk")
    shutil.copy("race.save.json", "a copy.json")
    old, new = report(capsys, "--json")["versions"]
    assert (old["is_current"], new["is_current"], old["finished"], new["finished"]) == (False, True, 1, 1)
    assert new["changes"][1] == "+ end: {home: {when: active.steps is 1, winner: active}}"
    assert [[seat["value"] for seat in one["wins_by_seat"]] for one in (old, new)] == [[1, 0], [0, 1]]
    assert old["draws"]["value"] == old["bots"]["draws"]["value"] == 0
    assert old["median_minutes"] == 2 and new["matches"][0]["names"] == ["Ada", ""]
    assert [old["decisions"][0][key] for key in ("made", "median_seconds", "why")] == [3, 20, 1]
    assert [old["longest_pauses"][0][key] for key in ("seat", "seconds", "move")] == ["Bob", 100, 2]
    assert [(one["text"], one["move"], one["about"]) for one in old["notes"]] == [
        ("this was confusing", 2, "Bob: walk")
    ]
    assert [(one["mean"], len(one["answers"])) for one in old["questions"]] == [(3, 2), (None, 1), (None, 1)]
    assert [(one["name"], one["offered"], one["people"]) for one in old["bots"]["actions"]][1] == ("rest", 3, 0)
    assert old["bots"]["games"] == 20


def test_names_and_notes_stay_text(race, capsys):
    race.ask(race.seats[0], "name", name=NASTY)
    race.play("walk walk walk")
    note(race, race.seats[0], NASTY)
    answer(race, race.seats[0], "", "", NASTY)
    path = Path("race-table.save.json")
    Path("edited.save.json").write_text(path.read_text().replace(" [2J", "\\u001b[2J").replace('"id": "', '"id": "x'))
    printed = report(capsys, "--html", "out.html", "--csv", "out.csv")
    assert "[red]x" in printed and "\x1b[2J" not in printed
    assert "<b>" not in Path("out.html").read_text() and "&lt;b&gt;" in Path("out.html").read_text()
    row = next(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert row["name"] == row["notes"] == row["Why?"] == f"'{AS_KEPT}"


def test_a_note_reaches_no_other_player(capsys):
    with Table("kuhn_poker", seed=1) as table:
        table.choose(0, "check")
        others = table.host, table.seats[0], table.spectator
        list(map(table.sent, others))
        assert note(table, table.seats[1], "I hold the king") is None
        assert not any(map(table.sent, others))
        assert run(["playtest", "kuhn_poker", "--matches", "."]) == 2
        assert "being played" in capsys.readouterr().err
        table.choose(1, "check")
        downloads = [table.replies(client, "download")["saved"]["text"] for client in others]
        assert ["I hold the king" in text for text in downloads] == [True, False, False]


def test_answers_reach_their_match_after_a_rematch_and_bad_ones_are_refused(race):
    race.play("walk walk walk")
    finished = race.page(race.seats[1])["closing"]["match"]
    for bad in (["6", "", ""], ["1"], ["1", "", 3], ["", "", "x" * 1001]):
        assert answer(race, race.seats[1], *bad)
    assert answer(race, race.spectator, "1", "", "", match=finished) and race.ask(race.spectator, "name", name="x")
    race.ask(race.host, "rematch")
    assert answer(race, race.seats[1], "5", "no", "", match=finished) is None
    assert [one.text for one in SaveFile(Path("race.save.json")).read().journal.answers] == ["5", "no"]
    assert not race.room.match.journal.answers


def test_the_terminal_keeps_a_name_a_note_and_answers(play):
    Path("race.yaml").write_text(RULES)
    play("race.yaml --seats human", "name Ada", "walk", "note too easy", "walk", "walk", "9", "3", "y", "", "Ben", "5")
    journal = SaveFile(Path("race.save.json")).read().journal
    assert journal.names == {0: "Ada", 1: "Ben"}
    assert [(one.seat, one.text, one.about) for one in journal.notes] == [(1, "too easy", "Ann: walk")]
    assert [(one.name, one.text) for one in journal.answers] == [("Ada", "3"), ("Ada", "yes"), ("Ben", "5")]


def test_old_saves_count_and_other_files_are_named(capsys):
    for name in ("format_1_table.json", "format_1.json"):
        shutil.copy(Path(__file__).with_name(name), name)
    Path("broken.save.json").write_text("{")
    assert run(["playtest", "tic_tac_toe", "--matches", ".", *BOTS, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [match["minutes"] for version in found["versions"] for match in version["matches"]] == [None]
    assert sorted(found["left_out"]) == ["broken.save.json", "format_1.json"]


@pytest.mark.parametrize("form", ["stars", "1..100", "5..1", "[only]"])
def test_a_question_that_cannot_be_answered_is_refused(form):
    Path("race.yaml").write_text(RULES.replace("1..5", form))
    with pytest.raises(rulespec.RulesError, match="A question"):
        rulespec.load("race.yaml")
