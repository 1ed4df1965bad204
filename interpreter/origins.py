"""Traces values back through the locals that carry them, and branches forward to where their arms meet again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property, reduce
from operator import and_

from interpreter.expressions import BINDERS, Expr, Local, Op
from interpreter.graph import Assign, End, Node, predecessors
from interpreter.stores import Holder
from interpreter.walking import reachable


def shape(expr: Expr, bound: tuple[Local, ...] = ()) -> Hashable:
    """Equal for two expressions that are written alike."""
    if expr.op in BINDERS:
        return expr.op, shape(expr.args[0], bound), shape(expr.args[1], (*bound, expr.data))
    data = bound.index(expr.data) if expr.op is Op.LOCAL and expr.data in bound else expr.data
    return expr.op, data, *(shape(arg, bound) for arg in expr.args)


class Origins:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.assigned: dict[Local, list[Expr]] = defaultdict(list)
        for effect in (effect for node in nodes for effect in node.effects):
            if isinstance(effect, Assign):
                self.assigned[effect.local].append(effect.value)

    def behind(self, *values: Expr) -> list[Expr]:
        """The values, and all that was assigned to the locals in them, and so on."""
        return reachable(values, lambda value: (one for local in value.free for one in self.assigned.get(local, ())))

    def locals_behind(self, *values: Expr) -> set[Local]:
        return {local for value in self.behind(*values) for local in value.free}

    def aliases(self, value: Expr) -> list[Expr]:
        """The value and, if it is a local, all that was assigned to it, and so on."""
        return reachable([value], lambda one: self.assigned.get(one.data, ()) if one.op is Op.LOCAL else ())

    def holders(self, place: Expr) -> list[Holder]:
        """Those that a place may be one of."""
        found = self.aliases(place)
        if any(one.op not in (Op.LOCAL, Op.PLACE) for one in found):
            return place.type.of.holders
        return [one.data for one in found if one.op is Op.PLACE]

    def decided_by(self, fork: Node) -> list[Node]:
        """The nodes that may or may not be reached, depending on which way out of this one is taken."""
        certain = reduce(and_, (self._always_after.get(arm, -1) for arm in fork.successors()), -1)

        def in_doubt(node: Node) -> list[Node]:
            return [one for one in node.successors() if not certain & self._bits[one]]

        return reachable(in_doubt(fork), in_doubt)

    @cached_property
    def _bits(self) -> dict[Node, int]:
        return {node: 1 << number for number, node in enumerate(self.nodes)}

    @cached_property
    def _always_after(self) -> dict[Node, int]:
        """The post-dominators: for each node, those on every path from it to an end. Faults are no ends."""
        before = predecessors(self.nodes)
        after: dict[Node, int] = {}
        waiting = dict.fromkeys(node for node in self.nodes if isinstance(node.exit, End))
        while waiting:
            node = next(iter(waiting))
            del waiting[node]
            shared = reduce(and_, (after.get(one, -1) for one in node.successors()), -1 if node.successors() else 0)
            if after.get(node) != shared | self._bits[node]:
                after[node] = shared | self._bits[node]
                waiting.update(dict.fromkeys(before[node]))
        return after
