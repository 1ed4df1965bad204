rulespec: 1
name: Reversi
credit: Claimed by both Lewis Waterman and John W. Mollett; played here from the fixed opening of Othello
about: Trap lines of opposing discs between your own, and turn them over. Whoever has more discs at the end wins.
players: 2
seats: [Black, White]

board:
  square:
    grid: {column: 8, row: 8}

state:
  square.disc:
    about: The game starts with four discs in the centre, each colour on one diagonal.
    holds: player or none
    starts: Black if square in {d5, e4} else White if square in {d4, e5} else none

define:
  free: s in squares where s.disc is none
  player.discs: s in squares where s.disc is player
  player.score: {value: count(player.discs), seen_by: everyone}
  # The free squares that lie just beyond a line of opposing discs, looking from one of your own.
  player.openings: free within {step(slide(player.discs, way, player.next.discs), way) for way in directions}

rules:
  turn:
    ask: Where do you place a disc?
    actions:
      place:
        about: >
          Place a disc so that a straight line of opposing discs lies between it and another of yours.
          Turn over every line that it traps.
        pick: square in active.openings
        label: "{square}"
        say: "{active} places a disc on {square}."
        do: |
          square.disc = active
          for way in directions:
            let line = slide(square, way, active.next.discs)
            if any(step(line, way) within active.discs):
              for s in line:
                s.disc = active
      pass:
        about: You pass only if you cannot place a disc.
        when: otherwise
        say: "{active} cannot place a disc, and passes."

end:
  no_moves:
    about: When neither player can place a disc, the one with more discs wins. Equal numbers are a draw.
    when: all(p.openings is empty for p in players)
    winner: most(p.score for p in players)
    say: Black has {Black.score} discs, and White has {White.score}.

invariants:
  no disc leaves the board: free in before(free)
  a move adds at most one disc: count(before(free) - free) <= 1

examples:
  Black has four ways to open:
    offers: [d3, c4, f5, e6]
  a trapped disc is turned over:
    play: [d3]
    expect: [d4.disc is Black, Black.score is 4, White.score is 1]
  the shortest game takes nine moves:
    play: [e6, f4, e3, f6, g5, d6, e7, f5, c5]
    winner: Black

progress: player.score

look:
  Black: {symbol: ●, colour: black}
  White: {symbol: ○, colour: white}
