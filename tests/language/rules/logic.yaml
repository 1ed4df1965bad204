# The right side of a condition is looked at only if it matters.
players: 2
state: {who: player or none, n: 0..2, result: 0..9}
rules:
  turn:
    actions:
      name: {pick: p in players, do: who = p}
      forget: who = none
      set: {pick: k in 0..2, do: n = k}
      judge: |
        if who is not none and who.seat is 2: result = 1
        else if n is 0 or 4 / n is 4:
          result = 2
        else:
          result = 3 if n is 2 and who is none else 4
invariants:
  or looks no further: who is none or who.seat > 0
  otherwise: (who otherwise active).seat > 0
  a lazy value: (0 if n is 0 else 2 / n) <= 2
examples:
  first: {play: [name Player 2, judge], expect: result is 1}
  second: {play: [judge], expect: result is 2}
  third: {play: [set 2, judge], expect: result is 3}
  fourth: {play: [set 2, name Player 1, judge], expect: result is 4}
end: {never: {when: no, winner: nobody}}
