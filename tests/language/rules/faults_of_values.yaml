# Each fault points at its line.
players: 1
kinds: {rank: [A, 2]}
define:
  rank.worth: {A: 1}  # fault: no-entry
state: {n: 0..1, nobody_yet: player or none, leader: player = player(1), few: set of 1..3, big: 0..1000000000 = 999999999}
rules:
  turn:
    actions:
      over: n += 2  # fault: out-of-range
      under: n -= 2  # fault: out-of-range
      store: leader = nobody_yet  # fault: none-stored
      field: n = nobody_yet.seat  # fault: field-of-none
      divide: n = 1 / n  # fault: division-by-zero
      remainder: n = 1 mod n  # fault: division-by-zero
      member: few += n  # fault: out-of-range
      huge member: n = count({big} - few)  # fault: set-member
      square: big = big * big / big  # fault: number-too-large
      highest: n = max(k for k in few)  # fault: empty-set
      lowest: n = min(few)  # fault: empty-set
      roll: n = random(few)  # fault: empty-set
      table: {pick: r in ranks, do: big = 999999998 + r.worth}
      unnumbered: {pick: r in ranks, do: big = 999999997 + number(r)}  # fault: no-entry
      odds: let lucky = chance(2 in n + 1)  # fault: bad-odds
      ask: nobody_yet chooses k in 1..2  # fault: nobody
      stuck: active chooses k in few  # fault: no-choice
      crowd: active chooses a in 1..1001, b in 1..1000  # fault: too-many-choices
end: {never: {when: no, winner: nobody}}
