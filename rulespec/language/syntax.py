"""Syntax trees. Nothing past the parser sees a lark tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from rulespec.language.document import Scalar
from rulespec_interpreter.graph.span import Span


class Syntax(Enum):
    """The forms of a phrase, each named as in `grammar.lark`."""

    # Headers
    OPENING = auto()
    IF = auto()
    ELSE_IF = auto()
    ELSE = auto()
    FOR = auto()
    TOGETHER = auto()
    REPEAT_TIMES = auto()
    REPEAT_UNTIL = auto()
    PRIVATELY = auto()
    DEPENDING = auto()
    CASE = auto()
    # Other lines
    LET = auto()
    ASSIGN = auto()
    MOVE = auto()
    MOVE_AT = auto()
    MOVE_UNDER = auto()
    DRAW = auto()
    SWAP = auto()
    SHUFFLE = auto()
    PASS = auto()
    SAY = auto()
    SHOW = auto()
    CHOOSES = auto()
    GOES_NEXT = auto()
    TAKES_TURN = auto()
    END_TURN = auto()
    CHECK_ENDINGS = auto()
    REVEAL_CHOICES = auto()
    FORGET_POSITIONS = auto()
    STOP = auto()
    BARE = auto()
    BROKEN = auto()  # could not be read; its parts are its tokens, each as a name
    # Expressions
    OTHERWISE = auto()
    WHERE = auto()
    CONDITIONAL_VALUE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    CAN = auto()
    AFTER = auto()
    COMPARE = auto()
    IN = auto()
    NOT_IN = auto()
    AGREES = auto()
    OF = auto()
    BETWEEN = auto()
    ARITHMETIC = auto()
    WITHIN = auto()
    SIGN = auto()
    NAME = auto()
    STRING = auto()
    NUMBER = auto()
    FIELD = auto()
    FIELD_CALL = auto()
    CALL = auto()
    BRACKETS = auto()
    BRACES = auto()
    NAMED = auto()
    COMPREHENSION = auto()
    THEN = auto()


HEADERS = tuple(form for form in Syntax if Syntax.IF.value <= form.value <= Syntax.CASE.value)


@dataclass(frozen=True, eq=False)
class Phrase:
    """An expression, or one line of a rule.

    `word` is the name, number or operator that it holds; `quoted` is the inside of a string.
    """

    form: Syntax
    parts: tuple[Phrase, ...]
    at: Span
    word: str = ""
    quoted: Scalar | None = None

    def is_name(self, *words: str) -> bool:
        return self.form is Syntax.NAME and self.word in words

    def walk(self) -> Iterator[Phrase]:
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(eq=False)
class ParsedStatement:
    """A line, and the lines indented under it."""

    line: Phrase
    body: list[ParsedStatement] = field(default_factory=list)

    def walk(self) -> Iterator[ParsedStatement]:
        yield self
        for inner in self.body:
            yield from inner.walk()


def bound_name(phrase: Phrase) -> Phrase | None:
    """The name that a phrase of the form `name in SET ...` introduces."""
    while phrase.form in (Syntax.WHERE, Syntax.OTHERWISE, Syntax.CONDITIONAL_VALUE):
        phrase = phrase.parts[0]
    return phrase.parts[0] if phrase.form is Syntax.IN and phrase.parts[0].form is Syntax.NAME else None


def loop_parts(header: Phrase) -> tuple[Phrase, Phrase | None]:
    """What a `for` goes through, and where it starts. A `where` after the start belongs to the former."""
    clause = header.parts[0]
    start = header.parts[1] if header.parts[1:] else None
    if start and start.form is Syntax.WHERE:
        return Phrase(Syntax.WHERE, (clause, start.parts[1]), header.at), start.parts[0]
    return clause, start


def figures_of(term: Phrase) -> tuple[Phrase, list[tuple[Phrase, str]]]:
    """Of `A, then the lowest B`: the first figure, and each that breaks ties with its word, such as `lowest`."""
    if term.form is not Syntax.THEN:
        return term, []
    first, later = figures_of(term.parts[0])
    return first, [*later, (term.parts[1], term.word.split()[-1])]


def has_wording(blank: Phrase) -> bool:
    """Whether a blank of a text stands for words in quotes, rather than for a value."""
    if blank.form is Syntax.BRACKETS:
        return has_wording(blank.parts[0])
    if blank.form in (Syntax.CONDITIONAL_VALUE, Syntax.OTHERWISE):
        return has_wording(blank.parts[0]) or has_wording(blank.parts[-1])
    return blank.form is Syntax.STRING


def broken_line(words: list[Scalar], at: Span) -> Phrase:
    return Phrase(Syntax.BROKEN, tuple(Phrase(Syntax.NAME, (), word.at, word.text) for word in words), at)
