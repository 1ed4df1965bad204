"""Finds the locals that each pause still needs, and those to clear there so that equal positions are equal."""

from dataclasses import dataclass

from rulespec_interpreter.analysis.calls import calls_among
from rulespec_interpreter.graph.expressions import Local, Op
from rulespec_interpreter.graph.nodes import Assign, Call, End, Graph, Node, Offer, Return, inputs, predecessors


@dataclass
class Liveness:
    kept: list[Local]  # the locals that are part of the state, because some pause needs them
    live: dict[Node, list[Local]]  # by node that pauses or ends
    saved: dict[Call, list[Local]]  # those that are needed once it returns
    stale: dict[Node, list[Local]]  # also by node that calls or returns, as a rule answers only for its own


def analyse(graph: Graph) -> Liveness:
    nodes = graph.nodes()
    at_entry, at_exit = _needed(graph, nodes)
    live = {node: at_exit[node] for node in nodes if isinstance(node.exit, Offer | End)}
    saved = {call: set[Local]().union(*(at_entry[one] for one in call.resumes)) for call in calls_among(nodes)}
    every_local = dict.fromkeys(local for node in nodes for local in node.locals_set())
    order = {local: position for position, local in enumerate(every_local)}
    needed = set().union(*live.values())
    kept = [local for local in every_local if local in needed]

    def in_order(locals_: set[Local]) -> list[Local]:
        return sorted(locals_, key=order.__getitem__)

    spared = dict(live)  # at each node that clears locals, those that it leaves
    for node in nodes:
        if isinstance(node.exit, Call | Return):
            spared[node] = at_entry[node.exit.entry] & needed if isinstance(node.exit, Call) else set()
    dirty: dict[Node, set[Local]] = {node: set(node.locals_assigned()) & needed for node in nodes}
    for call, restored in saved.items():
        for node in call.resumes:
            dirty[node] |= restored & needed
    waiting = nodes[::-1]
    while waiting:
        node = waiting.pop()
        leaving = spared[node] | (set(node.locals_picked()) & needed) if node in spared else dirty[node]
        for successor in node.successors() if leaving else ():
            if not leaving <= dirty[successor]:
                dirty[successor] |= leaving
                waiting.append(successor)
    return Liveness(
        kept,
        live={node: in_order(locals_) for node, locals_ in live.items()},
        saved={call: in_order(locals_) for call, locals_ in saved.items()},
        stale={node: in_order(dirty[node] - locals_) for node, locals_ in spared.items()},
    )


def _needed(graph: Graph, nodes: list[Node]) -> tuple[dict[Node, set[Local]], dict[Node, set[Local]]]:
    """At the entry of each node, and at its exit."""

    def with_audiences(locals_: set[Local]) -> set[Local]:
        # A view needs to know who may see each local that it shows.
        return locals_ | {graph.audiences[local] for local in locals_ if local in graph.audiences}

    before = predecessors(nodes, Node.onward_and_inward)
    at_entry: dict[Node, set[Local]] = {node: set() for node in nodes}
    at_exit: dict[Node, set[Local]] = {}
    waiting = dict.fromkeys(nodes)
    while waiting:
        node, _ = waiting.popitem()
        needed = {local for expr in inputs(node.exit) for local in expr.free}
        needed = needed.union(*(at_entry[successor] for successor in node.onward_and_inward()))
        needed -= set(node.locals_picked())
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
    return at_entry, at_exit
