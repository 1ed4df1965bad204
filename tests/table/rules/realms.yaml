rulespec: 1
name: Realms
about: A graph with armies, a ring with runners, and guards that are all alike.
players: 2
board:
  land:
    graph: {north: [east, west, heart], south: [east, west, heart], isle: [east], heart: [east]}
  post:
    ring: 9
components:
  guard: {owner: players, copies: 2, label: guard}
state:
  land.armies: 0..9
  land.lord: player or none
  post.watch: bag of guards
  player.reserve: bag of guards = g in guards where g.owner is player
  player.runner: post = 1
rules:
  turn:
    actions:
      muster:
        pick: land in lands where land.lord is not active.next and land.armies < 9
        do: |
          land.lord = active
          land.armies += 1
      march:
        pick: [guard in guards where guard.owner is active, post in posts where post.watch is empty]
        do: move guard to post.watch
      run: active.runner = step(active.runner, forward)
end:
  round_the_ring: {when: active.runner is 9, winner: active}
