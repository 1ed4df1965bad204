"""The order in which a designer writes the parts of a condition should not decide how much work it takes."""

import rulespec
from rulespec_interpreter.running.metering import operations_a_step

RULES = """
players: 2
board: {space: {grid: {column: 7, row: 7}}}
state: {space.height: 0..20}
rules:
  setup: d4.height = 1
  turn:
    pick: space in spaces where CONDITION
    do: space.height = random(1..20)
end: {built: {when: count(s in spaces where s.height > 0) is 12, winner: active}}
"""
FREE, BESIDE = "space.height is 0", "space in neighbours(s in spaces where s.height > 0)"


def test_a_search_that_is_the_same_for_every_space_is_made_once(rules_file):
    first, last = (
        rulespec.load(rules_file(RULES.replace("CONDITION", condition)))
        for condition in (f"{BESIDE} and {FREE}", f"{FREE} and {BESIDE}")
    )
    assert operations_a_step(last.machine) < 3 * operations_a_step(first.machine)
    for game in (first, last):
        state = game.start().after("d5").after("7")
        assert sorted(map(str, state.choices())) == ["c4", "c5", "d3", "d6", "e4", "e5"]
