rulespec: 1
name: A deck-builder
credit: The mechanism is that of Dominion, by Donald X. Vaccarino.
players: 2..4
components:
  card:
    name: [penny, shilling, crown, plot, farm, manor, blight, forge, hamlet, bazaar, fair, study, sawmill, ditch, mint, cellar]
    copies: {penny: 60, shilling: 40, crown: 30, plot: 14, "farm, manor": 8, otherwise: 10}
define:
  card.cost: {"penny, blight": 0, "plot, ditch, cellar": 2, "shilling, hamlet, sawmill": 3, forge: 4, crown: 6, manor: 8, otherwise: 5}
  card.coins: {"penny, bazaar": 1, "shilling, fair, sawmill": 2, "crown, mint": 3, otherwise: 0}
  card.points: {plot: 1, farm: 3, manor: 6, blight: -1, otherwise: 0}
  card.draws: {forge: 3, "study, ditch": 2, "hamlet, bazaar": 1, otherwise: 0}
  card.deeds: {"hamlet, fair": 2, "bazaar, study, cellar": 1, otherwise: 0}
  money: c in cards where c.name <= name(crown)
  deeds: c in cards where c.name >= name(forge)
  player.score: sum(c.points for c in player.deck + player.hand + player.played + player.discards)
state:
  supply: bag of cards = cards
  player.deck: {holds: bag of cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  player.played: bag of cards
  player.discards: bag of cards
  deeds_left: 0..99
  purse: 0..999
rules:
  setup: |
    for p in players:
      repeat 7 times: move first(supply within penny) to p.deck
      repeat 3 times: move first(supply within plot) to p.deck
      take(p, 5)
  take(p, n): |
    repeat n times:
      if p.deck is empty: move p.discards to p.deck
      if any(p.deck): draw 1 from p.deck to p.hand
  turn: |
    deeds_left = 1
    repeat until deeds_left is 0 or active.hand within deeds is empty: act()
    purse += sum(c.coins for c in active.hand within money)
    move active.hand within money to active.played
    shop()
    purse = 0
    deeds_left = 0
    move active.hand + active.played to active.discards
    take(active, 5)
  act:
    actions:
      play:
        pick: card in active.hand within deeds
        do: |
          move card to active.played
          deeds_left += card.deeds - 1
          purse += card.coins
          take(active, card.draws)
          if card is cellar:
            active chooses spare in 0..3 of active.hand
            move spare to active.discards
            take(active, count(spare))
      rest: deeds_left = 0
  shop:
    actions:
      buy:
        pick: card in supply where card.cost <= purse
        do: move card to active.discards
      pass: purse = 0
end:
  sold out:
    when: manor not in supply or count(n in names where card(n) not in supply) >= 3
    winner: most(p.score for p in players)
