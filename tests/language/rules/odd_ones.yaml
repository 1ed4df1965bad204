# `plus` adds things that are no combination of the attributes.
players: 1
options: {jokers: 2}
components:
  card: {pips: 1..2, plus: {joker: jokers, wild draw four: 1}}
  tile: {colour: [red, blue], plus: {blank: 2}}
  coin: {plus: [1, 2]}
state: {deck: bag of cards = cards, tile.turned: yes or no, n: 0..2}
rules:
  turn:
    pick: c in deck
    do: |
      n = c.pips
      for t in blank: t.turned = not t.turned
variants:
  plain: {components: {card: {plus: {joker: 0}}}}
  more: {components: {coin: {copies: 2}, card: {copies: 2}}}
examples:
  they come last, with no attributes:
    expect: [count(cards) is 5, last(cards) is "wild draw four", last(tiles).colour is none, count(blank) is 2]
    offers: [1, 2, joker, wild draw four]
  attributes do not find them: {play: [joker], expect: [n is 0, card(0) is none, card(n) is none, card(n + 1) is not none]}
  a name with no copies stands for none: {options: {jokers: 0}, expect: [joker is none, joker not in cards, count(cards) is 3]}
  a variant changes them: {variants: [plain], offers: [1, 2]}
  copies are of the others only: {variants: [more], expect: count(cards) is 7}
  an attribute can have that name: {expect: coin(2).plus is 2}
end: {never: {when: no, winner: nobody}}
