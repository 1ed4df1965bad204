# Three rounds of secret savings, each in a turn of its own, and nothing is shown until the end.
players: 2..3
state:
  player.saved: {holds: 0..6, seen_by: player}
  moves: 0..9
define:
  undercutters: p in players where p.saved + 1 is max(q.saved for q in players)
  is_over: moves is 3 * count(players)
rules:
  turn: |
    active secretly chooses n in 0..2
    active.saved += n
    moves += 1
end:
  undercut: {when: is_over and undercutters is not empty, winner: undercutters}
  richest: {when: is_over, winner: most(p.saved for p in players)}
