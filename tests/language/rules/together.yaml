# Simultaneous choices are all made against the same position.
players: 3
state: {pot: set of 1..3 = 1..3, player.got: 0..6, out: set of players}
rules:
  turn: |
    pot = 1..3
    together for p in players - out:
      let spare = pot - p.seat
      p chooses a in spare
      p secretly chooses b in {a, 3}
      if a in pot:
        p.got = a + b
        pot -= a
      else:
        out += p
examples:
  an earlier pick takes nothing away: {play: [3, 3], decides: player(2), offers: [1, 3]}
  the rest runs in seat order: {play: [3, 3, 3, 3, 1, 1], expect: [player(1).got is 6, "out is {player(2)}", player(3).got is 2]}
  only some choose: {play: [3, 3, 3, 3, 1, 1, 2, 3], decides: player(3)}
end: {never: {when: no, winner: nobody}}
