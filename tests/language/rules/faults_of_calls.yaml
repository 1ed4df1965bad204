# Calls that never come back are a fault at the call.
players: 1
state: {count: 0..3 = 1}
define:
  down_from(n): 0 if n is 0 else 1 + down_from(n - 2)  # fault: too-deep
rules:
  turn:
    actions:
      think: count = min(down_from(count), 1)
      quietly: quietly()
      asking: asking()
  quietly: |
    quietly()  # fault: too-deep
    count = 1
  asking: |
    active chooses n in {1}
    asking()  # fault: too-deep
    count = n
end: {never: {when: no, winner: nobody}}
