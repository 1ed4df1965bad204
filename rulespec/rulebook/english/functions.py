"""Words a call of one of the language's own functions, or of a rule."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulespec.language.index import Category
from rulespec.language.naming import joined, with_article
from rulespec.language.syntax import Phrase, Syntax, figures_of
from rulespec.language.tokens import EXTREMES
from rulespec.rulebook.english.conditions import roll_of
from rulespec.rulebook.english.grammar import parameter_name, rule_title, words
from rulespec_interpreter.graph.things import TRUTH

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import NounPhrase, Phrasing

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
    space = phrasing.nouns(call)[phrasing.is_set(call)]
    return pattern.format(*map(phrasing.enclosed, arguments), space=space) if pattern else ""


def _part_of_a_position(phrasing: Phrasing, part: Phrase) -> str:
    return "whose turn it is" if part.is_name("active") else phrasing.value(part)


def _count(phrasing: Phrasing, among: Phrase) -> str:
    if phrasing.lexicon.type(among) == TRUTH and not phrasing.lexicon.is_a_sort_in_a_set(among):
        return ""
    return f"the number of {phrasing.members(among).many}"


def _end(phrasing: Phrasing, end: str, among: Phrase) -> str:
    if among.form is Syntax.CALL and among.parts[0].is_name("most", "least"):
        return f"{phrasing.value(among)} (the {end} of them, if several tie)"
    return f"the {end} {phrasing.members(among).one}"


def _aggregate(phrasing: Phrasing, name: str, comprehension: Phrase) -> str:
    body, groups = phrasing.comprehension(comprehension)
    extreme = _EXTREMES[name]
    if name in ("most", "least"):
        first, later = figures_of(body)
        best = f"the {extreme} {_measure(phrasing, first, groups)}"
        for figure, word in later:
            end = "highest" if EXTREMES[word] else "lowest"
            best += f", or in a tie the {end} {_measure(phrasing, figure, groups)}"
        who = groups[0]
        return f"the {who.noun} (or {who.plural}){who.rest}{',' if who.rest else ''} with {best}"
    field = phrasing.field_of_member(body, groups)
    if field:
        return f"the {extreme} {field} of the {groups[0].many}"
    each = " and each ".join(group.one for group in groups)
    return f"the {extreme}, over each {each}, of {groups[-1].inside.enclosed(body)}"


def _measure(phrasing: Phrasing, figure: Phrase, groups: list[NounPhrase]) -> str:
    field = phrasing.field_of_member(figure, groups)
    measure = field or groups[-1].inside.enclosed(figure)
    return measure.removeprefix("the ") if field or measure.startswith("the ") else f"value of {measure}"


def _random(phrasing: Phrasing, among: Phrase) -> str:
    if among.form is Syntax.BETWEEN and phrasing.value(among.parts[0]) == "1":
        return roll_of(phrasing.value(among.parts[1]))
    type = phrasing.lexicon.type(among)
    if type and type.kind and phrasing.lexicon.is_kind(among) and set(type.kind.names) == {"heads", "tails"}:
        return "a coin flip"
    return with_article(f"random {phrasing.members(among).one}")


def _after(phrasing: Phrasing, start: Phrase, how_far: Phrase) -> str:
    noun = phrasing.nouns(start)[0]
    if phrasing.is_set(how_far):
        return f"the next {noun} after {phrasing.value(start)}, going round, among {phrasing.value(how_far)}"
    if how_far.word == "1":
        return f"the next {noun} after {phrasing.value(start)}, going round"
    return f"the {noun} as many places after {phrasing.value(start)} as {phrasing.enclosed(how_far)}, going round"


def call_of_a_rule(phrasing: Phrasing, call: Phrase) -> str:
    *owner, name = call.parts[: 1 if call.form is Syntax.CALL else 2]
    phrasing.lexicon.mention(call)
    subject = f" for {'each of ' * phrasing.is_set(owner[0])}{phrasing.value(owner[0])}" if owner else ""
    symbol = phrasing.lexicon.symbol(call)
    parameters = phrasing.lexicon.rules.index.parameters.get(symbol, []) if symbol else []
    names = [one.name for one in parameters if one.category is Category.PARAMETER]
    given = []
    for position, argument in enumerate(call.parts[len(owner) + 1 :]):
        value = phrasing.value(argument)
        role = parameter_name(names[position]) if position < len(names) and argument.form is not Syntax.NAMED else ""
        given.append(f"{value} as “{role}”" if role and value.split()[-1] != role.split()[-1] else value)
    return f"follow **{rule_title(name.word)}**{subject}{f', with {joined(given)}' if given else ''}"
