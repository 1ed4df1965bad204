# Hidden hands. Each lays a card face down in a turn of their own; the highest takes the trick, unless a 1 or 2 is there.
players: 2..3
components: {card: {pips: 1..9}}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.laid: {holds: slot of cards, seen_by: player}
  player.tricks: 0..3
  table: bag of cards
define:
  laid_cards: "{p.laid for p in players}"
rules:
  setup: |
    for p in players:
      draw 3 from deck to p.hand
  round: |
    for p in players:
      p takes a turn
    let taker = first(most(p.laid.pips for p in players))
    if any(c.pips < 3 for c in laid_cards):
      taker = first(least(p.laid.pips for p in players))
    taker.tricks += 1
    for p in players:
      show p.laid to players
      move p.laid to table
    check endings
  turn:
    pick: card in active.hand
    do: move card to active.laid
end:
  over: {when: all(p.hand is empty and p.laid is none for p in players), winner: most(p.tricks for p in players)}
progress: player.tricks
