rulespec: 1
name: Guess
about: Each has a secret number, which a guess by the other puts to the test.
players: 2
state:
  player.code: {holds: 1..3, seen_by: player}
  player.paces: 0..9
  caught: yes or no
rules:
  setup: |
    for p in players:
      p secretly chooses n in 1..3 as "hide {n}"
      p.code = n
  turn:
    actions:
      guess:
        pick: n in 1..3
        do: caught = n is active.next.code
      pounce:
        when: active.next.code is 3 and active.paces > 0
        do: caught = yes
end:
  found: {when: caught, winner: active}
