"""Seats, links, the clock and new matches at a table of several people."""

import asyncio
import itertools
from pathlib import Path

import pytest
from served import Table

import rulespec
from rulespec.web.addresses import address_of
from rulespec.web.bot_turns import move_for

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES = """\
players: 2..3
options: {goal: {range: 1..9, default: 3}}
variants:
  long: {about: "Up to {goal}.", players: 3..4, options: {goal: 7}}
state: {player.steps: 0..9}
rules: {turn: {actions: {walk: active.steps += 1, rest: active.steps += 0}}}
end: {home: {when: active.steps is goal, winner: active}}
"""


@pytest.fixture
def table():
    Path("race.yaml").write_text(RULES)
    with Table("race.yaml", players=3) as table:
        yield table


def restart(table, seats, **more):
    return table.ask(table.host, "restart", **{"seats": seats, "variants": [], "options": {}, **more})


def test_all_see_who_is_connected(table):
    table.ask(table.seats[1], "name", name="Bea")
    table.room.clients.remove(table.seats[2])
    table.room.show_all()
    people = table.sent(table.host)["people"]
    assert (people["here"], people["names"], people["watching"]) == ([0, 1], ["", "Bea", ""], 1)


def test_a_seat_goes_to_a_bot_or_a_new_link_and_back_and_no_other_link_changes(table):
    room, keys = table.room, table.room.match.keys
    assert table.ask(table.seats[1], "reseat", number=2, to="bot")
    table.ask(table.host, "reseat", number=1, to="bot")
    assert room.match.humans == [0, 2] and room.seat_of(table.seats[1]) is None
    assert "until the host gives you a seat" in table.page(table.seats[1])["news"]
    table.ask(table.host, "reseat", number=1, to="person")
    assert room.seat_of(table.seats[1]) == 1 and room.match.keys == keys
    table.ask(table.host, "reseat", number=1, to="new link")
    assert [old == new for old, new in zip(keys, room.match.keys, strict=True)] == [True, True, True, False, True]
    assert not table.seats[1].is_listening and room.admit(keys[3]) is None
    table.close()
    with Table("race.yaml", players=3) as again:
        assert again.ask(again.host, "reseat", number=1, to="former link") is None
        assert again.room.match.keys == keys


def test_the_host_never_shares_a_seat_with_a_friend(table):
    line_ups = [list(seats) for size in (2, 3) for seats in itertools.product(("human", "random"), repeat=size)]
    for seats, wanted in itertools.product(line_ups, (None, 1, -1, None, 0)):
        refusal = restart(table, seats, host=wanted)
        assert bool(refusal) == (wanted in (0, 1) and seats[wanted] != "human")
        own = table.room.seat_of(table.host)
        assert own is None or own not in [
            table.room.seat_of(friend) for friend in table.seats[1:] if friend.is_listening
        ]
        assert refusal or wanted is None or own == (None if wanted < 0 else wanted)


def test_making_the_first_seat_a_bot_leaves_the_friends_where_they_are_and_tells_them(table):
    restart(table, ["random", "human", "human"])
    assert [table.room.seat_of(client) for client in (table.host, *table.seats[1:])] == [None, 1, 2]
    assert "new match" in table.page(table.seats[1])["news"] and not table.page(table.host)["news"]
    table.edit("+= 0", "+= 0 * goal")
    table.ask(table.host, "adopt")
    assert "changed the rules" in table.page(table.spectator)["news"]


def test_a_host_who_plays_alone_moves_to_the_human_seat():
    with Table("tic_tac_toe", "human,random") as table:
        restart(table, ["random", "human"])
        assert table.room.seat_of(table.host) == 1


def test_the_form_follows_a_variant(table):
    plain, long = (table.replies(table.host, "form", variants=chosen)["form"] for chosen in ([], ["long"]))
    assert (plain["counts"], long["counts"]) == ([2, 3], [3, 4])
    assert [(one["default"], one["range"]) for form in (plain, long) for one in form["options"]] == [
        ("3", "1 to 9"),
        ("7", "1 to 9"),
    ]
    assert (plain["variants"][0]["about"], plain["variants"][0]["sets"]) == ("Up to 7.", ["goal"])


def test_a_bot_chooses_for_whoever_is_out_of_time_and_only_they_see_their_clock(monkeypatch):
    async def first_choice(match, bot, history):
        return 0

    now = [0]
    monkeypatch.setattr("rulespec.web.clock.monotonic", lambda: now[0])
    with Table("goofspiel") as table:
        room = table.room
        monkeypatch.setattr(room.bot_process, "ticket", first_choice)
        table.ask(table.host, "clock", seconds=30)
        assert list(table.sent(table.seats[1])["people"]["seconds_left"]) == ["1"]
        now[0] = 29
        assert room.clock.late_seat() is None
        now[0] = 30
        asyncio.run(move_for(room, 1))
        assert [(move.by, move.label, move.deliberation) for move in room.match.early] == [(1, "bid 1", None)]
        assert "bid 1" in table.page(table.seats[1])["news"] and not table.page(table.seats[0])["news"]
        assert room.clock.late_seat() == 0
        room.clients.clear()
        room.show_all()
        assert room.clock.late_seat() is None


@pytest.mark.parametrize("order", list(itertools.permutations(range(3), 2)))
def test_a_bid_is_shown_to_its_bidder_and_can_be_taken_back_in_any_order(order):
    with Table("goofspiel", players=3, options={"cards": 4}) as table:
        for seat in order:
            table.choose(seat, f"bid {seat + 1}")
        chosen = [[f"bid {seat + 1}"] * (seat in order) for seat in range(3)]
        for seat in order:
            assert [table.page(client)["chosen"] for client in table.seats] == chosen
            assert table.ask(table.seats[seat], "undo") is None
            chosen[seat] = []
        assert all(table.page(client)["menu"] for client in table.seats)


@pytest.mark.parametrize(
    ("host", "name", "url"),
    [
        ("127.0.0.1", "Table.example", "https://Table.example/"),
        ("127.0.0.1", "table.example:8443", "https://table.example:8443/"),
        ("127.0.0.1", "http://table.example:81/games", "http://table.example:81/games/"),
        ("127.0.0.1", "localhost", "http://localhost:8642/"),
        ("0.0.0.0", "study.local", "http://study.local:8642/"),
        ("0.0.0.0", "https://table.example", "https://table.example/"),
        ("::", "fd00::1", "http://[fd00::1]:8642/"),
    ],
)
def test_links_are_right_for_a_name(host, name, url):
    assert address_of(host, 8642, [name]).url == url


@pytest.mark.parametrize("name", ["", "ftp://x", "a b", "x:port", "https://x/#y", "me@x"])
def test_a_name_that_is_none_is_refused(name):
    with pytest.raises(rulespec.UsageError, match="--name"):
        address_of("127.0.0.1", 8642, [name])
