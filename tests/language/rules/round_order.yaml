# Between turns, a loop starts from the first player in every round, or from whoever was last given a turn by name.
players: 3
options: {style: {choices: [plain, called, extra, led, twice], default: plain}}
state: {order: 0..1000000000}
rules:
  round: |
    depending on style:
      plain:
        for p in players: p takes a turn
      called:
        for p in players where p.seat < 9: play(p)
      extra:
        for p in players: p takes a turn
        player(2) takes a turn
      led:
        player(3) takes a turn
        for p in others: p takes a turn
      twice:
        for p in players from player(2): p takes a turn
        for p in players: note(p)
  play(p): p takes a turn
  note(p): order = 10 * order + p.seat
  turn: {label: go, do: note(active)}
examples:
  every round is the same: {play: [go, go, go, go, go, go], expect: order is 123123}
  also through a rule: {options: {style: called}, play: [go, go, go, go, go, go], expect: order is 123123}
  also after an extra turn: {options: {style: extra}, play: [go, go, go, go, go, go], expect: order is 123212}
  the others follow a leader: {options: {style: led}, play: [go, go, go, go, go, go], expect: order is 312312}
  a loop leaves the next alone: {options: {style: twice}, play: [go, go, go, go], expect: order is 2311232}
  setup says who is first: {given: player(2) goes next, play: [go, go, go, go, go, go], expect: order is 231231}
  turns in setup change nothing:
    given: 'for p in players: p takes a turn'
    play: [go, go, go, go, go, go]
    expect: order is 123123
end: {long: {when: order > 9999999, winner: nobody}}
