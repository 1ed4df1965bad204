"""Words a call of one of the language's own functions, or of a rule."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rulespec.language.naming import counted, joined
from rulespec.language.syntax import Phrase, Syntax, figures_of
from rulespec.language.tokens import EXTREMES
from rulespec.rulebook.english.conditions import roll_of
from rulespec.rulebook.english.names import an, words
from rulespec.table.grammar import is_plural
from rulespec_interpreter.graph.things import TRUTH

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing
    from rulespec.rulebook.english.sets import NounPhrase

# By name and number of arguments. `space` is the noun for a cell of the board.
_PATTERNS = {
    ("max", 1): "the highest of {0}",
    ("min", 1): "the lowest of {0}",
    ("sum", 1): "the total of {0}",
    ("max", 2): "the higher of {0} and {1}",
    ("min", 2): "the lower of {0} and {1}",
    ("abs", 1): "the size of ({0}), ignoring any minus sign",
    ("position", 1): "the place of {0} in its list (the first being 1)",
    ("number", 1): "the number that {0} shows",
    ("step", 2): "the {space} one step from {0} going {1}",
    ("step", 3): "the {space} reached from {0} by going {1} as many steps as {2}",
    ("neighbours", 1): "the {space} next to {0}",
    ("distance", 2): "the fewest steps from {0} to {1}",
    ("slide", 3): "the {space} in an unbroken straight line from {0} going {1}, all among {2}",
    ("spread", 2): "those of {1} that are joined by a chain of them to {0}",
    ("edge", 1): "the last {space} of the board going {0}",
    ("edge", 2): "the last of {1} going {0}",
}
_WAYS = {"directions": "in any direction", "diagonal": "diagonally", "orthogonal": "along a row or a column"}
_BOUNDS = {"max": "at least", "min": "at most"}
_EXTREMES = {"max": "highest", "min": "lowest", "most": "highest", "least": "lowest", "sum": "total"}


def function_value(phrasing: Phrasing, call: Phrase) -> str:
    """Empty for a function that has no wording."""
    head, *arguments = call.parts
    name = head.word
    if phrasing.lexicon.is_kind(head):
        values = [phrasing.enclosed(one) for one in arguments]
        return f"{words(name)} {values[0] if len(values) == 1 else '(' + ', '.join(values) + ')'}"
    if name in ("any", "all", "has_line", "chance"):
        return f"whether {phrasing.condition(call)}"
    if name == "repetitions" and arguments:
        compared = (_part_of_a_position(phrasing, one) for one in arguments)
        return f"the number of times that this position (going by {joined(compared)}) has come up"
    match arguments:
        case [Phrase(form=Syntax.COMPREHENSION) as comprehension] if name in _EXTREMES:
            return _aggregate(phrasing, name, comprehension)
        case [among] if name == "count":
            return _count(phrasing, among)
        case [among] if name in ("first", "last"):
            return _end(phrasing, name, among)
        case [one] if name == "position" and (type := phrasing.lexicon.type(one)) and type.has_rows:
            return f"the position of {phrasing.enclosed(one)} in its row"
        case [among] if name == "random":
            return _random(phrasing, among)
        case [start, how_far] if name == "after":
            return _after(phrasing, start, how_far)
        case [Phrase(form=Syntax.NUMBER) as bound, value] | [value, Phrase(form=Syntax.NUMBER) as bound] if (
            name in _BOUNDS
        ):
            return f"{phrasing.value(value)}, but {_BOUNDS[name]} {bound.word}"
        case [_, _, _, *_] if name in ("max", "min"):
            return f"the {_EXTREMES[name]} of {joined(map(phrasing.value, arguments))}"
    pattern = _PATTERNS.get((name, len(arguments)), "")
    if name == "step" and arguments[2:] and arguments[2].form is Syntax.NUMBER:
        pattern = f"the {{space}} {counted(int(arguments[2].word), 'step')} from {{0}} going {{1}}"
    space = phrasing.nouns(call)[phrasing.is_set(call)]
    said = pattern.format(*map(phrasing.enclosed, arguments), space=space)
    return re.sub(r"going (directions|diagonal|orthogonal)\b", lambda ways: _WAYS[ways[1]], said)


def _part_of_a_position(phrasing: Phrasing, part: Phrase) -> str:
    return "whose turn it is" if part.is_name("active") else phrasing.value(part)


def _count(phrasing: Phrasing, among: Phrase) -> str:
    if phrasing.lexicon.type(among) == TRUTH and not phrasing.lexicon.is_a_sort_in_a_set(among):
        return ""
    return f"the number of {phrasing.members(among).counted}"


def _end(phrasing: Phrasing, end: str, among: Phrase) -> str:
    if among.form is Syntax.CALL and among.parts[0].is_name("most", "least"):
        return f"{phrasing.value(among)} (the {end} of them, if several tie)"
    members = phrasing.members(among)
    if among.form is Syntax.WITHIN and phrasing.component_named(among.parts[1]):
        return members.any  # its copies are alike
    return f"the {end} of {members.all}" if members.whole else f"the {end} {members.one}"


def _aggregate(phrasing: Phrasing, name: str, comprehension: Phrase) -> str:
    body, groups = phrasing.comprehension(comprehension)
    extreme = _EXTREMES[name]
    if name in ("most", "least"):
        first, later = figures_of(body)
        figures = (_best(phrasing, figure, EXTREMES[word], groups) for figure, word in ((first, name), *later))
        best = ", or in a tie ".join(figures)
        who = groups[0]
        return f"the {who.adjective}{who.noun} (or {who.plural}){who.rest}{',' if who.rest else ''} with {best}"
    field = phrasing.field_of_member(body, groups)
    if field:
        return f"the {extreme} {field} of {groups[0].all}"
    each = " and ".join(group.each for group in groups)
    return f"the {extreme}, over {each}, of {groups[-1].inside.enclosed(body)}"


def _best(phrasing: Phrasing, figure: Phrase, is_most: bool, groups: list[NounPhrase]) -> str:
    """Such as "the highest score" and "the fewest cards in that player's hand"."""
    end = "the highest" if is_most else "the lowest"
    how_many = "the most" if is_most else "the fewest"
    inside = groups[-1].inside
    if field := phrasing.field_of_member(figure, groups):
        return f"{how_many if is_plural(field) else end} {field}"
    if figure.form is Syntax.CALL and figure.parts[0].is_name("count") and len(figure.parts) == 2:
        members = inside.members(figure.parts[1])
        own = members.whole and not members.test and phrasing.field_of_member(figure.parts[1], groups)
        return f"{how_many} {own or members.many}"
    is_a_total = figure.form is Syntax.CALL and figure.parts[0].is_name("sum")
    measure = inside.value(figure) if is_a_total else inside.enclosed(figure)
    return f"{end} {measure.removeprefix('the ') if measure.startswith('the ') else f'value of {measure}'}"


def _random(phrasing: Phrasing, among: Phrase) -> str:
    if among.form is Syntax.BETWEEN and phrasing.value(among.parts[0]) == "1":
        return roll_of(phrasing.value(among.parts[1]))
    type = phrasing.lexicon.type(among)
    if type and type.kind and phrasing.lexicon.is_kind(among) and set(type.kind.names) == {"heads", "tails"}:
        return "a coin flip"
    return an(f"random {phrasing.members(among).one}")


def _after(phrasing: Phrasing, start: Phrase, how_far: Phrase) -> str:
    noun = phrasing.nouns(start)[0]
    if phrasing.is_set(how_far):
        return f"the next {noun} after {phrasing.value(start)}, going round, among {phrasing.value(how_far)}"
    if how_far.word == "1":
        return f"the next {noun} after {phrasing.value(start)}, going round"
    if how_far.form is Syntax.NUMBER:
        return f"the {noun} {how_far.word} places after {phrasing.value(start)}, going round"
    return f"the {noun} as many places after {phrasing.value(start)} as {phrasing.enclosed(how_far)}, going round"
