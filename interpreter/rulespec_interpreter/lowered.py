"""The lowered graph: blocks of operations on integers, which is all that a back end has to know."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any

from rulespec_interpreter.graph.faults import FaultSite
from rulespec_interpreter.graph.nodes import Action, Branch, Ending, Node, Pick, Tell

CHANCE = -1  # in the actor register
OVER = -2
_FEW_MEMBERS = 12

# What each operation means, as Python. Numbers fit 64 bits with a sign; bitsets are never negative, and may be wider.
MEANINGS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} // {1}",
    "mod": "{0} % {1}",
    "min": "min({0}, {1})",
    "max": "max({0}, {1})",
    "eq": "{0} == {1}",
    "ne": "{0} != {1}",
    "lt": "{0} < {1}",
    "le": "{0} <= {1}",
    "select": "{1} if {0} else {2}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "without": "{0} ^ ({0} & {1})",
    "shl": "{0} << {1}",
    "shr": "{0} >> {1}",
    "count": "{0}.bit_count()",
    "lowest": "({0} ^ ({0} - 1)).bit_length() - 1",  # of a set that is not empty
    "highest": "{0}.bit_length() - 1",
    "rest": "{0} & ({0} - 1)",
    "nth": "nth({0}, {1})",
    "known": "{0}",  # the same value, with a narrower range that a check has established
}


def nth(bits: int, position: int) -> int:
    if position > _FEW_MEMBERS and bits > 1:
        half = bits.bit_length() // 2
        count = (lower := bits & (1 << half) - 1).bit_count()
        return nth(lower, position) if position < count else half + nth(bits >> half, position - count)
    while position:
        bits &= bits - 1
        position -= 1
    return (bits ^ (bits - 1)).bit_length() - 1


class Value:
    """One operation and its result, which lies in `lo..hi` and, if it is never negative, has no bit outside `mask`.

    Besides the MEANINGS, `op` is "const", "load" (data: Register), "table" (data: the entries), "argument" (data:
    which), or "choose" (actor, tickets, split), which gives the ticket of the choice that is made. Only in the extra
    SAMPLING is there "sample" (actor, count), which gives a random number below the count, or -1 to decline.
    """

    __slots__ = ("args", "data", "hi", "lo", "mask", "op")

    def __init__(self, op: str, args: tuple[Value, ...], lo: int, hi: int, mask: int = -1, data: Any = None) -> None:
        self.op = op
        self.args = args
        self.lo = lo
        self.data = data
        self.mask = mask & ((1 << hi.bit_length()) - 1) if lo >= 0 else -1
        self.hi = min(hi, self.mask) if lo >= 0 else hi

    @property
    def is_const(self) -> bool:
        return self.op == "const"


@dataclass(eq=False)
class Register:
    """A variable, or an array of `size` of them. Those of the state have `starts`; the rest are scratch."""

    name: str
    lo: int
    hi: int
    size: int = 1
    starts: tuple[int, ...] = ()
    overlays: Register | None = None  # whose memory this is another view of; only a native playout allows that
    is_a_hash: bool = False  # or follows from hashes, so that a new value says nothing of the position
    is_a_cache: bool = False  # scratch of the extra CACHES, which holds 0 or whatever was last put there


@dataclass(eq=False, slots=True)
class Put:
    register: Register
    index: Value
    value: Value


@dataclass(eq=False, slots=True)
class If:
    condition: Value
    then: list[Statement]
    otherwise: list[Statement]


@dataclass(eq=False, slots=True)
class EachMember:
    """Each round begins by taking the lowest member out of `waiting`, which nothing else in the loop uses."""

    waiting: Register


@dataclass(eq=False, slots=True)
class SomeSubset:
    """The loop cannot fault, and leaves in `subset` from `least` to `most` of the members of `among`."""

    subset: Register
    among: Value
    least: Value
    most: Value


@dataclass(eq=False, slots=True)
class MoveAll:
    """The loop cannot fault. It takes each that is `moving` from where it is, and adds it to what a place `holds`."""

    moving: Value
    place: Value
    holds: Register
    where: Register
    filled: Register | None


Summary = EachMember | SomeSubset | MoveAll


@dataclass(eq=False, slots=True)
class Loop:
    """Back ends ignore the `summary`. Proofs rely on it, so it must stay true of the body, or be left out."""

    body: list[Statement]
    summary: Summary | None = None


@dataclass(eq=False, slots=True)
class Break:
    pass


@dataclass(eq=False, slots=True)
class Goto:
    block: int


@dataclass(eq=False, slots=True)
class Pause:
    """The state is complete. Play resumes at this pause or, for None, at the one that the pause register names."""

    pause: int | None


@dataclass(eq=False, slots=True)
class Raise:
    fault: int
    value: Value
    is_a_limit: bool = False  # on the work of a search that is sure to end, which a shortcut may spare


@dataclass(eq=False, slots=True)
class Turn:
    """A turn is about to be counted; a playout that has reached its cap stops here."""


HEADING = 0x5EA7  # the top bits of a word that is a hash, and not a set
HASH_BITS = 48  # the rest of such a word


class Channel(IntEnum):
    """What an `Emit` is for, in code that lists a seat's observations as words."""

    WORD = 0  # is added to the list
    DIGEST = 1  # is mixed into the digest of the view
    REVEALED = 2  # components that were named to the seat
    ACTION = 3  # the truth about the choice, whoever listens: its action, and its picks
    PICKED = 4
    WAS_HIDDEN = 5  # whether any of that was kept from the seat
    WITHHELD = 6  # is added to a list that the seat may read only after the next release
    RELEASE = 7  # how many words are released, if any, is added to the list


@dataclass(eq=False, slots=True)
class Emit:
    """Hands values to whoever runs the program: those of `Program.tells[tell]`, or the answer to a query."""

    tell: int
    values: tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Mark:
    """Play has reached `Program.marks[number]`."""

    number: int


class Extra(Enum):
    COVERAGE = "coverage"
    NARRATION = "narration"
    INVARIANTS = "invariants"
    READINGS = "readings"  # works out the graph's readings, only so as to meet their faults
    RENUMBERING = "renumbering"  # of copies, so that equal positions are equal records; its argument says whether to
    CACHES = "caches"  # keeps results from step to step, which changes nothing but the speed
    SAMPLING = "sampling"  # makes a random choice in a quicker way than by its ticket
    SPANS = "spans"  # emits, before a choice, the ticket at which each action ends


@dataclass(eq=False, slots=True)
class Only:
    """Work that a run may leave out."""

    extra: Extra
    body: list[Statement]


Statement = Value | Put | If | Loop | Break | Goto | Pause | Raise | Turn | Emit | Mark | Only

ENDED = 0  # the pause at which every game ends


@dataclass(eq=False)
class Program:
    """A record is the values of the `state` registers in order, followed by `turns` and `first`."""

    pause: Register
    actor: Register
    ending: Register
    winners: Register
    drawn: Register
    turns: Register
    first: Register
    state: list[Register]
    payoffs: list[Register] = field(default_factory=list)  # by seat, if any ending names them
    stack: list[Register] = field(default_factory=list)  # the last part of the state: the calls that are under way
    blocks: list[list[Statement]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    pauses: list[Node | None] = field(default_factory=lambda: [None])
    resumes: dict[int, int] = field(default_factory=dict)  # the block that continues each pause
    faults: list[FaultSite] = field(default_factory=list)
    tells: list[Tell] = field(default_factory=list)
    marks: list[Action | Ending | tuple[Branch, bool]] = field(default_factory=list)
    # Tickets run in the order of the picks, except that one of these and the cell after it are ordered by their offset.
    numbered_by_offset: set[Pick] = field(default_factory=set)
    floor: int = 0  # the number that bit 0 of a set of numbers stands for

    @property
    def record(self) -> list[Register]:
        return [*self.state, self.turns, self.first]

    @property
    def blank(self) -> tuple[int, ...]:
        """The record before the game is set up."""
        return tuple(value for register in self.record for value in register.starts)


def flatten(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, If):
            yield from flatten(statement.then)
            yield from flatten(statement.otherwise)
        elif isinstance(statement, Loop | Only):
            yield from flatten(statement.body)


def with_bodies(statement: Statement, rewrite: Callable[[list[Statement]], list[Statement]]) -> Statement:
    """The statement, with each list of statements in it rewritten. A loop loses its summary."""
    match statement:
        case If(condition, then, otherwise):
            return If(condition, rewrite(then), rewrite(otherwise))
        case Loop(body):
            return Loop(rewrite(body))
        case Only(extra, body):
            return Only(extra, rewrite(body))
    return statement


def operands(statement: Statement) -> tuple[Value, ...]:
    match statement:
        case Value():
            return statement.args
        case Put():
            return statement.index, statement.value
        case If():
            return (statement.condition,)
        case Raise():
            return (statement.value,)
        case Emit():
            return statement.values
    return ()


def pruned(body: list[Statement], extras: frozenset[Extra], uses: dict[Value, int]) -> list[Statement]:
    """The body with just these extras, and without values that nothing uses. Counts each value's `uses`."""
    kept: list[Statement] = []
    for statement in reversed(body):
        if isinstance(statement, Value):
            if statement not in uses and statement.op != "choose":
                continue
        elif isinstance(statement, Only):
            if statement.extra in extras:
                kept += pruned(statement.body, extras, uses)[::-1]
            continue
        elif isinstance(statement, Loop):
            statement = Loop(pruned(statement.body, extras, uses))
        elif isinstance(statement, If):
            then, otherwise = pruned(statement.then, extras, uses), pruned(statement.otherwise, extras, uses)
            if not then and not otherwise:
                continue
            statement = If(statement.condition, then, otherwise)
        for operand in operands(statement):
            uses[operand] = uses.get(operand, 0) + 1
        kept.append(statement)
    return kept[::-1]
