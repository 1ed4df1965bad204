# A loop that never pauses is stopped.
players: 1
state: {flag: yes or no}
rules:
  turn:
    label: spin
    do: |
      repeat until flag:  # fault: endless-loop
        flag = no
end: {never: {when: no, winner: nobody}}
