rulespec: 1
name: Hearts
credit: Traditional
about: Avoid taking hearts and the queen of spades in tricks, or else take them all. The fewest points win.
players: 4
seats: [North, East, South, West]

options:
  deals: {about: How many deals are played., range: 1..16, default: 1}

components:
  card:
    about: A standard deck, with aces high. Each heart is 1 point, and the queen of spades is 13.
    suit: [♣, ♦, ♠, ♥]
    rank: [2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K, A]
    label: "{rank}{suit}"

state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.played: slot of cards
  player.taken: bag of cards
  player.score: 0..26 * deals
  leader: player = North
  deals_played: 0..deals

define:
  card.points: 13 if card is Q♠ else 1 if card.suit is ♥ else 0
  penalties: c in cards where c.points > 0
  player.points: sum(c.points for c in player.taken)
  shooter: p in players where p.points is 26
  gone: "{p.taken for p in players}"
  led: leader.played.suit
  seats_on(deal): {0: 1, 1: 3, 2: 2, 3: 0}
  leads: >
    2♣ if gone is empty
    else active.hand if any(gone within penalties)
    else (c in active.hand where c.suit is not ♥) otherwise active.hand
  discards: (active.hand - penalties if gone is empty else {}) otherwise active.hand
  follows: (c in active.hand where c.suit is led) otherwise discards

rules:
  round:
    about: Deal 13 cards each, pass three, and play 13 tricks. Whoever holds the 2♣ leads the first.
    do: |
      for p in players:
        draw 13 from deck to p.hand
      pass_cards(seats_on(deals_played mod 4))
      leader = 2♣.player
      repeat 13 times:
        trick()
      score_deal()

  pass_cards(distance):
    about: >
      All at once, pass three cards face down: to the left in the first deal, then to the right, then across.
      In every fourth deal, nobody passes.
    do: |
      if distance > 0:
        together for p in players:
          p secretly chooses gift in 3 of p.hand as "pass {gift}"
          move gift to after(p, distance).hand
          say "{p} passes {gift} to {after(p, distance)}."

  trick:
    about: Everyone plays a card. The highest of the suit that was led takes the trick, and leads the next.
    do: |
      for p in players from leader:
        p takes a turn
      leader = first(most(p.played.rank for p in players where p.played.suit is led))
      say "{leader} takes the trick."
      move {p.played for p in players} to leader.taken

  turn:
    about: >
      Follow suit if you can. The first trick starts with the 2♣, and takes no points unless you hold nothing else.
      You may not lead a heart until points have been taken, unless you hold nothing else.
    ask: Which card do you play?
    pick: card in (leads if active is leader else follows)
    say: "{active} plays {card}."
    do: move card to active.played

  score_deal:
    about: Score the points in your tricks. If you took all 26, you shoot the moon, and everyone else scores 26 instead.
    do: |
      if any(shooter): say "{shooter} shoots the moon!"
      for p in players:
        p.score += 26 - p.points if any(shooter) else p.points
      move cards to deck
      deals_played += 1

end:
  last_deal:
    about: After the last deal, the fewest points win.
    when: deals_played is deals
    winner: least(p.score for p in players)
    say: The points are {"{p} {p.score}" for p in players}.

invariants:
  a deal is worth 26 points, or 78 with the moon: sum(p.score for p in players) mod 26 is 0
  everyone has played as often: count({count(p.hand + p.played) for p in players}) is 1

examples:
  the 2♣ leads, and the first trick takes no points:
    given: |
      move {2♣, 3♣} to North.hand
      move {4♦, Q♠} to East.hand
      move {2♥, 3♥} to South.hand
      move {A♦, 5♣} to West.hand
      trick()
    play: [2♣]
    offers: [4♦]
  hearts may not be led until points have been taken:
    given: |
      move {3♣, 4♦, 5♦, 6♦} to North.taken
      move {4♣, 2♥} to North.hand
      move {5♣, 3♥} to East.hand
      move {6♣, 4♥} to South.hand
      move {7♣, 5♥} to West.hand
      trick()
    offers: [4♣]
  shooting the moon gives everyone else 26:
    given: |
      move penalties to East.taken
      score_deal()
    expect: [East.score is 0, North.score is 26]

progress: -player.score - player.points
