# Who sees a square depends on what lies there, and a label names what is hidden.
players: 2
board: {cell: {track: 4}}
components: {piece: {owner: players, rank: [spy, bomb]}}
state:
  player.reserve: {holds: bag of pieces, starts: p in pieces where p.owner is player, seen_by: player}
  cell.spot: {holds: slot of pieces, seen_by: everyone if cell.spot is none else cell.spot.owner}
rules:
  turn:
    actions:
      place:
        pick: [piece in active.reserve, cell in cells where cell.spot is none]
        say: "{active} puts {piece} on {cell}."
        do: move piece to cell.spot
      point:
        when: otherwise
        pick: n in 1..4
        label: "{n}: {cell(n).spot.rank if cell(n).spot is not none else spy}"
end: {never: {when: no, winner: nobody}}
