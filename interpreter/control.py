"""Finds which nodes a fork decides on. Its say ends with the round, or the turn: only the state is carried further."""

from __future__ import annotations

from functools import cached_property, reduce
from operator import and_

from interpreter.graph import Graph, Node, predecessors
from interpreter.walking import reachable

_EVERY_NODE = -1


class Control:
    def __init__(self, graph: Graph) -> None:
        self._cycle, self._nodes = graph.cycle, graph.nodes()
        self._bits = {node: 1 << number for number, node in enumerate(self._nodes)}

    def always_follows(self, node: Node, start: Node) -> bool:
        """Whether play that goes on from `start` is bound to come to the node."""
        return bool(self._always_after.get(start, 0) & self._bits[node])

    def decided_by(self, fork: Node, arm: Node | None = None) -> list[Node]:
        """The nodes that may or may not be reached, depending on the way out of a fork; or just those of one arm."""
        certain = reduce(and_, (self._always_after.get(one, _EVERY_NODE) for one in fork.successors()), _EVERY_NODE)
        certain = 0 if certain == _EVERY_NODE else certain

        def in_doubt(nodes: list[Node]) -> list[Node]:
            return [one for one in nodes if not certain & self._bits[one] and one is not self._cycle]

        return reachable(in_doubt([arm] if arm else fork.successors()), lambda node: in_doubt(node.successors()))

    @cached_property
    def _always_after(self) -> dict[Node, int]:
        """The post-dominators: for each node, those on every path from it to the next round.

        Paths on which the game ends or breaks do not count. A loop that never leads to another round stands for one.
        """
        before = predecessors(self._nodes)
        go_round = set(reachable([self._cycle], before.__getitem__))
        exits = [self._cycle, *(node for node in self._nodes if node.loop and node not in go_round)]
        after = {node: self._bits[node] for node in exits if node in self._bits}
        fixed, waiting = set(after), dict.fromkeys(one for node in after for one in before[node])
        while waiting:
            node = next(iter(waiting))
            del waiting[node]
            shared = reduce(and_, (after.get(one, _EVERY_NODE) for one in node.successors()))
            if node not in fixed and after.get(node) != shared | self._bits[node]:
                after[node] = shared | self._bits[node]
                waiting.update(dict.fromkeys(before[node]))
        return after
