"""A loop that never comes to a decision is stopped early and at the right line; a long one that ends still runs."""

import textwrap
from collections import Counter

import pytest
from both_back_ends import Stepping, attempt, same

import rulespec
from rulespec.interface import narration
from rulespec_interpreter.graph import limits
from rulespec_interpreter.running import metering

GAME = """\
players: 2
board:
  cell: {grid: {column: 5, row: 5}}
components:
  card: {rank: [J, Q, K]}
state:
  stuck: yes or no
  flag: yes or no
  ticks: 0..1000000000
  cell.heat: 0..100
  deck: pile of cards
rules:
  setup: move cards to deck
  jam: {label: jam, do: stuck = yes}
%s
end:
  over: {when: stuck and flag, winner: active}
"""

# Each has `# here` on the line to blame.
ENDLESS = {
    "skipped turns": """
        turn: |
          if not stuck:  # here
            jam()
    """,
    "skipped turns that are counted and told": """
        turn: |
          ticks += 1
          say "tick {ticks}"
          for c in cells: c.heat = (c.heat + 1) mod 7
          if not stuck:  # here
            jam()
    """,
    "turns that end at once": """
        turn: |
          if stuck:
            end turn  # here
          jam()
    """,
    "skipped turns in rounds": """
        round: |
          for p in players: p takes a turn
        turn: |
          if not stuck:  # here
            jam()
    """,
    "around a loop that ends": """
        turn: |
          jam()
          repeat until flag:  # here
            let left = 3
            repeat until left is 0: left -= 1
            for c in cells: say "{c}"
    """,
    "inside a loop that would end": """
        turn: |
          jam()
          for c in cells:
            repeat until c.heat is 9:  # here
              c.heat = (c.heat + 2) mod 8
    """,
    "after a long loop that ends": """
        turn: |
          jam()
          repeat until ticks is 300: ticks += 1
          repeat until flag:  # here
            move deck.top under deck
    """,
    "a rule that calls itself": """
        turn: |
          jam()
          spin()
        spin: |
          ticks += 1
          if stuck: spin()  # here
    """,
}

FINITE = {
    "a counter": "repeat until ticks is 3000: ticks += 1",
    "a local": "let n = 0\nrepeat until n is 3000: n += 1\nticks = n",
    "a counter that steers through another": "repeat until flag:\n  flag = ticks is 2999\n  ticks += 1",
    "a counter that steers through a local": "let n = 0\nrepeat until n is 3:\n  ticks += 1\n  n = ticks / 1000",
    "the last of an array": "repeat until e5.heat is 100:\n  e5.heat += 1\n  ticks += 30",
    "rounds that are all alike": "repeat 3000 times:\n  repeat until flag: flag = yes\n  flag = no\n  ticks += 1",
    "a long story": 'repeat 3000 times:\n  ticks += 1\n  say "a"\n  say "b"',
}


def game_with(rules_file, rules):
    text = GAME % textwrap.indent(textwrap.dedent(rules).strip("\n"), "  ")
    return rulespec.load(rules_file(text)), text


def count_blocks(monkeypatch, machine):
    """Counts the blocks that are run, with and without narration."""
    calls = Counter()

    class Counting:
        def __init__(self, name):
            self.name, self.blocks = name, getattr(machine, name)

        def __getitem__(self, block):
            calls[self.name] += 1
            return self.blocks[block]

    for name in ("_playing", "_narrating"):
        monkeypatch.setattr(machine, name, Counting(name))
    return calls


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_loop_is_stopped_early_at_its_line(name, rules_file, monkeypatch):
    game, text = game_with(rules_file, ENDLESS[name])
    start, blocks = game.start(), count_blocks(monkeypatch, game.machine)
    step = narration.step(start, start.choice("jam"))
    found = game.diagnostic(step.fault)
    assert found.code == "endless-loop" and text.splitlines()[found.line - 1].endswith("# here")
    assert len(step.told) < 20 and blocks.total() < limits.LOOP_ROUNDS / 50
    assert same(step.fault, attempt(game.machine.after, start.record, 0))
    assert same(step.fault, attempt(Stepping(game.machine).after, start.record, 0))


@pytest.mark.parametrize("name", FINITE)
def test_a_long_loop_that_ends_still_runs(name, rules_file):
    game, _ = game_with(rules_file, "turn: |\n  jam()\n" + textwrap.indent(FINITE[name], "  "))
    start = game.start()
    step = narration.step(start, start.choice("jam"))
    assert step.state.view(0)["ticks"] == 3000
    assert len(step.told) > 6000 or "say" not in FINITE[name]
    assert Stepping(game.machine).after(start.record, 0) == step.state.record


@pytest.mark.parametrize("before", ["turn: |\n  jam()", "turn: jam()\nspin: |"])
def test_python_does_not_run_a_million_rounds_that_never_repeat(before, rules_file, monkeypatch):
    loop = '\n  repeat until ticks is 999999999:\n    ticks += 1\n    say "a"'
    text = GAME.replace("move cards to deck", "spin()" if "spin" in before else "ticks = 0")
    game = rulespec.load(rules_file(text % textwrap.indent(before + loop, "  ")))
    blocks = count_blocks(monkeypatch, game.machine)
    step = narration.opening(game)
    step = narration.step(step.state, step.state.choice("jam")) if step.state else step
    with pytest.raises(rulespec.RulesError) as raised:
        game.start().after("jam")
    assert raised.value.diagnostics == [game.diagnostic(step.fault)]
    assert raised.value.diagnostics[0].quote.strip().startswith("repeat until")
    assert len(step.told) < 20 and blocks.total() < limits.LOOP_ROUNDS / 50


def test_metering_gives_up_on_an_endless_step(rules_file, monkeypatch):
    monkeypatch.setattr(metering, "_MOST_OPERATIONS", 1000)
    game, _ = game_with(rules_file, "turn: |\n  jam()\n  repeat until ticks is 999999999: ticks += 1")
    assert 1000 <= metering.operations_a_step(game.machine) < 2000


@pytest.mark.parametrize(("until", "line"), [("flag", 19), ("ticks is 900000", None), ("ticks is 0", 19)])
def test_an_endless_run_of_chance_is_told_from_a_long_one(until, line, rules_file):
    rules = f"""
        turn: |
          jam()
          ticks = random(1..2)
          repeat until {until}:
            a1.heat = random(1..6)
            ticks += 1
    """
    game, _ = game_with(rules_file, rules)
    found = game.endless_chance(game.start().after("jam"))
    assert (found and found.line) == line
