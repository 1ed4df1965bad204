# A draw refills its source only when it needs a card, and `up to` takes what there is.
players: 1
components:
  card: {pips: 1..4}
state: {deck: pile of cards = cards, hand: bag of cards, discards: pile of cards, reshuffling: 0..1}
rules:
  turn:
    actions:
      take: {pick: n in -1..5, do: draw up to n from deck to hand}
      cycle: {pick: n in 1..5, do: draw up to n from deck to hand reshuffling discards}
      insist: {when: any(deck + discards), do: draw 1 + reshuffling from deck to hand reshuffling discards}
      discard: move hand to discards
examples:
  up to stops at the last card: {play: [take 5], expect: hand is cards, decides: active}
  fewer than none is none: {play: [take -1], expect: hand is empty}
  taking the last card does not reshuffle: {play: [take 2, discard, cycle 2], expect: deck is empty, decides: active}
  the deck is used up first, and the rest lose their order:
    play: [take 2, discard, cycle 3]
    expect: ["hand is {card(1), card(2)}", discards is empty]
    decides: chance
    offers: [3, 4]
  both can run out: {play: [take 1, discard, cycle 5, 4], expect: hand is cards, decides: active}
  a plain draw reshuffles too: {play: [take 4, discard, insist], offers: [1, 2, 3, 4]}
end: {never: {when: no, winner: nobody}}
