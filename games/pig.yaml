rulespec: 1
name: Pig
credit: Traditional; described by John Scarne in 1945
about: Roll a die as often as you dare. A 1 loses all that you rolled this turn. The first to bank {goal} points wins.
players: 2..6

options:
  goal: {about: The score that wins., range: 1..1000, default: 100}

state:
  player.score: 0..goal + 5
  at_stake:
    about: The points rolled in this turn, and not yet banked.
    holds: 0..goal + 5

rules:
  turn:
    ask: You have {at_stake} at stake. Roll, or hold?
    actions:
      roll:
        about: A 1 loses the points at stake and ends your turn. Any other number adds to them, and you choose again.
        when: active.score + at_stake < goal
        say: "{active} rolls."
        do: |
          let die = random(1..6)
          if die is 1:
            say "{active} loses the {at_stake} at stake."
            at_stake = 0
          else:
            at_stake += die
            turn()
      hold:
        about: Bank the points at stake, and end your turn. You must hold once they are enough to win.
        say: "{active} holds, and banks {at_stake}."
        do: |
          active.score += at_stake
          at_stake = 0

end:
  goal_reached:
    about: The first to bank {goal} points wins.
    when: active.score >= goal
    winner: active
    say: "{active} has {active.score} points."

invariants:
  banked points are safe: all(p.score >= before(p.score) for p in players)

examples:
  holding banks the rolls:
    play: [roll, 5, roll, 3, hold]
    expect: [player(1).score is 8, at_stake is 0]
    decides: player(2)
  a 1 loses them:
    play: [roll, 6, roll, 1]
    expect: [player(1).score is 0, at_stake is 0]
    decides: player(2)
  with enough to win, you hold:
    options: {goal: 10}
    play: [roll, 6, roll, 4]
    offers: [hold]

progress: player.score + (at_stake if player is active else 0)
