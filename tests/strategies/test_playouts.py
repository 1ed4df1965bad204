"""Strategies that are compiled into a playout play the very games that the game loop and plain playouts do."""

import numpy as np
import pytest

import rulespec
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.workers import worker
from rulespec_interpreter.running.engine import usual_step_limit

LARGE_DECK = """\
players: 3
components:
  card: {worth: 1..7, copies: 22}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  spare: slot of cards
  discards: bag of cards
  player.stock: {holds: bag of cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.score: 0..9999
rules:
  setup: |
    for p in players: draw 40 from deck to p.stock
  turn: |
    draw up to random(0..9) from active.stock to active.hand reshuffling discards
    draw up to 2 from deck to active.hand
    act()
  act:
    actions:
      keep:
        pick: card in active.hand
        do: |
          move spare to discards
          move card to spare
          move card to active.next.hand
          active.score += card.worth
      dump: |
        active.score += count(active.hand)
        move (c in active.hand + active.next.hand where c.worth > 3) to discards
      pool: move active.hand + discards to discards
      trade: swap active.hand with active.stock
      shed:
        when: (count(active.hand) after tidy()) > 1
        do: active.score += 3
      barter: |
        together for p in players:
          draw up to 2 from p.stock to p.hand
          p chooses gift in 0..1 of p.hand
          move gift to discards
          p.score += count(p.hand)
      stash:
        pick: some in 0..2 of active.hand
        do: move some to deck
  tidy: move (c in active.hand where c.worth < 3) to discards
end:
  over: {when: any(p.score > 150 for p in players), winner: most(p.score for p in players)}
"""
SAMPLED = """\
players: 2
board: {cell: {grid: {column: 4, row: 4}}}
state: {cell.owner: player or none}
define: {player.land: c in cells where c.owner is player}
rules:
  turn:
    actions:
      settle:
        pick: cell in cells where cell.owner is none and not (has_line(active.land, 3) after take(cell))
        do: take(cell)
      rest: {when: otherwise}
  take(cell): cell.owner = active
end:
  full: {when: count(active.land) >= 6, winner: most(sum(c.row for c in p.land) for p in players)}
strategies:
  corner: [settle with the highest (count(neighbours(active.land)) after take(cell)) if count(active.land) < 3]
"""


@pytest.mark.parametrize("portable", ["", "1"])
def test_a_large_deck_is_dealt_and_moved_as_in_plain_playouts(rules_file, monkeypatch, portable):
    monkeypatch.setenv("RULESPEC_PORTABLE", portable)
    engine = rulespec.load(rules_file(LARGE_DECK)).engine
    plain, fast = (
        games.play(1, range(300), 1000, usual_step_limit())
        for games in (engine.random_games, engine.games_between([{}] * 3))
    )
    assert (plain["ending"] == 0).all()
    assert len(set(plain["turns"])) > 20
    np.testing.assert_array_equal(fast, plain)


@pytest.mark.parametrize(
    ("settings", "bots"),
    [
        ({}, ("draw_money", "tuned_money")),
        ({"players": 3, "options": {"market": "third"}}, ("money", "random", "draw_money")),
    ],
)
def test_a_measured_game_is_the_same_game(settings, bots):
    game = rulespec.load("deck_builder", **settings)
    fast, measured = (worker(game, Plan(bots, 5, 500, is_measured)).play(range(3, 60)) for is_measured in (False, True))
    assert measured.metrics and not fast.metrics
    np.testing.assert_array_equal(fast.outcomes, measured.outcomes)


def test_open_choices_are_replayed_alike_where_random_games_sample_them(rules_file):
    game = rulespec.load(rules_file(SAMPLED))
    plans = (Plan(("corner", "random"), 5, 50, is_measured) for is_measured in (False, True))
    fast, measured = (worker(game, plan).play(range(100)) for plan in plans)
    np.testing.assert_array_equal(fast.outcomes, measured.outcomes)
