# A blank can choose its words, or list a set. The blanks of words that are not told cannot fault.
players: 3
seats: [Ann, Bob, Cy]
kinds: {box: [full house, "+2", chance]}
define:
  box.worth: {full house: 25, +2: 2, otherwise: 0}
state: {player.score: 0..9 = player.seat mod 2, out: set of players, leader: player or none}
rules:
  turn:
    actions:
      count:
        pick: n in 1..2
        label: take {n} {"seed" if n is 1 else "seeds"}
        do: |
          say "{active} takes {"one" if n is 1 else 'both of {n}'}."
          out += active
          leader = active
      scores: {label: "scores {p.score for p in players}"}
      list:
        label: out {"{p} on {p.score}" for p in out}
      follow:
        label: follow {leader otherwise "nobody"}{", seat {leader.seat}" if leader is not none else ""}
end: {never: {when: no, winner: nobody}}
examples:
  at the start:
    offers: [take 1 seed, take 2 seeds, "scores 1, 0 and 1", out nothing, follow nobody]
    expect: box("full house").worth is 25
  later:
    play: [take 1 seed, take 2 seeds]
    offers: [take 1 seed, take 2 seeds, "scores 1, 0 and 1", out Ann on 1 and Bob on 0, "follow Bob, seat 2"]
