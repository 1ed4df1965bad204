# A number that is counted up with `if`, and a pick that only sorts the chooser's own cards.
players: 3
components: {card: {pips: 1..4, suit: [♣, ♦, ♥], label: "{pips}{suit}"}}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.down: {holds: bag of cards, seen_by: player}
rules:
  setup: |
    for p in players:
      draw 3 from deck to p.hand
  turn: |
    let clubs = 0
    for c in active.hand:
      if c.suit is ♣:
        clubs += 1
    say "{active} holds {clubs} clubs, {"many" if clubs > 1 else "few"}: {c.pips for c in active.hand}."
    active chooses s in {c.suit for c in active.hand}
    move first(c in active.hand where c.suit is s) to active.down
end: {over: {when: all(p.hand is empty for p in players), winner: nobody}}
