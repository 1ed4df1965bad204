"""A tab, or a line that does not line up, is one error and hides no other."""

import pytest
from reading_samples import reported, saved

TWO_MISTAKES = """\
players: 2
state:
  score: 0..99
  bonus:
    holds: 0..9
    starts: 1
rules:
  turn:
    actions:
      go:
        when: scor < 50
        do: |
          if score > 3:
            score += bonus
          score += 1
      rest: tidy()
  tidy: bonus = 0
end:
  won: {when: score > 9, winner: activ}
"""
LINES = TWO_MISTAKES.splitlines()


def others_found(tmp_path, lines):
    """The words at which the errors point, but for those about indentation, and how many those are."""
    found = [one for one in reported(saved(tmp_path, "\n".join(lines))) if one.severity == "error"]
    others = [one for one in found if one.code not in ("tab", "indentation", "under-a-value", "no-colon")]
    return [lines[one.line - 1][one.column - 1 :][: one.length] for one in others], len(found) - len(others)


def indented(line, margin):
    return margin + line.lstrip()


def depth(line):
    return len(line) - len(line.lstrip())


@pytest.mark.parametrize(
    ("number", "by"),
    [
        (2, 1),
        (3, 1),
        (3, 2),
        (4, -1),
        (5, 1),
        (6, -1),
        (6, 2),
        (7, 1),
        (11, 1),
        (11, -1),
        (12, -1),
        (15, -1),
        (16, 1),
        (17, -1),
    ],
)
def test_a_line_that_does_not_line_up(tmp_path, number, by):
    lines = list(LINES)
    lines[number - 1] = indented(lines[number - 1], " " * (depth(lines[number - 1]) + by))
    assert others_found(tmp_path, lines) == (["scor", "activ"], 1)


@pytest.mark.parametrize("number", range(2, len(LINES) + 1))
def test_a_tab_in_place_of_any_margin(tmp_path, number):
    lines = list(LINES)
    lines[number - 1] = indented(lines[number - 1], "\t")
    assert others_found(tmp_path, lines) == (["scor", "activ"], 1)


@pytest.mark.parametrize("width", [2, 4, 8])
def test_tabs_throughout(tmp_path, width):
    lines = [indented(line, "\t" * (depth(line) // width) + " " * (depth(line) % width)) for line in LINES]
    assert others_found(tmp_path, lines) == (["scor", "activ"], 1)


def test_several_at_once(tmp_path):
    lines = list(LINES)
    for number, margin in ((6, " " * 3), (12, " " * 7), (17, "\t")):
        lines[number - 1] = indented(lines[number - 1], margin)
    assert others_found(tmp_path, lines) == (["scor", "activ"], 3)
