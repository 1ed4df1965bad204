"""Where a statement stands in the graph that is being built."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from rulespec.language import tree
from rulespec_interpreter.graph.expressions import Expr, Local, Op, use
from rulespec_interpreter.graph.nodes import Node, Part, Pick, Text


class Renaming:
    """What the locals of the tree stand for in one copy of some lines.

    Each copy has locals of its own, so that their ranges and audiences are those of that copy alone.
    """

    def __init__(self, values: dict[Local, Expr] | None = None) -> None:
        self.values = values or {}

    def fresh(self, local: Local, circle: Expr | None = None) -> Local:
        renamed = Local(local.name, local.type, circle=circle)
        self.values[local] = use(renamed)
        return renamed

    def giving(self, local: Local, value: Expr) -> Renaming:
        return Renaming({**self.values, local: value})

    def __call__(self, expr: Expr) -> Expr:
        return self._renamed(expr, {})

    def _renamed(self, expr: Expr, done: dict[Expr, Expr]) -> Expr:
        """Parts that were shared stay so, and lowering works them out once."""
        if self.values.keys().isdisjoint(expr.free):
            return expr
        if expr.op is Op.LOCAL:
            value = self.values[expr.data]
            return Expr(Op.LOCAL, expr.type, data=value.data, at=expr.at) if value.op is Op.LOCAL else value
        if expr not in done:
            done[expr] = expr.with_args(*(self._renamed(arg, done) for arg in expr.args))
        return done[expr]

    def text(self, text: Text) -> Text:
        done: dict[Expr, Expr] = {}
        return tuple(part if isinstance(part, str) else self._renamed(part, done) for part in text)

    def pick(self, pick: Pick, circle: Expr | None = None) -> Pick:
        among = self(pick.among)
        sizes = pick.sizes and (self(pick.sizes[0]), self(pick.sizes[1]))
        local = self.fresh(pick.local, circle)
        return Pick(local, among, pick.at, sizes, pick.condition and self(pick.condition))


@dataclass(frozen=True)
class Frame:
    finish: Node  # what follows the rule in hand
    turn_end: Node | None = None
    circle: Expr | None = None  # inside `privately among`
    part: Part | None = None  # inside `together`
    procedure: tree.Procedure | None = None
    renamed: Renaming = field(default_factory=Renaming)
    is_unrolled: bool = False  # inside a loop that is written out once for each member

    @property
    def rule_name(self) -> str:
        return self.procedure.name if self.procedure else "choose"

    def giving(self, local: Local, value: Expr) -> Frame:
        return replace(self, renamed=self.renamed.giving(local, value))
