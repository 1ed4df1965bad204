# Division rounds down, and a remainder has the sign of the divisor.
players: 1
state: {a: -7..7, b: -3..3 = 1, quotient: -7..7, rest: -3..3, large: -1000000000..1000000000}
define:
  sign(n): {-9..-1: -1, 0: 0, otherwise: 1}
rules:
  turn:
    when: a is 0
    pick: [x in -7..7, y in -3..3 where y is not 0]
    do: |
      a = x
      b = y
      quotient = x / y
      rest = x mod y
      large = x * 140000000 / y
      if x is 0: stop
      active chooses z in {0}
      a = 0
      quotient = 0
      rest = 0
invariants:
  a table with a range: sign(a) * abs(a) is a
  the parts add up: quotient * b + rest is a
  the remainder is small: abs(rest) < abs(b) and rest * b >= 0
  order of binding: 1 + a * 2 - -b mod 2 is 1 + (a * 2) - ((0 - b) mod 2)
  left to right: a - b - 1 is a - (b + 1)
  extremes: min(a, b, 0) + max(-a, -b, 0) is 0
  comparisons: (a < b) is (not a >= b) and (a > b) is (not a <= b) and (a == b) is (not a != b)
examples:
  negative by positive: {play: ["-7, 2"], expect: [quotient is -4, rest is 1, large is -490000000]}
  positive by negative: {play: ["7, -2"], expect: [quotient is -4, rest is -1]}
  negative by negative: {play: ["-7, -3"], expect: [quotient is 2, rest is -1, large is 326666666]}
end: {never: {when: no, winner: nobody}}
