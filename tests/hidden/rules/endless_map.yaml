# Nothing but the map shows which secret was chosen, by where a stone appears or by its colour.
players: 2
kinds: {colour: [red, blue]}
board:
  spot: {grid: endless, reach: 6}
state:
  player.wish: {holds: 1..8, seen_by: player}
  spot.stone: colour or none
rules:
  turn: |
    active secretly chooses number in 1..8
    active.wish = number
    let place = n1 if active.wish > 4 else s1
    place.stone = red if active.wish mod 2 is 0 else blue
    active chooses pause in 1..2
end:
  over: {when: turn_number is 4, draw: everyone}
