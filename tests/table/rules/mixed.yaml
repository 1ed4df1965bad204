# Many kinds of pick in one decision, with copies and negative numbers.
players: 2
kinds:
  colour: [red, green, blue]
components:
  card: {name: [ace, king, queen], copies: 3}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  done: yes or no
rules:
  setup: draw 7 from deck to active.hand
  turn:
    actions:
      pair: {pick: [x in -12..12, y in -3..11 where y > x], do: done = yes}
      dump: {pick: some in 0..3 of active.hand, do: done = yes}
      meld: {pick: some in 2..4 of active.hand where count(some within king) is 1, do: done = yes}
      two: {pick: [a in active.hand, b in active.hand - a], do: done = yes}
      guess: {pick: [a in colours, b in colours, c in colours], do: done = yes}
      lay: {pick: card in active.hand, do: done = yes}
end:
  over: {when: done, winner: active}
