"""What every part of the checker shares while it checks one game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter import limits
from interpreter.expressions import Expr, Local, Op
from interpreter.faults import Fault
from interpreter.graph import Together
from interpreter.lowering.values import fixed_query
from interpreter.spot import Spot
from interpreter.stores import Holder, Store, Variable
from interpreter.things import Kind
from rulespec.language.checker.flow import Flow
from rulespec.language.checker.scope import Names
from rulespec.language.document import Mapping
from rulespec.language.faults import fault_problem
from rulespec.language.report import Problem, Report

if TYPE_CHECKING:
    from rulespec.language.checker.expressions import Expressions
    from rulespec.language.checker.rules import Rulebook

MOST_PHRASES = 60_000


class Context:
    players: Kind
    directions: Kind
    active: Variable
    expressions: Expressions
    rulebook: Rulebook

    def __init__(self, document: Mapping, report: Report) -> None:
        self.document, self.report = document, report
        self.names = Names()
        self.flow = Flow()
        self.kinds: list[Kind] = []
        self.stores: list[Store] = []
        self.pairs: dict[tuple[Kind, Kind], Kind] = {}  # the owners of entries such as `player.stock(resource)`
        self.boxes: list[Holder] = []  # where components wait that start in no place
        self.togethers: list[Together] = []
        self.mentions_active = False
        self.is_declaring = True  # until the state is known, and the rules can be read
        entries = [entry.value for entry in document.mapping("state")]
        self.hides_state = any(isinstance(keys, Mapping) and "seen_by" in keys for keys in entries)
        self._phrases = 0

    def spend(self, at: Spot) -> None:
        self._phrases += 1
        if self._phrases > MOST_PHRASES:
            raise limits.TooLarge(
                "words, once every rule and definition is written out where it is used", MOST_PHRASES, at
            )

    def active_player(self, at: Spot) -> Expr:
        return self.active.of(None, at)

    def fixed(self, value: Expr, at: Spot) -> int:
        """The value of an expression that must be known before the game starts."""
        return int(value.data) if value.op is Op.CONST else self.fixed_for_each(value, None, at)[0]

    def fixed_for_each(self, value: Expr, subject: Local | None, at: Spot) -> list[int]:
        if value.reads_state or value.free - {subject}:
            raise Problem("not-fixed", at)
        query = fixed_query(value, *filter(None, [subject]))
        try:
            return [query((), one)[0] for one in range(subject.type.of.size if subject else 1)]
        except Fault as fault:
            raise fault_problem(fault, self.players, at) from None
