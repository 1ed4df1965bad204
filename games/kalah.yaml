rulespec: 1
name: Kalah
credit: William Julius Champion Jr., after the traditional mancala games
about: Sow seeds round the board, and gather more of them in your store than your opponent does.
players: 2
seats: [South, North]

options:
  seeds_each: {about: Seeds in each house at the start., range: 1..6, default: 4}

board:
  pit:
    about: Each player has a row of six houses, and a store at its right-hand end.
    ring: 14

state:
  pit.seeds:
    about: Each house starts with {seeds_each} {"seed" if seeds_each is 1 else "seeds"}, and the stores are empty.
    holds: 0..12 * seeds_each
    starts: 0 if pit in stores else seeds_each

define:
  player.row: {South: pit(1)..pit(6), North: pit(8)..pit(13)}
  player.store: {South: pit(7), North: pit(14)}
  player.side: {value: player.row + player.store, seen_by: everyone}
  stores: "{p.store for p in players}"
  pit.facing: pit(14 - pit.number)
  player.total: sum(p.seeds for p in player.side)
  row_is_empty: any(all(house.seeds is 0 for house in p.row) for p in players)

rules:
  turn:
    about: >
      Take all the seeds from one of your houses, and sow them anticlockwise, one to a pit, leaving out your
      opponent's store. If the last falls in your store, you go again.
    ask: Which house do you sow from?
    pick: house in active.row where house.seeds > 0
    say: "{active} sows {house.seeds} from house {house}."
    do: |
      let here = house
      let handful = house.seeds
      house.seeds = 0
      repeat handful times:
        here = after(here, pits - active.next.store)
        here.seeds += 1
      if here is active.store:
        say "{active} goes again."
        active goes next
      else if here in active.row and here.seeds is 1 and here.facing.seeds > 0:
        capture(here)
      if row_is_empty:
        for p in players: gather(p)

  capture(house):
    about: >
      If the last seed falls in an empty house of yours, and the house facing it has seeds, put them and that last seed
      in your store.
    do: |
      say "{active} captures {house.facing.seeds} from house {house.facing}."
      active.store.seeds += house.seeds + house.facing.seeds
      house.seeds = 0
      house.facing.seeds = 0

  gather(p):
    about: When either row is empty, each player adds the seeds in their row to their store.
    do: |
      let left = p.total - p.store.seeds
      if left > 0:
        say "{p} gathers the last {left} from their row."
      p.store.seeds += left
      for house in p.row: house.seeds = 0

end:
  row_empty:
    about: Once the rows are gathered, whoever has more seeds in their store wins. Equal numbers are a draw.
    when: row_is_empty
    winner: most(p.total for p in players)
    say: South has {South.total}, and North has {North.total}.

invariants:
  no seed is lost: sum(p.seeds for p in pits) is 12 * seeds_each
  no seed leaves a store: all(s.seeds >= before(s.seeds) for s in stores)

examples:
  ending in your store gives another turn:
    play: [3]
    expect: South.store.seeds is 1
    decides: South
  ending in an empty house captures:
    play: [5, 8, 1]
    expect: [South.store.seeds is 8, pit(5).seeds is 0, pit(9).seeds is 0]
  a long handful passes over the opposing store:
    given: |
      pit(6).seeds = 12
      pit(1).seeds = 0
      pit(2).seeds = 0
    play: [6]
    expect: [North.store.seeds is 0, pit(5).seeds is 5, pit(6).seeds is 0]
  the seeds left in a row go to its store:
    given: |
      for house in South.row: house.seeds = 0
      pit(6).seeds = 1
      South.store.seeds = 23
    play: [6]
    expect: [South.store.seeds is 24, North.store.seeds is 24, pit(8).seeds is 0]
    ending: row_empty

progress: player.store.seeds

look:
  pit:
    layout: |
      .  13 12 11 10  9  8  .
      14  .  .  .  .  .  .  7
      .   1  2  3  4  5  6  .
