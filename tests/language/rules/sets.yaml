# Sets of things, and the functions that search them.
players: 1
kinds:
  size: [small, medium, large, "extra large"]
  piece: [pawn, large]
define:
  size.weight: {small: 1, "medium, large": 5, otherwise: 2}
  heavier(a, b): a.weight > b.weight
state: {held: set of sizes, mark: size = small}
rules:
  turn:
    actions:
      take: {pick: some in 0..4 of sizes, do: held = some}
      mark: {pick: s in held otherwise small..medium, do: mark = s}
invariants:
  all and any: all(s.weight > 1 for s in held) is (not any(s.weight <= 1 for s in held))
  pairs: any(heavier(a, b) for a in held for b in held) is (count({s.weight for s in held}) > 1)
  subset: (held in small..large) is ("extra large" not in held)
  ends: (first(held) is none) is (held is empty) and (held is empty or first(held) <= last(held))
  going round: after(mark, 4) is mark and after(after(mark, -1), 1) is mark
  the next member: after(mark, held) is (first(s in held where s > mark) otherwise first(held))
  highest thing: held is empty or max(s for s in held) is last(held)
  none is no member: first(held within empty) not in sizes
examples:
  nothing held:
    expect: ["most(s.weight for s in held) is empty", "sum(s.weight for s in held) is 0", "all(no for s in held)"]
  a tie:
    play: ["take small, medium and large", mark large]
    expect: ["most(s.weight for s in held) is {medium, large}", position(mark) is 3, "max(mark, medium) is size(large)"]
  two kinds share a value: {expect: [position(piece(large)) is 2, position(size(large)) is 3]}
end: {never: {when: no, winner: nobody}}
