"""A small sound game for mistakes to be added to, and a way to see what is reported."""

import textwrap

import rulespec
from rulespec.language.model import Settings
from rulespec.verify.survey import survey

GAME = """\
players: 2
state:
  score: 0..99
end:
  won: {when: score > 9, winner: active}
rules:
  turn:
    actions:
      go: score += 1
"""


def with_action(text):
    return GAME + textwrap.indent(text, " " * 6) + "\n"


def reported(path):
    try:
        return survey(path, Settings()).report.diagnostics()
    except rulespec.RulesError as error:
        return error.diagnostics


def saved(folder, content, name="game.yaml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def labels(game):
    return [str(choice) for choice in game.start().choices()]
