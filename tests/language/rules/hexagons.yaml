# A hexagon has six neighbours, and none straight up or down.
players: 1
board:
  cell: {hex: {column: 4, row: 3}}
state: {here: cell = b2}
rules:
  turn: {pick: c in neighbours(here), do: here = c}
invariants:
  neighbours: neighbours(here) is step(here, directions) and neighbours(here) is step(here, directions, 1)
  two away: neighbours(neighbours(here)) + here is (c in cells where distance(c, here) <= 2)
  no way up: step(here, up) is none and step(here, down, 1) is none
examples:
  the middle: {offers: [b1, c1, a2, c2, a3, b3]}
  the edges: {expect: ["edge(up) is a3..d3", "edge(left) is {a1, a2, a3}", "has_line({c1, b2, a3}, 3)", "not has_line({a1, b2, c3}, 3)", "distance(a1, c3) is 4"]}
end: {never: {when: no, winner: nobody}}
