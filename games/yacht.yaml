rulespec: 1
name: Yacht
credit: Traditional
about: Roll five dice up to three times, and score them in one of twelve boxes. Each box is used once.
players: 2..6

kinds:
  box: [ones, twos, threes, fours, fives, sixes, full house, four of a kind, little straight, big straight, choice, yacht]

components:
  die (dice): {copies: 5}

state:
  die.face: 1..6
  rerolls: 0..2
  player.sheet(box):
    about: Each player has a score sheet with twelve boxes, which start blank.
    holds: 0..50 or none

define:
  faces: "{d.face for d in dice}"
  pips: sum(d.face for d in dice)
  showing(face): count(d in dice where d.face is face)
  box.worth:
    about: >
      Ones to sixes score the dice that show that number. A full house, three of one number and two of another,
      scores all five dice. Four of a kind scores those four. The little straight, 1 to 5, and the big straight,
      2 to 6, score 30. Choice scores any five dice. A yacht, five of a kind, scores 50.
    value:
      ones..sixes: position(box) * showing(position(box))
      full house: pips if {showing(f) for f in faces} is {2, 3} else 0
      four of a kind: sum(4 * f for f in faces where showing(f) >= 4)
      little straight: 30 if faces is 1..5 else 0
      big straight: 30 if faces is 2..6 else 0
      choice: pips
      yacht: 50 if count(faces) is 1 else 0
  player.blanks: box in boxes where player.sheet(box) is none
  player.total: {value: sum(player.sheet(box) otherwise 0 for box in boxes), seen_by: everyone}

rules:
  turn:
    about: Roll all five dice. Then score them, or first reroll.
    do: |
      for d in dice:
        d.face = random(1..6)
      rerolls = 2
      score_or_reroll()

  score_or_reroll:
    ask: You have {d.face for d in dice}. {"Score them, or reroll?" if rerolls > 0 else "Where do you score them?"}
    actions:
      score:
        about: Write what the dice are worth in a blank box, even if that is nothing. This ends your turn.
        pick: box in active.blanks
        label: score {box.worth} for {box}
        say: "{active} scores {box.worth} for {box}."
        do: active.sheet(box) = box.worth
      reroll:
        about: Roll any of the dice again, and then choose again. You may do this twice in a turn.
        when: rerolls > 0
        pick: some in 1..5 of dice
        say: "{active} rerolls {d.face for d in some}."
        do: |
          rerolls -= 1
          for d in some:
            d.face = random(1..6)
          score_or_reroll()

end:
  sheets_full:
    about: When every box is filled, the highest total wins.
    when: all(p.blanks is empty for p in players)
    winner: most(p.total for p in players)
    say: '{"{p} has {p.total}" for p in players}.'

invariants:
  a box is filled once: >
    all(p.sheet(box) is before(p.sheet(box)) or before(p.sheet(box)) is none for p in players for box in boxes)
  nobody beats the perfect sheet: all(p.total <= 297 for p in players)

examples:
  a full house is three and two:
    play: [2, 3, 2, 3, 3]
    expect: [box("full house").worth is 13, box("four of a kind").worth is 0, twos.worth is 4, choice.worth is 13]
  a yacht is four of a kind, but no full house:
    play: [6, 6, 6, 6, 6]
    expect: [yacht.worth is 50, box("four of a kind").worth is 24, box("full house").worth is 0]
  a reroll makes a straight:
    play: [1, 2, 3, 3, 5, reroll die 3, 4, score 30 for little straight]
    expect: player(1).total is 30
    decides: chance
  after two rerolls you must score, in a blank box:
    given: |
      for box in boxes - yacht:
        active.sheet(box) = 0
    play: [1, 1, 1, 1, 2, reroll die 5, 3, reroll die 5, 4]
    offers: [score 0 for yacht]

progress: player.total

look:
  face: {shape: die}
