import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from served import ROOT

import rulespec
from rulespec.table import save_files, saves
from rulespec.table.journal import Journal
from rulespec.table.match import Match

SLOW_BOT = """
class Slow:
    def __init__(self, game, seat, rng):
        pass

    def choose(self, samples):
        print("thinking", flush=True)
        input()
"""


def played(name, decisions, seed=1, **how):
    match, picker = Match(rulespec.load(name, **how), ["human"], seed), random.Random(seed)
    match.settle()
    for _ in range(decisions):
        if match.actor is not None:
            match.play(picker.choice(match.state.choices()))
            match.settle()
    return match


def reopened(match):
    return Match.resume(saves.decode(saves.encode(match.saved())))


@pytest.mark.parametrize("name", ["cascades", "as_written/cascades", "we_must_succeed", "werewolf", "cheat"])
def test_a_resumed_match_goes_on_as_it_would_have(name):
    match = played(name, 6)
    resumed = reopened(match)
    for one in (match, resumed):
        for _ in range(10):
            if one.actor is not None:
                one.play(one.state.choices()[0])
                one.settle()
    assert resumed.moves == match.moves and resumed.state == match.state
    assert resumed.story(0) == match.story(0)


def test_the_first_format_still_opens():
    match = Match.resume(save_files.SaveFile(Path(__file__).with_name("format_1.json")).read())
    assert match.state.view(0)["player.score"] == (8, 0) and match.actor == 1


def test_labels_count_and_not_positions():
    match = played("cascades", 20)
    data = json.loads(saves.encode(match.saved()))
    for move in data["moves"]:
        move["near"] += 1
    assert Match.resume(saves.decode(json.dumps(data).encode())).state == match.state


def test_a_save_outlives_its_rules_and_names_no_folder(play, tmp_path):
    rules = tmp_path / "house.yaml"
    rules.write_text("extends: tic_tac_toe\nname: Mine\n")
    play([rules, "--seats", "human", "--save", "m.json"], "a1", "b1", "a2", "b2")
    assert str(tmp_path) not in Path("m.json").read_text() and str(ROOT) not in Path("m.json").read_text()
    rules.unlink()
    assert "X wins." in play("m.json", "a3")[1]
    status, replayed = play("m.json", "", "back", "end")
    assert status == 0 and "Step 1 of 5" in replayed and "X wins." in replayed


def test_no_other_file_is_overwritten(play):
    Path("notes.txt").write_text("mine")
    Path("pig.save.json").write_text("also mine")
    assert play("pig --seats human --save notes.txt")[0] == 2
    assert play("pig --seats human --save pig.save.json")[0] == 2
    printed = play("pig --seats human", "hold", "save notes.txt")[1]
    assert "would be lost" in printed and "pig-2.save.json" in printed
    assert Path("notes.txt").read_text() == "mine" and Path("pig.save.json").read_text() == "also mine"
    before = Path("pig-2.save.json").read_text()
    assert play("tic_tac_toe --save pig-2.save.json")[0] == 2
    with pytest.raises(rulespec.UsageError):
        save_files.write_record("pig-2.save.json", rulespec.load("pig"), [])
    assert Path("pig-2.save.json").read_text() == before


def test_the_same_command_resumes(play):
    play("tic_tac_toe --seats human --save m.json", "a1", "b1", "a2", "b2")
    assert "X wins." in play("tic_tac_toe --seats human --save m.json", "a3")[1]


def test_a_failed_write_leaves_the_old_save(tmp_path, monkeypatch):
    file = save_files.SaveFile(tmp_path / "m.json")
    file.write(played("pig", 1).saved())
    before = file.path.read_bytes()

    def full_disk(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(rulespec.UsageError, match="No space"):
        file.write(played("pig", 5).saved())
    assert file.path.read_bytes() == before and os.listdir(tmp_path) == ["m.json"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_an_interruption_saves(tmp_path, name):
    with subprocess.Popen(
        [sys.executable, "-u", "-m", "rulespec", "play", "tic_tac_toe", "--seats", "human"],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"b2\n")
        process.stdin.flush()
        next(line for line in process.stdout if line.startswith(b"O: "))
        process.send_signal(getattr(signal, name))
        assert process.wait(60) == 130
    assert [move.label for move in save_files.SaveFile(tmp_path / "tic_tac_toe.save.json").read().moves] == ["b2"]


def test_an_interruption_while_saving_loses_nothing(play, monkeypatch):
    interruptions = [KeyboardInterrupt, KeyboardInterrupt]

    def interrupted(handle):
        if interruptions:
            raise interruptions.pop()

    monkeypatch.setattr(os, "fsync", interrupted)
    play("tic_tac_toe --seats human", "b2")
    assert os.listdir() == ["tic_tac_toe.save.json"] and not interruptions


def test_a_save_cannot_run_code(play, tmp_path):
    Path("mine.py").write_text("open('ran', 'w')\nclass Bot: pass\n")
    data = json.loads(saves.encode(played("tic_tac_toe", 0).saved())) | {"seats": ["human", "mine.py:Bot"]}
    Path("m.json").write_text(json.dumps(data))
    assert "cannot name your own bot" in play("m.json")[1] and not Path("ran").exists()


@pytest.mark.parametrize(
    "change, words",
    [
        ({"rulespec_save": 3}, "Upgrade"),
        ({"moves": [{"label": "z9"}]}, "move 1, `z9`"),
        ({"players": "two"}, "`players` should be a whole number"),
        ({"seats": ["Human", "hunam"]}, "`hunam`"),
        ({"rules": []}, "`rules` should hold"),
    ],
)
def test_a_damaged_save_is_explained(play, change, words):
    Path("m.json").write_text(json.dumps(json.loads(saves.encode(played("tic_tac_toe", 2).saved())) | change))
    status, printed = play("m.json")
    assert status == 2 and words in printed


def test_a_record_that_ends_in_a_fault_shows_it(play, rules_file):
    rules = (
        "players: 1\nstate: {n: 0..1}\nrules: {turn: {actions: {add: n += 1}}}\nend: {e: {when: n < 0, winner: active}}"
    )
    game = rulespec.load(rules_file(rules))
    first = game.start().choices()[0]
    save_files.write_record("trace.json", game, [first, game.start().after(first).choices()[0]], note="Too far")
    printed = play("trace.json")[1]
    assert "Too far" in printed and "Step 2 of 2" in printed and "game.yaml:3" in printed


SOUND = saves.encode(played("kuhn_poker", 1).saved())
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["chance", "human"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["by", "label", "file", "text"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=100)
@given(st.data())
def test_any_damage_gives_a_match_or_a_message(data):
    top = holder = json.loads(SOUND)
    key = data.draw(st.sampled_from(sorted(top)))
    while isinstance(holder[key], list | dict) and holder[key] and data.draw(st.booleans()):
        holder = holder[key]
        key = data.draw(st.sampled_from(range(len(holder)) if isinstance(holder, list) else sorted(holder)))
    holder[key] = data.draw(ANYTHING)
    cut = data.draw(st.integers(0, len(SOUND)))
    for damaged in (json.dumps(top).encode(), SOUND[:cut] + data.draw(st.binary(max_size=2)) + SOUND[cut + 1 :]):
        match = None
        with suppress(rulespec.Error):
            match = Match.resume(saves.decode(damaged))
        assert match is None or reopened(match).state == match.state


@pytest.mark.parametrize(("seats", "awaited"), [("human", b"O: "), ("human,slow.py:Slow", b"thinking")])
def test_a_killed_match_has_lost_no_move(tmp_path, seats, awaited):
    (tmp_path / "slow.py").write_text(SLOW_BOT)
    command = [sys.executable, "-u", "-m", "rulespec", "play", "tic_tac_toe", "--seats", seats]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"b2\n")
        process.stdin.flush()
        next(line for line in process.stdout if line.startswith(awaited))
        process.kill()
    assert [move.label for move in save_files.SaveFile(tmp_path / "tic_tac_toe.save.json").read().moves] == ["b2"]


def saved_move_by_move(path, name="cascades", decisions=12):
    """A locked file, and the saves that it was given."""
    file, written = save_files.SaveFile(path), []
    file.lock()
    whole = played(name, decisions)
    for moves in range(len(whole.moves) + 1):
        match = whole.until(moves)
        match.journal = Journal("id", "then", f"move {moves}", moves / 2)
        written.append(match.saved())
        file.write(written[-1])
    return file, written


def test_a_move_is_added_without_writing_the_rest_again(tmp_path):
    file, written = saved_move_by_move(tmp_path / "m.json")
    head = saves.encode(written[0])
    data = file.path.read_bytes()
    assert data.startswith(head) and data[len(head) :].count(b"\n") == len(written) - 1
    assert saves.encode(saves.decode(data)) == saves.encode(written[-1])
    file.unlock()
    assert file.path.read_bytes() == saves.encode(written[-1])


def test_a_crash_in_the_middle_of_a_line_loses_no_earlier_move(tmp_path):
    file, written = saved_move_by_move(tmp_path / "m.json", "hearts", 2)
    data = file.path.read_bytes()
    for cut in range(data.rindex(b"\n", 0, -1), len(data) - 1):
        for unwritten in (b"", b"\0" * 9):
            assert saves.decode(data[:cut] + unwritten).moves == written[-2].moves
    assert saves.decode(data.replace(b"\n", b"\r\n").strip()).moves == written[-1].moves
    for damaged in (data[:-9] + b"\n", data + b"notes", data + data, data + b"[]"):
        with pytest.raises(rulespec.UsageError):
            saves.decode(damaged)
    file.unlock()


def test_an_undo_a_note_and_an_early_choice_are_saved_too(tmp_path):
    file, written = saved_move_by_move(tmp_path / "m.json")
    undone = written[-3]
    waiting = replace(undone, early=undone.moves[:1])
    for saved in (undone, waiting, undone, replace(undone, journal=undone.journal.with_name(0, "Ann"))):
        file.write(saved)
        assert saves.encode(saves.decode(file.path.read_bytes())) == saves.encode(saved)
    file.unlock()


@pytest.mark.parametrize("trouble", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_move_that_could_not_be_added_is_saved_at_the_next_try(tmp_path, monkeypatch, trouble):
    file, written = saved_move_by_move(tmp_path / "m.json")
    file.write(written[-2])
    with monkeypatch.context() as patch, pytest.raises((rulespec.UsageError, KeyboardInterrupt)):
        patch.setattr(os, "fsync", Mock(side_effect=trouble))
        file.write(written[-1])
    if isinstance(trouble, OSError):
        assert file.path.read_bytes() == saves.encode(written[-2])
    file.write(written[-1])
    assert saves.decode(file.path.read_bytes()).moves == written[-1].moves
    file.unlock()


def test_nothing_is_added_to_a_file_that_someone_else_has_changed(tmp_path):
    file, written = saved_move_by_move(tmp_path / "m.json")
    file.path.write_text("mine")
    with pytest.raises(rulespec.UsageError, match="something else"):
        file.write(replace(written[-1], moves=written[-1].moves * 2))
    file.unlock()
    assert file.path.read_text() == "mine"


def test_a_match_goes_on_while_nothing_can_be_saved(play, monkeypatch):
    def once_the_game_is_won(saved):
        if len(saved.moves) < 5:
            raise rulespec.UsageError("The disk is full.")
        return save_files.save_anywhere(saved)

    monkeypatch.setattr("rulespec.terminal.saving.save_anywhere", once_the_game_is_won)
    status, printed = play("tic_tac_toe --seats human", "a1", "a2", "b1", "b2", "c1")
    assert status == 0 and printed.count("is not saved") == 1
    assert len(save_files.SaveFile(Path("tic_tac_toe.save.json")).read().moves) == 5
