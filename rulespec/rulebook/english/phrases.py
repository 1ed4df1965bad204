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
from rulespec.rulebook.english.calls import call_of_a_rule
from rulespec.rulebook.english.conditions import clause
from rulespec.rulebook.english.functions import function_value
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.locals import local_name, nouns_of
from rulespec.rulebook.english.names import words
from rulespec.rulebook.english.sets import NounPhrase, members_of, union
from rulespec.rulebook.english.tiles import tile_value
from rulespec.rulebook.markup import inline
from rulespec.table.grammar import YOU, beside, is_noun, owned, with_noun
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form

_BUILT_IN = {"active": YOU, "others": "the other players", "players": "all the players", "empty": "nothing"}
_BUILT_IN |= {
    "turn_number": "the number of this turn",
    "repetitions": "the number of times that this position has come up",
}
_ARITHMETIC = {"+": "{} plus {}", "-": "{} minus {}", "*": "{} times {}", "/": "{} divided by {} (rounded down)"}
_ARITHMETIC |= {"mod": "the remainder of {} divided by {}"}
_OF_SETS = {"-": "{} except {}"}
_LONGEST_WITHOUT_COMMA = 8  # words
_LONGEST_SET_WITHOUT_COMMA = 5
_BUILT_IN_FIELDS = {
    "next": "the player after {}",
    "previous": "the player before {}",
    "player": "the player who has {}",
    "top": "the top {noun} of {}",
    "under": "the {noun} just beneath {}",
    "above": "all that lies over {}",
    "place": "the place where {} lies",
    "opposite": "the opposite of {}",
    "clockwise": "an eighth of a turn clockwise from {}",
    "anticlockwise": "an eighth of a turn anticlockwise from {}",
}
_OPEN_ENDED = (Syntax.ARITHMETIC, Syntax.CONDITIONAL_VALUE, Syntax.OTHERWISE, Syntax.BRACES)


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

    def is_place(self, phrase: Phrase) -> bool:
        type = self.lexicon.type(phrase)
        return type is not None and type.form is Form.PLACE

    def nouns(self, phrase: Phrase) -> tuple[str, str]:
        """For one member of a set, and for several."""
        usual = NUMBER if phrase.form is Syntax.BETWEEN else None
        return nouns_of(self.lexicon, self.lexicon.type(phrase) or usual)

    def component_named(self, phrase: Phrase) -> str:
        """Such as "Manor", or "start tile" for a name that could be taken for any word. Empty for anything else."""
        type = self.lexicon.type(phrase)
        if type is None or not type.is_component:
            return ""
        if phrase.quoted:
            return self.text(phrase.quoted)
        name = words(self.lexicon.spelling(phrase))
        noun = words(type.of.name)
        return f"{name} {noun}" if name.islower() and noun not in name else name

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
                inner = self.value(parts[0])
                return f"({inner})" if len(inner.split()) > 1 else inner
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
                return self.members(phrase).all
            case Syntax.BETWEEN:
                return f"{self.value(parts[0])} to {self.value(parts[1])}"
            case Syntax.OF:
                return f"{self.value(parts[0])} of {self.value(parts[1])}"
            case Syntax.WHERE if bound_name(phrase):
                return self.members(phrase).all
            case Syntax.OTHERWISE:
                return f"{self.value(parts[0])} or, failing that, {self.value(parts[1])}"
            case Syntax.CONDITIONAL_VALUE:
                return self._either(*parts)
            case Syntax.AFTER if self.lexicon.type(phrase) != TRUTH:
                return f"what {self.value(parts[0])} would be {self.trial(parts[1])}"
            case Syntax.NAMED:
                return f"{self.value(parts[1])} as the {words(parts[0].word)}"
        if phrase.form is not Syntax.CALL and self.lexicon.type(phrase) == TRUTH:
            return f"whether {self.condition(phrase)}"
        return self.lexicon.as_code(phrase)

    def enclosed(self, phrase: Phrase) -> str:
        """In brackets, if words after it could be taken for a part of it."""
        inner = self.value(phrase)
        is_open = phrase.form in _OPEN_ENDED or (
            phrase.form in (Syntax.CALL, Syntax.WITHIN) and re.search(",| and ", inner)
        )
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
        self.lexicon.mention(phrase)
        is_term = self.lexicon.category(phrase) is Category.DEFINITION
        label = f"*{words(name)}*" if is_term else words(name)
        type = self.lexicon.type(phrase)
        if type is None or type == TRUTH:
            return label
        one, many = self.nouns(phrase)
        if not self.is_set(phrase):
            return with_noun(label, one)
        is_an_adjective = is_term or not is_noun(label) or name.endswith("ing")
        if type.kind and is_an_adjective and not name.endswith("s"):
            return beside(label, one if type.slot else many)
        return label

    def _name(self, phrase: Phrase) -> str:
        name = phrase.word
        symbol = self.lexicon.symbol(phrase)
        if (symbol is None or symbol.category.is_local) and name in self.called:
            return self.called[name]
        if symbol is None and name in _BUILT_IN:
            return _BUILT_IN[name]
        if component := self.component_named(phrase):
            return f"the {component}" if component.islower() else component
        if spelling := self.lexicon.spelling(phrase):
            return words(spelling)
        if symbol is None:
            return words(name)
        if symbol.category.is_local:
            return local_name(self.lexicon, symbol)
        if symbol.category is Category.OPTION and name in self.lexicon.options:
            return words(as_typed(self.lexicon.options[name]))
        if symbol.category in (Category.STATE, Category.DEFINITION):
            return ("" if name[0].isupper() else "the ") + self.label(phrase, name)
        return f"all the {words(name)}" if self.lexicon.is_kind(phrase) else words(name)

    def _field(self, phrase: Phrase) -> str:
        owner, name, *arguments = phrase.parts
        whose = self.value(owner)
        noun = self.nouns(owner)[0]
        if self.lexicon.category(phrase) not in (Category.STATE, Category.DEFINITION, Category.ATTRIBUTE):
            if name.word == "at" and arguments:
                return f"the {noun} at position {self.enclosed(arguments[0])} of {whose}"
            if (name.word, whose) == ("next", YOU):
                return "the next player"
            if name.word in _BUILT_IN_FIELDS:
                return _BUILT_IN_FIELDS[name.word].format(whose, noun=noun)
        return owned(whose, self.label(phrase, name.word)) + self.arguments(tuple(arguments))

    def _arithmetic(self, phrase: Phrase) -> str:
        has_terms = any(self.lexicon.category(part) is Category.DEFINITION for part in phrase.walk())
        if not has_terms and (number := self.lexicon.fixed(phrase, NUMBER)) is not None:
            return str(number)
        is_of_sets = self.is_set(phrase) or any(map(self.is_set, phrase.parts))
        if is_of_sets and phrase.word == "+":
            return union(self, phrase)
        pattern = (_OF_SETS if is_of_sets else _ARITHMETIC).get(phrase.word)
        if pattern is None:
            return self.lexicon.as_code(phrase)

        def operand(part: Phrase) -> str:
            goes_on = part.form is Syntax.ARITHMETIC and part.word in "+-"
            return self.value(part) if goes_on else self.enclosed(part)

        left, right = map(operand, phrase.parts)
        # Or what follows would seem to belong to the end of a long phrase.
        is_long = len(left.split()) > (_LONGEST_SET_WITHOUT_COMMA if is_of_sets else _LONGEST_WITHOUT_COMMA)
        needs_comma = phrase.word in "+-" and not left.endswith(")") and is_long
        return pattern.format(left + "," * needs_comma, right)

    def _either(self, then: Phrase, condition: Phrase, otherwise: Phrase) -> str:
        if (holds := self.lexicon.truth(condition)) is not None:
            return self.value(then if holds else otherwise)
        joint = "; or else " if otherwise.form is Syntax.CONDITIONAL_VALUE else ", and otherwise "
        return f"{self.value(then)} if {self.condition(condition)}{joint}{self.value(otherwise)}"

    def _gathered(self, comprehension: Phrase) -> str:
        body, groups = self.comprehension(comprehension)
        if field := self.field_of_member(body, groups):
            return f"the {field} of every {groups[0].one}"
        return f"{groups[-1].inside.value(body)}, taking {' and '.join(one.each for one in groups)}"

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
        return self.label(body, body.parts[1].word)

    def members(self, phrase: Phrase, article: str = "that") -> NounPhrase:
        return members_of(self, phrase, article)
