# A number that can be none is compared like anything else, and faults only in arithmetic.
players: 2
state:
  player.bid: 2..5 or none
  best: -1..9 or none = 0
define:
  worth(bid): {none: 0, 2..3: 1, 4: 2, 99: 0, otherwise: 3}
rules:
  turn:
    actions:
      bid: {pick: n in 2..5, do: active.bid = n}
      pass: active.bid = none
      halve: active.bid = active.bid / 2 if active.bid in 4..5 else none
      copy: best = active.bid
      lower: active.bid += active.bid * 0  # fault: field-of-none
      overbid: active.bid = 6 # fault: out-of-range
end: {never: {when: no, winner: nobody}}
examples:
  it starts as none:
    expect:
      - active.bid is none and active.bid is not 2 and active.bid is not 99 and active.bid not in 2..5
      - (active.bid otherwise -7) is -7 and worth(active.bid) is 0 and best is 0 and best is not active.bid
      - '{p.bid for p in players} is empty'
  it counts as a number:
    play: [bid 5, bid 2, halve, copy]
    expect:
      - best is 2 and best is active.bid and 2 is best and best + 100 is 102 and worth(best) is 1
      - sum(p.bid for p in players) is 4 and max(p.bid for p in players) is 2 and max(best, 7) is 7
      - best < 3 and best <= active.bid and count(best..5) is 4 and {p.bid for p in players} is {2}
  none is copied: {play: [copy], expect: [best is none, best is active.bid]}
