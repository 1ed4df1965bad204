# A card game whose cards are rows of a spreadsheet. Whatever follows a # is a note for you, which rulespec skips.
# Indent with spaces: a line belongs to the nearest line above it that starts further left.
rulespec: 1
name: My card game
about: Build cards from your hand, or sell them for coins. When the deck runs out, the most points win.
players: 2..4  # two to four

# Open this file in any spreadsheet program. A new row is a new card, and a column such as Cost is `card.cost` here.
components:
  card:
    from: cards.csv

# What changes during play. A bag holds cards in no order, so a draw from it is from a shuffled deck.
state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  discards: bag of cards
  player.hand: {holds: bag of cards, seen_by: player}
  player.town: bag of cards
  player.coins: 0 or more = 2  # each starts with 2

# A name for something that can be seen from the position.
define:
  player.score:
    value: sum(card.points for card in player.town)
    seen_by: everyone

rules:
  setup: |  # runs once; the bar lets several lines follow
    for p in players:
      draw 3 from deck to p.hand

  # The players take turns. `active` is the one whose turn it is.
  turn: |
    draw 1 from deck to active.hand
    use_a_card()

  use_a_card:
    actions:
      build:
        about: Pay a card's cost, put it in your town, and do what it says.
        pick: card in active.hand where card.cost <= active.coins
        do: |
          active.coins -= card.cost
          move card to active.town
          card.effect()
      sell:
        about: Discard a card for 2 coins.
        pick: card in active.hand
        do: |
          move card to discards
          active.coins += 2

  # Each card has its own lines for this rule, in the column Effect.
  card.effect: {about: What its text says.}

# Tested after each turn.
end:
  deck_gone:
    when: deck is empty
    winner: most(p.score for p in players)

# Who is ahead, for the bots and the reports.
progress: player.score
