# A sealed bid. The lowest that nobody else made wins.
players: 3..4
state:
  player.bid: 0..4
define:
  alone: p in players where count(q in players where q.bid is p.bid) is 1
rules:
  turn: |
    together for p in players:
      p chooses n in 1..4
      p.bid = n
end:
  lowest: {when: alone is not empty, winner: least(p.bid for p in alone)}
  clash: {when: yes, draw: everyone}
