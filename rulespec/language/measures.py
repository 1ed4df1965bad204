"""What a designer asks `playtest` to measure, and hopes that it will find."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulespec_interpreter.graph.expressions import Expr, Local

WINNER = "winner"

# The figures that any game can have a target for, and whether each is a share.
FIGURES = {
    "median turns": False,
    "mean turns": False,
    "first mover wins": True,
    "draws": True,
    "unfinished": True,
    "choices a turn": False,
    "lead changes": False,
    "comebacks": True,
    "final progress": False,
}


@dataclass(frozen=True)
class Measure:
    """A number or a condition, read when a game ends or as each turn begins.

    One that speaks of the `winner` is read for each winner, and a game without any does not count.
    """

    name: str
    about: str
    value: Expr
    each_turn: bool
    winner: Local | None = None
    group: str | None = None  # of one that is taken for each thing of a kind. Its name is then `GROUP: THING`.


@dataclass(frozen=True)
class Target:
    """The range for a figure or a measure. An open end is infinite, and a share runs from 0 to 1."""

    name: str
    text: str
    low: float
    high: float


@dataclass(frozen=True)
class Measures:
    declared: list[Measure] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
