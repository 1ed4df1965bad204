# Each fault points at its line.
players: 1
components: {card: {pips: 1..3}}
state:
  deck: pile of cards = cards
  spot: slot of cards
  pair: {holds: bag of cards, limit: 2}
  n: 0..2
rules:
  setup: shuffle deck
  turn:
    actions:
      slot: move cards to spot  # fault: full
      limit: move cards to pair  # fault: full
      exchange: swap deck with pair  # fault: full
      take: draw 1 from pair to deck  # fault: draw-from-nothing
      refill: draw 1 from pair to deck reshuffling spot  # fault: draw-from-nothing
      count: n = 1 - n
      break: n = 2 * n
invariants:
  small: n < 2 or before(n) is 0  # fault: invariant
end: {never: {when: no, winner: nobody}}
