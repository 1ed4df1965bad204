"""Traces values back through the locals that carry them, and branches forward to where their arms meet again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property, reduce
from operator import and_

from interpreter.expressions import BINDERS, Expr, Local, Op
from interpreter.graph import Assign, End, Node
from interpreter.stores import Holder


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
        found, seen = list(values), set[Local]()
        for value in found:
            for local in value.free - seen:
                seen.add(local)
                found += self.assigned.get(local, ())
        return found

    def locals_behind(self, *values: Expr) -> set[Local]:
        return {local for value in self.behind(*values) for local in value.free}

    def aliases(self, value: Expr) -> list[Expr]:
        """The value and, if it is a local, all that was assigned to it, and so on."""
        found, seen = [value], set[Local]()
        for one in found:
            if one.op is Op.LOCAL and one.data not in seen:
                seen.add(one.data)
                found += self.assigned.get(one.data, ())
        return found

    def holders(self, place: Expr) -> list[Holder]:
        """Those that a place may be one of."""
        found = self.aliases(place)
        if any(one.op not in (Op.LOCAL, Op.PLACE) for one in found):
            return place.type.of.holders
        return [one.data for one in found if one.op is Op.PLACE]

    def decided_by(self, fork: Node) -> list[Node]:
        """The nodes that may or may not be reached, depending on which way out of this one is taken."""
        certain = reduce(and_, (self._always_after.get(arm, -1) for arm in fork.successors()), -1)
        found, waiting = dict[Node, None](), fork.successors()
        while waiting:
            node = waiting.pop()
            if node not in found and not certain & self._bits[node]:
                found[node] = None
                waiting += node.successors()
        return list(found)

    @cached_property
    def _bits(self) -> dict[Node, int]:
        return {node: 1 << number for number, node in enumerate(self.nodes)}

    @cached_property
    def _always_after(self) -> dict[Node, int]:
        """The post-dominators: for each node, those on every path from it to an end. Faults are no ends."""
        before = defaultdict(list)
        for node in self.nodes:
            for successor in node.successors():
                before[successor].append(node)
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
