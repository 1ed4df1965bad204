"""Choices come in the order of their kind, so a pick of what its player cannot see is no pick at random."""

import pytest

import rulespec
from rulespec.solve import solve
from rulespec.solve.limits import Unsolvable
from rulespec.verify.secrets import picks_made_blindly

STEALING = """
    players: 2
    components: {card: {rank: 1..4}}
    state:
      deck: {holds: bag of cards, starts: cards, seen_by: nobody}
      player.hand: {holds: bag of cards, seen_by: player}
      table: bag of cards
    rules:
      setup: 'for p in players: draw 2 from deck to p.hand'
      turn: |
        %s
        move card to table
    end:
      over: {when: any(table), winner: active if sum(c.rank for c in table) >= 3 else active.next}
"""


@pytest.mark.parametrize(
    "line",
    [
        'active chooses card in active.next.hand as "take a card"',
        'active chooses victim in others, card in victim.hand as "rob {victim}"',
        'active chooses card in 1..2 of active.next.hand as "take {count(card)}"',
    ],
)
def test_a_blind_pick_is_warned_of_and_is_not_solved(line, rules_file):
    game = rulespec.load(rules_file(STEALING % line))
    assert [problem.code for problem in picks_made_blindly(game)] == ["blind-pick"]
    with pytest.raises(Unsolvable, match="the order of the choices shows what `card` is"):
        solve(game)


@pytest.mark.parametrize(
    ("line", "value"),
    [("let card = random(active.next.hand)", 1 / 2), ('active chooses card in active.hand as "play"', 5 / 6)],
)
def test_a_card_that_is_left_to_chance_or_is_in_sight_is_no_blind_pick(line, value, rules_file):
    game = rulespec.load(rules_file(STEALING % line))
    assert not list(picks_made_blindly(game))
    assert solve(game).value_by_seat[0] == pytest.approx(value)
