"""Finds which nodes a fork decides on. Its say ends with the round, or the turn: only the state is carried further."""

from __future__ import annotations

from functools import cache, cached_property, reduce
from operator import and_, or_

from rulespec_interpreter.analysis.calls import with_their_calls
from rulespec_interpreter.graph.nodes import Call, Graph, Node, Return, predecessors
from rulespec_interpreter.graph.walking import reachable

_EVERY_NODE = -1


class Control:
    def __init__(self, graph: Graph) -> None:
        self._cycle = graph.cycle
        self._nodes = graph.nodes()
        self._bits = {node: 1 << number for number, node in enumerate(self._nodes)}
        self._callers = {node.exit: node for node in self._nodes if isinstance(node.exit, Call)}
        self._returns = [node for node in self._nodes if isinstance(node.exit, Return)]
        # Whichever rule it is in, a way to return leads to the same place. So its nodes count as one.
        ways: dict[int, int] = {}
        for node in self._returns:
            assert isinstance(node.exit, Return)
            self._bits[node] = ways.setdefault(node.exit.way, self._bits[node])
        self._certain = cache(self._certain_after)

    def always_follows(self, node: Node, start: Node) -> bool:
        """Whether play that goes on from `start` is bound to come to the node."""
        return bool(self._certain(start) & self._bits[node])

    def _certain_after(self, start: Node) -> int:
        """Also in the rules that are bound to be called."""

        def called(node: Node) -> list[Node]:
            after = self._always_after.get(node, 0)
            return [call.start for call, caller in self._callers.items() if after & self._bits[caller]]

        return reduce(or_, (self._always_after.get(one, 0) for one in reachable([start], called)))

    def decided_by(self, fork: Node, arm: Node | None = None) -> list[Node]:
        """The nodes that may or may not be reached, depending on the way out of a fork; or just those of one arm."""
        return with_their_calls(self.decided_outside_calls(fork, arm))

    def decided_outside_calls(self, fork: Node, arm: Node | None = None) -> list[Node]:
        """Without the rules that these call. If a rule may or may not end the turn, that has a say in its callers."""
        found: dict[Node, None] = {}

        def in_callers(way_out: tuple[Node, Node | None]) -> list[tuple[Node, Node | None]]:
            nodes = self._decided_in_rule(*way_out)
            found.update(dict.fromkeys(nodes))
            returns = [node.exit for node in nodes if isinstance(node.exit, Return)]
            return [(self._callers[call], call.resumes[back.way]) for back in returns for call in back.calls]

        reachable([(fork, arm)], in_callers)
        return list(found)

    def _decided_in_rule(self, fork: Node, arm: Node | None) -> list[Node]:
        certain = reduce(and_, (self._always_after.get(one, _EVERY_NODE) for one in fork.onward()), _EVERY_NODE)
        certain = 0 if certain == _EVERY_NODE else certain

        def in_doubt(nodes: list[Node]) -> list[Node]:
            return [one for one in nodes if not certain & self._bits[one] and one is not self._cycle]

        return reachable(in_doubt([arm] if arm else fork.onward()), lambda node: in_doubt(node.onward()))

    @cached_property
    def _always_after(self) -> dict[Node, int]:
        """The post-dominators: for each node, those on every path from it to the next round, or out of its rule.

        Paths on which the game ends or breaks do not count. A loop that never leads to another round stands for one.
        """
        before = predecessors(self._nodes, Node.onward)
        go_round = set(reachable([self._cycle, *self._returns], before.__getitem__))
        exits = [self._cycle, *self._returns, *(node for node in self._nodes if node.loop and node not in go_round)]
        after = {node: self._bits[node] for node in exits if node in self._bits}
        fixed = set(after)
        waiting = dict.fromkeys(one for node in after for one in before[node])
        while waiting:
            node = next(iter(waiting))
            del waiting[node]
            shared = reduce(and_, (after.get(one, _EVERY_NODE) for one in node.onward()))
            if node not in fixed and after.get(node) != shared | self._bits[node]:
                after[node] = shared | self._bits[node]
                waiting.update(dict.fromkeys(before[node]))
        return after
