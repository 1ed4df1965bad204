# A loop goes through what its set held when it began.
players: 3
board:
  cell: {grid: {column: 2, row: 2}}
state: {digits: 0..99999, cell.lit: yes or no, some: set of players = players}
rules:
  turn: |
    digits = 0
    loop()
    active chooses n in {0} as "go on"
  note(n): digits = digits * 10 + n
  loop:
    actions:
      wait:
      seats: |
        for p in players:
          note(p.seat)
      from last: |
        for p in players from player(3) where p.seat is not 1:
          note(p.seat)
      shrinking: |
        for p in some:
          some = empty
          note(p.seat)
      nested: |
        for a in 1..3:
          for b in a + 1..3:
            note(a + b)
      times: |
        let n = 3
        repeat n times:
          n -= 1
          note(n + 1)
        repeat 0 times: note(9)
      until: |
        repeat until digits > 100: note(7)
        repeat until yes: note(9)
      early: |
        for n in 1..5:
          if n is 3: stop
          note(n)
      light: |
        for c in cells where not c.lit:
          c.lit = count(x in cells where x.lit) < 2
      ways: |
        for way in orthogonal:
          if step(a1, way) is not none:
            digits = digits * 10 + position(way)
examples:
  from the active player: {play: [wait, go on, seats], expect: digits is 231}
  from another: {play: [from last], expect: digits is 32}
  a changing set: {play: [shrinking], expect: digits is 123}
  nested: {play: [nested], expect: digits is 345}
  a count is fixed at the start: {play: [times], expect: digits is 321}
  a test comes first: {play: [until], expect: digits is 777}
  stop leaves the rule: {play: [early], expect: digits is 12, offers: [go on]}
  each round sees the last: {play: [light], expect: "(c in cells where c.lit) is {a1, b1}"}
  directions go clockwise: {play: [ways], expect: digits is 13}
end: {never: {when: no, winner: nobody}}
