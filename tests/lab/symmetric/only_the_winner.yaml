# Bids stay secret, and only who won each prize is told.
players: 2..3
state:
  player.hand: {holds: set of 1..4, starts: 1..4, seen_by: player}
  player.bid: {holds: 0..4, seen_by: player}
  player.points: 0..10
  prize: 1..5 = 1
rules:
  turn: |
    together for p in players:
      p secretly chooses n in p.hand
      p.hand -= n
      p.bid = n
    for p in most(q.bid for q in players):
      p.points += prize
    prize += 1
end:
  over: {when: prize is 5, winner: most(p.points for p in players)}
progress: player.points
