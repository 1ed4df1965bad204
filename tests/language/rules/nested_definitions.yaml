# A definition can use itself, whatever it gives.
players: 2
seats: [White, Black]
board: {square: {grid: {column: 8, row: 8}}}
state:
  square.man: player or none = White if square in {a1, g1} else Black if square in {b2, d4, f2} else none
  size: 0..factorial(4) = 24
define:
  free: s in squares where s.man is none
  player.men: s in squares where s.man is player
  jumps(origin, prey): way in diagonal where step(origin, way) in prey and step(origin, way, 2) in free
  longest(origin, prey): >
    0 if jumps(origin, prey) is empty
    else 1 + max(longest(step(origin, way, 2), prey - step(origin, way)) for way in jumps(origin, prey))
  factorial(n): {0: 1, otherwise: n * factorial(n - 1)}
  is_even(n): n is 0 or is_odd(n - 1)
  is_odd(n): n > 0 and is_even(n - 1)
  square.floor: square if step(square, down) is none else step(square, down).floor
  grown(seed, n): seed if n is 0 else grown(seed + neighbours(seed), n - 1)
  trail(here, seen): seen if here is none else trail(step(here, up_right), seen + here)
  best(n): "{0} if n is 0 else most(min(k, 3) + count(best(n - 1)) for k in 1..4)"
  evens(n): "{0} if n is 0 else (k in 0..n where k is 0 or k - 2 in evens(n - 1))"
rules:
  turn:
    pick: origin in most(longest(s, active.next.men) for s in active.men)
    do: origin.man = none
examples:
  the longest capture:
    offers: [a1]
    expect: ["longest(a1, Black.men) is 2", "longest(g1, Black.men) is 2 - 1"]
    given: c5.man = White
  a table: {expect: factorial(size / 4) is 720}
  two that use each other: {expect: [is_even(size), is_odd(size - 1), not is_odd(size)]}
  a field: {expect: first(Black.men).floor is b1}
  one thing grows into a set: {expect: "count(grown(a1, size / 12)) is 6"}
  an empty set takes a kind: {expect: "trail(f6, {}) is {f6, g7, h8}"}
  a ranking and a filter: {expect: ["best(size / 12) is {3, 4}", "evens(size / 6) is {0, 2, 4}"]}
end: {over: {when: active.men is empty, winner: active}}
