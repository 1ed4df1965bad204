"""Adds nodes to the graph, one statement after another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulespec.language.shorthands import is_some
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import YES, Expr, Local, use
from rulespec_interpreter.graph.faults import FaultSite
from rulespec_interpreter.graph.nodes import Assign, Branch, Draw, Effect, Exit, Fail, Influence, Jump, Node
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import TRUTH


class Flow:
    def __init__(self) -> None:
        self._nodes = 0
        self._draw: Draw | None = None
        self.here = self.node()

    def node(self) -> Node:
        self._nodes += 1
        if self._nodes > limits.GRAPH_NODES:
            raise limits.TooLarge("steps in its rules", limits.GRAPH_NODES, None)
        return Node(draw=self._draw)

    @contextmanager
    def drawing(self, draw: Draw) -> Iterator[None]:
        """Marks the nodes that are added inside as those of one draw."""
        self._draw = draw
        try:
            self.join(self.node())
            yield
        finally:
            self._draw = None
        self.join(self.node())

    def add(self, effect: Effect) -> None:
        self.here.effects.append(effect)

    def keep(self, value: Expr, local: Local | None = None) -> Expr:
        """The value as it is now, whatever happens next."""
        local = local or Local("", value.type)
        self.add(Assign(local, value))
        return use(local, value.at)

    def witness(self) -> Local:
        """Stands for all that decides which way some lines go, so that what they work out is as secret as that."""
        witness = Local("", TRUTH)
        self.add(Influence(witness, YES, afresh=True))
        return witness

    def influenced(self, local: Local | None, by: Expr) -> Expr:
        if local:
            self.add(Influence(local, by))
        return by

    def leave(self, exit: Exit, resume: Node | None = None) -> None:
        """Closes the node in hand. Without `resume`, what follows is never reached."""
        self.here.exit = exit
        self.here = resume or Node()

    def jump(self, to: Node) -> None:
        self.leave(Jump(to))

    def join(self, node: Node) -> None:
        self.leave(Jump(node), node)

    def loop(self, at: Span) -> Node:
        top = self.node()
        top.loop = at
        self.join(top)
        return top

    def only_if(self, condition: Expr, otherwise: Node, at: Span | None = None) -> None:
        then = self.node()
        self.leave(Branch(condition, then, otherwise, at), then)

    def require(self, condition: Expr, site: FaultSite, value: Expr | None = None) -> None:
        self.only_if(condition, Node(exit=Fail(site, value)))

    def require_some(self, thing: Expr, site: FaultSite) -> None:
        self.require(is_some(thing), site)
