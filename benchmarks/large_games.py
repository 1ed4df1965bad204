"""Rules files of any size, for benchmarks that ask how time grows."""


def board_game(side, actions):
    lines = [
        f"players: 2\nboard: {{cell: {{grid: {{column: {side}, row: {side}}}}}}}",
        "state: {cell.owner: player or none, player.score: 0..99}",
        "end: {won: {when: active.score > 60, winner: active}}\nrules:\n  turn:\n    actions:",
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


def card_game(ranks):
    """Four players shed hidden hands, following suit or playing higher."""
    return f"""
players: 4
components:
  card: {{suit: [♣, ♦, ♥, ♠], rank: 1..{ranks}}}
state:
  deck: bag of cards = cards
  player.hand: {{holds: bag of cards, seen_by: player}}
  heap: pile of cards
  player.score: 0..100000
define:
  card.follows: any(heap) and (card.suit is heap.top.suit or card.rank > heap.top.rank)
rules:
  setup: |
    for p in players:
      draw {ranks} from deck to p.hand
  turn:
    pick: card in (c in active.hand where c.follows) otherwise active.hand
    do: |
      move card to heap
      active.score += card.rank
end:
  out: {{when: active.hand is empty, winner: most(p.score for p in players)}}
"""


SHEET_GAME = """
players: 2
components:
  card: {from: sheet.csv}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.built: bag of cards
  player.gold: 0..100000
  player.score: 0..100000
rules:
  card.effect:
  turn: |
    draw up to 5 - count(active.hand) from deck to active.hand
    active chooses card in active.hand
    move card to active.built
    card.effect()
end:
  built: {when: count(active.built) is 30, winner: most(p.score + p.gold for p in players)}
"""


def sheet(cards):
    """For `SHEET_GAME`. Each card has its own two steps, from five sorts of step and with its own numbers."""
    steps = [
        "active.gold += {}",
        "active.score += {}",
        "active.next.gold = active.next.gold / {}",
        "active.score += count(active.built) mod {}",
        "if active.gold > {}: active.score += card.cost",
    ]
    effects = (f"{steps[n % 4].format(n // 20 + 1)}; {steps[n // 4 % 5].format(n % 7 + 1)}" for n in range(cards))
    return "Name,Cost,Effect\n" + "".join(f"Card {n},{n % 9},{effect}\n" for n, effect in enumerate(effects))
