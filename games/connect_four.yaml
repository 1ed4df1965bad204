rulespec: 1
name: Connect Four
credit: A game by Howard Wexler and Ned Strongin
about: Drop discs into an upright grid. Four of your colour in a line win.
players: 2
seats: [Red, Yellow]

options:
  columns: {about: The width of the grid., range: 4..16, default: 7}
  rows: {about: The height of the grid., range: 4..16, default: 6}

board:
  cell:
    about: An upright grid, {columns} columns wide and {rows} rows high.
    grid: {column: columns, row: rows}

state:
  cell.disc: player or none

define:
  free: c in cells where c.disc is none
  player.discs: c in cells where c.disc is player

rules:
  turn:
    about: Drop a disc into a column that is not full. It falls to the lowest free cell.
    ask: Which column do you drop a disc into?
    pick: cell in free where step(cell, down) not in free
    label: "{cell.column}"
    say: "{active} drops a disc into column {cell.column}."
    do: cell.disc = active

end:
  four_in_a_line:
    about: Four of your discs in a row, a column or a diagonal win.
    when: has_line(active.discs, 4)
    winner: active
    say: "{active} has four in a line."
  full_grid:
    about: If the grid fills up without a line, the game is drawn.
    when: free is empty
    draw: everyone

invariants:
  no disc hangs in the air: step(free, up) in free
  the players take turns: count(Red.discs) - count(Yellow.discs) in 0..1

examples:
  discs stack up:
    play: [4, 4]
    expect: [d1.disc is Red, d2.disc is Yellow]
  a full column is closed:
    play: [1, 1, 1, 1, 1, 1]
    offers: [2, 3, 4, 5, 6, 7]
  a diagonal wins:
    play: [1, 2, 2, 3, 4, 3, 3, 4, 5, 4, 4]
    winner: Red

look:
  Red: {symbol: ●, colour: red}
  Yellow: {symbol: ●, colour: yellow}
