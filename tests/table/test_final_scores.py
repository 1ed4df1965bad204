"""The end of a match gives the numbers that decided it."""

import pytest

import rulespec
from rulespec.table.wording import outcome

RULES = """
    seats: [Ann, Bob, Cy]
    players: 3
    kinds: {size: [small, large]}
    state:
      player.gold: number = 5 * (player.seat mod 2)
      player.debt: number = player.seat
      player.hat: size = small
    define:
      leaders: most(p.gold + p.debt for p in players)
    rules: {turn: {actions: {go: active.hat = large}}}
    end:
      over:
        when: yes
        winner: WINNER
"""


@pytest.mark.parametrize(
    ("winner", "said"),
    [
        ("leaders", "Cy wins. Final scores: 8 for Cy, 6 for Ann and 2 for Bob."),
        ("least(p.debt for p in players)", "Ann wins. Final scores: 1 for Ann, 2 for Bob and 3 for Cy."),
        (
            "most(p.gold, then least p.debt for p in players)",
            "Ann wins. Final scores: 5 for Ann, 5 for Cy and 0 for Bob.",
        ),
        ("most(p.debt for p in others)", "Cy wins. Final scores: 3 for Cy and 2 for Bob."),
        ("most(p.gold - p.gold for p in players)", "It is a draw. Final scores: 0 for Ann, 0 for Bob and 0 for Cy."),
        ("active if active.gold > 0 else leaders", "Ann wins."),
        ("most(p.hat for p in players)", "Ann wins."),
    ],
)
def test_the_outcome_has_the_scores_that_picked_the_winner(rules_file, winner, said):
    assert outcome(rulespec.load(rules_file(RULES.replace("WINNER", winner))).start().after("go")) == said
