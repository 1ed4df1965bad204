rulespec: 1
name: Tic-tac-toe
credit: Traditional
about: Take turns to mark a square. Three of your marks in a line win.
players: 2
seats: [X, O]

board:
  square:
    grid: {column: 3, row: 3}

state:
  square.mark: player or none

define:
  free: s in squares where s.mark is none
  player.marks: s in squares where s.mark is player

rules:
  turn:
    about: Put your mark on a free square.
    ask: Which square do you mark?
    pick: square in free
    say: "{active} marks {square}."
    do: square.mark = active

end:
  three_in_a_line:
    about: Three of your marks in a row, a column or a diagonal win.
    when: has_line(active.marks, 3)
    winner: active
    say: "{active} has three in a line."
  full_board:
    about: If the board fills up without a line, the game is drawn.
    when: free is empty
    draw: everyone

invariants:
  the players take turns: count(X.marks) - count(O.marks) in 0..1
  no mark is ever changed: all(before(p.marks) in p.marks for p in players)

examples:
  a diagonal wins:
    play: [a1, a2, b2, a3, c3]
    winner: X
  a marked square is no longer on offer:
    play: [b2, a1, c3, a3, a2, c2]
    offers: [b1, c1, b3]
  a full board without a line is a draw:
    play: [b2, a1, c3, a3, a2, c2, b1, b3, c1]
    ending: full_board

look:
  X: {symbol: X, colour: red}
  O: {symbol: O, colour: blue}
