# A rule can call itself and go on afterwards, each time with locals of its own.
players: 2
components: {card: {name: [throne, market], copies: 2}}
board: {cell: {track: 70}}
state:
  hand: bag of cards = cards
  table: bag of cards
  coins: 0..99
  digits: 0..9999
  lit: set of cells
rules:
  turn:
    actions:
      play: {pick: card in hand, do: play(card)}
      spell: |
        digits = 0
        spell(3)
      flood: flood(cell(1))
      quit: |
        descend(2)
        coins = 50
      win: |
        coins = 99
        descend(2)
  play(card): |
    move card to table
    resolve(card)
  resolve(card): |
    depending on card.name:
      market: coins = min(coins + 1, 50)
      throne:
        if any(hand):
          active chooses other in hand
          move other to table
          repeat 2 times: resolve(other)
  spell(n): |
    if n > 0:
      active chooses digit in 1..3
      spell(n - 1)
      digits = digits * 10 + digit
  flood(here): |
    lit += here
    for there in neighbours(here) - lit: flood(there)
  descend(n): |
    if n is 0:
      if active agrees to leave:
        check endings
        end turn
    else:
      descend(n - 1)
      digits = n
examples:
  a throne plays a market twice: {play: [play throne, market], expect: coins is 2, decides: player(2)}
  a throne plays a throne twice: {play: [play throne, throne, market, market], expect: coins is 4}
  each call keeps its own pick: {play: [spell, 1, 2, 3], expect: digits is 321}
  calls that never pause can go deep: {play: [flood], expect: lit is cells}
  every caller goes on: {play: [quit, no], expect: [digits is 2, coins is 50]}
  end turn leaves every caller: {play: [quit, yes], expect: [digits is 0, coins is 0], decides: player(2)}
  the game can end inside: {play: [win, yes], expect: digits is 0, ending: rich}
end: {rich: {when: coins is 99, winner: active}}
