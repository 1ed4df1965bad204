# `count(Food in PLACE)` counts those with that value or that name. No rule here names a column.
players: 1
components:
  card:
    Noodle Cart: {copies: 3, type: Food, tags: [Hot, Cheap]}
    Tea House: {type: Food, tags: [Hot]}
    Potter: {copies: 2, type: Craft, tags: [Cheap]}
state:
  stalls: bag of cards = cards - Tea_House
define:
  has(sort): count(sort in stalls)
rules:
  turn: {pick: card in cards - stalls, do: move card to stalls}
examples:
  by a value: {expect: [count(Food in stalls) is 3, count(craft in stalls) is 2, has(Craft) is 2]}
  by one of a set: {expect: [count(Hot in stalls) is 3, count(Cheap in stalls) is 5]}
  by name: {expect: [count(Potter in stalls) is 2, 'count("Noodle Cart" in stalls) is 3', not any(tea_house in stalls)]}
  it follows play: {play: [Tea House], expect: [count(Food in stalls) is 4, any(tea_house in stalls)]}
  a new name goes through all: {expect: [count(c in stalls) is 5, count(stall in stalls) is 5]}
end: {full: {when: count(Food in stalls) is 4, winner: active}}
