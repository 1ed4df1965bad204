rulespec: 1
name: Crazy Eights
credit: Traditional
about: Match the top card by suit or rank, and be the first to empty your hand. Eights are wild.
players: 2..5

options:
  free_draw: {about: You may draw even if you could play., default: no}

components:
  card:
    about: A standard deck.
    suit: [♣, ♦, ♥, ♠]
    rank: [A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K]
    label: "{rank}{suit}"

state:
  stock: {holds: bag of cards, starts: cards, seen_by: nobody}
  discards: pile of cards
  player.hand: {holds: bag of cards, seen_by: player}
  suit_due: suit = ♣
  passes: 0..count(players)

define:
  hand_size: 7 if count(players) is 2 else 5
  player.playable: c in player.hand where c.suit is suit_due or c.rank in {8, discards.top.rank}
  rank.penalty: {A: 1, "J, Q, K": 10, otherwise: number(rank)}

rules:
  setup:
    about: Deal {hand_size} cards each. Turn up a card that is not an eight, to start the discards.
    do: |
      for p in players:
        draw hand_size from stock to p.hand
      move random(c in stock where c.rank is not 8) to discards
      suit_due = discards.top.suit

  turn:
    ask: Play a {suit_due}{", another {discards.top.rank}" if discards.top.rank is not 8 else ""} or an eight.
    actions:
      play:
        about: Play a card of the suit that is due, or of the same rank as the top card, or any eight.
        pick: card in active.playable
        say: "{active} plays {card}."
        do: lay(card)
      draw:
        about: '{"Draw" if free_draw else "If you cannot play, draw"} a card from the stock, and choose again.'
        when: any(stock) and (free_draw or active.playable is empty)
        say: "{active} goes to the stock."
        do: |
          draw 1 from stock to active.hand
          turn()
      pass:
        about: Pass only if you cannot play and the stock is empty.
        when: otherwise
        say: "{active} passes."
        do: passes += 1

  lay(card):
    about: The suit of the card that you play is due next. After an eight, you call any suit.
    do: |
      move card to discards
      passes = 0
      suit_due = card.suit
      if card.rank is 8 and any(active.hand):
        active chooses suit in suits as "call {suit}"
        suit_due = suit

end:
  out:
    about: The first to play their last card wins.
    when: active.hand is empty
    winner: active
    say: "{active} is out of cards."
  blocked:
    about: >
      If everyone passes in a row, the lowest hand wins. An ace counts 1, a picture card 10, and any other
      its number.
    when: passes is count(players)
    winner: least(sum(c.rank.penalty for c in p.hand) for p in players)
    say: Nobody can play.

variants:
  action_cards:
    about: A two makes the next player draw two cards, a queen skips them, and an ace reverses the order of play.
    state:
      way: -1..1 = 1
    rules:
      turn:
        actions:
          play:
            about: >
              Play a card of the suit that is due, or of the same rank as the top card, or any eight.
              A two makes the next player draw two cards, a queen skips them, and an ace reverses the order of play.
            pick: card in active.playable
            say: "{active} plays {card}."
            do: |
              lay(card)
              depending on card.rank:
                A: way = -way
                2: draw min(2, count(stock)) from stock to after(active, way).hand
              after(active, 2 * way if card.rank is Q else way) goes next
          pass:
            about: Pass only if you cannot play and the stock is empty.
            when: otherwise
            say: "{active} passes."
            do: |
              passes += 1
              after(active, way) goes next

invariants:
  only an eight changes the suit: discards.top.rank is 8 or discards.top.suit is suit_due
  nobody passes while there is a stock: passes is 0 or stock is empty

examples:
  a card matches by suit or by rank, or is an eight:
    given: |
      move 5♣ to discards
      move {K♣, 5♦, 8♥, 2♠} to active.hand
    offers: [play K♣, play 5♦, play 8♥]
  an eight calls a suit:
    given: |
      move 5♣ to discards
      move {8♥, 2♠} to active.hand
      move {3♦, 3♥} to active.next.hand
    play: [play 8♥, call ♦]
    offers: [play 3♦]
  you draw until you can play:
    given: |
      move 5♣ to discards
      move 2♠ to active.hand
    play: [draw, 3♠, draw, 9♣]
    offers: [play 9♣]
  a blocked game goes to the lowest hand:
    given: |
      move K♠ to active.hand
      move {A♠, 2♠} to active.next.hand
      move stock - 5♣ to discards
      move 5♣ to discards
    play: [pass, pass]
    winner: player(2)
  an ace reverses, a two draws and a queen skips:
    players: 4
    variants: action_cards
    given: |
      move 5♣ to discards
      move {A♣, 3♠} to player(1).hand
      move {2♣, 4♠} to player(4).hand
      move Q♣ to player(3).hand
    play: [play A♣, play 2♣, 5♠, 6♠, play Q♣]
    decides: player(1)

progress: -count(player.hand)

look:
  passes: {shape: hidden}
