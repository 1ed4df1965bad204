# A card that comes into sight must not show that it was also the secret pick.
players: 2
components: {card: {pips: 1..3}}
state:
  table: bag of cards = cards
  player.hand: {holds: bag of cards, seen_by: player}
rules:
  turn: |
    active secretly chooses favourite in cards
    say "{active} bets on {favourite}, worth {favourite.pips}."
    move cards to active.hand
    move cards to table
end: {never: {when: no, winner: nobody}}
