# The number of decisions is itself a secret. The highest stake wins, unless another is just below it.
players: 2..3
state:
  player.stake: 0..3
define:
  undercutters: p in players where p.stake + 1 is max(q.stake for q in players)
rules:
  turn: |
    together for p in players:
      raise(p)
  raise(p): |
    if p.stake < 3 and p agrees to raise:
      p.stake += 1
      raise(p)
end:
  undercut: {when: undercutters is not empty, winner: undercutters}
  highest: {when: yes, winner: most(p.stake for p in players)}
