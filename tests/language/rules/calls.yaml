# A call returns to its caller, and a call in last place can come round again.
players: 2
state: {result: 0..99, other: 0..99}
rules:
  turn:
    actions:
      gcd: gcd(b = 18, a = 48)
      parity: {pick: n in 3..4, do: even(n)}
      twice: |
        result = 0
        add(1)
        add(2)
        other = result
      value: |
        result = 5
        keep(result)
      quit: |
        other = 1
        leave()
        other = 2
      trade: swap result with other
  gcd(a, b): |
    if b is 0:
      result = a
    else:
      gcd(b, a mod b)
  even(n): |
    result = 1
    if n > 0: odd(n - 1)
  odd(n): |
    result = 0
    if n > 0: even(n - 1)
  add(n):
    by: active.next
    pick: k in 1..2
    do: result += n * k
  keep(n): |
    result = 0
    other = n
  leave: end turn
examples:
  parameters change places: {play: [gcd], expect: result is 6}
  two rules call each other: {play: [parity 3], expect: result is 0}
  and again: {play: [parity 4], expect: result is 1}
  another player decides in between: {play: [twice, 1], decides: player(2)}
  the caller goes on: {play: [twice, 1, 2], expect: [other is 5, active is player(2)]}
  a parameter keeps its value: {play: [value], expect: other is 5}
  end turn leaves every rule: {play: [quit], expect: other is 1, decides: player(2)}
  values swap: {play: [gcd, trade], expect: [result is 0, other is 6]}
end: {never: {when: no, winner: nobody}}
