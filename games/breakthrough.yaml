rulespec: 1
name: Breakthrough
credit: A game by Dan Troyka
about: Two armies of pawns march at each other. The first to get one through to the far row wins.
players: 2
seats: [White, Black]

options:
  columns: {about: The width of the board., range: 2..16, default: 8}
  rows: {about: The height of the board., range: 3..16, default: 8}

board:
  square:
    about: A board of {columns} columns and {rows} rows.
    grid: {column: columns, row: rows}

define:
  depth: 2 if rows >= 6 else 1
  player.ahead: {White: up, Black: down}
  player.aslant: "{player.ahead.clockwise, player.ahead.anticlockwise}"
  player.pawns: s in squares where s.pawn is player
  free: s in squares where s.pawn is none

state:
  square.pawn:
    about: Each side fills its nearest two rows with pawns, or one row on a board with fewer than six.
    holds: player or none
    starts: White if square.row <= depth else Black if square.row > rows - depth else none

rules:
  turn:
    about: >
      Move a pawn one square forward, straight or diagonally, to a free square.
      Moving diagonally, it may instead capture an opposing pawn.
    ask: Which pawn moves, and where?
    pick:
      - origin in active.pawns
      - target in (step(origin, active.ahead) within free) + (step(origin, active.aslant) - active.pawns)
    label: "{origin}-{target}"
    say: "{active} moves from {origin} to {target}."
    do: |
      if target not in free:
        say "The pawn on {target} is captured."
      origin.pawn = none
      target.pawn = active

end:
  broke_through:
    about: Reach the far row to win.
    when: any(active.pawns within edge(active.ahead))
    winner: active
    say: "{active} breaks through."
  wiped_out:
    about: You also win by capturing every opposing pawn.
    when: active.next.pawns is empty
    winner: active
    say: "{active.next} has no pawns left."

invariants:
  no side ever gains a pawn: all(count(p.pawns) <= before(count(p.pawns)) for p in players)

examples:
  a pawn captures diagonally, but never straight ahead:
    options: {columns: 3, rows: 3}
    play: [b1-b2]
    offers: [a3-a2, a3-b2, b3-a2, b3-c2, c3-b2, c3-c2]
  the far row wins:
    options: {columns: 3, rows: 3}
    play: [b1-b2, a3-a2, b2-a3]
    winner: White

progress: sum(s.row if player is White else rows + 1 - s.row for s in player.pawns)

look:
  White: {symbol: ♙, colour: white}
  Black: {symbol: ♟, colour: black}
