# Nobody said who sees the deck or the box, and both would show what was dealt.
players: 2
components: {card: {pips: 1..9}}
state:
  deck: bag of cards = card(1)..card(3)
  spares: bag of cards = card(7)..card(9)
  player.hand: {holds: bag of cards, seen_by: player}
rules:
  setup: |
    for p in players:
      deal(p.hand)
      let spare = random(spares)
      move spare to p.hand
      move random(card(4)..card(5) if p.seat is 1 else card(6) + empty) to p.hand
  deal(place): draw 1 from deck to place
  turn: {label: wait}
end: {never: {when: no, winner: nobody}}
