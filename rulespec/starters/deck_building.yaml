# A deck-building game. Whatever follows a # is a note for you, which rulespec skips.
# Indent with spaces: a line belongs to the nearest line above it that starts further left.
rulespec: 1
name: My deck-builder
about: Play your hand for coins, and buy a card for your deck. When the last Palace is bought, the most points win.
players: 2..3  # two or three

# Open this file in any spreadsheet program. A new row is a new card, and a column such as Cost is `card.cost` here.
components:
  card:
    from: deck_building.csv

# What changes during play. A bag holds cards in no order, so a draw from it is from a shuffled deck.
state:
  market: bag of cards = cards  # all the cards start here
  player.deck: {holds: bag of cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.discards: bag of cards
  played: bag of cards

# Names for things that can be seen from the position.
define:
  money:
    value: sum(card.coins for card in played)
    seen_by: everyone
  player.cards: player.deck + player.hand + player.discards
  player.score:
    value: sum(card.points for card in player.cards)
    seen_by: everyone

rules:
  setup: |  # runs once; the bar lets several lines follow
    for p in players:
      repeat 7 times: move first(market within penny) to p.deck
      p.draws(4)

  # The players take turns. `active` is the one whose turn it is.
  turn:
    about: Play your whole hand, and any cards that you draw. Buy a card, discard them all, and draw 4 more.
    do: |
      repeat until active.hand is empty:
        let shown = active.hand
        move shown to played
        shown.effect()
      shop()
      move played to active.discards
      active.draws(4)

  shop:
    ask: You have {money} to spend.
    actions:
      buy:
        pick: card in market where card.cost <= money
        do: move card to active.discards
      pass: {about: Buy nothing.}

  player.draws(number):
    about: When your deck runs out, shuffle your discards as a new one.
    do: draw up to number from player.deck to player.hand reshuffling player.discards

  # Each card has its own lines for this rule, in the column Effect.
  card.effect: {about: What its text says.}

# Tested after each turn.
end:
  sold_out:
    when: palace not in market
    winner: most(p.score for p in players)

# Who is ahead, for the bots and the reports.
progress: player.score
