# Where a word could mean two things, it means the one of the kind that is needed.
players: 1
components:
  piece: {role: [king, pawn]}
state:
  king: piece = piece(pawn)
  tray: bag of pieces
  move: 0..1
  up: yes or no
rules:
  turn:
    when: not up
    do: |
      move pawn to tray
      move += 1
      up = yes
end:
  done: {when: up, winner: active}
examples:
  the file's own name comes before a component: {expect: [piece(pawn) is king, king.role is pawn]}
  but not before a value of another kind: {expect: first(pieces).role is king}
  the language's words are free to use: {play: [turn], expect: [move is 1, pawn.place is tray], ending: done}
