"""A state past the limit in bytes is refused, and one within it needs no large stack."""

import subprocess
import sys

import pytest

import rulespec

GAME = """
    players: 2
    board:
      cell: {grid: {column: SIDE, row: SIDE}}
    state:
      n: 0..9
      cell.left: set of 0..4095
      cell.right: set of 0..4095
    rules:
      turn:
        pick: c in {a1, b2}
        do: |
          n += 1
          c.left += 4095
          c.right += n
    invariants:
      grows: count(a1.left) >= before(count(a1.left))
    end:
      over: {when: n > 2, draw: everyone}
"""
# Everything that runs native code, on threads whose stacks are a quarter of the size of the state.
PROGRAM = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
import rulespec
from rulespec.cli.main import run

def main(path):
    for command in ("check --time 300", "solve", "playtest --games 2 --bots mcts:9,greedy"):
        assert run([*command.split(), path]) == 0
    game = rulespec.load(path)
    assert game.machine.endless_chance(game.start().record) is None
    print("turns:", *rulespec.random_games(game, 2).turns)

threading.stack_size(256 * 1024)
ThreadPoolExecutor().submit(main, sys.argv[1]).result()
"""


def test_a_state_past_the_limit_is_refused_at_the_entry_that_passes_it(rules_file):
    with pytest.raises(rulespec.RulesError, match="1,000,000 bytes") as raised:
        rulespec.load(rules_file(GAME.replace("SIDE", "32")))
    assert raised.value.is_past_a_limit and "cell.right" in raised.value.diagnostics[0].quote


def test_a_state_just_within_the_limit_runs_on_a_small_stack(rules_file, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, rules_file(GAME.replace("SIDE", "31"))],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert "everything checked is proved" in done.stdout and done.stdout.endswith("turns: 3 3\n")
