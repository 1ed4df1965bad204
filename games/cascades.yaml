rulespec: 1
name: Cascades
credit: A game by Gregory Lattanzio
about: >
  Two teams of three climbers cross a mountain of pyramids from opposite sides.
  The first to bring all three down to the ground on the far side wins.
players: 2
seats: [Red, Blue]

options:
  lanes:
    about: Lanes across the mountain. It always has 12 spaces.
    choices: [3, 4]
    default: 3
  ace:
    about: What an ace is worth.
    range: 1..11
    default: 1
  keep_skill:
    about: You may keep your skill card after an attempt.
    default: no
  reshuffle:
    about: Whenever a card is needed and the deck is empty, the discards are shuffled into a new deck.
    default: yes

variants:
  wide:
    about: Four lanes, three rows deep.
    options: {lanes: 4}
  aces_high:
    about: An ace is worth 11.
    options: {ace: 11}
  steady:
    about: You may keep your skill card.
    options: {keep_skill: yes}

kinds:
  size: [pawn, drone, queen]

board:
  space:
    about: The mountain has {lanes} lanes, each {depth} rows deep. Red enters at the first row, and Blue at the last.
    grid: {lane: lanes, row: depth}

components:
  card:
    about: A standard deck without kings. A jack or queen is worth 10, an ace {ace}, and any other card its number.
    rank: [A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q]
    suit: [♣, ♦, ♥, ♠]
    label: "{rank}{suit}"
  climber:
    about: Each team has a pawn (small), a drone (medium) and a queen (large). They begin on the ground.
    owner: players
    size: sizes
  pyramid:
    about: The terrain is one pyramid of each size in each team's colour, and two of each size in a neutral colour.
    owner: players or none
    size: sizes
    copies: {none: 2, otherwise: 1}

define:
  depth: 12 / lanes
  rank.worth: {A: ace, J: 10, Q: 10, otherwise: number(rank)}
  size.slope: {pawn: 0, drone: -1, queen: -2}
  player.forward: {Red: up, Blue: down}
  player.team: c in climbers where c.owner is player
  player.jacks: c in player.hand where c.rank is J
  player.queens: c in player.hand where c.rank is Q

  # On the mountain, and not pinned under another climber.
  climber.is_free: climber.space is not none and climber.space.camp.top is climber
  # From the ground, the whole of the nearest row is ahead.
  climber.ahead: >
    edge(climber.owner.forward.opposite) if climber in climber.owner.ground
    else step(climber.space, climber.owner.forward) if climber.is_free
    else {}
  climber.beside: step(climber.space, {left, right}) if climber.is_free else {}
  # A climber may enter an empty space, or one whose top climber is a larger one of its own team.
  has_room(space, climber): >
    space.camp is empty or (space.camp.top.owner is climber.owner and space.camp.top.size > climber.size)

  space.bonus: space.terrain.size.slope + (1 if space.terrain.owner is active else 0)
  far_ground_bonus: 1
  # How far the skill card beats the hindrance, before any bonus.
  margin: active.skill.rank.worth - hindrance.rank.worth
  # The lanes that already have a pyramid of this player's colour.
  lanes_of(player): "{s.lane for s in spaces where s.terrain is not empty and s.terrain.owner is player}"

state:
  space.terrain: slot of pyramids
  space.camp:
    about: >
      The climbers on a space. A climber may enter an empty space, or one whose top climber is a larger one of its own
      team. A climber with another on top is pinned, and cannot move.
    holds: pile of climbers
  supply: bag of pyramids = pyramids
  player.ground: bag of climbers = player.team
  player.home: bag of climbers
  player.skill: slot of cards
  player.hand: {holds: bag of cards, seen_by: player}
  hindrance: slot of cards
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  discards: bag of cards

rules:
  setup:
    about: >
      Red places first, and moves first.
      Take turns to place your three terrain pyramids, no two in one lane. The neutral pyramids fill the rest at random.
      Deal five cards each. Both players pick a skill card in secret, and then show it.
    do: |
      repeat 3 times:
        for p in players:
          place_terrain(p)
      for s in spaces where s.terrain is empty:
        draw 1 from supply to s.terrain
      for p in players:
        draw 5 from deck to p.hand
      together for p in players:
        p chooses skill_card in p.hand as "lay {skill_card}"
        move skill_card to p.skill

  place_terrain(player):
    about: Put one of your pyramids on an empty space, in a lane that has none of your colour yet.
    by: player
    ask: Place one of your terrain pyramids.
    pick:
      - pyramid in supply where pyramid.owner is player
      - space in spaces where space.terrain is empty and space.lane not in lanes_of(player)
    label: place {pyramid.size} on {space}
    say: "{player} places a {pyramid.size} on {space}."
    do: move pyramid to space.terrain

  turn:
    about: If your hand is empty, draw four cards. Then make an attempt, work a miracle, or sabotage.
    do: |
      if active.hand is empty:
        repeat 4 times:
          draw_card(active.hand)
      act()

  draw_card(place):
    about: Draw the top card of the deck.
    do: |
      if deck is empty and reshuffle:
        move discards to deck
        say "The discards are shuffled into a new deck."
      draw 1 from deck to place

  act:
    ask: What will you do this turn?
    actions:
      attempt:
        about: >
          Turn up a card as the hindrance, and move one climber if your skill allows.
          Then discard the hindrance, and change your skill card.
        say: "{active} makes an attempt, with {active.skill} as skill."
        do: |
          draw_card(hindrance)
          climb()
          move hindrance to discards
          renew_skill()
      miracle:
        about: Discard a queen, and swap two spaces that each have at most one climber. Your skill card stays.
        when: any(active.queens)
        say: "{active} discards {first(active.queens)} to work a miracle."
        do: |
          move first(active.queens) to discards
          swap_spaces()
      sabotage:
        about: Discard a jack, and push an opposing climber to a neighbouring space. Your skill card stays.
        when: any(active.jacks) and can push()
        say: "{active} discards {first(active.jacks)} to sabotage."
        do: |
          move first(active.jacks) to discards
          push()

  climb:
    about: >
      Your total is your skill card plus the bonus of the destination: 0 for a pawn, -1 for a drone, -2 for a queen,
      and +1 more in your own colour. The far ground gives +{far_ground_bonus}.
    ask: Your skill is {active.skill.rank.worth} against a hindrance of {hindrance.rank.worth}. Who moves?
    actions:
      advance:
        about: A step forward needs a total above the hindrance. From the ground, step onto any space of your nearest row.
        pick:
          - climber in active.team
          - space in climber.ahead where has_room(space, climber) and margin + space.bonus > 0
        label: advance {climber.size} to {space}
        say: "{climber} advances to {space}."
        do: move climber to space.camp
      traverse:
        about: A step to the side, on the mountain, needs at least a tie. There is no step back or diagonal.
        pick:
          - climber in active.team
          - space in climber.beside where has_room(space, climber) and margin + space.bonus >= 0
        label: traverse {climber.size} to {space}
        say: "{climber} traverses to {space}."
        do: move climber to space.camp
      descend:
        about: A step forward from the farthest row brings a climber home, and out of play.
        when: margin + far_ground_bonus > 0
        pick: climber in active.team where climber.is_free and climber.space in edge(active.forward)
        label: descend {climber.size}
        say: "{climber} comes down on the far side."
        do: |
          move climber to active.home
          check endings
      stay:
        about: You may always stay.
        say: "{active} stays put."

  renew_skill:
    ask: Choose your next skill card.
    actions:
      lay:
        about: After every attempt, discard your skill card and lay a new one from your hand.
        pick: card in active.hand
        say: "{active} lays {card} as skill."
        do: |
          move active.skill to discards
          move card to active.skill
      keep:
        about: Or keep the skill card that you have.
        when: keep_skill
        say: "{active} keeps {active.skill} as skill."

  swap_spaces:
    about: Any two spaces with at most one climber each change places, terrain and climber together.
    ask: Which two spaces change places?
    pick: pair in 2 of (s in spaces where count(s.camp) <= 1)
    label: swap {pair}
    say: "{pair} change places."
    do: |
      swap first(pair).terrain with last(pair).terrain
      swap first(pair).camp with last(pair).camp

  push:
    about: >
      Push forward, back or to the side, but never off the mountain. The climber must not be pinned, and may join only
      a larger one of its own team.
    ask: Push which climber, and where?
    pick:
      - climber in active.next.team where climber.is_free
      - space in neighbours(climber.space) where has_room(space, climber)
    label: push {climber.size} to {space}
    say: "{climber} is pushed to {space}."
    do: move climber to space.camp

end:
  all_home:
    about: Bring all three of your climbers down on the far side, and you win at once.
    when: active.home is active.team
    winner: active
    say: "{active}'s whole team is across."

invariants:
  each card is in exactly one place: >
    count(deck) + count(discards) + count(hindrance) + sum(count(p.hand) + count(p.skill) for p in players)
    is count(cards)
  each climber is in exactly one place: >
    sum(count(s.camp) for s in spaces) + sum(count(p.ground) + count(p.home) for p in players) is count(climbers)
  no space holds both teams: all(c.owner is c.under.owner for c in climbers where c.under is not none)
  each camp gets smaller toward its top: all(c.size < c.under.size for c in climbers where c.under is not none)
  the terrain is always the same 12 pyramids: >
    {s.terrain for s in spaces} is (pyramids if Red.skill is not none else pyramids - supply)
  no climber that is home ever leaves: all(before(p.home) in p.home for p in players)

progress: >
  sum(depth + 1 if c in player.home
      else 0 if c in player.ground
      else c.space.row if player is Red
      else depth + 1 - c.space.row
      for c in player.team)

look:
  Red: {colour: red}
  Blue: {colour: blue}
  space: {shape: mountain}
  pyramid: {shape: pyramid}
  climber: {shape: pyramid}
  ground: {side: near}
  home: {side: far}

# Each example is a position (`given`), some choices (`play`), and what must follow. Red is to move.
# The first line of each position lays out this mountain, where space(2, 1) is b1:
#
#        a           b            c
#   4    drone       queen        queen
#   3    pawn        pawn         drone
#   2    Blue pawn   Blue drone   Blue queen
#   1    Red pawn    Red drone    Red queen
examples:
  a step forward needs more than a tie, and each space has its own bonus:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move 5♠ to Red.skill
      move 2♠ to Red.hand
      move {climber(Red, drone), climber(Red, queen)} to Red.home
    play: [attempt, 5♥]
    offers: [advance pawn to a1, stay]

  a step to the side needs only a tie:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move 5♠ to Red.skill
      move 2♠ to Red.hand
      move {climber(Red, drone), climber(Red, queen)} to Red.home
      move climber(Red, pawn) to space(2, 3).camp
    play: [attempt, 5♥]
    offers: [traverse pawn to a3, stay]

  a climber joins only a larger one of its own team, and pins it:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move 10♠ to Red.skill
      move 2♠ to Red.hand
      move climber(Red, queen) to space(1, 1).camp
      move climber(Red, pawn) to space(1, 1).camp
      move climber(Blue, queen) to space(2, 1).camp
    play: [attempt, 2♥]
    offers: [advance pawn to a2, advance drone to c1, stay]

  the far ground gives +1, and the third climber home wins at once:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move 5♠ to Red.skill
      move 2♠ to Red.hand
      move Red.team to Red.home
      move climber(Red, pawn) to space(1, 4).camp
    play: [attempt, 5♥, descend pawn]
    ending: all_home
    winner: Red

  a miracle swaps terrain and climber together, and the skill card stays:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move 5♠ to Red.skill
      move Q♠ to Red.hand
      move climber(Red, pawn) to space(1, 1).camp
    play: [miracle, swap a1 and c4]
    expect:
      - climber(Red, pawn).space is space(3, 4)
      - space(3, 4).terrain is pyramid(Red, pawn)
      - Red.skill is 5♠

  sabotage pushes neither a pinned climber nor off the mountain:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move J♠ to Red.hand
      move climber(Blue, queen) to space(1, 4).camp
      move climber(Blue, drone) to space(1, 4).camp
    play: [sabotage]
    offers: [push drone to b4, push drone to a3]

  an empty hand draws four cards:
    options: {lanes: 3}
    given: |
      for s in spaces: move first(supply) to s.terrain
    play: [2♣, 3♣, 4♣, 5♣]
    decides: Red
    expect: count(Red.hand) is 4

  the discards become the deck when a card is needed:
    options: {reshuffle: yes}
    given: |
      for s in spaces: move first(supply) to s.terrain
      move cards to Red.hand
      move {3♠, 4♠} to discards
    play: [attempt]
    decides: chance
    offers: [3♠, 4♠]
