"""Holes that random play does not meet: steering finds them within a fixed amount of work."""

from pathlib import Path

import pytest
import yaml

import rulespec
from rulespec.verify.case import Case
from rulespec.verify.properties import CAN_END, NO_FAULT
from rulespec.verify.verdicts import Budget
from rulespec_interpreter.search.traps import TrapTest

RARE_HOLES = yaml.safe_load((Path(__file__).parents[2] / "benchmarks" / "rare_holes.yaml").read_text(encoding="utf-8"))
STEPS = 30_000_000

# Its noise makes it far too large to list.
BANK = """
    rulespec: 1
    players: 2
    components: {key: {copies: 1}}
    state:
      player.score: 0..60
      noise: 0..99999999
      is_closed: yes or no
      hook: bag of keys = keys
      well: bag of keys
    rules:
      turn:
        actions:
          earn:
            when: not is_closed and active.score < 60
            do: active.score += 1
          spend:
            when: active.score > 0
            do: active.score -= 1
          idle: |
            noise = (noise * 10 + random(0..9)) mod 100000000
            %s
    end:
      rich: {when: active.score is 60 and any(hook), winner: active}
"""


def steered(game, breaks):
    case = Case(game, Budget(seconds=1, memory=0))
    while breaks not in case.broken and case.effort.steps < STEPS and case.can_steer:
        case.steer(0.05)
    return next(one for one in case.conclude().verdicts if one.property == breaks)


@pytest.mark.parametrize(
    "name",
    [
        "a running total kept in a byte",
        "28 seeds in one house",
        "a rule for a deal of eights and kings",
        "nobody may sow when the stores are level at 22",
    ],
)
def test_a_rare_hole_is_found_with_a_trace_that_replays(name, rules_file):
    game = rulespec.load(rules_file(RARE_HOLES[name]["rules"]))
    hole = steered(game, RARE_HOLES[name]["breaks"]).hole
    with pytest.raises(rulespec.RulesError) as raised:
        state = game.start()
        for label in map(str, hole.choices):
            state = state.after(label)
        state.choices()
    assert raised.value.diagnostics[0].message == hole.problem.message


def test_a_part_that_the_rules_skip_does_not_stop_the_steering(rules_file):
    path = rules_file("""
        rulespec: 1
        players: 1
        state: {total: 0..999, rolls: 0..30, spare: 0..1}
        rules:
          turn: |
            total += random(1..20)
            rolls += 1
            if spare > 0 and total / spare > 5: spare = 0
            if total > 585: total = 1000
        end:
          done: {when: rolls is 30, draw: everyone}
    """)
    assert steered(rulespec.load(path), NO_FAULT).hole.problem.code == "out-of-range"


@pytest.mark.parametrize("trap", ["is_closed = yes", "move hook to well"])
def test_a_late_trap_is_found_where_what_follows_cannot_be_listed(trap, rules_file):
    game = rulespec.load(rules_file(BANK % f"if player(1).score is 41 and player(2).score is 37: {trap}"))
    hole = steered(game, CAN_END).hole
    labels = [str(choice) for choice in hole.choices]
    assert labels.count("earn") - labels.count("spend") == 41 + 37
    assert labels[-2] == "idle"


def test_a_score_that_can_only_rise_is_trapped_past_an_exact_goal(rules_file):
    game = rulespec.load(
        rules_file("""
        rulespec: 1
        players: 1
        state: {score: 0..99999999}
        rules: {turn: "score = min(score + random(1..6), 99999999)"}
        end: {exact: {when: score is 5, winner: active}}
    """)
    )
    test = TrapTest(game.machine)
    assert [test.is_trap(game.start().after(roll).record) for roll in "46"] == [False, True]


@pytest.mark.parametrize(
    ("rule", "is_trap"),
    [
        ("is_closed = yes", True),
        ("move hook to well", True),
        ("is_closed = noise is not 12345678", False),
        ("if noise is 12345678: move well to hook\n            else: move hook to well", False),
        ("swap hook with well", False),
    ],
)
def test_a_position_is_a_trap_only_if_nothing_can_undo_it(rule, is_trap, rules_file):
    game = rulespec.load(rules_file(BANK % rule))
    test = TrapTest(game.machine)
    assert not test.is_trap(game.start().record)
    assert test.is_trap(game.start().after("idle").after("3").record) == is_trap
