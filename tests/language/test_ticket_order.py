"""A decision is narrowed to the right choice, in whichever order lowering has numbered its tickets."""

import pytest

import rulespec
from rulespec.interface.narrowing import runs_of

GAME = """\
players: 1
board: {cell: {grid: {column: 3, row: 3}}}
rules: {turn: {pick: [origin in cells, "target in TARGETS"]}}
end: {over: {when: yes, winner: active}}
"""


@pytest.mark.parametrize(
    "targets",
    [
        "step(origin, directions)",
        "step(origin, directions) - slide(a1, up, cells)",
        "slide(origin, orthogonal, cells)",
        "cells - origin",
    ],
)
def test_each_choice_is_found_pick_by_pick(targets, rules_file):
    state = rulespec.load(rules_file(GAME.replace("TARGETS", targets))).start()
    (run,) = runs_of(state)
    assert run.values() == list(range(9))
    found = [
        ((origin, target), choice.picks)
        for origin in run.values()
        for target in run.picking(origin).values()
        for choice in run.picking(origin).picking(target).choices()
    ]
    assert found == [(picks, picks) for picks in sorted(choice.picks for choice in state.choices())]
