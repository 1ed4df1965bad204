# A name stands for any of its copies, unless they have state of their own.
players: 2
kinds: {space: 1..3}
components:
  card: {name: [spy, thief], copies: 2}
  tile: {name: [road, town]}
  event: [flood, fire]
  pawn: {owner: players, copies: 2}
define:
  card.cost: {spy: 1, otherwise: 5}
  event.harm: {flood: 2, fire: 3}
state:
  deck: bag of cards = cards
  hand: bag of cards
  pawn.at: space = 1
  player.debt(player): 0..9 = 0 if other is player else other.seat
  paid: 0..9
rules:
  turn:
    actions:
      take:
        pick: c in deck
        do: |
          move c to hand
          depending on c:
            spy: paid = 1
            otherwise: paid = 5
      return:
        when: spy in hand
        do: move first(hand within spy) to deck
      push:
        pick: p in pawns where p.owner is active
        do: p.at = after(p.at, 1)
end: {never: {when: no, winner: nobody}}
invariants:
  by label: all((c is spy) is (c.name is spy) and (c in {spy}) is (c.cost is 1) for c in cards)
  by attributes: all(c is card(c.name) for c in cards) and all((card(n) in hand) is any(c.name is n for c in hand) for n in names)
  taken away: hand - spy is hand within thief
examples:
  the second copy counts too: {given: 'move last(deck within spy) to hand', expect: [spy in hand, thief not in hand]}
  and has the same name: {play: [take spy, take spy], expect: paid is 1}
  and is the one that moves: {given: 'move last(deck within spy) to hand', play: [return], expect: hand is empty}
  pawns are numbered: {play: [push Player 1's pawn 2], expect: "last({p.at for p in pawns}) is space(2)"}
  each has its own names: {expect: [count(names) is 2, "first(tile_names) is road", tile(town).name is town]}
  a plain list: {expect: sum(e.harm for e in events) is 5}
  a pair of one kind: {expect: [player(1).debt(player(2)) is 2, player(2).debt(player(2)) is 0]}
