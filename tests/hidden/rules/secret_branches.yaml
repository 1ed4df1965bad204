# The next decision looks the same on both arms of a secret branch, and so must the view.
players: 2
state:
  player.bluffing: {holds: yes or no, seen_by: player}
  pot: {holds: 0..9, seen_by: nobody}
rules:
  turn: |
    active.bluffing = active agrees to bluff
    let stake = 1
    if active.bluffing:
      stake = 2
      answer(5)
      active.next chooses n in 1..2
    else:
      answer(0)
      active.next chooses n in 1..2
    active.next chooses m in 1..2
    pot = stake
  answer(loss):
    by: active.next
    actions:
      call: pot += min(loss, 9 - pot)
      fold:
end: {never: {when: no, winner: nobody}}
