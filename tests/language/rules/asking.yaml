# Questions and rolls inside an expression happen only if they are reached, and in order.
players: 2
state: {n: -9..99, flag: yes or no}
rules:
  turn:
    actions:
      both: flag = active agrees to start and active.next agrees to "join {active}"
      either: flag = chance(1 in 3) or active agrees to insist
      dice: n = 10 * random(1..2) - random({3, 5})
      maybe: n = random(7..8) if flag else 0
      sure: flag = chance(2 in 2) and not chance(0 in 5)
      sort: |
        depending on random(1..4):
          0..1, 2: n = 1
          3:
            n = 2
          otherwise: n = 3
examples:
  a no settles it: {play: [both, no], expect: [not flag, active is player(2)]}
  a yes does not: {play: [both, yes, yes], expect: flag}
  luck settles it: {play: [either, yes], expect: [flag, active is player(2)]}
  bad luck does not: {play: [either, no], decides: player(1), offers: [yes, no]}
  left to right: {play: [dice, 2, 5], expect: n is 15}
  the other side does not roll: {play: [maybe], decides: player(2)}
  impossible outcomes are not offered: {play: [sure, yes], offers: [no]}
  a case with two values: {play: [sort, 2], expect: n is 1}
  the last case: {play: [sort, 4], expect: n is 3}
end: {never: {when: no, winner: nobody}}
