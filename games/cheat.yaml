rulespec: 1
name: Cheat
credit: Traditional; also known as I Doubt It
about: >
  Get rid of your cards by laying them face down, and claiming that they are of the rank that is due.
  You may lie, but anyone may challenge you.
players: 3..6

components:
  card:
    about: A standard deck.
    rank: [A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K]
    suit: [♣, ♦, ♥, ♠]
    label: "{rank}{suit}"

state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.hand: {holds: bag of cards, seen_by: player}
  laid:
    about: The cards just laid, which can still be challenged.
    holds: bag of cards
    seen_by: active
  heap: {holds: bag of cards, seen_by: nobody}
  due:
    about: The rank to be claimed. It starts with aces, and goes up by one each turn, from kings round to aces.
    holds: rank = A

rules:
  setup:
    about: Deal out all the cards. Some players may get one more than others.
    do: |
      for p in players:
        draw (52 + count(players) - p.seat) / count(players) from deck to p.hand

  turn:
    about: Lay one to four cards face down, and claim that they are all of the rank that is due.
    ask: The rank due is {due}. Which cards do you lay?
    pick: some in 1..4 of active.hand
    label: lay {some}
    say: "{active} lays {some} face down, and calls {count(some)} × {due}."
    do: |
      move some to laid
      challenges()
      move laid to heap
      due = after(due, 1)

  challenges:
    about: >
      In turn, each other player may challenge the claim. The first who does turns the cards up.
      If the claim was a lie, the liar takes the whole heap. If it was true, the challenger does.
    do: |
      for p in others:
        if p agrees to "challenge {active}":
          show "The cards are {laid}." to everyone
          if all(c.rank is due for c in laid):
            take_heap(p)
          else:
            take_heap(active)
          stop

  take_heap(loser): |
    say "{loser} takes the heap."
    move laid + heap to loser.hand

end:
  out_of_cards:
    about: You win if your hand is empty at the end of your turn.
    when: active.hand is empty
    winner: active
    say: "{active} is out of cards."

invariants:
  no card is left undealt: deck is empty
  only the player in turn can be out of cards: all(any(p.hand) for p in others)

examples:
  a liar who is caught takes the heap:
    given: |
      move {2♣, 3♣} to player(1).hand
      move 4♣ to player(2).hand
      move 5♣ to player(3).hand
      move deck to heap
    play: [lay 2♣, no, yes]
    expect: [count(player(1).hand) is 50, heap is empty, due is 2]
    decides: player(2)
  a wrong challenger takes it, and the last card wins:
    given: |
      move A♣ to player(1).hand
      move 4♣ to player(2).hand
      move 5♣ to player(3).hand
      move deck to heap
    play: [lay A♣, yes]
    expect: count(player(2).hand) is 51
    winner: player(1)
  a lie that nobody challenges stands:
    given: |
      move {2♣, 3♣} to player(1).hand
      move 4♣ to player(2).hand
      move deck to player(3).hand
    play: [lay 2♣ and 3♣, no, no]
    winner: player(1)

progress: 52 - count(player.hand)
