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
    about: If yes, you may keep your skill card after an attempt.
    default: no
  reshuffle:
    about: If no, the discards never come back.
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
    about: The mountain has {lanes} lanes, each {12 / lanes} rows deep. Red enters at the first row, and Blue at the last.
    grid: {lane: lanes, row: 12 / lanes}

components:
  card:
    about: A standard deck without kings. A jack or queen is worth 10, an ace {ace}, and any other card its number.
    rank: [A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q]
    suit: [♣, ♦, ♥, ♠]
    label: "{rank}{suit}"
  climber:
    about: Each team has one climber of each size.
    owner: players
    size: sizes
  pyramid:
    about: The terrain is one pyramid of each size in each team's colour, and two of each size in a neutral colour.
    owner: players or none
    size: sizes
    copies: {none: 2, otherwise: 1}

define:
  rank.worth: {A: ace, J: 10, Q: 10, otherwise: number(rank)}
  size.slope: {pawn: 0, drone: -1, queen: -2}
  player.forward: {Red: up, Blue: down}
  player.team: c in climbers where c.owner is player
  player.jacks: c in player.hand where c.rank is J
  player.queens: c in player.hand where c.rank is Q

  # On the mountain, and not pinned under another climber.
  climber.is_free: climber.space is not none and climber.space.camp.top is climber
  climber.ahead: >
    edge(climber.owner.forward.opposite) if climber in climber.owner.ground
    else step(climber.space, climber.owner.forward) if climber.is_free
    else {}
  climber.beside: step(climber.space, {left, right}) if climber.is_free else {}
  has_room(space, climber): >
    space.camp is empty or (space.camp.top.owner is climber.owner and space.camp.top.size > climber.size)

  space.bonus: space.terrain.size.slope + (1 if space.terrain.owner is active else 0)
  far_ground_bonus: 1
  margin: active.skill.rank.worth - hindrance.rank.worth
  lanes_of(player): "{s.lane for s in spaces where s.terrain is not empty and s.terrain.owner is player}"

state:
  space.terrain: slot of pyramids
  space.camp:
    about: The climbers on a space. A climber may join only a larger one of its own team, and pins it.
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
    about: Whenever a card is needed and the deck is empty, the discards are shuffled into a new deck.
    do: |
      if deck is empty and reshuffle:
        move discards to deck
        say "The discards are shuffled into a new deck."
      draw 1 from deck to place

  act:
    ask: What will you do this turn?
    actions:
      attempt:
        about: Turn up a card as the hindrance, and move one climber if your skill allows. Then change your skill card.
        say: "{active} makes an attempt, with {active.skill} as skill."
        do: |
          draw_card(hindrance)
          climb()
          move hindrance to discards
          renew_skill()
      miracle:
        about: Discard a queen, and swap two spaces that each have at most one climber.
        when: any(active.queens)
        say: "{active} discards {first(active.queens)} to work a miracle."
        do: |
          move first(active.queens) to discards
          swap_spaces()
      sabotage:
        about: Discard a jack, and push an opposing climber to a neighbouring space.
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
        about: A step forward needs a total above the hindrance.
        pick:
          - climber in active.team
          - space in climber.ahead where has_room(space, climber) and margin + space.bonus > 0
        label: advance {climber.size} to {space}
        say: "{climber} advances to {space}."
        do: move climber to space.camp
      traverse:
        about: A step to the side needs at least a tie.
        pick:
          - climber in active.team
          - space in climber.beside where has_room(space, climber) and margin + space.bonus >= 0
        label: traverse {climber.size} to {space}
        say: "{climber} traverses to {space}."
        do: move climber to space.camp
      descend:
        about: A step forward from the farthest row brings a climber home.
        when: margin + far_ground_bonus > 0
        pick: climber in active.team where climber.is_free and climber.space in edge(active.forward)
        label: descend {climber.size}
        say: "{climber} comes down on the far side."
        do: move climber to active.home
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
        when: keep_skill
        say: "{active} keeps {active.skill} as skill."

  swap_spaces:
    ask: Which two spaces change places?
    pick: pair in 2 of (s in spaces where count(s.camp) <= 1)
    label: swap {pair}
    say: "{pair} change places."
    do: |
      swap first(pair).terrain with last(pair).terrain
      swap first(pair).camp with last(pair).camp

  push:
    ask: Push which climber, and where?
    pick:
      - climber in active.next.team where climber.is_free
      - space in neighbours(climber.space) where has_room(space, climber)
    label: push {climber.size} to {space}
    say: "{climber} is pushed to {space}."
    do: move climber to space.camp

end:
  all_home:
    about: Bring all three of your climbers down on the far side to win.
    when: count(active.home) is 3
    winner: active
    say: "{active}'s whole team is across."

invariants:
  each card is in exactly one place: >
    count(deck) + count(discards) + count(hindrance) + sum(count(p.hand) + count(p.skill) for p in players) is 48
  each climber is in exactly one place: >
    sum(count(s.camp) for s in spaces) + sum(count(p.ground) + count(p.home) for p in players) is 6
  no space holds both teams: all(c.owner is c.under.owner for c in climbers where c.under is not none)
  each camp gets smaller toward its top: all(c.size < c.under.size for c in climbers where c.under is not none)
  the terrain is always the same 12 pyramids: supply + {s.terrain for s in spaces} is pyramids
  no climber that is home ever leaves: all(before(p.home) in p.home for p in players)

progress: >
  sum(12 / lanes + 1 if c in player.home
      else 0 if c in player.ground
      else c.space.row if player is Red
      else 12 / lanes + 1 - c.space.row
      for c in player.team)

look:
  Red: {colour: red}
  Blue: {colour: blue}
