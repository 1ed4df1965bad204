"""Words a condition as a clause, or its opposite."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rulespec.language.index import Category
from rulespec.language.naming import Numerals, joined
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.english.names import an, rule_title, words
from rulespec.rulebook.english.sets import NAMED, preposition
from rulespec.rulebook.english.tiles import laid_tile, tile_clause
from rulespec.table.grammar import COMPARISONS, YOU, does, flag_of, is_plural, starts_with_a_verb, switch
from rulespec_interpreter.graph.things import Form

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing

_QUANTITIES = {"is": "exactly", "is less than": "fewer than", "is more than": "more than"}
_QUANTITIES |= {"is at least": "at least", "is at most": "at most"}
_PREPOSITIONS = (" at", " between", " by", " for", " from", " in", " of", " on", " to", " with")
_DEEDS = ("can afford", "can pay", "can buy")  # of which what is given can only be the object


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
        case Syntax.COMPARE if verbs := COMPARISONS.get(" ".join(phrase.word.split())):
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


def _says(phrasing: Phrasing, subject: Phrase, verb: str) -> str:
    said = phrasing.value(subject)
    return does(said, verb, subject.form in NAMED and is_plural(said))


def _comparison(phrasing: Phrasing, left: Phrase, verb: str, right: Phrase) -> str:
    is_equality = verb in ("is", "is not")
    if is_equality and (right.is_name("empty") or (right.is_name("none") and phrasing.is_set(left))):
        return _has_members(phrasing, left, verb == "is not")
    if is_equality and right.is_name("none"):
        return _exists(phrasing, left, verb == "is not")
    other = phrasing.value(right)
    is_a_count = left.form is Syntax.CALL and left.parts[0].is_name("count") and len(left.parts) == 2
    if is_a_count and verb in _QUANTITIES and other.isdigit() and int(other) > 0:
        return _there_are(phrasing, left.parts[1], f"{_QUANTITIES[verb]} {other}")
    type = phrasing.lexicon.type(left)
    if type and type.form is Form.THING:
        verb = verb.replace("less than", "lower than").replace("more than", "higher than")
    elif phrasing.is_set(left) and phrasing.is_set(right) and not (type and type.slot):
        verb += " exactly"
    return _says(phrasing, left, f"{verb} {other}")


def _exists(phrasing: Phrasing, thing: Phrase, holds: bool) -> str:
    """The opposite of its being `none`."""
    type = phrasing.lexicon.type(thing)
    if type and isinstance(type.kind, Numerals):
        return _says(phrasing, thing, "is not blank" if holds else "is blank")
    is_declared = phrasing.lexicon.category(thing) in (Category.STATE, Category.DEFINITION, Category.ATTRIBUTE)
    if thing.form is Syntax.FIELD and is_declared:
        noun = laid_tile(phrasing, thing) or phrasing.label(thing, thing.parts[1].word)
        return does(phrasing.value(thing.parts[0]), f"has {_one_or_no(noun, holds)}")
    said = phrasing.value(thing)
    if thing.form in NAMED and said.startswith("the ") and "'s " not in said:
        return f"there is {_one_or_no(said.removeprefix('the '), holds)}"
    return f"{said} {'exists' if holds else 'does not exist'}"


def _one_or_no(noun: str, holds: bool) -> str:
    return an(noun) if holds else f"no {noun}"


def _membership(phrasing: Phrasing, member: Phrase, among: Phrase, holds: bool) -> str:
    verb = "is" if holds else "is not"
    if among.form is Syntax.BRACES and among.parts[1:]:
        return _says(phrasing, member, f"{verb} {joined(map(phrasing.value, among.parts), 'or')}")
    where = f"{preposition(phrasing, among)} {phrasing.value(among)}"
    if name := phrasing.component_named(member):
        return f"there is {_one_or_no(name, holds)} {where}"
    member_type = phrasing.lexicon.type(member)
    if member_type and member_type.is_set and not phrasing.lexicon.spelling(member):
        return f"{'all' if holds else 'not all'} of {phrasing.value(member)} are {where}"
    if phrasing.lexicon.category(among) is Category.ATTRIBUTE:
        return _says(phrasing, among, f"{'includes' if holds else 'does not include'} {phrasing.value(member)}")
    return _says(phrasing, member, f"{verb} {where}")


def _has_members(phrasing: Phrasing, among: Phrase, holds: bool) -> str:
    members = phrasing.members(among)
    if members.whole and among.form is Syntax.FIELD:
        return _there_are(phrasing, among, "any" if holds else "no")
    if members.whole and not members.test:
        if members.whole.startswith("the *"):
            return f"there are {'any' if holds else 'no'} {members.whole.removeprefix('the ')}"
        return f"there {'is at least one' if holds else 'are none'} of {members.whole}"
    if phrasing.is_place(among) and not holds and not members.adjective:
        return _says(phrasing, among, "is empty")
    return f"there is {_one_or_no(members.one, holds)}"


def _there_are(phrasing: Phrasing, among: Phrase, quantity: str) -> str:
    members = phrasing.members(among)
    if members.whole and among.form is Syntax.FIELD and not quantity.endswith(" 1"):
        owner, name = among.parts
        return does(phrasing.value(owner), f"has {quantity} {phrasing.label(among, name.word)}")
    is_one = quantity.endswith(" 1")
    counted = f"of {members.whole}" if members.whole and not members.test else members.one if is_one else members.many
    return f"there {'is' if is_one else 'are'} {quantity} {counted}"


def _quantified(phrasing: Phrasing, comprehension: Phrase, quantity: str, holds: bool) -> str:
    body, groups = phrasing.comprehension(comprehension)
    test = clause(groups[-1].inside, body, holds)
    subjects = " and ".join(f"{quantity} {group.one}" for group in groups)
    called = groups[0].inside.called.get(groups[0].name, "")
    is_simple = len(groups) == 1 and not groups[0].rest and not re.search(r"\b(and|or|no|not|cannot)\b", test)
    if is_simple and called and test.startswith(called) and test.count(called) == 1:
        return test.replace(called, subjects)
    return f"for {subjects}, {test}"


def _function(phrasing: Phrasing, call: Phrase, holds: bool) -> str:
    name, *arguments = call.parts
    match name.word, arguments:
        case "any" | "all", [Phrase(form=Syntax.COMPREHENSION) as comprehension]:
            quantity = "every" if holds == (name.word == "all") else "at least one"
            return _quantified(phrasing, comprehension, quantity, holds)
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
    if phrase.form is Syntax.FIELD and mark and is_plural(name) and not starts_with_a_verb(words(name)):
        deed = f"{phrasing.value(phrase.parts[0])} *{words(name)}*"  # a yes or no that ends in -s is a verb
        return deed if holds else f"it is false that {deed}"
    if phrase.form is Syntax.FIELD:
        return flag_of(phrasing.value(phrase.parts[0]), words(name), holds, mark)
    if phrase.form is Syntax.NAME and symbol.category is Category.STATE:
        return switch(words(name), holds)
    position = 1 if phrase.form is Syntax.FIELD_CALL else 0  # of its name
    given = phrase.parts[:position] + phrase.parts[position + 1 :]
    said = words(name)
    if given and (position or said.startswith(("is ", "has "))) and starts_with_a_verb(said):
        objects = phrasing.arguments(given[1:])
        if said.endswith(_PREPOSITIONS):
            objects = objects.removeprefix(" for")
        subject = phrasing.enclosed(given[0])
        return flag_of(subject, said, holds, mark, is_plural(subject)) + objects
    if len(given) == 1 and said in _DEEDS:
        return f"{flag_of(YOU, said, holds, mark)} {phrasing.enclosed(given[0])}"
    if not given and starts_with_a_verb(said) and phrasing.lexicon.is_about_you(phrase):
        return flag_of(YOU, said, holds, mark)
    return f"“{mark}{said}{mark}” is {'true' if holds else 'false'}{phrasing.arguments(given)}"
