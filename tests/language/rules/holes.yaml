# `where` cuts a cross out of a grid, and a hexagon out of a rhombus.
players: 1
board:
  hole: {grid: {column: 7, row: 7}, where: column in 3..5 or row in 3..5}
  cell: {hex: {q: 5, r: 5}, where: distance(cell, c3) <= 2 and cell is not c3}
state: {here: hole = d4, there: cell = cell(3, 2)}
rules:
  turn: {pick: [h in neighbours(here), c in neighbours(there)], do: "here = h\nthere = c"}
invariants:
  one step: all(step(here, way) is step(here, way, 1) and step(there, way) is step(there, way, 1) for way in directions)
  two away: neighbours(neighbours(there)) + neighbours(there) is (c in cells where distance(c, there) <= 2)
  rays: slide(here, orthogonal, holes) is {step(here, way, n) for way in orthogonal for n in 1..6}
examples:
  the cross:
    expect:
      - count(holes) is 33 and hole(1, 1) is none and hole(3, 1).row is 1
      - step(hole(3, 1), left) is none and step(hole(3, 1), up_left, 2) is a3
      - count(edge(up, holes)) is 7 and distance(hole(3, 1), a3) is 4
      - has_line(holes, 7, right) and not has_line(holes, 6, diagonal)
  the ring of hexagons:
    expect:
      - count(cells) is 18 and count(neighbours(there)) is 5
      - step(there, up_right) is none and step(there, up_right, 2) is cell(3, 4) and distance(there, cell(3, 4)) is 3
      - edge(up, cells) is (c in cells where c.r is 5)
end: {never: {when: no, winner: nobody}}
