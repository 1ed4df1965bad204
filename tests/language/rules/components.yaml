# There is a component for each combination of attributes.
players: 2
options: {extra: 1}
components:
  card: {rank: [A, 2, 10], suit: [♣, ♠], label: "{rank}{suit}"}
  token: {owner: players or none, step: [-1, +2], copies: count(players) + extra if owner is none else 1}
define:
  rank.worth: {A: 11, otherwise: number(rank)}
state: {rank_named: rank = A, found: card or none, hand: bag of cards = 2♣ + empty, pool: bag of tokens}
rules:
  turn:
    pick: [r in ranks, s in suits]
    do: |
      rank_named = r
      found = card(r, s)
      move found to hand
      move token(active, 2) to pool
invariants:
  found by its attributes: found is none or found.rank is rank_named
examples:
  copies: {expect: [count(tokens) is 10, "count(t in tokens where t.owner is none) is 6", "token(none, 5) is none"]}
  an option changes the copies: {options: {extra: 0}, expect: count(tokens) is 8}
  out of the box:
    play: ["10, ♠", "A, ♣"]
    expect: ["hand is {2♣, 10♠, A♣}", "sum(c.rank.worth for c in hand) is 23", "sum(t.step for t in pool) is 4"]
end: {never: {when: no, winner: nobody}}
