"""Words a set by its members: "a card in your hand whose suit is ♥"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rulespec.language.index import Category
from rulespec.language.naming import joined
from rulespec.language.syntax import Phrase, Syntax, bound_name
from rulespec.rulebook.english.names import an, says_nothing, words
from rulespec.rulebook.english.tiles import tile_members
from rulespec.table.grammar import is_plural, owned, with_noun

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing

NAMED = (Syntax.NAME, Syntax.FIELD, Syntax.FIELD_CALL, Syntax.CALL)  # whose words have one noun at their head


@dataclass(frozen=True)
class NounPhrase:
    """The parts of "*rich* player at your table whose purse is 3". `inside` knows what to call the member."""

    inside: Phrasing
    noun: str
    plural: str
    adjective: str = ""
    where: str = ""
    test: str = ""
    whole: str = ""  # the set, if its own name is a plural: "your *units*"
    name: str = ""  # of the member, in the code
    alias: str = ""  # what the member is called, if the words do not show that

    @property
    def rest(self) -> str:
        return self.where + self.test

    @property
    def _aside(self) -> str:
        return f" ({self.alias})" if self.alias else ""

    @property
    def _test_of_several(self) -> str:
        return re.sub(r"^ (who|that) is ", r" \1 are ", self.test)

    @property
    def one(self) -> str:
        has_a_letter = self.alias.startswith(f"{self.noun} ")
        return self.adjective + (self.alias if has_a_letter else self.noun + self._aside) + self.rest

    @property
    def many(self) -> str:
        aside = f" (each being {self.alias})" if self.alias and self.alias in self.test else ""
        return self.adjective + self.plural + aside + self.where + self._test_of_several

    @property
    def any(self) -> str:
        return f"one of {self.whole}{self._aside}{self._test_of_several}" if self.whole else an(self.one)

    @property
    def each(self) -> str:
        return f"each of {self.whole}{self._aside}{self._test_of_several}" if self.whole else f"each {self.one}"

    @property
    def all(self) -> str:
        return self.whole if self.whole and not self.test else f"the {self.many}"

    @property
    def counted(self) -> str:
        """What follows "the number of"."""
        return self.whole if self.whole and not self.test else self.many


def members_of(phrasing: Phrasing, phrase: Phrase, article: str) -> NounPhrase:
    """Of a set, or of `name in SET where CONDITION`."""
    name, among, condition = _binding(_unbracketed(phrase))
    members = _source(phrasing, among)
    tiles = tile_members(phrasing, among)
    noun = tiles.called if tiles else phrasing.nouns(among)[0]
    called = "the chosen side" if (article, noun) == ("the", "side") and tiles else f"{article} {noun}"
    alias = ""
    is_self_evident = tiles is not None or says_nothing(name) or words(name) == noun
    if not is_self_evident:
        called = f"the {with_noun(words(name), noun)}"
        alias = "" if words(name) in members.whole else called
    elif name and any(one.endswith(f" {noun}") for key, one in phrasing.called.items() if key != name):
        called = alias = f"{noun} {name[0].upper()}"
    inside = phrasing.calling(name, called) if name else phrasing
    members = replace(members, inside=inside, name=name, alias=alias)
    if condition is None or phrasing.lexicon.truth(condition) is True:
        return members
    return replace(members, test=_relative_clause(inside.condition(condition), called, members))


def _relative_clause(test: str, called: str, members: NounPhrase) -> str:
    """After several places, or after another clause, "whose" would seem to be about the last alone."""
    is_one_clause = test.count(called) == 1 and not re.search(" (and|or) .* (is|are|has|have) ", test)
    if is_one_clause and not re.search(",| (or|and|whose|with|that|than) ", members.where + members.whole):
        if test.startswith(f"{called}'s "):
            return " whose " + test.removeprefix(f"{called}'s ")
        if having := re.fullmatch(rf"{re.escape(called)} has ((?:an?|no) [\w*]+)", test):
            return f" with {having[1]}"
        if said := re.fullmatch(rf"{re.escape(called)} (is(?: not)? [\w*]+)", test):
            return f" {'who' if members.noun == 'player' else 'that'} {said[1]}"
    return f"{',' if members.where else ''} where {test}"


def _source(phrasing: Phrasing, among: Phrase) -> NounPhrase:
    among = _unbracketed(among)
    bare = NounPhrase(phrasing, *phrasing.nouns(among))
    if phrasing.lexicon.is_kind(among):
        return bare
    if among.is_name("others"):
        return replace(bare, adjective="other ")
    if among.is_name("diagonal", "orthogonal") and phrasing.lexicon.symbol(among) is None:
        return replace(bare, adjective=f"{among.word} ")
    if tiles := tile_members(phrasing, among):
        return replace(bare, noun=tiles.noun, plural=f"{tiles.noun}s", where=tiles.where)
    if name := phrasing.component_named(among):
        return replace(bare, noun=name, plural=f"{name.removesuffix(f' {bare.noun}')} {bare.plural}")
    if among.form is Syntax.WITHIN:
        return _in_both(phrasing, among, bare)
    if among.form is Syntax.ARITHMETIC and among.word == "-":
        first = _source(phrasing, among.parts[0])
        exception = f" other than {phrasing.enclosed(among.parts[1])}"
        comma = "," if first.where else ""
        return replace(first, where=first.where + comma + exception, whole=first.whole and first.whole + exception)
    if among.form is Syntax.ARITHMETIC and among.word == "+":
        return replace(bare, where=" " + joined((_in(phrasing, part) for part in _terms(among)), "or"))
    return _named(phrasing, among, bare)


def _named(phrasing: Phrasing, among: Phrase, bare: NounPhrase) -> NounPhrase:
    """Words for a set that already have its members' noun are used as they are."""
    value = phrasing.value(among)
    noun, plural = re.escape(bare.noun), re.escape(bare.plural)
    adjective = r"[\w* ]+ " if among.form is Syntax.NAME else r"\*[^*]+\* "
    found = re.fullmatch(rf"the ({adjective})?(?:{plural}|{noun} \(or {plural}\))((?:[ ,].*)?)", value)
    is_one_phrase = among.form in (*NAMED, Syntax.WHERE) and "(each being" not in value
    if found and is_one_phrase and bool(found[1]) != bool(found[2]):
        return replace(bare, adjective=found[1] or "", where=found[2])
    if phrasing.is_place(among):
        is_whole = value.endswith(f" {bare.plural}")
    else:
        is_whole = among.form in NAMED and is_plural(value)
    return replace(bare, where=f" {_in(phrasing, among)}", whole=value if is_whole else "")


def _in_both(phrasing: Phrasing, both: Phrase, bare: NounPhrase) -> NounPhrase:
    one, other = (_source(phrasing, part) for part in both.parts)
    if not (one.where and other.where) and bare.noun in (one.noun, other.noun):
        named = other if one.noun == bare.noun else one
        return replace(named, adjective=one.adjective + other.adjective, where=one.where + other.where, whole="")
    for some, place in (one, other), (other, one):
        if some.whole and place.where.startswith(" in ") and not place.adjective and "," not in place.where:
            return replace(some, where=some.where + place.where, whole=some.whole + place.where)
    first, second = map(phrasing.enclosed, both.parts)
    return replace(bare, where=f" among both {first} and {second}")


def preposition(phrasing: Phrasing, among: Phrase) -> str:
    return "from" if among.form is Syntax.BETWEEN else "in" if phrasing.is_place(among) else "among"


def _in(phrasing: Phrasing, among: Phrase) -> str:
    said = phrasing.value(among) if among.form is Syntax.BRACES and among.parts[1:] else phrasing.enclosed(among)
    return f"{preposition(phrasing, among)} {said}"


def union(phrasing: Phrasing, sum: Phrase) -> str:
    """Entries of one owner name that owner once."""
    terms = _terms(sum)
    are_entries = all(one.form is Syntax.FIELD and phrasing.lexicon.category(one) is Category.STATE for one in terms)
    owners = {phrasing.value(one.parts[0]) for one in terms} if are_entries else set()
    if len(owners) == 1:
        return owned(owners.pop(), joined(phrasing.label(one, one.parts[1].word) for one in terms))
    return " together with ".join(map(phrasing.enclosed, terms))


def _terms(sum: Phrase) -> list[Phrase]:
    if sum.form is Syntax.ARITHMETIC and sum.word == "+":
        return [term for part in sum.parts for term in _terms(part)]
    return [sum]


def _unbracketed(phrase: Phrase) -> Phrase:
    return _unbracketed(phrase.parts[0]) if phrase.form is Syntax.BRACKETS else phrase


def _binding(phrase: Phrase) -> tuple[str, Phrase, Phrase | None]:
    """The name, the set and the condition. A plain set has no name."""
    name = bound_name(phrase)
    if name is None:
        return "", phrase, None
    first, *others = phrase.parts
    if phrase.form is Syntax.IN:
        return name.word, others[0], None
    if phrase.form is Syntax.WHERE:
        return name.word, _binding(first)[1], others[0]
    inner = first if first.form is Syntax.WHERE else _binding(first)[1]
    return name.word, replace(phrase, parts=(inner, *others)), None
