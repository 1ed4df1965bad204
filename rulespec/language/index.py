"""What a rules file declares, and which declaration each use of a name means."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum

from rulespec.language.document import Scalar
from rulespec.language.syntax import Phrase
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import Type

OTHER = "other"  # names the second of a pair whose things are of one kind


class Category(Enum):
    """Each value is the designer's word for it."""

    OPTION = "option"
    KIND = "kind"
    VALUE = "value"
    ATTRIBUTE = "attribute"
    STATE = "state"
    DEFINITION = "definition"
    RULE = "rule"
    PARAMETER = "parameter"
    SUBJECT = "subject"  # what an entry is about, such as `player` in `player.score`
    LET = "name"
    MEMBER = "member"  # picked from a set, or going through one

    @property
    def is_local(self) -> bool:
        return self in (Category.PARAMETER, Category.SUBJECT, Category.LET, Category.MEMBER)


@dataclass(frozen=True, eq=False)
class Symbol:
    """A declaration. `owner` is the kind of a field or a value, or the rule or definition of a parameter."""

    category: Category
    name: str
    at: Span
    owner: str = ""


@dataclass(frozen=True)
class LocalNames:
    """The local names at one point of the code, and what faulty lines before it may have meant to add."""

    names: dict[str, Symbol] = field(default_factory=dict)
    faulty_words: frozenset[str] = frozenset()
    lacks_a_name: bool = False

    def adding(self, *symbols: Symbol) -> LocalNames:
        return replace(self, names=self.names | {symbol.name: symbol for symbol in symbols})

    def excuses(self, word: str) -> bool:
        """Whether a word may mean nothing only because of a fault that has been reported."""
        return self.lacks_a_name or word in self.faulty_words


class Index:
    """The resolver fills this in from the text alone.

    Which field or value a word means can depend on types, so the checker settles those. A declaration is also a use
    of itself. The language's own names have no declaration.
    """

    def __init__(self) -> None:
        self.uses: dict[Span, Symbol] = {}
        self.local_names: dict[Span, LocalNames] = {}  # at each bare word
        self.globals: dict[str, Symbol] = {}  # options, state, definitions, and kinds by their plural
        self.kinds: dict[str, Symbol] = {}  # by singular and plural
        self.rules: dict[str, Symbol] = {}
        self.parameters: dict[Symbol, list[Symbol]] = {}
        self.expressions: dict[Span, list[Phrase]] = {}  # by the key of a rule or definition: each before its parts
        self.fields: dict[str, dict[str, Symbol]] = defaultdict(dict)  # by name, then by kind
        self.values: dict[str, dict[str, Symbol]] = defaultdict(dict)  # the same
        # For editors. What is checked more than once, as a rule is for each caller, has a type for each time.
        self.code: dict[Span, Scalar] = {}  # each expression, blank and block of statements
        self.statements: set[Span] = set()  # which of those are blocks
        self.types: dict[Span, list[Type]] = defaultdict(list)  # of each expression, and each new local name
        self.arguments: dict[tuple[str, str], list[Type]] = defaultdict(list)  # by a parameter's owner and name
        # What the code says of columns, which are typed only if it speaks of them.
        self.field_words: set[str] = set()  # those after a dot
        self.computed_fields: set[str] = set()  # and not just filled into a text
        self.called_fields: set[str] = set()  # and before brackets
        self.searched_fields: set[str] = set()  # and after `in`
        self.counted_words: set[str] = set()  # such as `Food`, of `count(Food in stalls)`
        self.unknown_words: set[str] = set()  # those that nothing declares, which may be the kind of a column
        self.words_of_components: dict[str, set[str]] = defaultdict(set)  # in the `copies` and `label` of each

    def local_at(self, at: Span) -> Symbol | None:
        symbol = self.uses.get(at)
        return symbol if symbol and symbol.category.is_local else None

    def link(self, at: Span, symbol: Symbol | None) -> None:
        if symbol:
            self.uses[at] = symbol
        else:
            self.uses.pop(at, None)

    def link_field(self, at: Span, kind: str, name: str) -> None:
        self.link(at, self.fields[name].get(kind))

    def link_value(self, at: Span, kind: str, name: str) -> None:
        """A value that is written nowhere, such as the cell `a1`, is declared by its kind."""
        self.link(at, self.values[name].get(kind) or self.kinds.get(kind))

    def symbol_at(self, file: str, position: int) -> Symbol | None:
        around = [at for at in self.uses if at.file == file and at.start <= position < at.end]
        return self.uses[min(around, key=lambda at: at.end - at.start)] if around else None

    def uses_of(self, symbol: Symbol) -> list[Span]:
        return sorted(at for at, meant in self.uses.items() if meant is symbol and at != symbol.at)
