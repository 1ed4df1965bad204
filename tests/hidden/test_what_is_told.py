"""What one seat hears of a choice: no more than it may know, and no less."""

import pytest

import rulespec
from rulespec.interface.narration import opening, step, story
from rulespec.verify.unread import sayings_that_nobody_can_read

GAME = """\
players: 2
seats: [Ann, Bob]
components: {card: {pips: 1..3}}
state:
  player.hand: {holds: bag of cards, starts: cards if player is Ann else empty, seen_by: player}
  player.traps: {holds: set of 1..3, starts: 1..2, seen_by: player}
  player.bluffing: {holds: yes or no, seen_by: player}
  player.gold: {holds: 0..9, starts: 5, seen_by: player}
  player.down: {holds: slot of cards, seen_by: player}
  pot: 0..9
  player.score: 0..9
define:
  player.danger: {value: count(player.traps), seen_by: everyone}
rules:
  turn:
    %s
end: {over: {when: yes, winner: active}}
"""

BETTING = """actions:
      bluff: |
        active.bluffing = yes
        pot += 1
      bet: pot += 1
      fold: say "Ann is out."
"""
PLANTING = """actions:
      plant: {pick: n in 1..3, do: active.traps += n}
      raise: pot += 1
"""
SNEAKING = """actions:
      west: go(-1)
      east: go(1)
      rest: pot += 1
  go(way): |
    active.gold += way
    say "Ann goes {way}."
"""
BUILDING = """actions:
      build: |
        active.gold -= 1
        pot = 5
      work: active.gold += 1
"""
ALL_PAY = """do: |
      Bob chooses b in 1..3
      Ann chooses a in 1..3
      Bob.gold -= b
      Ann.gold -= a
"""
CHALLENGING = """actions:
      tax: |
        if not Bob agrees to challenge: Ann.gold += 1
      plot: |
        Ann chooses n in 1..3
        Ann.traps += n
"""
AT_ONCE = """do: |
      if active is Ann:
        together for p in players: act(p)
  act(p):
    by: p
    actions:
      train: p.gold += 1
      mine: |
        p.score += 2
        say "{p} has {p.score}."
"""
DISCARDING = """actions:
      high: {pick: c in last(active.hand), label: high, do: move c to active.down}
      low: {pick: c in first(active.hand), label: low, do: move c to active.down}
      keep:
"""
TALLY = 'do: |\n      let k = 0\n      %s\n      say "It is {k}."'
SECRET_TALLIES = [
    "if active.bluffing: k = 1",
    "if not active.bluffing: k = 1",
    "if pot > 0: k = 1\n      else if active.bluffing: k = 2\n      else: k = 3",
    "if pot is 0:\n        if active.bluffing: k += 1",
    "for n in active.traps: k += 1",
    "for n in 1..3:\n        if n in active.traps: k += 1",
    "repeat active.gold times: k += 1",
    "repeat until k is active.gold: k += 1",
    "depending on active.gold:\n        1..4: k = 1",
    "let j = 1\n      if active.bluffing: swap j with k",
    "k = 1 if active.bluffing and chance(1 in 2) else 2",
]


@pytest.mark.parametrize(
    ("turn", "play", "heard"),
    [
        (BETTING, ["bluff"], ["Ann chooses in secret."]),
        (BETTING, ["bet"], ["Ann chooses in secret."]),
        (BETTING, ["fold"], ["Ann: fold", "Ann is out."]),
        (f"secret: no\n    {BETTING}", ["bluff"], ["Ann: bluff"]),
        (f"secret: yes\n    {BETTING}", ["fold"], ["Ann chooses in secret.", "Ann is out."]),
        (PLANTING, ["plant 3"], ["Ann: plant (secret)"]),
        (PLANTING, ["raise"], ["Ann: raise"]),
        (PLANTING + "      wait:", ["plant 3"], ["Ann chooses in secret."]),
        ("{pick: [n in 1..3, k in 1..2], do: active.traps += n}", ["3, 2"], ["Ann chooses (secret), 2."]),
        ("pick: n in active.traps\n    do: |\n      active.traps -= n\n      pot = n", ["2"], ["Ann chooses 2."]),
        ('do: say "It is {active.danger}, from {active.traps}."', [], ["It is 2, from (secret)."]),
        ("do: let n = random(active.traps)", ["1"], ["The roll is (secret)."]),
        ("do: move random(active.hand) to Bob.hand", ["2"], ["Chance picks 2."]),
        ("do: let lucky = chance(1 in 3)", ["yes"], ["The 1 in 3 chance comes up."]),
        ("do: pot = random(1..2) + random(1..6)", ["2", "5"], ["The rolls are 2 and 5."]),
        ("{pick: two in 1..2 of active.hand}", ["1 and 3"], ["Ann chooses 2 cards."]),
        ("do: show first(active.hand) to Ann", [], []),
        *((TALLY % lines, [], ["It is (secret)."]) for lines in SECRET_TALLIES),
        (TALLY % "if pot is 0: k = 1", [], ["It is 1."]),
        (TALLY % "if pot is 0: k = 1\n      else if active.bluffing: k = 2", [], ["It is 1."]),
        (TALLY % "if active.bluffing: k = 1\n      k = 7", [], ["It is 7."]),
        (TALLY % "for p in players: k += 1", [], ["It is 2."]),
        ("{pick: n in 1..3, do: active.gold += n}", ["2"], ["Ann chooses in secret."]),
        ("{pick: n in 1..3, do: active.gold -= n}", ["2"], ["Ann chooses in secret."]),
        ("{pick: n in 1..3, secret: no, do: active.gold -= n}", ["2"], ["Ann chooses 2."]),
        ("pick: n in 1..3\n    do: |\n      active.gold -= n\n      pot += n", ["2"], ["Ann chooses 2."]),
        ("pick: n in 1..3\n    do: |\n      active.gold -= n\n      pot += n / 2", ["2"], ["Ann chooses in secret."]),
        (
            "pick: n in 1..3\n    do: |\n      active.gold -= n\n      show n to everyone",
            ["2"],
            ["Ann chooses 2.", "N: 2"],
        ),
        (
            "pick: n in 1..3\n    do: |\n      active.gold -= n\n      pot += n\n      pot = 1",
            ["2"],
            ["Ann chooses in secret."],
        ),
        ("{pick: p in players, do: p.gold -= 1}", ["Ann"], ["Ann chooses in secret."]),
        ("{pick: p in players, do: p.gold -= 1}", ["Bob"], ["Ann chooses Bob."]),
        ("{pick: p in players, do: move first(active.hand) to p.down}", ["Ann"], ["Ann chooses Ann."]),
        ("{pick: p in players, do: swap active.hand with p.hand}", ["Ann"], ["Ann chooses in secret."]),
        (SNEAKING, ["west"], ["Ann chooses in secret.", "Ann goes (secret)."]),
        (SNEAKING, ["rest"], ["Ann: rest"]),
        (ALL_PAY, ["2", "1"], ["Bob secretly chooses 2.", "Ann chooses in secret."]),
        ("do: |\n      Ann openly chooses n in 1..3\n      Ann.gold -= n", ["2"], ["Ann chooses 2."]),
        (CHALLENGING, ["tax", "no"], ["Ann: tax", "Bob declines to challenge."]),
        (AT_ONCE, ["mine", "train"], ["Ann chooses in secret.", "Bob: train", "Ann reveals: mine", "Ann has 2."]),
        (BUILDING, ["build"], ["Ann: build"]),
        (BUILDING, ["work"], ["Ann chooses in secret."]),
        (DISCARDING, ["high"], ["Ann chooses in secret."]),
        (DISCARDING, ["keep"], ["Ann: keep"]),
        (
            'do: |\n      let a = active agrees to lie\n      active.bluffing = a\n      say "{a}!"',
            ["yes"],
            ["Ann chooses in secret.", "(secret)!"],
        ),
        (
            'do: |\n      let n = random(1..3)\n      Bob.gold = min(Bob.gold + n, 9)\n      say "Has {n}."',
            ["2"],
            ["Has 2."],
        ),
        (
            'do: |\n      let n = random(1..3)\n      Ann.gold = min(Ann.gold + n, 9)\n      say "Has {n}."',
            ["2"],
            ["Has (secret)."],
        ),
        (
            "pick: n in 1..3\n    do: move (c in active.hand where c.pips is n) to active.down",
            ["2"],
            ["Ann chooses in secret."],
        ),
        (
            "pick: n in 1..3\n    do: move (c in Bob.hand where c.pips is n) to active.hand",
            ["2"],
            ["Ann chooses in secret."],
        ),
        ("do: show active.bluffing to Bob", [], ["The bluffing of Ann: no"]),
        ("do: show last(active.hand).pips to Bob", [], ["The pips of a card: 3"]),
        ('do: say "So. {first(active.hand)} it is."', [], ["So. A card it is."]),
        ('do: say "It is {"a bluff" if active.bluffing else "true"}."', [], ["It is (secret)."]),
        ('do: say "It is {"{active.traps}" if pot > 0 else "{pot} and no more"}."', [], ["It is 0 and no more."]),
        ('do: say "It is {"{active.traps}" if pot is 0 else "nothing"}."', [], ["It is (secret)."]),
        ('do: say "She has {c.pips for c in active.hand}."', [], ["She has (secret), (secret) and (secret)."]),
        ('do: show "She has {c.pips mod 2 for c in active.hand}." to Bob', [], ["She has 1, 0 and 1."]),
        ('do: active chooses p in players as "{p} is lying"', ["Bob is lying"], ["Ann: Bob is lying"]),
        (
            'do: |\n      let c = last(active.hand)\n      say "{c}?"\n      show "See {c}." to Bob\n      say "{c}!"',
            [],
            ["A card?", "See 3.", "3!"],
        ),
    ],
)
def test_what_the_other_player_hears(turn, play, heard, rules_file):
    game = rulespec.load(rules_file(GAME % turn))
    steps = [opening(game)]
    for label in play:
        steps.append(step(steps[-1].state, steps[-1].state.choice(label)))
    assert [line.text for line in story(game, steps, 1)] == ["Turn 1: Ann", *heard]


@pytest.mark.parametrize(
    ("saying", "warnings"),
    [
        ('say "{Ann.gold + Bob.gold} in all."', 1),
        ('show "{Ann.gold + Bob.gold} in all." to everyone', 0),
        ('say "{Ann.gold} for Ann."', 0),
    ],
)
def test_a_saying_that_nobody_can_read_is_found(saying, warnings, rules_file):
    game = rulespec.load(rules_file(GAME % f"do: {saying}"))
    assert len(list(sayings_that_nobody_can_read(game))) == warnings
