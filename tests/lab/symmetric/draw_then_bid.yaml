# Each draws a card in their own turn, and at once bids on it in secret. The highest sum wins, unless it is just ahead.
players: 2
components: {card: {pips: 1..6}}
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: slot of cards, seen_by: player}
  player.bid: {holds: 0..4, seen_by: player}
define:
  player.total: player.hand.pips + 2 * player.bid
rules:
  turn: |
    draw 1 from deck to active.hand
    active chooses n in 1..4
    active.bid = n
end:
  just_ahead:
    when: all(p.bid > 0 for p in players) and abs(active.total - active.next.total) < 4
    winner: least(p.total for p in players)
  far_ahead: {when: all(p.bid > 0 for p in players), winner: most(p.total for p in players)}
