# Slots, owners of places, and parameters that stand for a place.
players: 2
board:
  cell: {track: 2}
components:
  gem: {colour: [red, blue, green]}
state:
  supply: bag of gems = gems
  cell.spot: slot of gems
  player.purse: {holds: bag of gems, limit: 2}
  player.shelf(cell): slot of gems
  left_over: 0..3
define:
  mine: active.purse
  shown: {value: supply, seen_by: everyone}
rules:
  turn:
    actions:
      put: {pick: [g in gems, c in cells where c.spot is none], do: move g to c.spot}
      shelve: {pick: [g in supply, c in cells where active.shelf(c) is none], do: move g to active.shelf(c)}
      exchange: swap cell(1).spot with cell(2).spot
      fill: {when: any(supply) and count(active.purse) < 2, do: fill(mine)}
      join: {when: red.player is active and red.cell is none and count(active.purse) < 2, do: move gem(blue) to gem(red).place}
      tally: {when: any(supply), do: tally(supply)}
  fill(place): pass_on(place)
  pass_on(target): move first(supply) to target
  tally(some): |
    move first(some) to supply
    left_over = count(some)
invariants:
  one owner: all((g.cell is c) is (c.spot is g or any(p.shelf(c) is g for p in players)) for g in gems for c in cells)
examples:
  a swap with an empty slot: {play: ["put blue, 1", exchange], expect: [cell(1).spot is none, gem(blue).cell is 2]}
  a place is handed on: {play: [fill, fill], expect: [red.player is player(1), gem(blue) in player(2).purse]}
  a place is found: {play: [fill, tally, join], expect: [count(player(1).purse) is 2, left_over is 2]}
  a place for a pair: {play: [tally, "shelve green, 2"], expect: [gem(green).player is player(2), gem(green).cell is 2]}
end: {never: {when: no, winner: nobody}}
