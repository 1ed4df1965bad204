# Players drop out. Each aims at another or ducks, and may duck only once.
players: 3..4
state:
  player.alive: yes or no = yes
  player.has_ducked: yes or no
  player.is_down: yes or no
  player.target: player or none
  rounds: 0..3
define:
  living: p in players where p.alive
rules:
  turn: |
    together for p in living:
      if not p.has_ducked and p agrees to duck:
        p.has_ducked = yes
        p.is_down = yes
      else:
        p chooses q in living - p
        p.target = q
    for p in players:
      if not p.is_down and any(q.target is p for q in players):
        p.alive = no
    for p in players:
      p.is_down = no
      p.target = none
    rounds += 1
end:
  over: {when: count(living) < 2 or rounds is 3, winner: living}
