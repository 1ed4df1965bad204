# None is no player, and a count is never below zero.
players: 2
components: {card: [u, v]}
state:
  chosen: player or none
  debt: -1..0 = -1
  outcome: 0..5
  deck: bag of cards = cards
  out: bag of cards
rules:
  turn:
    actions:
      next: |
        chosen goes next  # fault: none-goes-next
      plainly: |
        none goes next  # fault: none-goes-next
      from: |
        for p in players from chosen: outcome = 0  # fault: none-goes-first
      draw: |
        draw debt from deck to out  # fault: negative-count
      repeat: |
        repeat debt times: outcome = 0  # fault: negative-count
      finish: {pick: n in 1..5, do: outcome = n}
end:
  won:
    when: outcome is 1
    winner: chosen  # fault: none-wins
  drawn:
    when: outcome is 2
    draw: first(p in players where debt > 0)  # fault: none-wins
  drawn_instead: {when: outcome is 3, winner: chosen, draw: everyone}
  lost: {when: outcome is 4, winner: chosen otherwise nobody}
  said_so: {when: outcome is 5, winner: active if debt is 0 else none}
