# Each subset is one choice, and later picks can depend on it.
players: 1
state: {pool: set of 1..4 = 1..4, most: 0..5 = 2, last: 0..9}
rules:
  turn:
    actions:
      pair: {pick: [two in 2 of pool where sum(n for n in two) is 5, one in two], do: last = one}
      upto: {pick: some in 0..most of pool within (1..3), when: most is not 2, do: pool -= some}
      allow: {pick: "n in {1, 5} - most", do: most = n}
examples:
  with a condition: {offers: ["pair 1 and 4, 1", "pair 1 and 4, 4", "pair 2 and 3, 2", "pair 2 and 3, 3", allow 1, allow 5]}
  the empty set counts: {play: [allow 5, upto 1 and 2], offers: [upto nothing, upto 3, allow 1]}
  sizes come from the state: {play: [allow 1, upto 1, "pair 2 and 3, 3"], expect: last is 3, offers: ["pair 2 and 3, 2", "pair 2 and 3, 3", upto nothing, upto 2, upto 3, allow 5]}
end: {never: {when: no, winner: nobody}}
