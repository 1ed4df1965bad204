players: 2
components: {card: {points: 1..8}}
state:
  deck: bag of cards = cards
  player.hand: {holds: bag of cards, seen_by: player}
  player.bank: {holds: bag of cards, seen_by: nobody}
define:
  player.score: sum(c.points for c in player.hand) + count(player.bank)
  player.luck: max(c.points for c in player.bank) otherwise 0
rules:
  turn:
    actions:
      keep: draw 1 from deck to active.hand
      bank: draw 1 from deck to active.bank
end:
  over: {when: deck is empty, winner: most(p.score + p.luck for p in players)}
