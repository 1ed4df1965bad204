# What is put on a shuffled pile lies above the shuffled part.
players: 1
components:
  card: {pips: 1..3}
state: {deck: pile of cards = cards, hand: bag of cards}
rules:
  turn:
    actions:
      mix: shuffle deck
      take: {pick: n in 0..count(deck), do: draw n from deck to hand}
      return: {pick: c in hand, do: move c to deck}
examples:
  in order, a draw is no chance: {play: [take 2], expect: "hand is {card(2), card(3)}"}
  shuffled, it is: {play: [mix, take 1], decides: chance, offers: [1, 2, 3], expect: deck.top is none}
  the top first, and then chance: {play: [mix, take 1, 2, return 2, take 2], offers: [1, 3], expect: card(2) in hand}
end: {never: {when: no, winner: nobody}}
