players: 1
state:
  rival: player or none
  player.points: 0..1
rules:
  player.scores: player.points = 1
  turn: |
    active chooses p in players
    rival.scores()  # fault: field-of-none
end:
  over: {when: yes, winner: active}
