# Each hole is a change to a bundled game: a piece of its text, and what takes its place. `breaks` is the property
# that `check` must call broken. It shows with the fewest players in the plain game, unless `players` or `variant` says.

# We (I) Must Succeed!
no floor at Start:
  game: we_must_succeed
  change: {"max(Start, active.height + piece.steps)": active.height + piece.steps}
  breaks: never below Start
a climb may pass End by one:
  game: we_must_succeed
  change: {"if target > End else": "if target > End + 1 else"}
  breaks: never past End
a helper can be asked twice:
  game: we_must_succeed
  change: {"above where helper.asked is 0": above}
  breaks: nobody is asked for rope twice in a turn
anybody may step down, even from Start:
  game: we_must_succeed
  change: {"for rescuer in above": "for rescuer in others"}
  breaks: never below Start
a fall with nobody below:
  game: we_must_succeed
  change: {" if any(below) else Start": ""}
  breaks: no rule breaks down
no base camp once every piece is used:
  game: we_must_succeed
  change: {"may_camp and any(face_down)": "may_camp and any(face_down) and any(face_up)"}
  breaks: someone always has a choice
base camp forgets the positive pieces:
  game: we_must_succeed
  change: {"move face_down to face_up": "move (p in face_down where p.steps < 0) to face_up"}
  breaks: the game can always end
a rescue on the last square of the long game goes up:
  game: we_must_succeed
  change: {"rescuer.height -= 1": "rescuer.height += 1 if rescuer.height is 18 and active.height is 17 else -1"}
  variant: long
  players: 3
  breaks: only the winner is on End
five climbers on five neighbouring squares:
  game: we_must_succeed
  change:
    "active.height = max(p.height for p in below)": >-
      active.height = -1 if {p.height for p in players} is 5..9 else max(p.height for p in below)
  players: 5
  breaks: never below Start

# Cascades
the discards never come back:
  game: cascades
  change: {"if deck is empty and reshuffle": "if deck is empty and not reshuffle"}
  breaks: no rule breaks down
an empty hand is never refilled:
  game: cascades
  change: {"if active.hand is empty:": "if active.hand is empty and deck is empty:"}
  breaks: someone always has a choice
the reshuffle loses a card:
  game: cascades
  change:
    "  discards: bag of cards": "  discards: bag of cards\n  floor: bag of cards"
    "move discards to deck": "move last(discards) to floor\n        move discards to deck"
  breaks: each card is in exactly one place
a push ignores who holds the camp:
  game: cascades
  change: {"neighbours(climber.space) where has_room(space, climber)": "neighbours(climber.space) where count(space.camp) < 3"}
  breaks: no space holds both teams
a camp is judged by its bottom climber:
  game: cascades
  change: {"space.camp.top.size > climber.size": "any(c.size > climber.size for c in space.camp)"}
  breaks: each camp gets smaller toward its top
sabotage with nobody to push:
  game: cascades
  change: {"any(active.jacks) and can push()": "any(active.jacks)"}
  breaks: someone always has a choice
a climber at home sets out again when the teams are level on two:
  game: cascades
  change:
    "move climber to active.home": |-
      move climber to active.home
                if count(active.home) is 2 and count(active.next.home) is 2 and hindrance.rank is A:
                  move first(active.next.home) to active.next.ground
  breaks: no climber that is home ever leaves
the hindrance stays on the table:
  game: cascades
  change: {"move hindrance to discards": "move (c in hindrance where c is not card(7, ♠)) to discards"}
  breaks: no rule breaks down

# The other games
no draw in tic-tac-toe:
  game: tic_tac_toe
  change: {"when: free is empty": "when: free is empty and has_line(X.marks, 3)"}
  breaks: someone always has a choice
an opposing mark can be written over:
  game: tic_tac_toe
  change: {"pick: square in free": "pick: square in squares - active.marks"}
  breaks: the players take turns
no draw in Connect Four:
  game: connect_four
  change: {"when: free is empty": "when: free is empty and has_line(Red.discs, 4)"}
  breaks: someone always has a choice
a disc can hang in the top corner:
  game: connect_four
  change: {"step(cell, down) not in free": "step(cell, down) not in free or (cell is g6 and count(free) < 6)"}
  breaks: no disc hangs in the air
a score has no room for the last roll:
  game: pig
  change: {"player.score: 0..goal + 5": "player.score: 0..goal + 4"}
  breaks: no rule breaks down
sixty at stake and a 1 costs a banked point:
  game: pig
  change: {"at_stake = 0\n          else:": "active.score -= 1 if at_stake >= 60 and active.score > 30 else 0\n            at_stake = 0\n          else:"}
  players: 6
  breaks: banked points are safe
a ladder ends on a snake:
  game: snakes_and_ladders
  change: {"71: 91": "71: 93"}
  breaks: nobody rests on a snake or a ladder
a snake leads to itself for ever:
  game: snakes_and_ladders
  change: {"active.pawn = landing.leads_to": "active.pawn = landing.leads_to\n      repeat until active.pawn is not 78:\n        say \"Hiss.\""}
  breaks: no rule breaks down
a roll past the end is not caught:
  game: snakes_and_ladders
  change: {"if landing is none:": "if landing is none and active.pawn is not 99:"}
  breaks: no rule breaks down
a pawn on 99 can never finish:
  game: snakes_and_ladders
  change: {"if landing is none:": "if landing is none or active.pawn is 99:"}
  breaks: the game can always end
no pass in the first twenty moves of Reversi:
  game: reversi
  change: {"when: otherwise": "when: active.openings is empty and count(free) < 40"}
  breaks: someone always has a choice
a side with no pawns plays on:
  game: breakthrough
  change: {"when: active.next.pawns is empty": "when: active.pawns is empty"}
  breaks: someone always has a choice
only Red can win at Hex:
  game: hex
  change: {"any(active.chain within edge(active.way))": "any(active.chain within edge(up)) and active is Red"}
  breaks: someone always has a choice
a hand of nothing but hearts cannot lead:
  game: hearts
  change: {"(c in active.hand where c.suit is not ♥) otherwise active.hand": "(c in active.hand where c.suit is not ♥)"}
  breaks: someone always has a choice
shooting the moon costs 25:
  game: hearts
  change: {"p.score += 26 - p.points": "p.score += max(0, 25 - p.points)"}
  breaks: a deal is worth 26 points, or 78 with the moon
a tied prize stays on the table:
  game: goofspiel
  change: {"move stake to discards": "say \"It stays.\""}
  breaks: no rule breaks down
no rule for a tie among three:
  game: goofspiel
  change: {"when: deck is empty\n": "when: deck is empty and count(leaders) is 2\n"}
  players: 4
  breaks: no rule breaks down
a card is left over with five players:
  game: cheat
  change: {"(52 + count(players) - p.seat) / count(players)": "52 / count(players) + (1 if p.seat is 1 and count(players) is 3 else 0) + (1 if p.seat <= 4 and count(players) is 6 else 0)"}
  players: 5
  breaks: no card is left undealt
the wolves need too large a majority:
  game: werewolf
  change: {"when: count(wolves within living) >= count(living - wolves)": "when: count(wolves within living) > count(living - wolves) + 1"}
  breaks: someone always has a choice
a queen has no answer to a bet:
  game: kuhn_poker
  change: {"when: active.next.stake is 2": "when: active.next.stake is 2 and active.hand.rank is not Q"}
  breaks: someone always has a choice
