# Rock, paper, scissors and a well, which swallows both. A tie is thrown again, and two wins take the match.
players: 2
kinds:
  sign: [rock, paper, scissors, well]
state:
  player.shown: sign or none
  player.wins: 0..2
  throws: 0..8
define:
  beats(a, b): >
    (a is paper and b in {rock, well}) or (a is rock and b is scissors) or (a is scissors and b is paper)
    or (a is well and b in {rock, scissors})
rules:
  turn: |
    together for p in players:
      p chooses s in signs
      p.shown = s
    for p in players:
      if beats(p.shown, p.next.shown): p.wins += 1
    throws += 1
end:
  over: {when: throws is 8 or any(p.wins is 2 for p in players), winner: most(p.wins for p in players)}
progress: player.wins
