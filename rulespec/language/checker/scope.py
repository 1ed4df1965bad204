"""The values of local names in one piece of code, and what that code may do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from rulespec.language import tree
from rulespec.language.index import Category, Symbol
from rulespec.language.report import AlreadyReported
from rulespec_interpreter.graph.expressions import Expr, Local, use


class Undetermined(Exception):
    """The type of something depends on a parameter of a rule or a definition that nothing calls."""


class Phase(Enum):
    SETUP = auto()
    ROUND = auto()  # outside any turn
    TURN = auto()
    UNKNOWN = auto()  # in a rule that nothing calls


@dataclass(frozen=True)
class Situation:
    """When a statement runs."""

    phase: Phase
    is_private: bool = False
    is_together: bool = False
    is_unseen: bool = False  # in a `together`, and above its `reveal choices`


@dataclass(frozen=True)
class Scope:
    """`given` has the parameters and subjects, and `bound` gains each further name as it is introduced.

    Only a scope with a block for its `pauses` can ask or roll.
    """

    given: dict[str, Expr] = field(default_factory=dict)
    bound: dict[Symbol, Expr] = field(default_factory=dict)
    pauses: tree.Block | None = None
    situation: Situation = Situation(Phase.UNKNOWN)
    callers: tuple[tree.Procedure, ...] = ()  # the first chain of calls that was found to lead here
    may_look_back: bool = False
    is_partial: bool = False  # some parameters are not given

    @staticmethod
    def about(subject: Local | None) -> Scope:
        return Scope({subject.name: use(subject)} if subject else {})

    def value_of(self, symbol: Symbol) -> Expr:
        is_given = symbol.category in (Category.PARAMETER, Category.SUBJECT)
        value = self.given.get(symbol.name) if is_given else self.bound.get(symbol)
        if value is None:
            raise Undetermined if self.is_partial else AlreadyReported
        return value

    @property
    def still(self) -> Scope:
        """For expressions that only look at the position."""
        return self if self.pauses is None else replace(self, pauses=None)

    def pausing_in(self, pauses: tree.Block) -> Scope:
        return replace(self, pauses=pauses)

    def changing(self, **situation: Any) -> Scope:
        return replace(self, situation=replace(self.situation, **situation))
