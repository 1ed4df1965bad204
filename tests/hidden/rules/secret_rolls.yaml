# Rolls and answers that end up in hidden state, directly or by way of a branch.
players: 2
state:
  player.traitor: {holds: yes or no, seen_by: player}
  player.luck: {holds: 0..9, seen_by: player}
rules:
  turn:
    secret: no
    actions:
      stored: active.traitor = chance(1 in 2)
      branched: |
        if chance(1 in 2):
          active.traitor = not active.traitor
      added: |
        if active.luck > 6:
          active.luck = 0
        active.luck += random(1..3)
      answered: |
        if active agrees to defect:
          active.traitor = yes
      copied: |
        let roll = random(1..3)
        let double = 2 * roll
        active.luck = double
        say "{active} has {double}, from {roll}."
end: {never: {when: no, winner: nobody}}
