# How many cards go where is secret if the counts are.
players: 2
components: {card: {pips: 1..4}}
state:
  deck: {holds: pile of cards, starts: cards, seen_by: nobody, count_seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player, count_seen_by: nobody}
rules:
  turn: |
    move active.hand to deck
    active secretly chooses n in 1..2
    draw n from deck to active.hand
    active chooses some in 1..2 of active.hand as "return {some}, {count(some)} in all"
    move some to deck
end: {never: {when: no, winner: nobody}}
