import json
import random
import re
import shutil
from http.client import HTTPConnection

import pytest
from served import ROOT, Server, Table
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rulespec.table.match import Match
from rulespec.table.save_files import SaveFile

SEED = 987654321987


def kept(folder):
    (path,) = folder.glob("*-table.save.json")
    return SaveFile(path).read()


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    with Server(folder, "tic_tac_toe", "--seats", "human") as server:
        yield server, folder


def test_bad_requests_are_refused_and_change_nothing(table):
    server, folder = table
    first, second, watcher = map(server.join, (*server.seats, server.spectators))
    moment = first.page["moment"]
    first.choose()
    second.choose()
    first.until(lambda page: page["menu"])
    watcher.until(lambda page: "O marks" in str(page["story"]))
    before = kept(folder)
    for visitor, type, details in [
        (first, "choose", {"path": [0], "moment": moment}),
        (first, "choose", {"path": [0], "seat": 1}),
        *((first, "choose", {"path": path}) for path in ([], [99], [-1], [True], [0, 0, 0], "0", None, [[0]])),
        (second, "choose", {"path": [0]}),
        (watcher, "choose", {"path": [0]}),
        (watcher, "undo", {}),
        (first, "undo", {}),
        (first, "rematch", {}),
        (first, "restart", {"seats": ["human"] * 2, "variants": [], "options": {}}),
        (first, "adopt", {}),
        (first, "download", {}),
        (first, "replay", {"step": 3}),
        (first, "why", {"targets": 3}),
        (first, "fly", {}),
        (first, "choose", {"path": [0], "padding": "x" * 10_000}),
        (server.join(server.host), "restart", {"seats": ["human", "os:system"], "variants": [], "options": {}}),
        (server.join(server.host), "restart", {"seats": ["human"] * 9, "variants": [], "options": {}}),
    ]:
        assert visitor.ask(type, **details)["type"] == "refused", (type, details)
    for raw in ("{", "[]", '{"type": []}', b"\x00", "[" * 7000):
        first.socket.send(raw)
        assert first.listen()["type"] == "refused"
    with pytest.raises(ConnectionClosed):
        first.socket.send("x" * 2_000_000)
        first.listen()
    assert kept(folder) == before and len(before.moves) == 2


def test_strangers_are_kept_out(table):
    server, _ = table
    assert server.join("#guess").first["type"] == server.join("#").first["type"] == "refused"
    with pytest.raises(InvalidStatus):
        server.socket(origin="http://elsewhere.example")
    for host, path, status in (
        ("localhost", "/", 200),
        ("elsewhere.example", "/", 403),
        ("localhost", "/..%2froom.py", 404),
    ):
        link = HTTPConnection("127.0.0.1", server.port)
        link.request("GET", path, headers={"Host": f"{host}:{server.port}"})
        assert link.getresponse().status == status
        link.close()


def test_no_message_holds_a_secret_and_a_killed_server_loses_nothing(tmp_path):
    command = tmp_path, "hearts", "--seats", "human", "--seed", SEED
    with Server(*command) as server:
        seats, watcher = [server.join(link) for link in server.seats], server.join(server.spectators)
        for seat in (3, 1):
            seats[seat].choose()
            seats[seat].until(lambda page: not page["menu"])
        seats[0].until(lambda page: page["deciders"] == [0, 2])
        seats[0].ask("why")
        for visitor in (seats[0], watcher):
            visitor.ask("replay", step=0)
            visitor.until(lambda page: page["step"] == 0)
    saved = kept(tmp_path)
    state = Match.resume(saved).state
    for seat, visitor in [*enumerate(seats), (None, watcher)]:
        text = json.dumps([json.loads(one) | {"rules": None} for one in visitor.heard], ensure_ascii=False)
        hand = set() if seat is None else set(state.view(seat)["player.hand"][seat])
        assert set(re.findall(r"\w+[♣♦♥♠]", text)) == hand
        assert not any(secret in text for secret in (str(SEED), "rulespec_save", *saved.keys))
    with Server(*command, port=server.port) as again:
        assert again.seats == server.seats
        seats = [again.join(link) for link in server.seats]
        assert [bool(one.page["menu"]) for one in seats] == [True, False, True, False]
        seats[2].choose()
        seats[0].choose()
        assert all(
            one.until(lambda page: len(page["deciders"]) == 1 and "Turn 1" in str(page["story"])) for one in seats
        )


def test_a_private_move_sends_the_others_nothing(in_empty_folder):
    with Table("werewolf", seed=1) as table:
        room = table.room
        room.show_all()
        list(map(table.sent, table.seats))
        seer, draft = room.match.actor, room.draft()
        draft.play(draft.state.choices()[0])
        room.accept(draft)
    told = {seat for seat, client in enumerate(table.seats) if table.sent(client)}
    assert told == {seer, room.match.actor}


def test_the_designers_loop(tmp_path):
    rules = tmp_path / "mine.yaml"
    shutil.copy(ROOT / "games" / "tic_tac_toe.yaml", rules)
    text = rules.read_text()
    with Server(tmp_path, rules.name, "--seats", "human") as server:
        host, other = server.join(server.host), server.join(server.seats[1])
        for visitor, cell in ((host, "a1"), (other, "b1"), (host, "b2")):
            visitor.choose(lambda options: [one["text"] for one in options].index(cell))
        rules.write_text(text.replace("square in free", "square in fre"))
        assert "`fre`" in host.until(lambda page: page["host"]["errors"])["host"]["errors"]
        assert other.until(lambda page: page["menu"]) and "host" not in other.page
        rules.write_text(text.replace("square in free", "square in free - b2"))
        assert "up to turn 3" in host.until(lambda page: page["host"]["offer"])["host"]["offer"]
        host.ask("adopt")
        assert "b2" not in [one["text"] for one in host.until(lambda page: page["menu"])["menu"]["options"]]
    assert [move.label for move in kept(tmp_path).moves] == ["a1", "b1"]
    assert len(SaveFile(tmp_path / "mine.save.json").read().moves) == 3


def test_a_thinking_bot_holds_nobody_up(tmp_path):
    (tmp_path / "slow.py").write_text(
        "class Bot:\n    def __init__(self, *given): pass\n    def choose(self, samples):\n"
        "        open('thinking', 'w').close()\n        while True: pass\n"
    )
    with Server(tmp_path, "goofspiel", "--seats", "slow.py:Bot,human,human") as server:
        first, second = map(server.join, server.seats)
        while not (tmp_path / "thinking").exists():
            assert first.ask("why")["type"] == "why"
        second.choose()
        assert first.until(lambda page: page["deciders"] == [0, 1])
        assert first.ask("hint")["type"] == "hint"
        host = server.join(server.host)
        host.ask("restart", seats=["random", "human"], variants=[], options={})
        assert host.until(lambda page: page["deciders"] == [1])


def test_a_finished_match_can_be_stepped_through_and_played_again(tmp_path):
    with Server(tmp_path, "kuhn_poker", "--seats", "human,random") as server:
        host, picker = server.join(server.host), random.Random(1)
        assert host.ask("hint")["text"].startswith("A bot would choose")
        while not host.until(lambda page: page["menu"] or page["is_over"])["is_over"]:
            host.choose(lambda options: picker.randrange(len(options)))
        assert json.loads(host.ask("download")["text"])["keys"] == []
        assert all(area["heaps"][0]["pieces"] for area in host.ask("replay", step=0)["scene"]["players"])
        assert host.ask("rematch")["menu"] and not host.page["steps"]


def test_a_bot_plays_on_for_an_absent_friend_and_the_clock_for_an_idle_host(tmp_path):
    with Server(tmp_path, "tic_tac_toe", "--seats", "human") as server:
        host, friend = server.join(server.host), server.join(server.seats[1])
        host.ask("reseat", number=1, to="new link")
        with pytest.raises(ConnectionClosed):
            friend.until(lambda page: False)
        host.choose()
        host.ask("reseat", number=1, to="bot")
        host.until(lambda page: page["menu"])
        host.ask("clock", seconds=1)
        assert "ran out" in host.until(lambda page: page["news"])["news"]
    assert [move.deliberation is not None for move in kept(tmp_path).moves[:3]] == [True, False, False]
