"""A table has one file, finds it again, and loses no match."""

import asyncio
import json
import os
import shutil
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from unittest.mock import patch

import pytest
from served import Table

import rulespec
from rulespec.table.save_files import SaveFile, write_record
from rulespec.web.bot_turns import run_bots

GAME, FILE, WON = "tic_tac_toe", "tic_tac_toe-table.save.json", "a1 b1 a2 b2 a3"

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def labels_in(name):
    return [move.label for move in SaveFile(Path(name)).read().moves]


@contextmanager
def failing_writes():
    with patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        yield


@pytest.mark.parametrize("request_", ["rematch", "restart", "undo"])
def test_every_finished_match_is_kept(request_):
    form = {"seats": ["human"] * 2, "variants": [], "options": {}}
    with Table(GAME) as table:
        for last in ("a3", "c1 b3"):
            table.play("a1 b1 a2 b2" if not table.labels else "")
            table.play(last)
            assert (
                table.ask(table.seats[1] if request_ == "undo" and last != "a3" else table.host, request_, **form)
                is None
            )
    assert labels_in(f"{GAME}.save.json") == WON.split()
    assert labels_in(f"{GAME}-2.save.json")[4:] == ["c1", "b3"]
    assert not SaveFile(Path(f"{GAME}.save.json")).read().keys


def test_play_keeps_every_finished_match(play):
    for _ in range(2):
        play(f"{GAME} --seats human", *WON.split())
    assert [labels_in(name) for name in os.listdir()] == [WON.split()] * 2


@pytest.mark.parametrize("copy", ["table-backup", "table-2", "table (copy)", "table-0"])
def test_a_copy_is_never_taken_for_the_table(copy):
    with Table(GAME) as table:
        table.play("a1")
        shutil.copy(FILE, f"{GAME}-{copy}.save.json")
        table.play("b1")
    with Table(GAME) as again, Table(GAME, port=2) as second:
        assert (again.labels, again.room.match.keys) == (["a1", "b1"], table.room.match.keys)
        assert not second.labels
    assert labels_in(f"{GAME}-{copy}.save.json") == ["a1"]


def test_two_tables_of_one_game_stay_apart():
    with Table(GAME, port=1) as first, Table(GAME, port=2) as second:
        first.play("a1")
        second.play("c3 c2")
        assert set(first.room.match.keys).isdisjoint(second.room.match.keys) and FILE in second.printed[0]
    for port, table in ((2, second), (1, first), (3, first)):
        with Table(GAME, port=port) as again:
            assert (again.labels, again.room.match.keys) == (table.labels, table.room.match.keys)
    assert sorted(os.listdir()) == [f"{GAME}-table-2.save.json", FILE]


def test_a_file_that_a_table_holds_is_refused_to_others(play):
    with Table(GAME, save="m.json") as table:
        table.play("a1")
        for name, save in ((GAME, "m.json"), ("m.json", None)):
            with pytest.raises(rulespec.UsageError, match="in use"):
                Table(name, save=save, port=2)
        status, printed = play("m.json", "b1")
        assert status == 2 and "in use" in printed
        assert "Step 0 of 1" in play("m.json --replay", "quit")[1]
        table.play("c3")
    assert labels_in("m.json") == ["a1", "c3"]


def test_a_move_that_cannot_be_saved_is_not_made():
    with Table(GAME) as table:
        table.play("a1")
        with failing_writes():
            assert "No space" in table.choose(1, "b1")
        assert table.labels == ["a1"] and "No space" in table.page(table.host)["host"]["errors"]
        table.play("b2")
        assert not table.page(table.host)["host"]["errors"]
    with Table(GAME) as again:
        assert again.labels == ["a1", "b2"]
    assert os.listdir() == [FILE]


def test_a_bot_moves_once_its_move_can_be_saved(monkeypatch):
    async def first_choice(match, bot, history):
        return 0

    async def until(holds):
        while not holds():
            await asyncio.sleep(0)

    async def run(room):
        with failing_writes():
            bots = asyncio.create_task(run_bots(room))
            await until(lambda: room.stoppage)
            assert not room.match.moves
        await until(lambda: room.match.moves)
        bots.cancel()

    monkeypatch.setattr("rulespec.web.bot_turns._SECONDS_BETWEEN_TRIES", 0)
    with Table(GAME, "random,human") as table:
        monkeypatch.setattr(table.room.bot_process, "prepare", lambda match: None)
        monkeypatch.setattr(table.room.bot_process, "ticket", first_choice)
        asyncio.run(asyncio.wait_for(run(table.room), 60))
    assert labels_in(FILE) == ["a1"]


def test_play_goes_back_to_its_own_file_after_a_failed_write(play, monkeypatch):
    failures = [None, OSError(5, "Input/output error"), None, None]

    def fsync(handle):
        if failures and (failure := failures.pop()):
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    assert "Meanwhile" in play(f"{GAME} --seats human --save m.json", "a1", "b1", "a2")[1]
    assert labels_in("m.json") == ["a1", "b1", "a2"]


@pytest.mark.parametrize(
    "damage", [lambda text: text[:200], lambda text: "", lambda text: text.replace('"a1"', '"z9"')]
)
def test_a_damaged_table_is_told_of_and_left_as_it_is(damage):
    with Table(GAME) as table:
        table.play("a1")
    Path(FILE).write_text(damaged := damage(Path(FILE).read_text()))
    with pytest.raises(rulespec.UsageError, match=FILE):
        Table(GAME)
    assert Path(FILE).read_text() == damaged and os.listdir() == [FILE]


def test_a_new_trace_is_shown_in_place_of_the_match_played_on_from_the_old_one():
    def write_trace(*labels):
        choices = [rulespec.load(GAME).start().choice(labels[0])]
        for label in labels[1:]:
            choices.append(choices[-1].state.after(choices[-1]).choice(label))
        write_record("hole.save.json", choices[0].state.game, choices)
        os.utime("hole.save.json", (len(labels), len(labels)))

    write_trace("a1", "b1", "a2")
    with Table("hole.save.json") as table:
        assert os.listdir() == ["hole.save.json"]
        assert table.ask(table.host, "undo") is None
    with Table("hole.save.json") as again:
        assert again.labels == ["a1", "b1"]
    write_trace("c3", "c2")
    with Table("hole.save.json") as new:
        assert new.labels == ["c3", "c2"] and new.room.is_closed and "hole-table.save.json" in new.printed[0]


def test_a_table_moves_with_its_folder(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir("old")
    Path("mine.yaml").write_text(f"extends: {GAME}")
    with Table("mine.yaml") as table:
        table.play("a1")
    monkeypatch.chdir(shutil.copytree(tmp_path / "old", tmp_path / "new"))
    with Table("mine.yaml") as again:
        assert again.labels == ["a1"]


def test_a_table_saved_without_a_port_resumes_wherever_rulespec_was_installed():
    saved = json.loads(Path(shutil.copy(Path(__file__).with_name("format_1_table.json"), FILE)).read_text())
    with Table(GAME, "human,random") as other:
        assert not other.labels
    for _ in range(2):
        with Table(GAME) as table:
            assert (table.labels, list(table.room.match.keys)) == (["a1", "b1"], saved["keys"])


def test_a_table_saved_without_a_port_resumes_though_its_seats_were_changed():
    Path("mine.yaml").write_text(f"extends: {GAME}")
    settings = "Settings(players=None, variants=(), options={})"
    command = f"({os.path.realpath('mine.yaml')!r}, {settings}, ['random'], None, False)"
    saved = json.loads(Path(__file__).with_name("format_1_table.json").read_text())
    saved["served"] = blake2b(command.encode(), digest_size=8).hexdigest()
    Path("mine-table.save.json").write_text(json.dumps(saved))
    with Table("mine.yaml", "random") as table:
        assert (table.labels, table.room.match.seats) == (["a1", "b1"], ("human", "human"))
