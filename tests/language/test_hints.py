"""A hint offers what the designer most likely meant, in the names that they have at hand."""

import pytest

import rulespec

PORT = """\
players: 2
components:
  card:
    Captain's Hat: {fame: 2}
    Man-o'-War: {fame: 8, flag: Pirate}
    Old King's Crown: {fame: 3}
state:
  port: bag of cards = cards
  player.fleet: bag of cards
  player.gold: 0 or more
define:
  player.fame: sum(c.fame for c in player.fleet)
rules:
  turn:
    actions:
      buy: {pick: card in port, do: move card to active.fleet}
      pay: active.gold -= 1
end:
  sold:
    when: port is empty
    winner: most(p.fame for p in players)
strategies:
  mine:
    - buy
"""


@pytest.mark.parametrize(
    ("right", "slip", "offered"),
    [
        ("- buy", "- buy card with the highest fame", "`card.fame`"),
        ("- buy", "- buy if gold > 3", "`player.gold`"),
        ("c.fame for", "fame for", "`c.fame`"),
        ("p.fame for", "fame for", "`p.fame`"),
        ("active.gold -=", "gold -=", "`active.gold`"),
        ("- buy", "- buy Captain's Hat if player.gold > 4", '`"Captain\'s Hat"`'),
        ("- buy", "- buy Man-o'-War", '`"Man-o\'-War"`'),
        ("port is empty", "Old King's Crown not in port", '`"Old King\'s Crown"`'),
        ("active.gold -=", "active's gold -=", "`active.score`"),
        ("players: 2", "players: 2\nauthor: Ann", "`credit`"),
        ("players: 2", "players: 2\nsetup: move cards to port", "under `rules`"),
        ("gold: 0 or more", "gold: 3", "`0 or more = 3`"),
        ("c.fame for", "c.End Game Bonus for", "`.end_game_bonus`"),
        ("port is empty", "Big Hat not in port", "`big_hat`"),
        ("port is empty", "all the ships are sold", "sentence for people"),
        ("active.gold -= 1", "deal 6 cards to each player", "`for p in players: draw 5"),
        ("active.gold -= 1", "everyone bids at the same time", "`together for"),
        ("active.gold -= 1", "active.left.gold -= 1", "`.next` sits on the left"),
        ("active.gold -= 1", "pass fleets to the left", "`pass hand left`"),
        ("active.gold -= 1", "pass fleets left", "`fleet`"),
        ("active.gold -= 1", "pass fleet up", "`pass fleet left`"),
        ("active.gold -= 1", "place ship on port", "`cell.owner = active`"),
        ("active.gold -= 1", "remove ship from the game", "`removed: bag of cards`"),
        ("active.gold -= 1", "move port to box", "`removed: bag of cards`"),
        ("active.gold -= 1", "return ship to port", "`move WHAT to PLACE`"),
        ("active.gold -= 1", "'if active.gold > 2: active scores 3'", "`active.score += 1`"),
        ("active.gold -= 1", "take another turn", "`active goes next`"),
        ("active.gold -= 1", "active may sell", "`if active agrees to"),
        ("active.gold -= 1", "sell ship", "`sell(ship)`"),
        ("active.gold -= 1", "sell ship cheaply", "sentence for people"),
        ("active.gold -= 1", "high roll += 1", "`high_roll`"),
        ("active.gold -= 1", "active.gold += number of port", "`count(SET)`"),
        ("active.gold -= 1", "move port to active", "`.fleet`"),
        ("active.gold -= 1", "active.gold - 1", "`-=`"),
        ("active.gold -= 1", "storms += 1", "`storms: 0 or more`"),
        ("sum(c.fame for", "count(c.flag for", "`count({VALUE for x in SET})`"),
        ("most(p.fame", "highest(p.fame", "`most`"),
        ("port is empty", "port is 0", "`count(...)`"),
        ("port is empty", "after 10 turns", "`turn_number is 10`"),
        ("port is empty", "any player.gold > 9", "`any(p.score > 9 for"),
        ("port is empty", "Pirate in port", "`card.flag is Pirate`"),
        ("most(p.fame for p in players)", "player with most fame", "`most(p.score for"),
        ("  card:", "  cards:", "Declare it as `card`"),
        ("active.gold -= 1", "{cost: 2, do: active.gold -= 1}", "pay it under `do`"),
        ("  sold:\n    when: port is empty\n  ", "  when: port is empty\n", "`game_over:`"),
        ("    winner:", "    tiebreak: most gold\n    winner:", "then the lowest"),
        ("    winner:", "    do: active.gold += 1\n    winner:", "final score"),
    ],
)
def test_a_hint_uses_the_names_at_hand(rules_file, right, slip, offered):
    with pytest.raises(rulespec.RulesError) as raised:
        rulespec.load(rules_file(PORT.replace(right, slip)))
    assert offered in raised.value.diagnostics[0].hint


def test_a_number_with_no_top_is_not_given_one(rules_file):
    with pytest.raises(rulespec.RulesError, match="would become -1, outside its range of 0 or more"):
        rulespec.load(rules_file(PORT)).start().after("pay")
