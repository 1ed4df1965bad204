rulespec: 1
name: Goofspiel
credit: A game by Merrill Flood
about: >
  Prizes worth 1 to {cards} are turned up one at a time. Everyone bids for each with a card, all at once, and each
  card can be bid only once. The most points win.
players: 2..4

options:
  cards: {about: "How many prizes there are, and how many bids each player has.", range: 2..13, default: 13}

components:
  prize:
    about: One prize of each worth from 1 to {cards}.
    worth: 1..cards

state:
  deck: {holds: bag of prizes, starts: prizes, seen_by: nobody}
  stake: slot of prizes
  discards: bag of prizes
  player.winnings: bag of prizes
  player.hand:
    about: The bids that this player has left. Every bid is shown, so they are no secret.
    holds: set of 1..cards
    starts: 1..cards
  player.bid: 0..cards

define:
  player.score: {value: sum(prize.worth for prize in player.winnings), seen_by: everyone}
  top_bidders: most(p.bid for p in players)
  leaders: most(p.score for p in players)

rules:
  turn:
    about: >
      Turn up a prize. Everyone picks a bid in secret, and then all are shown.
      The highest bid takes the prize. If it is tied, the prize is discarded.
    do: |
      draw 1 from deck to stake
      together for p in players:
        p chooses bid in p.hand as "bid {bid}"
        p.hand -= bid
        p.bid = bid
      if count(top_bidders) is 1:
        say "{top_bidders} takes the prize of {stake}."
        move stake to first(top_bidders).winnings
      else:
        say "The highest bid is tied, so the prize is discarded."
        move stake to discards
      for p in players:
        p.bid = 0

end:
  most_points:
    about: After the last prize, the player with the most points wins.
    when: deck is empty and count(leaders) is 1
    winner: leaders
  tie:
    about: Players who tie for the most points draw.
    when: deck is empty
    draw: leaders

invariants:
  there is a bid for every prize: all(count(p.hand) is count(deck) + count(stake) for p in players)

examples:
  the higher bid takes the prize:
    play: [7, bid 3, bid 9]
    expect: [player(2).score is 7, 3 not in player(1).hand]
  a tie discards it:
    play: [13, bid 13, bid 13]
    expect: count(discards) is 1
  equal points are a draw:
    options: {cards: 2}
    play: [1, bid 1, bid 1, 2, bid 2, bid 2]
    ending: tie

progress: player.score

look:
  bid: {shape: hidden}
