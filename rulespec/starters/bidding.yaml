# A game of sealed bids. Whatever follows a # is a note for you, which rulespec skips.
# Indent with spaces: a line belongs to the nearest line above it that starts further left.
rulespec: 1
name: My auction
about: Bid in secret for each painting. The highest bidder pays, and gets it. The best collection wins.
players: 2..4  # two to four

# Numbers that you may want to tune. `rulespec sweep` tries a range of them.
options:
  purse: {range: 1..30, default: 8}

# One painting of each worth, from 1 to 5.
components:
  painting: {worth: 1..5, label: "painting worth {worth}"}

# What changes during play. A bag holds things in no order, and a slot holds one at most.
state:
  stack: {holds: bag of paintings, starts: paintings, seen_by: nobody}
  on_sale: slot of paintings
  unsold: bag of paintings
  player.gallery: bag of paintings
  player.coins: 0..purse = purse
  player.bid: 0..purse

# Names for things that can be seen from the position. `most` gives all who tie.
define:
  highest: most(p.bid for p in players)
  player.score:
    value: sum(painting.worth for painting in player.gallery)
    seen_by: everyone

rules:
  # Each turn is one auction, for everyone. Nothing inside `together` is seen until all have chosen.
  turn:
    about: Turn up a painting, and all bid at once. If the highest bids tie, nobody pays and it is not sold.
    do: |  # the bar lets several lines follow
      draw 1 from stack to on_sale
      together for p in players:
        p chooses amount in 0..p.coins as "bid {amount}"
        p.bid = amount
      if count(highest) is 1:
        let buyer = first(highest)
        buyer.coins -= buyer.bid
        move on_sale to buyer.gallery
      else:
        move on_sale to unsold

# Tested after each turn.
end:
  all_offered:
    when: stack is empty
    winner: most(p.score, then the most p.coins for p in players)

# `rulespec check` plays these draws and choices, and tells you if the result is not what you expect.
examples:
  only the highest bidder pays:
    play: [painting worth 4, bid 3, bid 2]
    expect: [player(1).score is 4, player(1).coins is 5, player(2).coins is 8]

# Who is ahead, for the bots and the reports.
progress: player.score
