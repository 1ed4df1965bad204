"""What the checker knows of each name that a whole file can use."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto

from interpreter.expressions import Expr, Formula, Function, const
from interpreter.spot import Spot
from interpreter.stores import Holder, Variable
from interpreter.things import Kind, Role, Type, thing
from rulespec.language.document import Entry, Scalar
from rulespec.language.index import Index, Sort
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase
from rulespec.language.tokens import is_name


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


@dataclass(eq=False)
class Declared:
    """A name of the file's own. `meaning` is None until its declaration has been checked, or if that failed."""

    sort: Sort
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
        self.used: set[Spot] = set()

    def declare(self, name: str, declared: Declared, owner: Kind | None = None) -> Declared:
        table = self.fields[owner] if owner else self.globals
        if not is_name(name):
            raise Problem("bad-name", declared.key.at, name=name)
        if name in table or (owner and name in owner.attributes):
            taken_by = table[name].sort if name in table else Sort.ATTRIBUTE
            raise Problem("name-taken", declared.key.at, name=name, what=taken_by.value)
        table[name] = declared
        return declared

    def add_kind(self, kind: Kind, named_things: bool) -> None:
        self.kinds[kind.name] = self.kinds[kind.plural] = kind
        for number, name in enumerate(kind.names if named_things else ()):
            self.values[name].append(const(number, thing(kind)))
        for name in dict.fromkeys(kind.names if kind.role is Role.COMPONENT else ()):
            self.labels[name].append(const(kind.names.index(name), thing(kind)))

    def visible(self, word: Phrase) -> list[str]:
        """The names that could stand where this word does."""
        return [*self.standard, *self.values, *self.globals, *self.index.environments[word.at].names]
