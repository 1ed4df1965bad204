# Neither a reshuffle of hidden discards nor what lies under the deck shows in a draw.
players: 2
components: {card: {pips: 1..5}}
state:
  deck: {holds: pile of cards, starts: cards, seen_by: nobody}
  discards: {holds: bag of cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
rules:
  setup: shuffle deck
  turn:
    actions:
      take: draw up to 2 from deck to active.hand reshuffling discards
      discard: {pick: c in active.hand, do: move c to discards}
      bury: {pick: c in active.hand, do: move c under deck}
end: {never: {when: no, winner: nobody}}
