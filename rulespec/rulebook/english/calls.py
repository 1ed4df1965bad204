"""Words a call of a rule. One that is a single plain step is written out, which spares the reader a look-up."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rulespec.language.document import Entry, expanded
from rulespec.language.fragments import owner_and_name
from rulespec.language.naming import joined
from rulespec.language.parser import parse_statements
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.locals import role
from rulespec.rulebook.english.names import FRAME, rule_title
from rulespec.table.grammar import YOU
from rulespec_interpreter.graph.things import TRUTH

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing

_PLAIN_STEPS = (Syntax.ASSIGN, Syntax.MOVE, Syntax.MOVE_AT, Syntax.MOVE_UNDER, Syntax.DRAW, Syntax.SWAP, Syntax.SHUFFLE)
_BINDING = (Syntax.WHERE, Syntax.COMPREHENSION)  # whose names could be taken for the caller's


def call_of_a_rule(phrasing: Phrasing, call: Phrase) -> str:
    owner, name, arguments = _parts(call)
    phrasing.lexicon.mention(call)
    said = f"follow **{rule_title(name.word)}**"
    if owner:
        subject = phrasing.members(owner).each if phrasing.is_set(owner) else phrasing.value(owner)
        said += f" for {'yourself' if subject == YOU else subject}"
    parameters = phrasing.lexicon.parameters(phrasing.lexicon.symbol(call))
    roles = {one.name: role(phrasing.lexicon, one) for one in parameters}
    given = []
    for name_in_order, argument in zip(roles, arguments, strict=False):
        label, value = argument.parts if argument.form is Syntax.NAMED else (None, argument)
        given.append(_given(phrasing, value, roles[label.word if label else name_in_order]))
    return f"{said}, with {joined(given)}" if given else said


def _given(phrasing: Phrasing, argument: Phrase, called: str) -> str:
    if argument.is_name("yes", "no"):
        return f"“{called}” {'true' if argument.word == 'yes' else 'false'}"
    if phrasing.lexicon.type(argument) == TRUTH:
        return f"“{called}” true if {phrasing.condition(argument)}"
    value = phrasing.enclosed(argument)
    if f"{value} ".startswith((f"the {called} ", f"that {called} ")) or value.endswith(f" {called}"):
        return value
    return f"{'yourself' if value == YOU else value} as the {called}"


def only_step(lexicon: Lexicon, rule: Entry) -> Phrase | None:
    """Of a rule that has nothing else: no words of its own, no choice, and no card that does otherwise."""
    keys = expanded(rule, "do")
    body = keys.scalar("do")
    if body is None or len(keys.entries) > 1 or _has_cells(lexicon, rule) or rule.name in FRAME:
        return None
    lines = [statement.line for statement in parse_statements(body)[0]]
    if len(lines) != 1 or lines[0].form not in _PLAIN_STEPS:
        return None
    return None if any(part.form in _BINDING for part in lines[0].walk()) else lines[0]


def _has_cells(lexicon: Lexicon, rule: Entry) -> bool:
    for rows in lexicon.rules.rows.values():
        columns = [column for column, entry in rows.code_entries.items() if entry == rule]
        if any(column in row.cells for column in columns for row in rows.rows):
            return True
    return False


def written_out(phrasing: Phrasing, call: Phrase) -> tuple[Phrasing, Phrase] | None:
    """The step that a call comes to, and the words for what it is given. What is rolled must be rolled only once."""
    lexicon = phrasing.lexicon
    owner, _, arguments = _parts(call)
    rule = lexicon.rule(call)
    step = only_step(lexicon, rule) if rule else None
    is_plain = not any(part.is_name("random", "chance") or part.form is Syntax.NAMED for part in call.walk())
    if rule is None or step is None or not is_plain or (owner and phrasing.is_set(owner)):
        return None
    names = [one.name for one in lexicon.parameters(lexicon.symbol(call))]
    called = dict(zip(names, map(phrasing.enclosed, arguments), strict=True))
    if owner:
        called[owner_and_name(rule)[0]] = phrasing.enclosed(owner)
    return replace(phrasing, called=called), step


def _parts(call: Phrase) -> tuple[Phrase | None, Phrase, tuple[Phrase, ...]]:
    """Whom it is run for, the rule's name, and the arguments."""
    if call.form is Syntax.CALL:
        return None, call.parts[0], call.parts[1:]
    return call.parts[0], call.parts[1], call.parts[2:]
