rulespec: 1
extends: ../cascades.yaml
name: Cascades (as written)
credit: A game by Gregory Lattanzio
about: >
  The game as it was published, where the discards never come back. This leaves a hole, which `rulespec check`
  finds: sooner or later, somebody must draw from an empty deck.

options:
  reshuffle: no
