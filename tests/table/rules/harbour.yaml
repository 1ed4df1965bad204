rulespec: 1
name: Harbour
about: Hidden ships, hidden dice, stocks, a mapped graph, and a step on a board after another pick.
players: 2
kinds:
  ship: [tug, yawl]
  good: [rope, tar]
board:
  cell: {grid: {column: 4, row: 4}}
  quay: {graph: {e1: [g1], g1: [g2]}}
components:
  die (dice): {owner: players}
state:
  player.hull(ship): {holds: set of cells, seen_by: player}
  player.stock(good): 0..9
  die.face: {holds: 1..6, starts: 4, seen_by: die.owner}
  player.cup: bag of dice = d in dice where d.owner is player
  quay.keeper: player or none
rules:
  turn:
    pick: [ship in ships, bow in cells, "stern in step(bow, {up, right})"]
    do: |
      active.hull(ship) = {bow, stern}
      active.stock(tar) += 1
      g1.keeper = active
end:
  enough: {when: active.stock(tar) is 3, winner: active}
