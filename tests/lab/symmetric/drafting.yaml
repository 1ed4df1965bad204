# Hidden hands that are passed on. Each keeps a card at once, and sets of one colour count double.
players: 2..4
components: {card: {colour: [red, blue, green], pips: 1..4}}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.passed: {holds: bag of cards, seen_by: player}
  player.kept: bag of cards
define:
  player.score: >
    sum(c.pips * count(d in player.kept where d.colour is c.colour) for c in player.kept)
rules:
  setup: |
    for p in players:
      draw 3 from deck to p.hand
  turn: |
    together for p in players:
      p chooses card in p.hand
      move card to p.kept
    for p in players:
      move p.hand to p.next.passed
    for p in players:
      move p.passed to p.hand
end:
  over: {when: all(p.hand is empty for p in players), winner: most(p.score for p in players)}
progress: player.score
