"""Who wins, who draws, and what is said when the rules break down."""

import pytest

import rulespec

GAME = """\
players: %d
kinds: {size: [small, large]}
state: {player.score: 0..9 = %s, bid: 2..5 or none}
define:
  leaders: {value: most(p.score for p in players), seen_by: everyone}
  size.worth: {small: 1}
rules: {turn: {label: go, do: %s}}
end: {over: {when: yes, winner: %s}}
"""


@pytest.mark.parametrize(
    ("players", "scores", "winner", "result"),
    [
        (2, "1", "most(p.score for p in players)", (0.5, 0.5)),
        (3, "1", "least(p.score for p in leaders)", (0.5, 0.5, 0.5)),
        (2, "1", "leaders", (0.5, 0.5)),
        (2, "1", "active if bid is 2 else leaders", (0.5, 0.5)),
        (2, "1", "everyone if bid is none else leaders", (1, 1)),
        (3, "player.seat mod 2", "leaders", (1, 0, 1)),
        (1, "1", "leaders", (1,)),
        (2, "1", "everyone", (1, 1)),
    ],
)
def test_a_ranking_in_which_everyone_ties_is_a_draw(players, scores, winner, result, rules_file):
    game = rulespec.load(rules_file(GAME % (players, scores, "stop", winner)))
    assert game.start().after("go").result == result


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("bid = active.score + 6", r"`bid` would become 7, outside its range 2\.\.5"),
        ("bid += 1", "This is none, so it has no number"),
        ("bid = large.worth", "Add one for `large`"),
    ],
)
def test_a_fault_names_the_value(statement, message, rules_file):
    with pytest.raises(rulespec.RulesError, match=message):
        rulespec.load(rules_file(GAME % (1, "1", statement, "active"))).start().after("go")


def test_a_number_that_can_be_none_is_a_number_in_a_view(rules_file):
    start = rulespec.load(rules_file(GAME % (1, "1", "bid = 4", "active"))).start()
    assert (start.view(0)["bid"], start.after("go").view(0)["bid"]) == (None, 4)


def test_a_name_made_from_such_a_number_is_not_held_to_its_range_in_play(rules_file):
    with pytest.raises(rulespec.RulesError, match="otherwise 0"):
        rulespec.load(rules_file(GAME % (1, "1", '"let total = bid\\ntotal += 9"', "active")))
