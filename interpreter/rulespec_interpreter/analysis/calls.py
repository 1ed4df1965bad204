"""Follows the graph through its calls, so that each return leads back to a call that could have been made."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from rulespec_interpreter.graph.nodes import Call, Node, Return
from rulespec_interpreter.graph.walking import reachable

_Visit = tuple[Node, Node | None]  # a node, and the start of the called rule that it is reached in, if any


def calls_among(nodes: Iterable[Node]) -> list[Call]:
    return [node.exit for node in nodes if isinstance(node.exit, Call)]


def run_by(calls: Iterable[Call]) -> list[Node]:
    """The nodes that can run before the calls return."""
    return reachable((call.entry for call in calls), Node.onward_and_inward)


def with_their_calls(nodes: list[Node]) -> list[Node]:
    calls = calls_among(nodes)
    return list(dict.fromkeys([*nodes, *run_by(calls)])) if calls else nodes


def link_returns(nodes: list[Node]) -> None:
    """Tells each return which calls it can end."""
    for start, calls in _by_start(calls_among(nodes)).items():
        for node in reachable([start], Node.onward):
            if isinstance(node.exit, Return):
                node.exit.calls += calls


def _by_start(calls: list[Call]) -> dict[Node, list[Call]]:
    found = defaultdict(list)
    for call in calls:
        found[call.start].append(call)
    return found


def deepest_nesting(calls: list[Call]) -> int | None:
    """How many of these calls can be under way at once. None if one can be made again before it returns."""
    starts = _by_start(calls)
    inner = {
        start: [call.start for call in calls_among(reachable([start], Node.onward)) if call.start in starts]
        for start in starts
    }
    depths: dict[Node, int] = {}
    try:
        for start in TopologicalSorter(inner).static_order():
            depths[start] = 1 + max((depths[one] for one in inner[start]), default=0)
    except CycleError:
        return None
    return max(depths.values(), default=0)


def reachable_in_play(starts: Iterable[Node], following: Callable[[Node], list[Node]]) -> list[Node]:
    """Like `reachable`, where `following` gives some of a node's successors.

    A rule that is called on the way returns only to that call. One that was running at the start returns to any.
    """
    callers: dict[Node, list[tuple[Call, Node | None]]] = defaultdict(list)
    ways_back: dict[Node, list[int]] = defaultdict(list)

    def visits_after(visit: _Visit) -> list[_Visit]:
        node, rule = visit
        onward = following(node)
        exit = node.exit
        if onward and isinstance(exit, Call):
            callers[exit.start].append((exit, rule))
            return [(exit.entry, exit.start), *((exit.resumes[way], rule) for way in ways_back[exit.start])]
        if onward and isinstance(exit, Return) and rule:
            ways_back[rule].append(exit.way)
            return [(call.resumes[exit.way], outer) for call, outer in callers[rule]]
        return [(one, rule) for one in onward]

    firsts: list[_Visit] = [(start, None) for start in starts]
    visits = reachable(firsts, visits_after)
    return list(dict.fromkeys(node for node, _ in visits))
