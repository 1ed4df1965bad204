rulespec: 1
name: Snakes and ladders
credit: Traditional, from India; the board is that of Milton Bradley's Chutes and Ladders
about: Roll a die and race to square 100. Ladders take you up, and snakes take you down.
players: 1..4

board:
  square:
    about: A track of 100 squares. Everyone starts off the board, at 0.
    track: 0..100

state:
  player.pawn: square = 0

define:
  square.leads_to:
    about: There are nine ladders and ten snakes.
    seen_by: everyone
    value: {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
            16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
            otherwise: square}

rules:
  turn:
    about: >
      Roll a die and move that far. Climb a ladder if you land at its foot, and slide down a snake if you land on its
      head. If the roll would take you past 100, stay put.
    ask: Roll the die.
    label: roll
    say: "{active} rolls."
    do: |
      let landing = step(active.pawn, forward, random(1..6))
      if landing is none:
        say "That is too far. {active} stays on {active.pawn}."
        stop
      active.pawn = landing.leads_to
      if active.pawn > landing:
        say "{active} lands on {landing}, and climbs a ladder to {active.pawn}."
      else if active.pawn < landing:
        say "{active} lands on {landing}, and slides down a snake to {active.pawn}."
      else:
        say "{active} moves to {landing}."

end:
  home:
    about: The first to reach square 100 wins.
    when: active.pawn is 100
    winner: active

invariants:
  nobody rests on a snake or a ladder: all(p.pawn.leads_to is p.pawn for p in players)

examples:
  a ladder goes up:
    play: [roll, 4]
    expect: active.pawn is 14
  a snake goes down:
    play: [roll, 4, roll, 2]
    expect: active.pawn is 6
  too high a roll stays put:
    given: active.pawn = 97
    play: [roll, 4]
    expect: active.pawn is 97
  the ladder from 80 wins:
    given: active.pawn = 77
    play: [roll, 3]
    ending: home

progress: player.pawn.number
