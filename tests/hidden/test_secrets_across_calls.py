"""A secret holds in a rule that is reached through a call, and in a definition that uses itself."""

import random

import pytest
from hidden.test_non_interference import trials
from shared_rules import sharing_every_rule

import rulespec
from rulespec.interface.narration import step, story
from rulespec.verify.alternative_plays import random_play

GAME = """\
players: 2
board: {cell: {track: 4}}
state:
  player.gold: {holds: 0..99 = 2, seen_by: player}
  cell.trap: {holds: yes or no = cell.number is 3, seen_by: player(1)}
  pot: 0..99 = 2
define:
  halvings(n): 0 if n is 0 else 1 + halvings(n / 2)
  to_trap(c): 0 if c.trap else 1 + to_trap(step(c, forward))
rules:
  turn:
    do: |
      active chooses go in {1}
      LINES
  stash(n): |
    if n > 0:
      active chooses coins in 1..3
      stash(n - 1)
      active.gold += coins
      say "{n} is {coins}."
  count_down(n): |
    if n > 0:
      count_down(n - 1)
      if n is 1: say "It ends at {n + 4}."
end: {over: {when: yes, winner: active}}
"""


def heard(lines, labels, rules_file):
    game, steps = rulespec.load(rules_file(GAME.replace("LINES", "\n      ".join(lines)))), []
    for label in ["1", *labels]:
        state = steps[-1].state if steps else game.start()
        steps.append(step(state, state.choice(label)))
    return [" ".join(line.text for line in story(game, steps, seat)) for seat in range(2)]


def test_each_call_keeps_its_own_secret(rules_file):
    own, other = heard(["stash(2)"], ["3", "1"], rules_file)
    assert "1 is 1. 2 is 3." in own
    assert other == heard(["stash(2)"], ["1", "2"], rules_file)[1]


def test_a_secret_argument_stays_secret_all_the_way_down(rules_file):
    own, other = heard(["count_down(active.gold)"], [], rules_file)
    assert "It ends at 5." in own
    assert "It ends at (secret)." in other


def test_a_definition_that_uses_itself_is_as_secret_as_what_it_reads(rules_file):
    own, other = heard(['say "{halvings(pot)}, {halvings(active.gold)}, {to_trap(cell(1))}."'], [], rules_file)
    assert "2, 2, 2." in own
    assert "2, (secret), (secret)." in other


FORK = """\
players: 2
state:
  player.gold: {holds: 0..99 = player.seat, seen_by: player}
  low: 0..9 = 1
  high: 0..9 = 2
rules:
  turn: |
    decide()
    active.next chooses go in {1}
    save()
    say_low()
    say_high()
  decide:
    actions:
      one: |
        ONE
        low = low
      other: |
        OTHER
        low = low
  save: active.gold += 1
  say_low: say "The price is {low}."
  say_high: say "The price is {high}."
  ask_here: active chooses go in {1}
  ask_there: active chooses go in {1}
end: {over: {when: yes, winner: active}}
"""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["save()"], []),
        (["active.gold += 2", "say_low()"], ["say_high()"]),
        (["active.gold += 2", "ask_here()"], ["ask_there()"]),
    ],
)
def test_what_a_called_rule_does_shows_no_secret_action(one, other, rules_file):
    text = FORK.replace("ONE", "\n        ".join(one)).replace("OTHER", "\n        ".join(other))
    with sharing_every_rule():
        game = rulespec.load(rules_file(text))
    first, second = (step(game.start(), game.start().choice(label)) for label in ("one", "other"))
    assert story(game, [first], 1) == story(game, [second], 1)
    assert first.state.view(1) == second.state.view(1)


def test_an_onlooker_learns_only_what_public_effects_show_when_every_rule_is_called():
    with sharing_every_rule():
        results = [(seed, found) for seed in range(30) for _, found in trials(seed)]
    assert len(results) > 30
    assert [seed for seed, found in results if found] == []


@pytest.mark.parametrize("name", ["cheat", "crazy_eights", "hearts", "kuhn_poker", "werewolf"])
def test_a_game_is_told_alike_when_every_rule_is_called(name):
    def stories(game):
        steps = [move.step for move in random_play(game, random.Random(1), 60)]
        return [story(game, steps, seat) for seat in range(game.players)]

    with sharing_every_rule():
        shared = rulespec.load(name)
    assert stories(shared) == stories(rulespec.load(name))
