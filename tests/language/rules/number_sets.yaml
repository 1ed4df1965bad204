# Sets of numbers may hold negative ones, and be wider than a machine word.
players: 1
state:
  low: set of -3..3 = {-3, 2}
  high: set of 60..130 = 63..65
  total: -9..9
rules:
  turn:
    actions:
      add: {pick: n in (-3..3) - low, do: low += n}
      drop: {pick: n in low, do: low -= n}
      mirror: low = {-n for n in low}
      lift: high = {n + 127 for n in low}
      count up: |
        total = 0
        for n in low:
          total += n
invariants:
  ends: low is empty or (min(low) is min(n for n in low) and max(low) is max(n for n in low))
  counting: count(low) is sum(1 for n in -3..3 where n in low)
  parts: low within (-3..-1) + low within (0..3) is low
  far numbers are no members: 5000 not in low and -5000 not in high
  a backward range is empty: count(low) + 1..0 is empty
examples:
  start: {expect: ["low is {2, -3}", count(high) is 3], offers: [add -2, add -1, add 0, add 1, add 3, drop -3, drop 2, mirror, lift, count up]}
  mirror: {play: [mirror, add 0, count up], expect: ["low is {-2, 0, 3}", total is 1]}
  lift: {play: [lift], expect: ["high is {124, 129}"]}
  ties: {play: [add 3], expect: ["most(abs(n) for n in low) is {-3, 3}", "least(abs(n) for n in low) is {2}"]}
end: {never: {when: no, winner: nobody}}
