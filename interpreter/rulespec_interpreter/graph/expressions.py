"""Typed expressions. They read the state and never change it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.things import NONE, NUMBER, TRUTH, Form, Type


class Op(Enum):
    """Each comment gives the arguments, then the `data`."""

    __hash__ = object.__hash__  # every pass looks these up, and that of `Enum` is written in Python

    CONST = auto()  # ; the value
    LOCAL = auto()  # ; Local
    READ = auto()  # [owner]; Variable
    BEFORE = auto()  # value, as it was at the previous decision
    LOOKUP = auto()  # thing, or a number in range; (name, a value for each thing)
    RETYPE = auto()  # value, which is the same integer in the new type
    CLAMP = auto()  # number or thing, as a thing; (lowest, highest) that it is known to lie within
    SEEN_BY = auto()  # value, the players who are declared to know it
    CAPTION = auto()  # value, as a blank that says what a `show` is about, and is not itself revealed by it
    QUOTE = auto()  # condition; `at` has its own words, for telling why it fails
    PAIR = auto()  # thing, thing: the owner of an entry such as `player.stock(resource)`; the entry's name
    FAIL = auto()  # [the value that it failed on]; FaultSite
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    MIN = auto()
    MAX = auto()
    EQUAL = auto()
    LESS = auto()
    NOT = auto()
    AND = auto()
    OR = auto()
    IF = auto()  # condition, then, otherwise
    SINGLE = auto()  # thing or number; the set is empty for none
    RANGE = auto()  # lowest, highest
    UNION = auto()
    WITHIN = auto()
    WITHOUT = auto()
    MEMBER = auto()  # thing, set
    COUNT = auto()
    ANY = auto()
    FIRST = auto()
    LAST = auto()
    FROM = auto()  # thing, set: the first member at or after the thing, going round
    FILTER = auto()  # set, condition; Local
    SUM = auto()  # set, number; Local
    GATHER = auto()  # set, set; Local
    HIGHEST = auto()  # set, number; Local
    MOST = auto()  # set, number; Local: the members for which the number is highest
    NEIGHBOUR = auto()  # cell, direction
    STEP = auto()  # cells, [directions]
    SLIDE = auto()  # cells, directions, through
    SPREAD = auto()  # cells, through
    LINE = auto()  # cells, directions; length
    COVER = auto()  # anchors, pose; Footprints: the cells that it covers from any of them
    TRACE = auto()  # a side of a cell, then something that reads the whole map; Tracing
    PLACE = auto()  # [owner]; Holder
    CONTENTS = auto()  # place
    SHUFFLED = auto()  # place; what it holds in no order
    PLACE_OF = auto()  # component
    TOP = auto()  # place
    UNDER = auto()  # component
    ABOVE = auto()  # component
    CALL = auto()  # arguments; Function
    LET = auto()  # value, what is worked out or done with it; Local
    REPETITIONS = auto()  # the active player, then something that reads each part of the position; History
    AFTER = auto()  # steps, the value that is wanted once they are made. The position is then as it was.
    # These are steps, as are a LET and an IF that hold steps. They have no value.
    SEQUENCE = auto()
    ASSIGN = auto()  # a LOCAL or a READ, which may be of a set of owners; its new value
    MOVE = auto()  # what, place; whether underneath
    SWAP = auto()  # place, place
    SHUFFLE = auto()  # place
    EACH = auto()  # set, step, [the member to start from]; Local
    UNTIL = auto()  # condition, step


# These give the value of their first argument.
WRAPPERS = frozenset({Op.RETYPE, Op.CLAMP, Op.SEEN_BY, Op.CAPTION, Op.QUOTE})
BINDERS = frozenset({Op.FILTER, Op.SUM, Op.GATHER, Op.HIGHEST, Op.MOST})
SCOPES = BINDERS | {Op.LET, Op.EACH}  # their Local is known in the second argument
LOCATIONS = frozenset({Op.CONTENTS, Op.SHUFFLED, Op.PLACE_OF, Op.TOP, Op.UNDER, Op.ABOVE})
PARTS_OF_PLACES = frozenset({Op.CONTENTS, Op.SHUFFLED, Op.TOP})
_READERS = LOCATIONS | {Op.READ, Op.AFTER}


@dataclass(eq=False)
class Local:
    """A named value inside a rule. One without a name is bookkeeping, and is never shown."""

    name: str
    type: Type
    bounds: tuple[int, int] | None = None  # promised by whoever made it; otherwise worked out
    circle: Expr | None = None  # the only players who may see it
    is_public: bool = False  # it only ever holds what the public state has held


class Function:
    """A definition that calls itself, and so cannot be written out. Its body has no free local but its parameters."""

    body: Expr

    def __init__(self, name: str, parameters: list[Local], result: Type) -> None:
        self.name = name
        self.parameters = parameters
        self.result = result
        # Until it has a body, it may read anything.
        self.has_body = False
        self.reads_state = True
        self.parts = 1

    def complete(self, body: Expr) -> None:
        self.body = body
        self.has_body = True
        self.parts = body.parts
        self.reads_state = not body.is_complete or any(part.op in _READERS for part in body.walk())


class Expr:
    __slots__ = ("args", "at", "data", "depth", "free", "op", "parts", "reads_state", "type")

    def __init__(self, op: Op, type: Type, *args: Expr, data: Any = None, at: Span = NOWHERE) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.data = data
        self.at = at
        free: frozenset[Local] = frozenset([data]) if op is Op.LOCAL else frozenset()
        reads_state = op in _READERS
        parts = 1
        depth = 0
        if op is Op.CALL:
            reads_state, parts = data.reads_state, data.parts
        for arg in args:
            free |= arg.free
            reads_state |= arg.reads_state
            parts += arg.parts
            depth = max(depth, arg.depth)
        self.free: frozenset[Local] = free - {data} if op in SCOPES else free
        self.reads_state: bool = reads_state
        self.parts: int = parts
        self.depth: int = depth + 1
        if parts > limits.EXPRESSION_PARTS:
            raise limits.TooLarge("parts in one expression, with its definitions", limits.EXPRESSION_PARTS, at)
        if depth > limits.EXPRESSION_DEPTH:
            raise limits.TooLarge("levels in one expression, with its definitions", limits.EXPRESSION_DEPTH, at)

    @property
    def owner(self) -> Expr | None:
        """Of a READ or a PLACE: whose it is, unless it is the table's."""
        return self.args[0] if self.args else None

    @property
    def is_empty(self) -> bool:
        """Whether it is plainly `none` or `{}`."""
        return self.op is Op.CONST and self.data == (0 if self.type.is_set else NONE)

    @property
    def is_fixed(self) -> bool:
        """Whether the value is the same throughout a game."""
        return not self.reads_state and not self.free

    @property
    def reads_places(self) -> bool:
        """Whether moving a component can change the value."""
        return any(part.op in LOCATIONS for part in self.walk())

    def walk(self) -> Iterator[Expr]:
        """Its parts and, once each, those of the functions that it calls."""
        waiting = [self]
        entered = set[Function]()
        while waiting:
            part = waiting.pop()
            yield part
            waiting.extend(part.args)
            if part.op is Op.CALL and part.data.has_body and part.data not in entered:
                entered.add(part.data)
                waiting.append(part.data.body)

    def functions(self) -> list[Function]:
        """Those that it calls, directly or through others."""
        return list(dict.fromkeys(part.data for part in self.walk() if part.op is Op.CALL))

    @property
    def is_complete(self) -> bool:
        return all(function.has_body for function in self.functions())

    def with_args(self, *args: Expr) -> Expr:
        return Expr(self.op, self.type, *args, data=self.data, at=self.at)

    def substitute(self, local: Local, value: Expr) -> Expr:
        if local not in self.free:
            return self
        if self.op is Op.LOCAL:
            return value
        if self.op is Op.AFTER and value.reads_state:
            kept = Local(local.name, value.type)  # as it is before the trial
            return let(kept, value, self.substitute(local, use(kept)))
        if self.op in SCOPES and (self.data is local or self.data in value.free):
            # The same formula can be nested in itself; its bound name must not capture the outer one.
            fresh = Local(self.data.name, self.data.type)
            body = self.args[1].substitute(self.data, use(fresh))
            renamed = Expr(self.op, self.type, self.args[0], body, *self.args[2:], data=fresh, at=self.at)
            return renamed.substitute(local, value)
        return self.with_args(*(arg.substitute(local, value) for arg in self.args))


@dataclass(frozen=True)
class Formula:
    """An expression about one thing, such as who sees a player's hand."""

    subject: Local | None
    body: Expr

    def of(self, subject: Expr | None) -> Expr:
        return self.body.substitute(self.subject, subject) if self.subject and subject else self.body


def const(value: int, type: Type = NUMBER, at: Span = NOWHERE) -> Expr:
    return Expr(Op.CONST, type, data=value, at=at)


def use(local: Local, at: Span = NOWHERE) -> Expr:
    return Expr(Op.LOCAL, local.type, data=local, at=at)


def test(op: Op, *args: Expr, at: Span = NOWHERE) -> Expr:
    return Expr(op, TRUTH, *args, at=at)


def combine(op: Op, left: Expr, right: Expr, at: Span = NOWHERE) -> Expr:
    return Expr(op, left.type, left, right, at=at)


def choose(condition: Expr, then: Expr, otherwise: Expr, at: Span = NOWHERE) -> Expr:
    return Expr(Op.IF, then.type, condition, then, otherwise, at=at)


def conjuncts(condition: Expr) -> list[Expr]:
    return [part for side in condition.args for part in conjuncts(side)] if condition.op is Op.AND else [condition]


def let(local: Local, value: Expr, body: Expr) -> Expr:
    return Expr(Op.LET, body.type, value, body, data=local, at=body.at)


def clamp(value: Expr, type: Type, at: Span = NOWHERE) -> Expr:
    """The thing at a position that is known to be in its kind, and so not none."""
    return Expr(Op.CLAMP, type, value, data=(0, type.of.size - 1), at=at)


def as_set(value: Expr) -> Expr:
    return value if value.type.is_set else Expr(Op.SINGLE, value.type.many, value, at=value.at)


def contents(place: Expr) -> Expr:
    return Expr(Op.CONTENTS, Type(Form.SET, place.type.kind), place, at=place.at)


def place_of(component: Expr, at: Span = NOWHERE) -> Expr:
    return Expr(Op.PLACE_OF, Type(Form.PLACE, component.type.kind), component, at=at)


YES = const(1, TRUTH)
NO = const(0, TRUTH)
