import json
from contextlib import redirect_stdout
from io import StringIO

from rulespec.cli.main import run


def ask(*arguments, status=0):
    """Runs a command with --json."""
    with redirect_stdout(StringIO()) as printed:
        assert run([*map(str, arguments), "--json"]) == status, printed.getvalue()
    return json.loads(printed.getvalue())


def timeless(report):
    return {key: value for key, value in report.items() if key != "seconds"}


RACE = """
    rulespec: 1
    name: Race
    players: 2..3
    options: {goal: 6}
    variants:
      far: {options: {goal: 12}}
      same: {about: No change at all., options: {goal: 6}}
    state:
      player.score: 0..30
    rules:
      turn:
        actions:
          run: active.score += random(1..3)
          doze: active.score += 0
    end:
      arrived: {when: active.score >= goal, winner: active}
    progress: player.score
    measures:
      margin: max(p.score for p in players) - min(p.score for p in players)
      level: {each_turn: "all(p.score is active.score for p in players)"}
    targets:
      median turns: 9..14
      margin: at least 1
"""
