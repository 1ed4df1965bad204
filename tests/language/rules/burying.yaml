# What is put under a shuffled pile is drawn last, in order.
players: 1
components:
  card: {pips: 1..4, copies: {4: 2, otherwise: 1}}
state:
  deck: pile of cards = cards
  hand: bag of cards
  other: pile of cards
  marked: set of 1..4
  beneath: 0..4
rules:
  setup: shuffle deck
  turn:
    actions:
      mix: shuffle deck
      take: draw up to 1 from deck to hand
      bury: {pick: c in hand + deck, do: move c under deck}
      return: {pick: c in hand, do: move c to deck}
      shift: move other under deck
      exchange: swap deck with other
      spill: swap deck with hand
      look:
        pick: c in deck
        do: |
          marked = {d.pips for d in c.above}
          beneath = 0 if c.under is none else c.under.pips
examples:
  a buried card is not drawn by chance: {play: [bury 1, take], offers: [2, 3, 4], expect: deck.top is none}
  it is above those buried later, and below all others:
    play: [bury 1, bury 2, take, 3, return 3, look 1]
    expect: ["marked is {3, 4}", beneath is 2, card(3).under is none, deck.top is card(3)]
  the buried come up in order when the rest are gone:
    play: [bury 2, bury 1, take, 3, take, 4, take, 4, take]
    expect: [card(2) in hand, deck.top is card(1)]
    decides: active
  a shuffle mixes them in: {play: [bury 1, mix, take], offers: [1, 2, 3, 4]}
  a swap of piles keeps them buried: {play: [bury 1, exchange, exchange, take], offers: [2, 3, 4]}
  a bag forgets them: {play: [bury 1, spill, spill, take], offers: [1, 2, 3, 4]}
end: {never: {when: no, winner: nobody}}
