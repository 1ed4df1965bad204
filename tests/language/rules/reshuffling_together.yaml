# Players who draw before they decide share one reshuffle, and never get the same card.
players: 3
components:
  card: {pips: 1..4}
state:
  deck: {holds: bag of cards, starts: card(1), seen_by: nobody}
  discards: bag of cards = cards - card(1)
  player.hand: {holds: bag of cards, seen_by: player}
rules:
  turn: |
    together for p in players:
      draw up to 2 from deck to p.hand reshuffling discards
      p chooses some in 0..1 of p.hand as "drop {count(some)}"
      move some to discards
examples:
  the second draws from what the first has left: {play: [1, 2, drop 0], offers: [3, 4]}
  the third finds nothing:
    play: [1, 2, drop 0, 3, 4, drop 0, drop 0]
    expect: ["player(1).hand is {card(1), card(2)}", "player(2).hand is {card(3), card(4)}"]
end: {never: {when: no, winner: nobody}}
