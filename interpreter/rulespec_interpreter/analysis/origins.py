"""Traces values back through the locals that carry them, and components back to the places that they come from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable

from rulespec_interpreter.graph.expressions import PARTS_OF_PLACES, SCOPES, WRAPPERS, Expr, Local, Op, use
from rulespec_interpreter.graph.nodes import Assign, Influence, Node, Offer, Pick
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.walking import reachable

# For each operation that gives components, the arguments among which those components are found.
_CARRIERS = {
    **dict.fromkeys([*WRAPPERS, Op.SINGLE, Op.FIRST, Op.LAST, Op.FILTER, Op.MOST, Op.WITHOUT, Op.WITHIN], (0,)),
    **dict.fromkeys([Op.FROM, Op.GATHER], (1,)),
    Op.UNION: (0, 1),
    Op.IF: (1, 2),
}


def shape(expr: Expr, bound: tuple[Local, ...] = ()) -> Hashable:
    """Equal for two expressions that are written alike."""
    if expr.op in SCOPES:
        return expr.op, shape(expr.args[0], bound), *(shape(arg, (*bound, expr.data)) for arg in expr.args[1:])
    data = bound.index(expr.data) if expr.op is Op.LOCAL and expr.data in bound else expr.data
    return expr.op, data, *(shape(arg, bound) for arg in expr.args)


def carriers(components: Expr) -> list[Expr]:
    """The arguments that the components come from. The others only say which of those are meant."""
    if components.op is Op.WITHIN and not components.args[0].reads_places:
        return [components.args[1]]
    return [components.args[position] for position in _CARRIERS.get(components.op, ())]


def whole_places(components: Expr) -> list[Expr] | None:
    """The places, if it is all that lies in them."""
    if components.op is Op.CONTENTS:
        return [components.args[0]]
    if components.op is not Op.UNION:
        return None
    one, other = map(whole_places, components.args)
    return [*one, *other] if one and other else None


def places_behind(components: Expr, taken_from: Callable[[Expr], list[Expr]]) -> list[Expr] | None:
    """The places at which `taken_from` comes to an end. None if it also ends anywhere else."""
    ends = [one for one in reachable([components], taken_from) if not taken_from(one) and not one.is_empty]
    return [one.args[0] for one in ends] if all(one.op in PARTS_OF_PLACES for one in ends) else None


class Origins:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.assigned: dict[Local, list[Expr]] = defaultdict(list)
        self.set_at: dict[Local, list[Node]] = defaultdict(list)
        self.picks: dict[Local, Pick] = {}
        self._answered_at: dict[Local, Node] = {}
        for node in nodes:
            if isinstance(node.exit, Offer) and node.exit.answer:
                (self._answered_at[node.exit.answer],) = node.exit.actions[0].then.successors()
            for effect in node.effects:
                if isinstance(effect, Assign) and not isinstance(effect, Influence):
                    self.assigned[effect.local].append(effect.value)
                    self.set_at[effect.local].append(node)
            for action in node.exit.actions if isinstance(node.exit, Offer) else ():
                for pick in action.picks:
                    self.picks[pick.local] = pick
                    self.set_at[pick.local].append(action.then)

    def behind(self, *values: Expr) -> list[Expr]:
        """The values, and all that was assigned to the locals in them, and so on."""
        return reachable(values, lambda value: (one for local in value.free for one in self.assigned.get(local, ())))

    def locals_behind(self, *values: Expr) -> set[Local]:
        return {local for value in self.behind(*values) for local in value.free}

    def aliases(self, value: Expr) -> list[Expr]:
        """The value and, if it is a local, all that was assigned to it, and so on."""
        return reachable([value], lambda one: self.assigned.get(one.data, ()) if one.op is Op.LOCAL else ())

    def original(self, local: Local) -> Local:
        """The local of which this one is only a copy, as a parameter often is; or else itself."""

        def copied(one: Local) -> list[Local]:
            values = self.assigned.get(one, [])
            return [values[0].data] if len(self.set_at[one]) == len(values) == 1 and values[0].op is Op.LOCAL else []

        return reachable([local], copied)[-1]

    def settled(self, value: Expr) -> Expr:
        """What a local was made from, if it is only ever set once; or else the value as it is."""
        if value.op is not Op.LOCAL:
            return value
        local = self.original(value.data)
        values = self.assigned.get(local, [])
        return values[0] if len(values) == len(self.set_at[local]) == 1 else use(local)

    def known_from(self, local: Local) -> Node | None:
        """The node from which a local has its value, if there is just one."""
        nodes = self.set_at[local]
        return nodes[0] if len(nodes) == 1 else self._answered_at.get(local)

    def holders(self, place: Expr) -> list[Holder]:
        """Those that a place may be one of."""
        found = self.aliases(place)
        if any(one.op not in (Op.LOCAL, Op.PLACE) for one in found):
            return place.type.of.holders
        return [one.data for one in found if one.op is Op.PLACE]

    def taken_from(self, components: Expr) -> list[Expr]:
        """One step back along the way by which some components have been handed on."""
        if components.op is not Op.LOCAL:
            return carriers(components)
        return self.given_to(components.data)

    def given_to(self, local: Local) -> list[Expr]:
        """What a local is assigned, and the set that it is picked from."""
        pick = self.picks.get(local)
        return [*self.assigned.get(local, ()), *([pick.among] if pick else [])]

    def sources(self, components: Expr) -> list[Expr] | None:
        """The places that some components were found in. None if they may lie anywhere."""
        return places_behind(components, self.taken_from)

    def source_holders(self, components: Expr) -> list[Holder]:
        places = self.sources(components)
        if places is None:
            return components.type.of.holders
        return [holder for place in places for holder in self.holders(place)]
