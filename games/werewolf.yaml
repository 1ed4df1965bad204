rulespec: 1
name: Werewolf
credit: Dimitry Davidoff's Mafia, in Andrew Plotkin's werewolf setting
about: >
  Werewolves hide among the villagers, and kill one of them each night. Each day, the village votes to banish a suspect.
  A team wins together, the dead included.
players: 5..10

components:
  card:
    about: One seer, one werewolf (two with seven or more players), and villagers for the rest.
    role: [villager, seer, werewolf]
    copies: {werewolf: pack_size, seer: 1, villager: count(players) - pack_size - 1}

state:
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  player.card:
    about: Your card is secret until you die. Werewolves know each other.
    holds: slot of cards
    seen_by: everyone if not player.alive else wolves if player in wolves else player
  player.alive: yes or no = yes
  player.vote: player or none

define:
  pack_size: 2 if count(players) >= 7 else 1
  living: p in players where p.alive
  wolves: p in players where p.card is not none and p.card.role is werewolf
  seers: p in living where p.card.role is seer
  accused: most(count(voter in living where voter.vote is p) for p in living)

rules:
  setup:
    about: Deal everyone a card, face down.
    do: |
      for p in players:
        draw 1 from deck to p.card

  turn:
    about: A night, and then a day.
    do: |
      night()
      check endings
      day()

  night:
    about: >
      The seer learns whether one player is a werewolf. Then the werewolves pick a victim.
      If there are two, the one in the earlier seat speaks for both.
    do: |
      say "Night falls."
      privately among seers:
        for s in seers:
          s chooses suspect in living - s as "look at {suspect}"
          if suspect in wolves:
            show "{suspect} is a werewolf." to s
          else:
            show "{suspect} is not a werewolf." to s
      privately among wolves:
        first(wolves within living) chooses victim in living - wolves as "kill {victim}"
        victim.alive = no
        show "Day breaks. {victim}, a {victim.card}, has been killed." to everyone

  day:
    about: Everyone alive votes at once. The player with the most votes is banished. After a tie, nobody is.
    do: |
      together for p in living:
        p chooses suspect in living - p as "vote for {suspect}"
        p.vote = suspect
      if count(accused) is 1:
        let outcast = first(accused)
        outcast.alive = no
        say "The village banishes {outcast}, a {outcast.card}."
      else:
        say "The vote is tied, so nobody is banished."
      for p in players:
        p.vote = none

end:
  village_wins:
    about: The villagers and the seer win when no werewolf is left.
    when: wolves within living is empty
    winner: players - wolves
    say: The last werewolf is gone.
  wolves_win:
    about: The werewolves win when they are as many as all the others.
    when: count(wolves within living) >= count(living - wolves)
    winner: wolves
    say: The werewolves overrun the village.

invariants:
  the dead stay dead: living in before(living)
  everyone has a role: deck is empty

examples:
  the village banishes the werewolf:
    play: [werewolf, seer, villager, villager, villager, look at Player 1, kill Player 2,
           vote for Player 3, vote for Player 1, vote for Player 1, vote for Player 1]
    winner: players - player(1)
  a tied vote banishes nobody:
    play: [werewolf, seer, villager, villager, villager, look at Player 1, kill Player 2,
           vote for Player 3, vote for Player 1, vote for Player 1, vote for Player 3]
    expect: count(living) is 4
    decides: player(1)
  the werewolf wins on drawing level:
    play: [werewolf, seer, villager, villager, villager, look at Player 1, kill Player 2,
           vote for Player 3, vote for Player 1, vote for Player 3, vote for Player 3, kill Player 4]
    winner: player(1)

look:
  vote: {shape: hidden}
  werewolf: {colour: red}
  seer: {colour: cyan}
