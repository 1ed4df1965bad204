rulespec: 1
name: Hex
credit: A game by Piet Hein, found again by John Nash
about: >
  Take turns to place a stone. Red tries to join the bottom of the board to the top, and Blue the left to the right.
  There is no swap rule.
players: 2
seats: [Red, Blue]

options:
  size: {about: Cells along each side., range: 2..19, default: 11}

board:
  cell:
    about: A rhombus of hexagons, {size} along each side.
    hex: {column: size, row: size}

state:
  cell.stone: player or none

define:
  player.stones: c in cells where c.stone is player
  player.way: {Red: up, Blue: right}
  player.sides:
    value: edge(player.way) + edge(player.way.opposite)
    seen_by: everyone
  # The stones that are joined to the player's first side.
  player.chain: spread(edge(player.way.opposite), player.stones)

rules:
  turn:
    about: Place a stone on any free cell.
    ask: Where do you place a stone?
    pick: cell in cells where cell.stone is none
    say: "{active} places a stone on {cell}."
    do: cell.stone = active

end:
  joined:
    about: Join your two sides with an unbroken chain of stones to win. A full board always has one, so there are no draws.
    when: any(active.chain within edge(active.way))
    winner: active
    say: "{active} has joined both sides."

invariants:
  the players take turns: count(Red.stones) - count(Blue.stones) in 0..1

examples:
  the short diagonal is a chain:
    options: {size: 3}
    play: [c1, a1, b2, a2, a3]
    winner: Red
  the long diagonal is not:
    options: {size: 3}
    play: [a1, b1, b2, c1, c3]
    decides: Blue
  Blue joins left to right:
    options: {size: 3}
    play: [a1, a2, b1, b2, c1, c2]
    winner: Blue

look:
  Red: {symbol: ●, colour: red}
  Blue: {symbol: ●, colour: blue}
