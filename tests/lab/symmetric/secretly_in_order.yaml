# Sealed bids from a purse, asked for one by one. Everyone pays, and the highest bid takes a point.
players: 2..3
state:
  player.coins: 0..6 = 6
  player.bid: {holds: 0..6, seen_by: player}
  player.points: 0..3
  lots: 0..3
rules:
  turn: |
    for p in players:
      p secretly chooses n in 0..p.coins
      p.bid = n
    for p in players:
      show p.bid to players
      p.coins -= p.bid
    for p in most(q.bid for q in players):
      p.points += 1
    for p in players:
      p.bid = 0
    lots += 1
end:
  over: {when: lots is 3, winner: most(p.points for p in players)}
progress: player.points
