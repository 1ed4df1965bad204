"""The index leads from each use of a name to its declaration, also in a file with mistakes."""

import re

import pytest

from rulespec.language import tree
from rulespec.language.compile import analyse, reopen_rules
from rulespec.language.model import Settings
from rulespec_interpreter.graph import nodes as graph

# `name@1` is a declaration, and `name^1` a use of it.
MARKED = """\
players: 2
seats: [Ann@1, Bob]
options:
  goal@2: {default: 5, about: "First to {goal^2}."}
kinds:
  mood@3: [calm@4, red@5]
board:
  cell@6: {grid: {column@7: 3, row: goal^2}}
components:
  card@8: {rank@9: [A@10, K], suit: [red@11, black]}
define:
  beats@12(a@13, b@14): a^13.rank^9 > b^14.rank^9
  card^8.worth@15: 1
  mood^3.worth@16: {calm^4: goal^2, otherwise: 0}
state:
  weather@17: mood^3 = red^5
  player.score@18: 0..goal^2
  deck@19: bag of cards^8 = cards^8
rules:
  turn:
    pick: card@20 in deck^19 where card^20.suit is red^11
    label: "{card^20} for {Ann^1}"
    do: |
      let gain@21 = card^20.worth^15 + weather^17.worth^16
      for card@22 in deck^19 where beats^12(card^22, card^8(A^10, black)):
        let gain@23 = gain^21 + a1^6.column^7
        pay^24(amount^25 = gain^23)
      LINE
      say "{gain^21} for {card^20}: {"{p^26.score^18}" for p@26 in players}"
      if chance(1 in 2) and active agrees to it: active.score^18 += random(1..gain^21)
  pay@24(amount@25): active.score^18 += amount^25
end:
  rich: {when: active.score^18 >= goal^2, winner: active}
"""


def analysed(line):
    """What is made of the text, and where each marked word is in it."""
    text, marks = "", []
    for before, word, sign, number in re.findall(r"(?s)(.*?)(?:(\w+)([@^])(\d+)|\Z)", MARKED.replace("LINE", line)):
        marks += [(sign, number, len(text + before))] * bool(sign)
        text += before + word
    source, report = reopen_rules({"game.yaml": text})
    return analyse(source, Settings(), report, []), marks, [one.code for one in report.diagnostics()]


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("check endings", []),
        ("active.score^18 = banana + gain^21", ["unknown-name"]),
        ("let late@30 = (gain^21 + active.score^18\n      pay^24(late^30)", ["unclosed"]),
        ("for c@30 in deck^19\n        move c^30 to deck^19", ["missing-colon"]),
    ],
)
def test_each_use_leads_to_its_declaration(line, codes):
    checked, marks, reported = analysed(line)
    declared = {number: position for sign, number, position in marks if sign == "@"}
    assert reported == codes
    for _, number, position in marks:
        assert checked.index.symbol_at("game.yaml", position).at.start == declared[number], number


def test_a_declaration_leads_to_its_uses():
    checked, marks, _ = analysed("check endings")
    uses = [position for sign, number, position in marks if (sign, number) == ("^", "2")]
    assert [at.start for at in checked.index.uses_of(checked.index.globals["goal"])] == uses


def test_the_tree_keeps_the_lines_around_a_broken_one_and_has_no_nodes():
    checked, _, _ = analysed("move (")
    statements = list(tree.walk(checked.tree.turn.procedure.body))
    assert [type(one).__name__ for one in statements] == [
        *("Decision", "Let", "For", "Let", "Call", "Faulty", "Say"),
        *("If", "Chance", "Either", "Agreement", "Roll", "Assignment"),
    ]
    assert not any(isinstance(part, graph.Node | graph.Offer) for one in statements for part in vars(one).values())
