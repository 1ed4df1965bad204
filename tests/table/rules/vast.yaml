rulespec: 1
name: Vast
about: One decision with over 300,000 choices.
players: 1
components:
  card: {rank: 1..13, suit: [♣, ♦, ♥, ♠], label: "{rank}{suit}"}
state:
  hand: bag of cards = cards
  laid: bag of cards
  claim: 0..2
rules:
  turn:
    actions:
      lay:
        pick: [some in 1..4 of hand, number in 1..2]
        label: lay {some} as {number}
        do: |
          move some to laid
          claim = number
      wait: claim = 0
end:
  laid_some: {when: any(laid), winner: active}
