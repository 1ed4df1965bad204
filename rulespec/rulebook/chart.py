"""Boils the action graph down to the steps that a player notices: decisions, chance, turns and endings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.naming import spaced
from rulespec.language.switched_off import decided_value
from rulespec.rulebook.chart_words import title_and_detail
from rulespec_interpreter.graph.expressions import Expr, Local, Op, const
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.nodes import Action, Assign, BeginTurn, Branch, End, Node, Offer
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import Form
from rulespec_interpreter.graph.walking import reachable

MOST_STEPS = 500
_MOST_KEPT_APART = 40
_VALUES_REMEMBERED = 8
_ROUNDS_FOLLOWED = 4

StepKind = Literal["start", "turn", "decision", "chance", "test", "end"]
_Known = tuple[tuple[Local, int], ...]


@dataclass(frozen=True)
class Way:
    """An action or an outcome, and the positions of the steps that can come next."""

    label: str
    to: tuple[int, ...]


@dataclass(frozen=True)
class ChartNode:
    sort: StepKind
    title: str
    detail: str
    ways: tuple[Way, ...]


class _Stop(NamedTuple):
    sort: StepKind
    node: Node


_Ways = dict[str, list[_Stop]]


def chart(game: Game) -> list[ChartNode]:
    """The steps, with the start first, and each before those that it leads to unless play loops back."""
    start = _Stop("start", game.rules.graph.starts[0])
    ways = dict[_Stop, _Ways]()
    waiting = [start]
    while waiting:
        if (stop := waiting.pop()) not in ways:
            ways[stop] = dict(_ways_from(game, stop))
            waiting += chain(*ways[stop].values())
            if len(ways) > 4 * MOST_STEPS:
                break
    ways = {} if waiting else _merged(ways, _runs(ways))
    ways = _merged(ways, _alike(ways))
    if waiting or len(ways) > MOST_STEPS:
        raise UsageError(f"This game has more than {MOST_STEPS} steps, which is too many to chart.")
    order = sorted(_in_order_of_play(start, ways), key=lambda stop: stop.sort == "end")
    positions = {stop: position for position, stop in enumerate(order)}
    return [
        ChartNode(
            stop.sort,
            *title_and_detail(game, stop.sort, stop.node),
            tuple(Way(label, tuple(sorted(positions[one] for one in to))) for label, to in ways[stop].items()),
        )
        for stop in order
    ]


def _ways_from(game: Game, stop: _Stop) -> Iterator[tuple[str, list[_Stop]]]:
    node = stop.node
    exit = stop.node.exit
    if stop.sort == "start":
        yield "", _next_stops(game, [node])
    elif stop.sort == "turn":
        yield "", _next_stops(game, [Node(exit=exit)] if isinstance(exit, Branch) else node.successors())
    elif stop.sort == "test":
        while isinstance(node.exit, Branch) and _tests_an_ending(node) and (node is stop.node or not node.effects):
            assert isinstance(node.exit.otherwise.exit, End)
            if _truth(game, node.exit.condition) is not True:
                yield spaced(node.exit.otherwise.exit.ending.name), [_Stop("end", node.exit.otherwise)]
            node = node.exit.then
        yield "not yet", _next_stops(game, [node])
    elif isinstance(exit, Offer):
        for action in exit.actions:
            if _is_ever_offered(game, action):
                is_the_rule_itself = len(exit.actions) == 1 and (action.at == exit.at or exit.actor is None)
                yield "" if is_the_rule_itself else spaced(action.name), _next_stops(game, [action.then])


def _tests_an_ending(node: Node) -> bool:
    return isinstance(node.exit, Branch) and isinstance(node.exit.otherwise.exit, End)


def _next_stops(game: Game, nodes: list[Node]) -> list[_Stop]:
    """Follows every branch that the options, the answer just given and the counts of loops leave open."""
    found: dict[_Stop, None] = {}
    waiting: list[tuple[Node, _Known]] = [(node, ()) for node in nodes]
    seen = set(waiting)
    visits = Counter[Node]()
    while waiting:
        node, known = waiting.pop()
        visits[node] += 1
        for effect in node.effects:
            if isinstance(effect, Assign):
                value = _value(game, effect.value, known) if visits[node] <= _ROUNDS_FOLLOWED else None
                known = tuple(pair for pair in known if pair[0] is not effect.local)
                known = known if value is None else (*known, (effect.local, value))[-_VALUES_REMEMBERED:]
        known = known if visits[node] <= _ROUNDS_FOLLOWED else ()
        following = node.successors()
        if sort := _sort_of(node):
            found[_Stop(sort, node)] = None
            following = []
        elif isinstance(node.exit, Branch) and (taken := _truth(game, node.exit.condition, known)) is not None:
            following = [node.exit.then if taken else node.exit.otherwise]
        waiting += [(one, known) for one in reversed(following) if (one, known) not in seen]
        seen.update((one, known) for one in following)
    return list(found)


def _sort_of(node: Node) -> StepKind | None:
    if any(isinstance(effect, BeginTurn) for effect in node.effects):
        return "turn"
    if isinstance(node.exit, End):
        return "end"
    if isinstance(node.exit, Offer):
        return "decision" if node.exit.actor else "chance"
    return "test" if _tests_an_ending(node) else None


def _is_ever_offered(game: Game, action: Action) -> bool:
    return all(_truth(game, condition) is not False for condition in action.conditions)


def _truth(game: Game, condition: Expr, known: _Known = ()) -> bool | None:
    """None if it depends on the position."""

    def of_part(part: Expr) -> bool | None:
        value = _value(game, part, known)
        return None if value is None else bool(value)

    return decided_value(condition, of_part)


def _value(game: Game, expr: Expr, known: _Known) -> int | None:
    values = dict(known)
    if expr.reads_state or expr.type.form is Form.NUMBERS or not expr.free <= values.keys():
        return None
    for local in expr.free:
        expr = expr.substitute(local, const(values[local], local.type))
    try:
        return int(expr.data if expr.op is Op.CONST else game.machine.value(expr, game.machine.blank))
    except Fault:
        return None


def _merged(ways: dict[_Stop, _Ways], standing_for: dict[_Stop, _Stop]) -> dict[_Stop, _Ways]:
    merged: dict[_Stop, _Ways] = {stop: {} for stop in standing_for.values()}
    for stop, outgoing in ways.items():
        into = merged[standing_for[stop]]
        for label, targets in outgoing.items():
            into[label] = list(dict.fromkeys([*into.get(label, ()), *(standing_for[one] for one in targets)]))
    return merged


def _runs(ways: dict[_Stop, _Ways]) -> dict[_Stop, _Stop]:
    """`together` is written out once for each player. One of such a run stands for it all."""
    beside: dict[_Stop, list[_Stop]] = {stop: [] for stop in ways}
    for stop, outgoing in ways.items():
        for target in chain(*outgoing.values()):
            if _span(stop) and _span(stop) == _span(target):
                beside[stop].append(target)
                beside[target].append(stop)
    firsts: dict[_Stop, _Stop] = {}
    for first in ways:
        if first not in firsts:
            firsts |= dict.fromkeys(reachable([first], beside.__getitem__), first)
    return firsts


def _alike(ways: dict[_Stop, _Ways]) -> dict[_Stop, _Stop]:
    """A rule is written out once for each call. Copies are drawn as one where the same things follow them."""

    def firsts(keys: dict[_Stop, Hashable]) -> dict[_Stop, _Stop]:
        found: dict[Hashable, _Stop] = {}
        return {stop: found.setdefault(key, stop) for stop, key in keys.items()}

    coarse = classes = firsts({stop: (stop.sort, _span(stop)) for stop in ways})
    while len(set(classes.values())) <= _MOST_KEPT_APART:
        finer = firsts(
            {
                stop: (classes[stop], *(frozenset(classes[one] for one in targets) for targets in outgoing.values()))
                for stop, outgoing in ways.items()
            }
        )
        if finer == classes:
            return classes
        classes = finer
    return coarse


def _span(stop: _Stop) -> Span | None:
    exit = stop.node.exit
    if stop.sort in ("start", "turn"):
        return None
    return exit.at if isinstance(exit, Offer) else exit.ending.at if isinstance(exit, End) else None


def _in_order_of_play(start: _Stop, ways: dict[_Stop, _Ways]) -> list[_Stop]:
    def following(stop: _Stop) -> Iterator[_Stop]:
        return reversed([*chain(*ways[stop].values())])

    finished = []
    seen = {start}
    path = [(start, following(start))]
    while path:
        target = next((one for one in path[-1][1] if one not in seen), None)
        if target is None:
            finished.append(path.pop()[0])
        else:
            seen.add(target)
            path.append((target, following(target)))
    return finished[::-1]
