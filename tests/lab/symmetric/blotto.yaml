# Several picks each: troops go to three fields one at a time, and whoever holds more fields wins.
players: 2
kinds:
  field: [hill, ford, town]
state:
  player.troops(field): 0..5
define:
  player.held: count(f in fields where player.troops(f) > player.next.troops(f))
rules:
  turn: |
    together for p in players:
      repeat 5 times:
        deploy(p)
  deploy(p): |
    p chooses f in fields
    p.troops(f) += 1
end:
  over: {when: yes, winner: most(p.held for p in players)}
progress: player.held
