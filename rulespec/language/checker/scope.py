"""What a name can mean at one point of a rules file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from interpreter.expressions import Expr, Formula, Local, const, use
from interpreter.graph import Node, Part
from interpreter.spot import Spot
from interpreter.stores import Holder, Variable
from interpreter.things import Kind, Role, thing
from rulespec.language.document import Entry, Scalar
from rulespec.language.report import Problem
from rulespec.language.tokens import is_name

OTHER = "other"  # the second of a pair whose things are of one kind
UNNAMED = ""  # stands in a scope for a name that a faulty line should have introduced


@dataclass(frozen=True)
class Frame:
    """Where a statement stands in the flow of the game."""

    finish: Node  # what follows the rule in hand
    turn_end: Node | None = None
    in_setup: bool = False
    circle: Expr | None = None  # inside `privately among`
    part: Part | None = None  # inside `together`
    is_unseen: bool = False  # and above its `reveal choices`
    unrolled: bool = False  # inside a loop that is written out once for each member
    callers: tuple[tuple[str, Node], ...] = ()  # each rule that is running, with what follows it


@dataclass(frozen=True)
class Scope:
    """Local names. One that means None has had its problem reported. Only a scope with a frame can ask or roll."""

    names: dict[str, Expr | None] = field(default_factory=dict)
    changeable: frozenset[Local] = frozenset()
    frame: Frame | None = None
    may_look_back: bool = False
    witness: Local | None = None  # of the header in hand, if the lines under it change a name from outside

    def naming(self, name: str, value: Expr | None) -> Scope:
        return replace(self, names={**self.names, name: value})

    def with_local(self, local: Local) -> Scope:
        return self.naming(local.name, use(local))

    def without(self, names: Iterable[str]) -> Scope:
        return replace(self, names={**self.names, **dict.fromkeys(names)})

    @property
    def still(self) -> Scope:
        """For expressions that only look at the position."""
        return replace(self, frame=None)

    @property
    def flow(self) -> Frame:
        assert self.frame
        return self.frame

    def in_frame(self, **changes: object) -> Scope:
        return replace(self, frame=replace(self.flow, **changes))  # type: ignore[arg-type]


@dataclass(eq=False)
class Definition:
    """An entry of `define`. It is checked when first used; one with parameters, at each use."""

    entry: Entry
    parameters: list[str]
    formula: Formula | None = None
    state: str = "unchecked"  # or "checking", "checked", "broken"


@dataclass(eq=False)
class Declared:
    """A name of the file's own. `meaning` is None until its declaration has been checked, or if that failed."""

    what: str
    key: Scalar
    meaning: Expr | Variable | Holder | Definition | None = None
    broken: bool = False
    pairs: Kind | None = None  # for `player.stock(resource)`: the kind with one thing for each player and resource

    @property
    def is_unsettled(self) -> bool:
        """Whether the name alone has no value, at least not yet."""
        if isinstance(self.meaning, Definition):
            return bool(self.meaning.parameters) or self.meaning.state == "checking"
        return self.meaning is None


class Names:
    def __init__(self) -> None:
        self.globals: dict[str, Declared] = {}
        self.fields: dict[Kind, dict[str, Declared]] = defaultdict(dict)
        self.kinds: dict[str, Kind] = {}  # by singular and plural
        self.symbols: dict[str, list[Expr]] = defaultdict(list)  # the values of kinds, and the seats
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
            raise Problem(
                "name-taken", declared.key.at, name=name, what=table[name].what if name in table else "attribute"
            )
        table[name] = declared
        return declared

    def add_kind(self, kind: Kind, named_things: bool) -> None:
        self.kinds[kind.name] = self.kinds[kind.plural] = kind
        for number, name in enumerate(kind.names if named_things else ()):
            self.symbols[name].append(const(number, thing(kind)))
        for name in dict.fromkeys(kind.names if kind.role is Role.COMPONENT else ()):
            self.labels[name].append(const(kind.names.index(name), thing(kind)))

    def visible(self, scope: Scope) -> list[str]:
        return [*self.standard, *self.symbols, *self.globals, *scope.names]
