"""The search must find each planted hole within a fixed amount of work, well under a second's."""

import pytest
from planting import HOLES, plant

import rulespec
from rulespec.verify.case import Case
from rulespec.verify.properties import CAN_END
from rulespec.verify.verdicts import Budget

STATES, STEPS = 100_000, 20_000_000


@pytest.mark.parametrize("name", HOLES)
def test_a_planted_hole_is_found_with_a_trace_that_replays(name, tmp_path):
    planted = HOLES[name]
    game = rulespec.load(plant(planted, tmp_path), planted.get("players"), planted.get("variant", ()))
    case = Case(game, Budget(seconds=1, memory=0))
    case.explore(60, STATES)
    while planted["breaks"] not in case.broken and not case.is_complete and case.effort.steps < STEPS:
        case.sample(0.02)
    (verdict,) = (one for one in case.conclude().verdicts if one.property == planted["breaks"])
    assert verdict.verdict == "broken"

    def replay():
        state = game.start()
        for label in map(str, verdict.hole.choices):
            state = state.after(label)
        return state.choices()

    if planted["breaks"] == CAN_END:
        assert replay()
    else:
        with pytest.raises(rulespec.RulesError) as raised:
            replay()
        assert raised.value.diagnostics[0].message == verdict.hole.problem.message
