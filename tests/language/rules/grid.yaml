# Steps, rays and lines never wrap round the edge of a grid.
players: 1
board:
  cell: {grid: {column: 4, row: 3}}
state: {here: cell = a1, way: direction = up, walls: set of cells}
rules:
  turn:
    actions:
      go: {pick: [c in cells, d in directions], when: walls is empty and here is a1 and way is up, do: "go(c, d)"}
      wall: {pick: some in 3 of cells, when: walls is empty and here is a1 and way is up, do: walls = some}
      rest: {when: otherwise}
  go(c, d): |
    here = c
    way = d
invariants:
  there and back: step(here, way) is none or step(step(here, way), way.opposite) is here
  the edge: (here in edge(way)) is (step(here, way) is none)
  one is a set of one: step(here + empty, way) is step(here, way) + empty
  two steps: step(here + empty, way, 2) is step(step(here + empty, way), way)
  backwards: step(here, way, -1) is step(here, way.opposite) and step(here, way, 0) is here
  a ray: slide(here, way, cells) is {step(here, way, n) for n in 1..4}
  neighbours: neighbours(here) is step(here, orthogonal) and neighbours(here) is (c in cells where distance(c, here) is 1)
  turning: way.clockwise.anticlockwise is way and (way in diagonal) is (way.clockwise in orthogonal)
  lines: has_line(walls, 3) is any(step(c, d) in walls and step(c, d, 2) in walls for c in walls for d in directions)
examples:
  corners: {expect: ["step(d1, right) is none", "step(a2, directions) is {a1, b1, b2, a3, b3}", "cell(4, 3) is d3", "cell(5, 1) is none", "distance(a1, d3) is 5"]}
  a wall stops rays and floods:
    play: ["wall c1, c2 and c3"]
    expect: ["slide(a1, right, cells - walls) is {b1}", "spread(d1, cells - walls) is edge(right)", "spread(c1, cells - walls) is empty", "has_line(walls, 3, up)", "not has_line(walls, 3, diagonal)"]
  a row does not run on into the next: {play: ["wall c1, d1 and a2"], expect: "not has_line(walls, 3)"}
end: {never: {when: no, winner: nobody}}
