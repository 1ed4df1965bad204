# Options and variants change one thing at a time.
players: 1
options:
  goal: {range: 1..9, default: 3}
  pace: {choices: [slow, fast], default: slow}
  resting: {default: no}
variants:
  hard:
    options: {goal: 4}
    rules:
      turn:
        actions: {rest: remove, slip: n = 0}
state: {n: 0..goal + 1}
rules:
  turn:
    actions:
      walk: n += 2 if pace is fast else 1
      rest: {when: resting}
end:
  there: {when: n >= goal, winner: active}
invariants:
  small steps: n <= before(n) + 2
examples:
  plain: {play: [walk, walk], offers: [walk]}
  set: {options: {pace: fast, resting: yes}, play: [rest, walk, walk], ending: there}
  varied: {variants: [hard], options: {resting: yes}, play: [walk, walk, walk], offers: [walk, slip]}
