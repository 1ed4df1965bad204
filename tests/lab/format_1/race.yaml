players: 2
options: {goal: 6}
state:
  player.score: 0..40
rules:
  turn:
    actions:
      run: active.score += random(1..3)
      doze: active.score += 0
end:
  arrived: {when: active.score >= goal, winner: active}
targets:
  median turns: at most 19
  first mover wins: 50..60%
