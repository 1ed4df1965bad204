# Every decision in a `together` rests on the position at its start, and on the player's own changes.
players: 2
components: {card: {pips: 1..4}}
state:
  pot: 0..9
  seen: 0..99
  deck: pile of cards = cards
  player.hand: bag of cards
rules:
  turn:
    actions:
      pay: |
        pot = 0
        let paid = 0
        together for p in players:
          p chooses first in 1..2
          pot += first
          paid += first
          p chooses second in {pot, 5 + paid}
        seen = paid
      deal: |
        move cards to deck
        together for p in players:
          draw 2 from deck to p.hand
          p chooses card in p.hand
          move card to deck
      more: |
        pot = 0
        together for p in players:
          raise(p)
      open: |
        pot = 0
        together for p in players:
          p chooses first in 1..2
          reveal choices
          pot += first
          p chooses second in {pot}
  raise(p): |
    if pot < 2 and p agrees to raise:
      pot += 1
      raise(p)
invariants:
  a card is in one place: count(deck) + sum(count(p.hand) for p in players) is 4
examples:
  a player builds on their own change: {play: [pay, 2], decides: player(1), offers: [2, 7]}
  but not on another's: {play: [pay, 2, 7, 1], decides: player(2), offers: [1, 6]}
  all changes count in the end: {play: [pay, 2, 7, 1, 1], expect: [pot is 3, seen is 3]}
  no card is drawn twice: {play: [deal, 4], decides: player(2), offers: [1, 2]}
  what follows the last decision waits:
    play: [deal, 4, 1]
    expect: [first(player(1).hand) is card(3), first(player(2).hand) is card(2), deck.top is card(1)]
  a rule can ask again and again: {play: [more, yes, yes, yes, no], expect: pot is 3}
  after the reveal, play is open and in seat order: {play: [open, 2, 1, 2], decides: player(2), offers: [3]}
end: {never: {when: no, winner: nobody}}
