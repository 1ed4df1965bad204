"""A rule or a definition that nothing calls is checked for what is wrong whatever it would be given."""

import re

import pytest
from tiny_games import TINY_GAMES

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.model import Settings
from rulespec.language.upgrade import upgraded
from rulespec.verify.survey import survey

GAME = """\
players: 2
components:
  card: {rank: [2, J], suit: [red, black]}
state:
  player.score: 0..9
  deck: pile of cards = cards
  bid: 1..5 or none
rules:
  turn: active.score = count(deck) + (bid otherwise 0)
  RULE
define:
  DEFINITION
end:
  over: {when: active.score > 3, winner: active}
"""


def errors(text, rules_file):
    found = survey(rules_file(text), Settings(), to_play=False).report.diagnostics()
    return [(one.code, one.quote[one.column - 1 :][: one.length]) for one in found if one.severity == "error"]


def with_entry(rule="", definition=""):
    return GAME.replace("RULE", rule).replace("DEFINITION", definition)


@pytest.mark.parametrize(
    ("rule", "wanted"),
    [
        (
            'burn(p): p.nonsense = banana + "3"',
            [("no-such-field", "nonsense"), ("unknown-name", "banana"), ("unknown-value", '"3"')],
        ),
        ("burn(p): p.score = yes", [("type", "yes")]),
        ("burn(p): active.score = p * deck", [("type", "deck")]),
        ("burn(p): missing(p)", [("unknown-rule", "missing")]),
        ("burn(p): active.score = p + cuont(deck)", [("unknown-function", "cuont")]),
        ("burn(p): |\n    for x in p:\n      move x to dekc", [("unknown-name", "dekc")]),
        ("burn(p): |\n    depending on p:\n      J: shuffle active", [("type", "active")]),
        ('burn(p): say "{p} and {q}"', [("unknown-name", "q")]),
        ("burn(p): {by: p, pick: c in deck where c.rank is p.rnak}", [("no-such-field", "rnak")]),
        ("burn(p): active.score = (p", [("unclosed", "(")]),
    ],
)
def test_a_mistake_in_an_uncalled_rule(rule, wanted, rules_file):
    assert errors(with_entry(rule), rules_file) == wanted


@pytest.mark.parametrize(
    ("definition", "wanted"),
    [
        ("twice(n): n * banana", [("unknown-name", "banana")]),
        ("worth(x): {J: banana, otherwise: 1}", [("unknown-name", "banana")]),
        ("two: {value: 2, shown: yes}", [("unknown-key", "shown")]),
        ("worth(x): x +", [("unfinished", "+")]),
        ("card.beats(c): card.rank > c.score", [("type", "c.score")]),
    ],
)
def test_a_mistake_in_an_uncalled_definition(definition, wanted, rules_file):
    assert errors(with_entry(definition=definition), rules_file) == wanted


@pytest.mark.parametrize(
    "rule",
    [
        "deal(heap): move heap.top to deck",
        "test(r): 'if r in {2, J} or r is \"J\": end turn'",
        "offer(n): bid = n if n > 0 else none",
        "offer(n): bid = 3 if n else none",
        "roll(n): 'if chance(1 in 6) and any(x in n): active.score = random(n)'",
        "take(s): {pick: some in 2 of s, when: otherwise}",
    ],
)
def test_what_some_call_would_make_right_is_no_mistake(rule, rules_file):
    assert errors(with_entry(rule), rules_file) == []


@pytest.mark.parametrize("name", [name for name, text in TINY_GAMES.items() if re.search(r"(?m)^  \w+\(.*\):", text)])
def test_sound_rules_are_sound_when_nothing_calls_them(name, rules_file):
    text = re.sub(r"(?m)^  (turn|round|setup):", r"  former_\1(unknown):", TINY_GAMES[name])
    text = re.sub(r"(?ms)^(examples|variants):.*?(?=^\w|\Z)", "", text).replace("rules:\n", "rules:\n  turn: stop\n")
    assert {code for code, _ in errors(text, rules_file)} <= {"misplaced"}


def test_a_rule_that_only_can_asks_about_is_checked(rules_file):
    text = with_entry("burn(p): {by: p, do: banana = 1}").replace("active.score > 3", "can burn(active)")
    assert errors(text, rules_file) == [("unknown-name", "banana")]


def test_a_rule_may_use_what_only_the_variant_that_calls_it_has(rules_file):
    variant = "variants:\n  rich:\n    state: {pot: 0..9}\n    rules: {setup: fill(3)}\n"
    assert errors(with_entry("fill(n): pot = n") + variant, rules_file) == []


def test_a_variant_may_leave_behind_a_rule_that_it_no_longer_calls(rules_file):
    text = with_entry("setup: raise(3)\n  raise(n): bid = n")
    variant = "variants:\n  plain:\n    state: {bid: remove}\n    rules: {setup: remove, turn: active.score = 5}\n"
    assert errors(text + variant, rules_file) == []


def test_loading_refuses_it_too(rules_file):
    with pytest.raises(rulespec.RulesError, match="banana"):
        rulespec.load(rules_file(with_entry("burn(p): p.score = banana")))


def test_a_game_saved_with_such_mistakes_in_format_1_still_opens():
    text = with_entry("burn(p): |\n    smoke(p)\n\n    banana = 1\n  smoke(p): p.nonsense = 1", "twice(n): n * banana")
    game = load_texts(upgraded({"game.yaml": text}, Settings()), Settings())
    assert game.start().result == (1, 0)
