rulespec: 1
extends: ../we_must_succeed.yaml
name: We (I) Must Succeed! (as written)
credit: A game by Bryan Cash
about: >
  The game as it was published, where base camp always needs the vote. This leaves a hole, which `rulespec check`
  finds: with every piece used and the vote lost, a player has nothing to do.

options:
  free_camp: no

examples:
  with every piece used, base camp still needs the vote:
    given: move pieces to face_down
    play: [base camp]
    decides: player(2)
    offers: [yes, no]
