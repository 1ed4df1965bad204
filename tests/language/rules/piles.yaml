# A pile keeps its order through every kind of move.
players: 1
components:
  disc: {name: [a, b, c, d]}
state:
  left: pile of discs = discs
  right: pile of discs
  tray: bag of discs
rules:
  turn:
    actions:
      carry: {pick: x in left, do: move x + x.above to right}
      pull: {pick: x in discs, do: move x to left}
      tuck: {pick: some in 1..2 of left, do: move some under right}
      deal: {when: count(left) >= 2, do: draw 2 from left to right}
      tip: move right to tray
      exchange: swap left with right
      nothing: move none to left
invariants:
  all are somewhere: count(left) + count(right) + count(tray) is 4
  heights differ: count({count(x.above) for x in left}) is count(left)
  the top has nothing above: left is empty or left.top.above is empty
  under and above agree: all(x.under is none or x.under.above is x.above + x for x in discs)
  a bag has no order: all(x.under is none and x.above is empty and x.place is tray for x in tray)
examples:
  the last starts on top: {expect: [left.top is d, a.under is none, right.top is none]}
  carrying keeps the order: {play: [carry d, carry b], expect: [right.top is c, c.under is b, b.under is d]}
  dealing reverses it: {play: [deal], expect: [right.top is c, c.under is d, left.top is b]}
  pulling closes the gap: {play: [pull b], expect: [left.top is b, b.under is d, c.under is a]}
  order is the pile's, not the kind's: {play: [pull a, carry d], expect: [right.top is a, a.under is d]}
  tucking keeps the order: {play: [carry d, pull a, tuck a and b], expect: [d.under is a, a.under is b, b.under is none]}
  swapping keeps both orders: {play: [deal, exchange], expect: [left.top is c, right.top is b, b.under is a]}
end: {never: {when: no, winner: nobody}}
