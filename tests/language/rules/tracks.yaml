# A track ends, a ring goes round, and a graph has only links.
players: 1
board:
  rung: {track: -1..3}
  hour: {ring: 5}
  town: {graph: {A: [B], B: [C, D], C: [D], Isle: []}}
state: {height: rung = 0, time: hour = 1, here: town = A}
rules:
  turn:
    actions:
      climb: {pick: n in -2..2, do: "height = step(height, forward, n) otherwise height"}
      wait: {pick: "n in {-6, 4}", do: "time = step(time, forward, n)"}
      drive: {pick: t in neighbours(here), do: here = t}
invariants:
  a ring has no edge: step(time, forward) is after(time, 1) and step(time, backward) is after(time, -1)
  a slide goes round once: slide(time, forward, hours - time) is hours - time
  a line can cross the join: has_line(time + neighbours(time), 3) and count(neighbours(time)) is 2
  a flood can too: spread(time, hours - after(time, 1)) is hours - after(time, 1)
  an island: Isle not in spread(here, towns) and distance(here, Isle) is count(towns)
examples:
  the end of the track: {play: [climb 2, climb 2], expect: [height is 2, "edge(forward, rungs) is {rung(3)}"]}
  below zero: {play: [climb -1], expect: [height.number is -1, "distance(height, rung(3)) is 4"]}
  round the ring: {play: [wait -6], expect: [time is 5, "distance(time, hour(1)) is 1", "edge(forward, hours) is empty"]}
  links go both ways: {play: [drive B, drive D], expect: ["neighbours(here) is {B, C}", "distance(here, A) is 2"]}
end: {never: {when: no, winner: nobody}}
