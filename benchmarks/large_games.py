"""Rules files of any size, for benchmarks that ask how time grows. Each has an option called `goal`."""

import csv
import io
import random


def board_game(side, actions):
    lines = [
        f"players: 2\noptions: {{goal: 60}}\nboard: {{cell: {{grid: {{column: {side}, row: {side}}}}}}}",
        "state: {cell.owner: player or none, player.score: 0..99}",
        "end: {won: {when: active.score > goal, winner: active}}\nrules:\n  turn:\n    actions:",
        "      rest: active.score += 1",
    ]
    for n in range(actions):
        lines += [
            f"      act{n}:\n        when: (active.score + {n}) mod 7 > 0",
            f"        pick: c in cells where c.owner is not active and step(c, up) is not none and c.row > {n % side}",
            "        do: |\n          c.owner = active",
            "          if any(x in neighbours(c) where x.owner is active): active.score += random(1..2)",
        ]
    return "\n".join(lines)


def card_game(sheet):
    """Each card of the sheet has its own effect."""
    return f"""
players: 2
options: {{goal: 20}}
kinds: {{good: [wood, stone, gold], colour: [red, green, blue, white]}}
components:
  card: {{from: {sheet}}}
state:
  deck: {{holds: bag of cards, starts: cards, seen_by: nobody}}
  discards: bag of cards
  player.hand: {{holds: bag of cards, seen_by: player}}
  player.built: bag of cards
  player.stock(good): 0 or more
  player.score: number
define:
  foe: active.next
rules:
  card.effect:
  card.at_dawn:
  player.take(number): draw up to number from deck to player.hand reshuffling discards
  turn: |
    active.built.at_dawn()
    active.take(5 - count(active.hand))
    if any(active.hand):
      active chooses card in active.hand as "build {{card}}"
      move card to active.built
      card.effect()
end:
  over: {{when: turn_number is 2 * goal, winner: most(p.score for p in players)}}
progress: player.score
"""


_AMOUNTS = [
    "{n}",
    "{n}",
    "card.cost",
    "count({who}.hand)",
    "count(c in {who}.built where c.colour is {colour})",
    "min({n}, {who}.stock({good}))",
]
_CONDITIONS = [
    "{who}.stock({good}) >= {n}",
    "active.score < foe.score",
    "any(c in {who}.built where c.colour is {colour} and c.cost > {n})",
    "count({who}.hand) > {n}",
]
_PLAIN_STEPS = [
    "active.score += {amount}",
    "foe.score -= {amount}",
    "{who}.stock({good}) += {amount}",
    "foe.stock({good}) = max(0, foe.stock({good}) - {amount})",
]
_STEPS = [
    *_PLAIN_STEPS,
    "{who}.take({n})",
    "active.score += random(1..{n} + 1)",
    "draw up to 1 from foe.hand to active.hand",
    "move (c in {who}.built where c.colour is {colour} and c.cost < {n}) to discards",
    'active chooses {name} in goods as "gain {{{name}}}"\nactive.stock({name}) += {amount}',
    'if any({who}.hand):\n  {who} chooses {name} in {who}.hand as "discard {{{name}}}"\n  move {name} to discards',
    'if any(foe.built):\n  active chooses {name} in foe.built as "raze {{{name}}}"\n  move {name} to discards\n'
    "  foe.stock({good}) += {name}.cost",
    'if active.stock({good}) >= {n} and active agrees to "pay for {{card}}":\n  active.stock({good}) -= {n}\n'
    "  active.score += {amount}",
]
_TEXT = "draw gain discard each other player a card coin from your hand deck then may two the top of and"


def card_sheet(cards):
    """An effect has one to three steps. A third of the steps have a condition, and a fifth of the cards a trigger."""
    dice = random.Random(1)

    def one_of(patterns, **more):
        who, good = dice.choice(["active", "foe"]), dice.choice(["wood", "stone", "gold"])
        return dice.choice(patterns).format(n=dice.randint(1, 5), who=who, good=good, colour=colour(), **more)

    def colour():
        return dice.choice(["red", "green", "blue", "white"])

    def step(patterns, name):
        lines = one_of(patterns, amount=one_of(_AMOUNTS), name=name)
        return lines if dice.randrange(3) else f"if {one_of(_CONDITIONS)}:\n{lines}".replace("\n", "\n  ")

    rows = [["Name", "Cost", "Colour", "Text", "Effect", "At dawn"]]
    for number in range(cards):
        text = " ".join(dice.choices(_TEXT.split(), k=dice.randint(4, 45))).capitalize()
        effect = "\n".join(step(_STEPS, name) for name in ["one", "another", "third"][: dice.randint(1, 3)])
        trigger = "" if dice.randrange(5) else step(_PLAIN_STEPS, "")
        rows.append([f"Card {number}", dice.randint(0, 6), colour(), f"{text}.", effect, trigger])
    return _as_csv(rows)


def tile_game(sheet):
    """Hexagons from a hand of three are laid on an endless map, until the sheet has no more."""
    return f"""
players: 2
options: {{goal: 1000}}
board:
  spot: {{hex: endless, reach: 30}}
components:
  tile: {{from: {sheet}}}
state:
  stack: {{holds: bag of tiles, starts: tiles, seen_by: nobody}}
  player.hand: {{holds: bag of tiles, seen_by: player}}
  used: bag of tiles
  spot.pose: pose or none
  player.score: 0 or more
define:
  laid: s in spots where s.pose is not none
  open: (neighbours(laid) - laid) otherwise centre
rules:
  turn: |
    draw up to 3 - count(active.hand) from stack to active.hand
    lay_one()
  lay_one:
    actions:
      lay:
        pick: [tile in active.hand, spot in open, pose in tile.turned where pose.matches(spot)]
        label: "{{pose}} at {{spot}}"
        do: |
          spot.pose = pose
          move tile to used
          active.score += count(neighbours(spot) within laid)
          for way in pose.features:
            if spot.feature(way).is_closed: active.score += count(spot.feature(way).spaces)
      discard:
        when: otherwise
        pick: tile in active.hand
        do: move tile to used
end:
  over: {{when: stack is empty or active.score >= goal, winner: most(p.score for p in players)}}
progress: player.score
"""


def tile_sheet(tiles):
    dice = random.Random(1)
    sides = (" ".join(dice.choices([".", "river", "wood"], k=6)) for _ in range(tiles))
    return _as_csv([["Name", "Sides"], *([f"Tile {number}", one] for number, one in enumerate(sides))])


def party_game(players):
    """All play a card at once. Whoever played the highest then robs a rival."""
    return f"""
players: {players}
options: {{goal: 10}}
components:
  card: {{number: 1..{12 * players}}}
state:
  deck: {{holds: bag of cards, starts: cards, seen_by: nobody}}
  discards: bag of cards
  player.hand: {{holds: bag of cards, seen_by: player}}
  player.played: slot of cards
  player.coins: 0 or more = 5
rules:
  turn: |
    for p in players:
      move p.played to discards
      draw up to 6 - count(p.hand) from deck to p.hand reshuffling discards
    together for p in players:
      p chooses card in p.hand
      move card to p.played
    for p in most(q.played.number for q in players):
      p chooses rival in players - p as "rob {{rival}}"
      p.coins += rival.coins / 2 + 1
      rival.coins -= rival.coins / 2
end:
  over: {{when: turn_number is goal, winner: most(p.coins for p in players)}}
progress: player.coins
"""


def _as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
