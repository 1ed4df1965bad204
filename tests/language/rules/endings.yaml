# Endings are tested after a turn and on request, never in setup; the first one wins.
players: 3
seats: [Ann, Bob, Cy]
state: {n: 0..9}
rules:
  setup: |
    n = 1
    check endings
    Bob goes next
  turn:
    actions:
      pass through: |
        n = 2
        n = 0
      stop midway: |
        n = 2
        check endings
        n = 0
      set: {pick: k in 1..3, do: n = k}
end:
  one: {when: n is 1, winner: active}
  two: {when: n is 2, winner: Ann, draw: others}
  more: {when: n >= 1, draw: everyone}
examples:
  not in setup: {decides: Bob}
  not in the middle of a turn: {play: [pass through], decides: Cy}
  unless asked: {play: [stop midway], ending: two, winner: Ann}
  the first that holds: {play: [pass through, set 1], ending: one, winner: Cy}
  a draw has no winner: {play: [set 3], ending: more, winner: nobody}
