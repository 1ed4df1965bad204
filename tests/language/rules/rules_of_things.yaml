# Rules that belong to a kind: for sets, in a round, inside `together`, with a place, and as a decision.
players: 3
components:
  tile:
    Well: {copies: 2, visit: move tile to target}
    Gate: {visit: order = order * 10 + 9}
    Wall: {}
state:
  pool: bag of tiles = tiles
  gone: bag of tiles
  spare: slot of tiles
  order: 0..9999
  player.bid: 0..2
rules:
  tile.visit(target):
  player.queues: order = order * 10 + player.seat
  player.bids:
    by: player
    actions:
      low: player.bid = 1
      high: player.bid = 2
  round: |
    players.queues()
    spare.visit(gone)
    pool.visit(gone)
    together for p in players: p.bids()
    active takes a turn
  turn: {label: rest}
end:
  over: {when: yes, winner: most(p.bid for p in players)}
examples:
  each is run in order:
    play: [low, high, low, rest]
    expect: [order is 1239, count(gone) is 2, Wall in pool]
    winner: player(2)
