"""Words an expression: a value as a noun phrase, and a condition as a clause."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from rulespec.language.document import Scalar
from rulespec.language.fragments import text_parts
from rulespec.language.index import Category
from rulespec.language.model import as_typed
from rulespec.language.naming import joined
from rulespec.language.parser import parse_blank
from rulespec.language.syntax import Phrase, Syntax, bound_name
from rulespec.rulebook.english.conditions import clause
from rulespec.rulebook.english.functions import call_of_a_rule, function_value
from rulespec.rulebook.english.grammar import YOU, is_abbreviation, is_noun, local_name, owned, parameter_name, words
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.tiles import tile_value
from rulespec.rulebook.markup import inline
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form

_BUILT_IN = {"active": YOU, "others": "the other players", "players": "all the players", "empty": "nothing"}
_BUILT_IN |= {
    "turn_number": "the number of turns so far, this one included",
    "repetitions": "the number of times that this position has come up",
}
_ARITHMETIC = {"+": "{} plus {}", "-": "{} minus {}", "*": "{} times {}", "/": "{} divided by {} (rounded down)"}
_ARITHMETIC |= {"mod": "the remainder of {} divided by {}"}
_OF_SETS = {"+": "{} together with {}", "-": "{} except {}"}
_BUILT_IN_FIELDS = {
    "next": "the player after {}",
    "previous": "the player before {}",
    "top": "the top of {}",
    "under": "what lies just beneath {}",
    "above": "all that lies over {}",
    "place": "the place where {} lies",
    "opposite": "the opposite of {}",
    "clockwise": "an eighth of a turn clockwise from {}",
    "anticlockwise": "an eighth of a turn anticlockwise from {}",
}
_OPEN_ENDED = (Syntax.ARITHMETIC, Syntax.CONDITIONAL_VALUE, Syntax.OTHERWISE, Syntax.BRACES)


@dataclass(frozen=True)
class NounPhrase:
    """The parts of "card in your hand whose suit is ♥". `inside` knows what to call the member."""

    noun: str
    plural: str
    rest: str
    name: str
    inside: Phrasing

    @property
    def one(self) -> str:
        return self.noun + self.rest

    @property
    def many(self) -> str:
        return self.plural + self.rest


@dataclass(frozen=True)
class Phrasing:
    lexicon: Lexicon
    called: dict[str, str] = field(default_factory=dict)  # the words for each local name

    def calling(self, name: str, called: str) -> Phrasing:
        return replace(self, called=self.called | {name: called})

    def condition(self, phrase: Phrase, holds: bool = True) -> str:
        return clause(self, phrase, holds)

    def is_set(self, phrase: Phrase) -> bool:
        type = self.lexicon.type(phrase)
        if type is None:
            return phrase.form in (Syntax.BRACES, Syntax.WHERE, Syntax.WITHIN, Syntax.BETWEEN)
        return type.is_set or type.form is Form.PLACE

    def nouns(self, phrase: Phrase) -> tuple[str, str]:
        """For one member of a set, and for several."""
        type = self.lexicon.type(phrase)
        if type and type.kind:
            return words(type.kind.name), words(type.kind.plural)
        return ("number", "numbers") if type or phrase.form is Syntax.BETWEEN else ("thing", "things")

    def value(self, phrase: Phrase) -> str:
        self.lexicon.mention(phrase)
        parts = phrase.parts
        match phrase.form:
            case Syntax.NUMBER:
                return phrase.word
            case Syntax.STRING if phrase.quoted:
                return self.text(phrase.quoted)
            case Syntax.NAME:
                return self._name(phrase)
            case Syntax.FIELD | Syntax.FIELD_CALL:
                return tile_value(self, phrase) or self._field(phrase)
            case Syntax.CALL if self.lexicon.category(phrase) is Category.DEFINITION:
                return f"the {self.label(phrase, parts[0].word)}{self.arguments(parts[1:])}"
            case Syntax.CALL if worded := function_value(self, phrase):
                return worded
            case Syntax.BRACKETS:
                return f"({self.value(parts[0])})"
            case Syntax.BRACES if parts and parts[0].form is Syntax.COMPREHENSION:
                return self.value(parts[0])
            case Syntax.BRACES:
                return joined(map(self.value, parts)) if parts else "nothing"
            case Syntax.COMPREHENSION:
                return self._gathered(phrase)
            case Syntax.SIGN:
                inner = self.enclosed(parts[0])
                return phrase.word + inner if inner.isdigit() else f"minus {inner}" if phrase.word == "-" else inner
            case Syntax.ARITHMETIC:
                return self._arithmetic(phrase)
            case Syntax.WITHIN:
                return f"those of {self.value(parts[0])} that are among {self.value(parts[1])}"
            case Syntax.BETWEEN:
                return f"{self.value(parts[0])} to {self.value(parts[1])}"
            case Syntax.OF:
                return f"{self.value(parts[0])} of {self.value(parts[1])}"
            case Syntax.WHERE if bound_name(phrase):
                return f"the {self.members(phrase).many}"
            case Syntax.OTHERWISE:
                return f"{self.value(parts[0])} or, failing that, {self.value(parts[1])}"
            case Syntax.CONDITIONAL_VALUE:
                return self._either(*parts)
            case Syntax.AFTER if self.lexicon.type(phrase) != TRUTH:
                return f"what {self.value(parts[0])} would be {self.trial(parts[1])}"
            case Syntax.NAMED:
                return f"{self.value(parts[1])} as “{parameter_name(parts[0].word)}”"
        if phrase.form is not Syntax.CALL and self.lexicon.type(phrase) == TRUTH:
            return f"whether {self.condition(phrase)}"
        return self.lexicon.as_code(phrase)

    def enclosed(self, phrase: Phrase) -> str:
        """In brackets, if words after it could be taken for a part of it."""
        inner = self.value(phrase)
        is_open = phrase.form in _OPEN_ENDED or (phrase.form is Syntax.CALL and re.search(",| and ", inner))
        return f"({inner})" if is_open and len(inner.split()) > 2 and " of every " not in inner else inner

    def text(self, text: Scalar, blank: str = "{}") -> str:
        def worded(part: str | Scalar) -> str:
            if isinstance(part, Scalar):
                return blank.format(self.value(parse_blank(part)))
            return " " * part.startswith(" ") + inline(part) + " " * (part.endswith(" ") and part != " ")

        return "".join(map(worded, text_parts(text))).replace("\\.", ".")

    def trial(self, call: Phrase) -> str:
        return f"if you were to {call_of_a_rule(self, call)}"

    def arguments(self, arguments: tuple[Phrase, ...]) -> str:
        return f" for {joined(map(self.enclosed, arguments))}" if arguments else ""

    def label(self, phrase: Phrase, name: str) -> str:
        """An entry of `state` or `define`. A term is in italics, and a name that is no noun is given one."""
        is_term = self.lexicon.category(phrase) is Category.DEFINITION
        label = f"*{words(name)}*" if is_term else words(name)
        type = self.lexicon.type(phrase)
        lacks_a_plural = not name.endswith("s") and (is_term or not is_noun(name))
        if type and type.kind and self.is_set(phrase) and lacks_a_plural:
            return f"{label} {self.nouns(phrase)[not type.slot]}"
        lacks_a_noun = not is_term and not is_noun(name) and "_" in name
        return f"number {label}" if type == NUMBER and lacks_a_noun else label

    def _name(self, phrase: Phrase) -> str:
        name = phrase.word
        category = self.lexicon.category(phrase)
        if category is None or category.is_local:
            if name in self.called:
                return self.called[name]
            return local_name(name) if category else _BUILT_IN.get(name, words(name))
        if category is Category.OPTION and name in self.lexicon.options:
            return words(as_typed(self.lexicon.options[name]))
        if category in (Category.STATE, Category.DEFINITION):
            return ("" if name[0].isupper() else "the ") + self.label(phrase, name)
        return f"all the {words(name)}" if self.lexicon.is_kind(phrase) else words(name)

    def _field(self, phrase: Phrase) -> str:
        owner, name, *arguments = phrase.parts
        whose = self.value(owner)
        is_declared = self.lexicon.category(phrase) in (Category.STATE, Category.DEFINITION, Category.ATTRIBUTE)
        if name.word == "at" and arguments and not is_declared:
            return f"the {self.nouns(owner)[0]} at position {self.enclosed(arguments[0])} of {whose}"
        if name.word in _BUILT_IN_FIELDS and not is_declared:
            return _BUILT_IN_FIELDS[name.word].format(whose).replace("the player after you", "the next player")
        return owned(whose, self.label(phrase, name.word)) + self.arguments(tuple(arguments))

    def _arithmetic(self, phrase: Phrase) -> str:
        has_terms = any(self.lexicon.category(part) is Category.DEFINITION for part in phrase.walk())
        if not has_terms and (number := self.lexicon.fixed(phrase, NUMBER)) is not None:
            return str(number)
        is_of_sets = self.is_set(phrase) or any(map(self.is_set, phrase.parts))
        pattern = (_OF_SETS if is_of_sets else _ARITHMETIC).get(phrase.word)
        if pattern is None:
            return self.lexicon.as_code(phrase)

        def operand(part: Phrase) -> str:
            goes_on = part.form is Syntax.ARITHMETIC and part.word in "+-"
            return self.value(part) if goes_on else self.enclosed(part)

        return pattern.format(*map(operand, phrase.parts))

    def _either(self, then: Phrase, condition: Phrase, otherwise: Phrase) -> str:
        if (holds := self.lexicon.truth(condition)) is not None:
            return self.value(then if holds else otherwise)
        joint = "; or else " if otherwise.form is Syntax.CONDITIONAL_VALUE else ", and otherwise "
        return f"{self.value(then)} if {self.condition(condition)}{joint}{self.value(otherwise)}"

    def _gathered(self, comprehension: Phrase) -> str:
        body, groups = self.comprehension(comprehension)
        if field := self.field_of_member(body, groups):
            return f"the {field} of every {groups[0].one}"
        return f"{groups[-1].inside.value(body)}, taking each {' and each '.join(one.one for one in groups)}"

    def comprehension(self, phrase: Phrase) -> tuple[Phrase, list[NounPhrase]]:
        body, *clauses = phrase.parts
        groups: list[NounPhrase] = []
        for one in clauses:
            groups.append((groups[-1].inside if groups else self).members(one))
        return body, groups

    def field_of_member(self, body: Phrase, groups: list[NounPhrase]) -> str:
        """The "score" of `p.score for p in players`. Empty for anything less plain."""
        if len(groups) > 1 or body.form is not Syntax.FIELD or not body.parts[0].is_name(groups[0].name):
            return ""
        self.lexicon.mention(body)
        return self.label(body, body.parts[1].word)

    def members(self, phrase: Phrase, article: str = "that") -> NounPhrase:
        """Of a set, or of `name in SET where CONDITION`."""
        while phrase.form is Syntax.BRACKETS:
            phrase = phrase.parts[0]
        if self.lexicon.is_a_sort_in_a_set(phrase):
            sort, among = phrase.parts
            noun, plural = (f"{self.value(sort)} {one}" for one in self.nouns(among))
            return NounPhrase(noun, plural, self._among(among), "", self)
        name, among, condition = _binding(phrase)
        noun, plural = self.nouns(among)
        called = f"{article} {noun}"
        if not is_abbreviation(name) and words(name) != noun:
            called = f"the {words(name)}"
        elif name and any(one.endswith(f" {noun}") for key, one in self.called.items() if key != name):
            noun = called = f"{noun} {name[0].upper()}"
        inside = self.calling(name, called) if name else self
        rest = "" if self.lexicon.is_kind(among) or among.is_name("others") else self._among(among)
        is_introduced = not name or called in (f"{article} {noun}", noun)
        adjective = "other " if among.is_name("others") else ""
        if among.form is Syntax.NAME and (shorter := re.fullmatch(rf" \w+ the (.+ ){re.escape(plural)}", rest)):
            adjective, rest = shorter[1], ""
        test = inside.condition(condition) if condition and self.lexicon.truth(condition) is not True else ""
        if test.count(called) == 1 and test.startswith(f"{called}'s "):
            test = " whose " + test.removeprefix(f"{called}'s ")
        elif test:
            test = f"{',' if rest else ''} where {test}"
            plural += "" if called == f"{article} {noun}" or not name else f" (each being {called})"
        if not is_introduced:
            noun += f" ({called})"
        return NounPhrase(adjective + noun, adjective + plural, rest + test, name, inside)

    def _among(self, among: Phrase) -> str:
        type = self.lexicon.type(among)
        is_place = type is not None and type.form is Form.PLACE
        return f" {'from' if among.form is Syntax.BETWEEN else 'in' if is_place else 'among'} {self.value(among)}"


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
