"""Finds the loops that can come round with no decision and no chance event. Only those could hang a game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rulespec_interpreter.analysis.calls import calls_among, run_by
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import (
    Assign,
    BeginTurn,
    Branch,
    Graph,
    Move,
    Node,
    NotePosition,
    Offer,
    Shuffle,
    Swap,
    Write,
    inputs,
)
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.graph.walking import reachable

Location = Local | Variable | Kind  # a kind stands for the places of all its components


@dataclass
class Cycle:
    """`steering` has all that changes on the way round and can affect the way taken. If it repeats, so does the loop.

    It is None for a loop that counts its own rounds, or whose way depends on the stack of calls or on a history.
    `culprits` are the lines that let a turn pass without a decision.
    """

    at: Span
    depth: int  # how many cycles lie around it
    steering: list[Location] | None
    culprits: dict[Node, Span]  # the likeliest last


def find_cycles(graph: Graph) -> dict[Node, Cycle]:
    """By the node at which each comes round."""
    nodes = graph.nodes()
    sources = defaultdict[Node, list[Node]](list)
    for node in nodes:
        for successor in _onward_within_a_step(node):
            sources[successor].append(node)
    cycles: dict[Node, Cycle] = {}
    called = set(run_by(calls_among(nodes)))
    depths = defaultdict[Node, int](int)
    for top in nodes:  # an outer loop comes before those inside it
        if not top.loop or not (body := _on_a_cycle(top, sources, avoiding=cycles)):
            continue
        steering = None
        if not _counts_its_rounds(top) and top not in called:
            around = _on_a_cycle(top, sources, avoiding={})
            steering = None if calls_among(around) or _notes_positions(around) else _steering(top, around, sources)
        cycles[top] = Cycle(top.loop, depths[top], steering, _culprits(body, sources))
        for node in body:
            depths[node] += 1
    return cycles


def _onward_within_a_step(node: Node) -> list[Node]:
    return [] if isinstance(node.exit, Offer) else node.onward()


def _on_a_cycle(top: Node, sources: dict[Node, list[Node]], avoiding: dict[Node, Cycle]) -> list[Node]:
    def successors(node: Node) -> list[Node]:
        return [one for one in _onward_within_a_step(node) if one not in avoiding]

    ahead = dict.fromkeys(reachable(successors(top), successors))
    if top not in ahead:
        return []
    behind = set(reachable([top], lambda node: (one for one in sources[node] if one in ahead)))
    return [node for node in ahead if node in behind]


def _counts_its_rounds(top: Node) -> bool:
    """`for` and `repeat N times` test nothing but their own bookkeeping."""
    if top.effects or not isinstance(top.exit, Branch):
        return False
    condition = top.exit.condition
    return bool(condition.free) and not condition.reads_state and not any(local.name for local in condition.free)


def _notes_positions(nodes: list[Node]) -> bool:
    return any(isinstance(effect, NotePosition) for node in nodes for effect in node.effects)


def _culprits(body: list[Node], sources: dict[Node, list[Node]]) -> dict[Node, Span]:
    """In a loop of turns: each branch that goes past a decision, and then each `end turn`."""
    if not any(isinstance(effect, BeginTurn) for node in body for effect in node.effects):
        return {}
    inside = set(body)

    def leads_to_an_offer(start: Node) -> bool:
        outside = reachable([start], lambda node: () if node in inside else node.within_a_step())
        return any(isinstance(node.exit, Offer) for node in outside)

    branches = {
        node: node.exit.at
        for node in reversed(body)
        if isinstance(node.exit, Branch) and node.exit.at and any(map(leads_to_an_offer, node.successors()))
    }
    # The top of a loop has a second way in, so one without it only marks a jump to the next round.
    jumps = {node: node.loop for node in body if node.loop and _is_only_a_jump(node, sources)}
    return branches | jumps


def _is_only_a_jump(node: Node, sources: dict[Node, list[Node]]) -> bool:
    return len(sources[node]) == 1 and not node.effects and not isinstance(node.exit, Branch)


def _steering(top: Node, nodes: list[Node], sources: dict[Node, list[Node]]) -> list[Location]:
    """A backward slice from the conditions. Components always count, as they cannot move for long without repeating."""
    needed: dict[Node, set[Location]] = {node: set() for node in nodes}
    waiting = dict.fromkeys(nodes)
    while waiting:
        node, _ = waiting.popitem()
        at_exit = set[Location]().union(*(needed.get(successor, ()) for successor in node.successors()))
        at_entry = _needed_before(node, at_exit)
        if at_entry != needed[node]:
            needed[node] = at_entry
            waiting.update(dict.fromkeys(source for source in sources[node] if source in needed))
    changed = dict.fromkeys(location for node in nodes for location in _changed_by(node))
    return [location for location in changed if isinstance(location, Kind) or location in needed[top]]


def _needed_before(node: Node, at_exit: set[Location]) -> set[Location]:
    needed = at_exit | _read_by(inputs(node.exit))
    for effect in reversed(node.effects):
        match effect:
            case Assign(local) if local in needed:
                needed.remove(local)
                needed |= _read_by(inputs(effect))
            case Write(variable) if variable in needed:
                needed |= _read_by(inputs(effect))
            case Move() | Swap() | Shuffle():
                needed |= _read_by(inputs(effect))
    return needed


def _read_by(exprs: Iterable[Expr]) -> set[Location]:
    read = set[Location]()
    for expr in exprs:
        read |= expr.free
        read.update(part.data for part in expr.walk() if part.op is Op.READ)
    return read


def _changed_by(node: Node) -> Iterator[Location]:
    for effect in node.effects:
        match effect:
            case Assign(location) | Write(location):
                yield location
            case Move(place=place) | Swap(place) | Shuffle(place):
                yield place.type.of
