# Everyone passes at once. Left is the way that turns go round.
players: 2..4
components: {card: {worth: 1..4}}
state:
  player.hand: {holds: bag of cards, seen_by: player}
  player.pass: 0..1
rules:
  setup: |
    for p in players: move card(p.seat) to p.hand
  turn:
    actions:
      left: pass hand left
      right: pass hand right
      stay: pass()
  pass: active.pass = 1
examples:
  to the next: {players: 4, play: [left], expect: all(card(p.seat) in p.next.hand for p in players)}
  to the previous: {players: 4, play: [right], expect: all(card(p.seat) in p.previous.hand for p in players)}
  two swap: {play: [left], expect: [card(1) in player(2).hand, card(2) in player(1).hand]}
  it is still a name: {play: [stay], expect: player(1).pass is 1}
end: {never: {when: no, winner: nobody}}
