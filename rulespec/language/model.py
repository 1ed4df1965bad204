"""What the language makes of a rules file, for one choice of players, variants and options."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from rulespec.language.index import Index
from rulespec.language.measures import Measures
from rulespec.language.rows import Rows
from rulespec.language.strategies import Strategy
from rulespec.language.tree import Ruleset
from rulespec.language.vocabulary import Vocabulary
from rulespec_interpreter.graph.expressions import Expr, Formula
from rulespec_interpreter.graph.nodes import Graph
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact

OptionValue = int | bool | str
STARTING_RULES = ("setup", "round", "turn")  # which run without being called
COLOURS = ("red", "blue", "green", "orange", "purple", "cyan", "pink", "brown", "yellow", "grey", "black", "white")


def as_typed(value: OptionValue) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Settings:
    """`players` is None for the fewest. Option values may be given as text."""

    players: int | None = None
    variants: tuple[str, ...] = ()
    options: Mapping[str, OptionValue] = field(default_factory=dict)
    # The moves of a game that was saved in format 1 name each copy. It is no other game for that.
    merges_copies: bool = field(default=True, compare=False)


@dataclass(frozen=True)
class Option:
    """`allowed` is None for a number with no stated range."""

    name: str
    value: OptionValue
    allowed: range | tuple[OptionValue, ...] | None
    about: str = ""


@dataclass(frozen=True)
class Picture:
    file: int  # the position, among the texts, of the rules file whose folder it is in
    path: str
    at: Span


@dataclass(frozen=True)
class Look:
    symbol: str = ""
    colour: str = ""
    shape: str = ""
    track: tuple[int, int] | None = None  # the ends of the track on which a number is drawn
    side: str = ""
    layout: tuple[tuple[int, int], ...] = ()  # for each cell of a board, its place across and down
    picture: Picture | None = None
    face: tuple[tuple[str, str], ...] = ()  # columns, each with the part of the face where it goes
    pictures: tuple[Picture | None, ...] = ()  # for each row, the one that its cell names


@dataclass(frozen=True)
class Passage:
    """The designer's words for one entry of a section, with the options filled in. A rule has `actions`."""

    section: str
    name: str
    about: str
    at: Span
    actions: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Quoted:
    text: str
    at: Span


@dataclass(frozen=True)
class Example:
    """`start` is a position in the graph's `starts`. What the example does not mention is None."""

    name: str
    at: Span
    start: int
    play: list[Quoted]
    expect: list[tuple[Expr, Span]]
    decides: tuple[Expr, Span] | None
    winner: tuple[Expr, Span] | None
    payoffs: list[tuple[Expr, Span]]
    offers: tuple[list[str], Span] | None
    ending: Quoted | None


@dataclass(frozen=True)
class CheckedRules:
    """What the resolver and the checker make of a game, even of one with mistakes."""

    name: str
    credit: str
    about: str
    tree: Ruleset
    index: Index
    options: list[Option]
    passages: list[Passage]
    looks: dict[str, Look]
    examples: list[Example]
    unused: dict[Span, tuple[str, str]]  # by the span of its key: (what it is, its name)
    used: set[Span]
    measures: Measures
    rows: dict[str, Rows]  # by the name of each component that is given so
    tables: list[tuple[str, Formula]]  # the fields under `define` that are fixed tables
    definitions: dict[str, Formula]  # all under `define` that have no parameters
    scores: list[Fact]  # those that the table shows although they have no `seen_by`
    strategies: dict[str, Strategy]
    vocabulary: Vocabulary


@dataclass(frozen=True)
class Rules(CheckedRules):
    graph: Graph
