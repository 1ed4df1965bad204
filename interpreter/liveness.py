"""Finds the locals that each pause still needs, and those to clear there so that equal positions are equal."""

from dataclasses import dataclass

from interpreter.expressions import Local, Op
from interpreter.graph import Assign, End, Graph, Node, Offer, inputs, predecessors


@dataclass
class Liveness:
    kept: list[Local]  # the locals that are part of the state, because some pause needs them
    live: dict[Node, list[Local]]  # by node that pauses or ends
    stale: dict[Node, list[Local]]


def analyse(graph: Graph) -> Liveness:
    nodes = graph.nodes()
    at_exit = _needed_at_exits(graph, nodes)
    live = {node: at_exit[node] for node in nodes if isinstance(node.exit, Offer | End)}
    needed = set().union(*live.values())
    kept = list(dict.fromkeys(local for node in nodes for local in node.locals_set() if local in needed))
    order = {local: position for position, local in enumerate(kept)}

    dirty: dict[Node, set[Local]] = {node: set(_assigned(node)) & needed for node in nodes}
    waiting = nodes[::-1]
    while waiting:
        node = waiting.pop()
        leaving = live[node] | (set(_picked(node)) & needed) if node in live else dirty[node]
        for successor in node.successors():
            if not leaving <= dirty[successor]:
                dirty[successor] |= leaving
                waiting.append(successor)
    return Liveness(
        kept,
        live={node: sorted(locals_, key=order.__getitem__) for node, locals_ in live.items()},
        stale={node: sorted(dirty[node] - locals_, key=order.__getitem__) for node, locals_ in live.items()},
    )


def _assigned(node: Node) -> list[Local]:
    return [effect.local for effect in node.effects if isinstance(effect, Assign)]


def _picked(node: Node) -> list[Local]:
    actions = node.exit.actions if isinstance(node.exit, Offer) else []
    return [pick.local for action in actions for pick in action.picks]


def _needed_at_exits(graph: Graph, nodes: list[Node]) -> dict[Node, set[Local]]:
    def with_audiences(locals_: set[Local]) -> set[Local]:
        # A view needs to know who may see each local that it shows.
        return locals_ | {graph.audiences[local] for local in locals_ if local in graph.audiences}

    before = predecessors(nodes)
    at_entry: dict[Node, set[Local]] = {node: set() for node in nodes}
    at_exit: dict[Node, set[Local]] = {}
    waiting = dict.fromkeys(nodes)
    while waiting:
        node, _ = waiting.popitem()
        needed = {local for expr in inputs(node.exit) for local in expr.free}
        needed = needed.union(*(at_entry[successor] for successor in node.successors())) - set(_picked(node))
        at_exit[node] = with_audiences(needed) if isinstance(node.exit, Offer) else needed
        needed = set(at_exit[node])
        for effect in reversed(node.effects):
            if isinstance(effect, Assign):
                if effect.value.op is Op.LOCAL and effect.local not in needed:
                    continue  # a plain copy cannot fault, so one that nothing reads needs nothing
                needed.discard(effect.local)
            needed.update(local for expr in inputs(effect) for local in expr.free)
        if needed != at_entry[node]:
            at_entry[node] = needed
            waiting.update(dict.fromkeys(before[node]))
    return at_exit
