"""What the checker knows of each name that a whole file can use."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rulespec.language.document import Entry, Scalar
from rulespec.language.index import Category, Index
from rulespec.language.naming import folded
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.expressions import Expr, Formula, Function, const
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder, Variable
from rulespec_interpreter.graph.things import Kind, Role, Type, thing


class Stage(Enum):
    UNCHECKED = auto()
    CHECKING = auto()
    CHECKED = auto()
    BROKEN = auto()


@dataclass(eq=False)
class Definition:
    """An entry of `define`. It is checked when first used; one with parameters, at each use."""

    entry: Entry
    parameters: list[str]
    formula: Formula | None = None
    stage: Stage = Stage.UNCHECKED
    # If it calls itself: what it has become for each set of argument types, and what it is now becoming.
    functions: dict[tuple[Type, ...], Function] = field(default_factory=dict)
    unfinished: Function | None = None


@dataclass(eq=False)
class Rule:
    entry: Entry
    parameters: list[str]
    owner: Kind | None = None  # of `card.effect`


class CodeColumn(NamedTuple):
    """What things have in place of a rule or a definition of their kind."""

    kind: Kind
    name: str
    cells: list[Scalar]
    cases: tuple[int, ...]  # for each thing: which cell, from 1, or 0 if it has none


@dataclass(eq=False)
class Declared:
    """A name of the file's own. `meaning` is None until its declaration has been checked, or if that failed."""

    category: Category
    key: Scalar
    meaning: Expr | Variable | Holder | Definition | None = None
    broken: bool = False
    pairs: Kind | None = None  # for `player.stock(resource)`: the kind with one thing for each player and resource

    @property
    def is_unsettled(self) -> bool:
        """Whether the name alone has no value, at least not yet."""
        if isinstance(self.meaning, Definition):
            return bool(self.meaning.parameters) or self.meaning.stage is Stage.CHECKING
        return self.meaning is None


class Amounts(NamedTuple):
    """What `card.cost(gem)` reads: the name of an attribute for each value of a kind."""

    kind: Kind
    attributes: list[str]


class Names:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.globals: dict[str, Declared] = {}
        self.fields: dict[Kind, dict[str, Declared]] = defaultdict(dict)
        self.kinds: dict[str, Kind] = {}  # by singular and plural
        self.rules: dict[str, Rule | None] = {}  # None for one whose key has a mistake
        self.values: dict[str, list[Expr]] = defaultdict(list)  # of kinds, and the seats
        self.labels: dict[str, list[Expr]] = defaultdict(list)  # components, which every other name hides
        self.standard: dict[str, Expr] = {}  # the language's own, which the file's names hide
        self.constructors: dict[Kind, list[str]] = {}  # the attributes that `card(...)` takes
        self.broken: set[str] = set()  # names from declarations that failed
        self.used: set[Span] = set()
        # Of components that are given by rows
        self.odd_ones: dict[Kind, int] = {}  # how many, at the end of the kind, `card(...)` does not find
        self.headings: dict[Kind, list[str]] = {}
        self.code: dict[Entry, CodeColumn] = {}  # by the rule or definition
        self.amounts: dict[tuple[Kind, str], Amounts] = {}
        self.bad_cells: dict[tuple[Kind, str], list[Problem]] = {}  # reported once the rules read that column
        self.relabelled: dict[str, Expr] = {}  # by folded name, the copies of a row if none has that name as its label
        self.marks: dict[Kind, Kind] = {}  # by a kind of poses, that of the values on their sides or squares
        self.features: dict[Variable, Kind] = {}  # by the entry that holds a map's tiles
        self._spellings: dict[Kind, dict[str, str]] = {}  # each value by its folded name

    def declare(self, name: str, declared: Declared, owner: Kind | None = None) -> Declared:
        table = self.fields[owner] if owner else self.globals
        if not is_name(name):
            raise Problem("bad-name", declared.key.at, name=name)
        if name in table or (owner and name in owner.attributes):
            taken_by = table[name].category if name in table else Category.ATTRIBUTE
            raise Problem("name-taken", declared.key.at, name=name, what=taken_by.value)
        table[name] = declared
        return declared

    def rule_of(self, kind: Kind | None, name: str) -> Rule | None:
        return self.rules.get(f"{kind.name}.{name}") if kind else None

    def add_kind(self, kind: Kind, named_things: bool) -> None:
        self.kinds[kind.name] = self.kinds[kind.plural] = kind
        for number, name in enumerate(kind.names if named_things else ()):
            self.values[name].append(const(number, thing(kind)))
        for name in dict.fromkeys(kind.names if kind.role is Role.COMPONENT else ()):
            self.labels[name].append(const(kind.names.index(name), thing(kind)))

    def add_from_rows(self, kind: Kind, named: list[str]) -> None:
        """Code may write these values in any letter case. Those not `named` count only where their kind is needed."""
        alike = Counter(map(folded, set(kind.names)))
        self._spellings[kind] = {folded(name): name for name in kind.names if alike[folded(name)] == 1}
        for name in named:
            self.values[name].append(const(kind.names.index(name), thing(kind)))

    def as_spelt(self, word: str, needed: Kind | None) -> str:
        """The name in a sheet that a word stands for, if it means nothing as it is."""
        if not self._spellings or word in self.globals or word in self.standard or (needed and word in needed.names):
            return word
        if needed and (name := self._spellings.get(needed, {}).get(folded(word))):
            return name
        if word in self.values or word in self.labels:
            return word
        found = (spellings.get(folded(word)) for spellings in self._spellings.values())
        return next((name for name in found if name and (name in self.values or name in self.labels)), word)

    def copies_of_row(self, word: str, hint: Type | None) -> Expr | None:
        copies = self.relabelled.get(folded(word)) if self.relabelled else None
        is_hidden = word in self.values or word in self.labels
        return copies if copies and (not is_hidden or (hint and hint.kind is copies.type.kind)) else None

    def _row_names(self) -> list[str]:
        names = (name for kind in self.headings for name in dict.fromkeys(kind.names))
        return [name if is_name(name) else folded(name) for name in names]

    def visible(self, word: Phrase) -> list[str]:
        """The names that could stand where this word does."""
        return [
            *filter(is_name, self.standard),
            *self.values,
            *self._row_names(),
            *self.globals,
            *self.index.local_names[word.at].names,
        ]
