"""The parts of a `together` can be made in any order, and tell the other seats nothing meanwhile."""

import random
from pathlib import Path

import pytest
from served import Table

import rulespec
from rulespec.table.match import Match

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES = """
players: 3
components: {card: {pips: 1..9}}
state:
  pot: 0..99
  code: {holds: 1..9, starts: 7, seen_by: nobody}
  deck: pile of cards = cards
  player.hand: bag of cards
rules:
  turn: |
    pot = 0
    together for p in players:
      BODY
  raise(p): |
    if pot < 3 and p agrees to raise:
      pot += 1
      raise(p)
end: {over: {when: pot > 40, winner: nobody}}
"""
BODIES = {
    "again and again": "raise(p)",
    "own changes": "p chooses first in 1..2\npot += first\np chooses second in {pot, 9}\npot += second",
    "a roll": "p chooses n in 1..2\nif n is 2: pot += random(1..2)\np chooses m in {pot, 9}",
    "a draw": "p chooses n in 1..2\ndraw n from deck to p.hand\np chooses c in p.hand\nmove p.hand to deck",
    "a peek": 'if p agrees to peek: show "It is {code}." to p\np chooses guess in 1..2',
    "a neighbour": "if p agrees to ask:\n  p.next chooses n in 3..4\np chooses m in 1..2",
}


def write_rules(name):
    Path("game.yaml").write_text(RULES.replace("BODY", BODIES[name].replace("\n", "\n      ")))
    return "game.yaml"


@pytest.mark.parametrize("name", BODIES)
def test_every_early_move_is_made_as_it_was_chosen(name):
    game, picker, early = rulespec.load(write_rules(name)), random.Random(1), 0
    for seed in range(8):
        match, chosen = Match(game, ["human"], seed), {0: [], 1: [], 2: []}
        while match.state.turn == 1:
            seat = picker.choice([seat for seat in chosen if match.decision(seat)])
            choice = picker.choice(match.decision(seat).choices())
            chosen[seat].append((str(choice), sorted(map(str, choice.state.choices()))))
            early += seat != match.actor
            match.decide(choice)
            match.settle()
            match = Match.resume(match.saved()) if seed == 0 else match
        for seat, expected in chosen.items():
            made = [choice for choice in match.choices if choice.state.actor == seat]
            assert sorted((str(one), sorted(map(str, one.state.choices()))) for one in made) == sorted(expected)
    assert early


@pytest.mark.parametrize(
    "name, one, other",
    [
        ("again and again", [], ["yes", "yes"]),
        ("own changes", ["1"], ["2"]),
        ("a roll", ["1"], ["2"]),
        ("a peek", [], ["yes"]),
    ],
)
def test_a_page_does_not_depend_on_another_seats_unseen_choices(name, one, other):
    def pages(labels):
        with Table(write_rules(name), save=f"{len(labels)}{labels[:1]}.json") as table:
            for label in labels:
                table.choose(0, label)
            table.choose(2, table.page(table.seats[2])["menu"]["options"][-1]["text"])
            found = [table.page(client) | {"moment": ""} for client in (*table.seats[1:], table.spectator)]
            assert found[0]["menu"]
            return found, table.room.match.replay_stops(1)[:-1]

    assert pages(one) == pages(other)


def test_an_early_seat_sees_its_own_changes_and_can_take_them_back():
    with Table(write_rules("own changes")) as table:
        table.choose(1, "2")
        (pot,) = [heap for heap in table.page(table.seats[1])["scene"]["shared"][0]["heaps"] if heap["title"] == "pot"]
        assert pot["value"] == "2"
        assert table.ask(table.seats[1], "undo") is None and not table.room.match.early


@pytest.mark.parametrize("seat", [0, 2])
def test_a_peek_is_told_at_once_and_cannot_be_taken_back(seat):
    with Table(write_rules("a peek")) as table:
        table.choose(seat, "yes")
        assert table.page(table.seats[seat])["story"][-1]["text"] == "It is 7."
        assert "cannot be taken back" in table.ask(table.seats[seat], "undo")


def test_undo_does_not_tell_whether_the_next_seat_has_begun():
    with Table(write_rules("again and again")) as table:
        table.choose(0, "no")
        before = table.ask(table.seats[0], "undo")
        table.choose(1, "yes")
        assert before and table.ask(table.seats[0], "undo") == before
