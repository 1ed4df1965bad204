"""Words a condition as a clause, or its opposite."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulespec.language.index import Category
from rulespec.language.naming import joined, with_article
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.english.grammar import does, is_plural, rule_title, words
from rulespec.rulebook.english.tiles import tile_clause
from rulespec_interpreter.graph.things import Form

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing

# Each with its opposite.
_COMPARISONS = {
    "is": ("is", "is not"),
    "==": ("is", "is not"),
    "is not": ("is not", "is"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is at least"),
    "<=": ("is at most", "is more than"),
    ">": ("is more than", "is at most"),
    ">=": ("is at least", "is less than"),
}
_OPPOSITE_VERBS = {"is": "is not", "has": "has not", "can": "cannot", "may": "may not"}


def clause(phrasing: Phrasing, phrase: Phrase, holds: bool) -> str:
    lexicon = phrasing.lexicon
    lexicon.mention(phrase)
    parts = phrase.parts
    if (settled := lexicon.truth(phrase)) is not None:
        return f"that is so (with these options, it {'always' if settled == holds else 'never'} is)"
    match phrase.form:
        case Syntax.NOT:
            return clause(phrasing, parts[0], not holds)
        case Syntax.BRACKETS:
            inner = clause(phrasing, parts[0], holds)
            return f"({inner})" if " or " in inner or " and " in inner else inner
        case Syntax.AND | Syntax.OR:
            return _joined(phrasing, phrase, holds)
        case Syntax.COMPARE if verbs := _COMPARISONS.get(" ".join(phrase.word.split())):
            return _comparison(phrasing, parts[0], verbs[not holds], parts[1])
        case Syntax.IN | Syntax.NOT_IN:
            return _membership(phrasing, parts[0], parts[1], holds == (phrase.form is Syntax.IN))
        case Syntax.AGREES:
            deed = phrasing.value(parts[1]) if parts[1].quoted else words(parts[1].word)
            return does(phrasing.value(parts[0]), f"{'agrees' if holds else 'refuses'} to {deed}")
        case Syntax.CAN if symbol := lexicon.symbol(parts[0]):
            return f"**{rule_title(symbol.name)}** offers {'a' if holds else 'no'} choice"
        case Syntax.CALL if lexicon.symbol(phrase) is None and (worded := _function(phrasing, phrase, holds)):
            return worded
        case Syntax.FIELD | Syntax.FIELD_CALL if worded := tile_clause(phrasing, phrase, holds):
            return worded
        case Syntax.AFTER:
            return f"({phrasing.trial(parts[1])}, then {clause(phrasing, parts[0], holds)})"
        case Syntax.CONDITIONAL_VALUE if holds:
            then, test, otherwise = (clause(phrasing, part, True) for part in parts)
            return f"(if {test}, {then}; and if not, {otherwise})"
    if lexicon.symbol(phrase):
        return _flag(phrasing, phrase, holds)
    return f"{lexicon.as_code(phrase)} {'holds' if holds else 'does not hold'}"


def _joined(phrasing: Phrasing, phrase: Phrase, holds: bool) -> str:
    """A side that the options settle is left out."""
    sides = [side for side in phrase.parts if phrasing.lexicon.truth(side) is None]
    joint = "and" if holds == (phrase.form is Syntax.AND) else "or"
    clauses = []
    for side in sides:
        inner = clause(phrasing, side, holds)
        is_mixed = len(sides) > 1 and side.form in (Syntax.AND, Syntax.OR) and side.form is not phrase.form
        clauses.append(f"({inner})" if is_mixed else inner)
    return f"{',' if ' where ' in clauses[0] or ',' in clauses[0] else ''} {joint} ".join(clauses)


def _comparison(phrasing: Phrasing, left: Phrase, verb: str, right: Phrase) -> str:
    if right.is_name("empty") and verb in ("is", "is not"):
        return _has_members(phrasing, left, verb == "is not")
    if right.is_name("none") and phrasing.is_set(left):
        return f"{phrasing.value(left)} {verb} empty"
    type = phrasing.lexicon.type(left)
    if type and type.form is Form.THING:
        verb = verb.replace("less than", "lower than").replace("more than", "higher than")
    elif phrasing.is_set(left) and phrasing.is_set(right) and not (type and type.slot):
        verb += " exactly"
    subject = phrasing.value(left)
    if left.form in (Syntax.NAME, Syntax.FIELD) and is_plural(subject):
        verb = verb.replace("is", "are", 1)
    return does(subject, f"{verb} {phrasing.value(right)}")


def _membership(phrasing: Phrasing, member: Phrase, among: Phrase, holds: bool) -> str:
    if among.form is Syntax.BRACES and among.parts[1:]:
        options = joined(map(phrasing.value, among.parts), "or")
        return does(phrasing.value(member), f"{'is' if holds else 'is not'} {options}")
    type = phrasing.lexicon.type(among)
    is_place = type is not None and type.form is Form.PLACE
    joint = "from" if among.form is Syntax.BETWEEN else "in" if is_place else "among"
    member_type = phrasing.lexicon.type(member)
    if (
        member_type
        and member_type.is_set
        and phrasing.lexicon.category(member) in (Category.STATE, Category.DEFINITION)
    ):
        return f"{'all' if holds else 'not all'} of {phrasing.value(member)} are {joint} {phrasing.value(among)}"
    return does(phrasing.value(member), f"{'is' if holds else 'is not'} {joint} {phrasing.value(among)}")


def _has_members(phrasing: Phrasing, among: Phrase, holds: bool) -> str:
    if among.form is Syntax.WITHIN:
        one, other = map(phrasing.value, among.parts)
        return f"{'at least one' if holds else 'none'} of {one} is among {other}"
    is_named = among.form in (Syntax.NAME, Syntax.FIELD)
    if is_named and phrasing.lexicon.category(among) is Category.DEFINITION:
        return f"there {'is at least one' if holds else 'are none'} of {phrasing.value(among)}"
    members = phrasing.members(among)
    return f"there is {with_article(members.one) if holds else 'no ' + members.one}"


def _function(phrasing: Phrasing, call: Phrase, holds: bool) -> str:
    name, *arguments = call.parts
    match name.word, arguments:
        case "any" | "all", [Phrase(form=Syntax.COMPREHENSION) as comprehension]:
            body, groups = phrasing.comprehension(comprehension)
            quantity = "every" if holds == (name.word == "all") else "at least one"
            subjects = " and ".join(f"{quantity} {group.one}" for group in groups)
            return f"for {subjects}, {clause(groups[-1].inside, body, holds)}"
        case "any", [among]:
            return _has_members(phrasing, among, holds)
        case "has_line", [cells, length, *ways]:
            way = f"going {phrasing.value(ways[0])}" if ways else "in any direction, diagonals included"
            line = f"{'lie' if holds else 'do not lie'} in an unbroken straight line ({way})"
            return f"{phrasing.value(length)} of {phrasing.value(cells)} {line}"
        case "chance", [Phrase(form=Syntax.IN, parts=(chances, total))]:
            return _chance(phrasing.value(chances), phrasing.value(total), holds)
    return ""


def _chance(chances: str, total: str, holds: bool) -> str:
    if (chances, total) == ("1", "2"):
        return f"a coin flip is {'heads' if holds else 'tails'}"
    most = "1" if chances == "1" else f"at most {chances}"
    return f"{roll_of(total)} is {most if holds else f'more than {chances}'}"


def roll_of(sides: str) -> str:
    return "a roll of a die" if sides == "6" else f"a roll of a die numbered 1 to {sides}"


def _flag(phrasing: Phrasing, phrase: Phrase, holds: bool) -> str:
    """A name that is yes or no."""
    symbol = phrasing.lexicon.symbol(phrase)
    assert symbol
    mark = "*" if symbol.category is Category.DEFINITION else ""
    name = symbol.name.rpartition(".")[2]
    if phrase.form is Syntax.FIELD and symbol.category is Category.RULE:
        return does(phrasing.value(phrase.parts[0]), f"has {'its own' if holds else 'no'} **{rule_title(name)}**")
    if phrase.form is Syntax.FIELD:
        verb, _, rest = name.partition("_")
        if verb not in _OPPOSITE_VERBS or not rest:
            verb, rest = "is", name
        verb = verb if holds else _OPPOSITE_VERBS[verb]
        return does(phrasing.value(phrase.parts[0]), f"{verb} {mark}{words(rest)}{mark}")
    subjects = [
        part for part in phrase.parts if not part.is_name(name) or phrasing.lexicon.category(part) != symbol.category
    ]
    return f"“{mark}{words(name)}{mark}” is {'true' if holds else 'false'}{phrasing.arguments(tuple(subjects))}"
