"""A score under `define` is on the table without a `seen_by`, for those who can work it out."""

import pytest

import rulespec
from rulespec.interface.narration import Listener
from rulespec.table.scene_builder import SceneBuilder

RULES = """
players: 2
components: {card: {points: 1..4}}
state:
  deck: bag of cards = cards
  player.won: {holds: bag of cards, seen_by: SEERS}
define:
  player.score: VALUE
  player.size: count(player.won)
  player.spare: 4 - player.size
  leaders: most(p.score, then the fewest p.spare for p in players)
rules:
  turn: {pick: card in deck, do: move card to active.won}
end: {over: {when: deck is empty, winner: leaders}}
"""
TOTAL = "sum(c.points for c in player.won)"


def shown(state, listener):
    areas = SceneBuilder(state.game).scene_of(state, None, listener).players
    return [{heap.title: heap.value for heap in area.heaps if heap.shape == "value"} for area in areas]


def played(rules_file, seers="everyone", value=TOTAL, more=""):
    return rulespec.load(rules_file(RULES.replace("SEERS", seers).replace("VALUE", value) + more)).start().after("3")


@pytest.mark.parametrize(
    ("seers", "value", "listener", "scores"),
    [
        ("everyone", TOTAL, None, "30"),
        ("player", TOTAL, 0, "3?"),
        ("player", TOTAL, 1, "?0"),
        ("player", TOTAL, Listener.SPECTATOR, "??"),
        ("player", TOTAL, Listener.DESIGNER, "30"),
        ("nobody", TOTAL, 0, "??"),
        ("nobody", "2 * player.size", 1, "20"),
        ("everyone", "max(c.points for c in player.won)", 0, "3?"),
    ],
)
def test_each_sees_what_they_could_work_out(rules_file, seers, value, listener, scores):
    assert shown(played(rules_file, seers, value), listener) == [{"score": score} for score in scores]


def test_a_look_can_leave_it_out(rules_file):
    assert shown(played(rules_file, more="look: {score: {shape: hidden}}"), 0) == [{}, {}]


def test_a_view_has_only_what_the_file_shows(rules_file):
    assert "player.score" not in played(rules_file).view(0).keys()  # noqa: SIM118


def test_another_players_part_of_a_together_stays_unseen(rules_file):
    turn = """|
    together for p in players:
      p chooses card in deck
      move card to p.won
      p chooses n in 1..2"""
    rules = RULES.replace("{pick: card in deck, do: move card to active.won}", turn)
    state = rulespec.load(rules_file(rules.replace("SEERS", "everyone").replace("VALUE", TOTAL))).start().after("3")
    assert [shown(state, seat)[0] for seat in (0, 1)] == [{"score": "3"}, {"score": "0"}]
