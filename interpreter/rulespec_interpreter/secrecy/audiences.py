"""Works out who may know each value, from what the rules file declares about its state.

An audience is an expression for a set of players, or None for everyone.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache, cached_property, reduce

from rulespec_interpreter.analysis.control import Control
from rulespec_interpreter.analysis.origins import Origins, shape
from rulespec_interpreter.graph.expressions import (
    BINDERS,
    LOCATIONS,
    Expr,
    Formula,
    Function,
    Local,
    Op,
    choose,
    combine,
    const,
    let,
    place_of,
    test,
    use,
)
from rulespec_interpreter.graph.nodes import (
    Branch,
    End,
    Graph,
    Node,
    Offer,
    Pick,
    inputs,
)
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, Kind, thing, things
from rulespec_interpreter.secrecy.trials import secrets_behind

Audience = Expr | None


def seen_by(value: Expr, audience: Expr) -> Expr:
    """The same value, declared to be known to just these players."""
    return Expr(Op.SEEN_BY, value.type, value, audience, at=value.at)


def meet(*audiences: Audience) -> Audience:
    narrow = [audience for audience in audiences if audience]
    return reduce(lambda one, other: combine(Op.WITHIN, one, other), narrow) if narrow else None


def join(*audiences: Audience) -> Audience:
    narrow = [audience for audience in audiences if audience]
    return reduce(lambda one, other: combine(Op.UNION, one, other), narrow) if len(narrow) == len(audiences) else None


class Secrecy:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.everyone = const(graph.players.everything, things(graph.players))
        self.nobody = const(0, things(graph.players))
        self._functions: dict[Function, Function] = {}
        self._names_of = cache(self._shapes_of_names)
        self._component_parts = cache(self._shapes_of_components)

    def audience(self, expr: Expr) -> Audience:
        """Who can see all that the expression reads."""
        args = expr.args
        if not expr.reads_state and expr.op is not Op.SEEN_BY and self.graph.audiences.keys().isdisjoint(expr.free):
            return None
        match expr.op:
            case Op.LOCAL:
                return use(self.graph.audiences[expr.data])
            case Op.SEEN_BY:
                return None if args[1].op is Op.CONST and args[1].data == self.everyone.data else args[1]
            case Op.COUNT | Op.ANY if self.shows_its_size(args[0]):
                return None
            case Op.READ:
                return meet(*map(self.audience, args), applied(expr.data.seen_by, expr.owner))
            case Op.COUNT | Op.ANY if args[0].op is Op.CONTENTS:
                place = args[0].args[0]
                return meet(self.audience(place), self.onlookers(place, counting=True))
            case Op.CONTENTS | Op.SHUFFLED | Op.TOP:
                return meet(self.audience(args[0]), self.onlookers(args[0]))
            case Op.PLACE_OF | Op.UNDER | Op.ABOVE:
                return meet(self.audience(args[0]), self.onlookers(place_of(args[0], expr.at)))
            case Op.CALL if knowers := self._knowers(expr.data):
                return meet(*map(self.audience, args), Expr(Op.CALL, knowers.result, *args, data=knowers, at=expr.at))
            case Op.LET if inner := self.audience(args[1]):
                return meet(self.audience(args[0]), let(expr.data, args[0], inner))
            case Op.AFTER | Op.REPETITIONS if any(map(self._recalls_secrets, expr.walk())):
                return self.nobody
            case Op.AFTER:
                seers = (applied(store.seen_by, owner) for store, owner in secrets_behind(expr, self.graph.active))
                named = dict.fromkeys(part.data for part in expr.walk() if part.op is Op.LOCAL)
                return meet(*(self.audience(use(local)) for local in named if local in expr.free), *seers)
            case Op.IF:
                return meet(self.audience(args[0]), self._either(args[0], *map(self.audience, args[1:])))
            case Op.AND:
                return meet(self.audience(args[0]), self._either(args[0], self.audience(args[1]), None))
            case Op.OR:
                return meet(self.audience(args[0]), self._either(args[0], None, self.audience(args[1])))
        if expr.op in BINDERS and (each := self.audience(args[1])):
            shut_out = Expr(Op.GATHER, each.type, args[0], combine(Op.WITHOUT, self.everyone, each), data=expr.data)
            return meet(self.audience(args[0]), combine(Op.WITHOUT, self.everyone, shut_out))
        return meet(*map(self.audience, args))

    def _recalls_secrets(self, part: Expr) -> bool:
        """Seeing a position now says nothing of having seen the earlier ones."""
        return part.op is Op.REPETITIONS and any(map(self.audience, part.args))

    def _knowers(self, function: Function) -> Function | None:
        """A function of the same arguments, for who can see all that this one reads. None if it reads no secret."""
        if function not in self._functions and any(map(_can_be_secret, function.body.walk())):
            self._functions[function] = knowers = Function(function.name, function.parameters, self.everyone.type)
            knowers.complete(self.audience(function.body) or self.everyone)
        return self._functions.get(function)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.graph.nodes())

    @cached_property
    def control(self) -> Control:
        return Control(self.graph)

    def shows_its_size(self, picked: Expr) -> bool:
        """Whether everyone knows how many things this holds, as they do of cards openly laid face down."""
        return picked.op is Op.LOCAL and picked.data in self._sized

    @cached_property
    def _sized(self) -> set[Local]:
        def is_open(offer: Offer, pick: Pick) -> bool:
            if not pick.sizes or offer.circle:
                return False
            least, most = pick.sizes
            if least.op is most.op is Op.CONST and least.data == most.data:
                return True
            hides_counts = pick.among.type.kind and any(one.count_seen_by for one in pick.among.type.of.holders)
            return not offer.secret and not hides_counts

        return {pick.local for offer in self.graph.offers() for pick in offer.picks if is_open(offer, pick)}

    def comes_into_sight(self, key: Expr, moved: Expr) -> bool:
        """Whether a move is of the very components that a text names, and not just of some that happen to be them."""
        return not self._component_parts(moved).isdisjoint(self._names_of(key))

    def _shapes_of_names(self, key: Expr) -> set[Hashable]:
        names = [key.args[0] if key.op is Op.SINGLE else key]
        for name in names:
            values = self.origins.assigned.get(name.data, []) if name.op is Op.LOCAL else []
            names += values if len(values) == 1 and values[0].op is Op.LOCAL and values[0] not in names else ()
        return set(map(shape, names))

    def _shapes_of_components(self, moved: Expr) -> set[Hashable]:
        return {shape(part) for value in self.origins.behind(moved) for part in value.walk() if part.type.is_component}

    def is_telltale(self, offer: Offer) -> bool:
        """Whether knowing that play has come to this offer would give a secret away."""
        return offer.at in self._telltale_spans

    def locals_shown(self, pause: Node, live: list[Local]) -> dict[Local, bool]:
        """The named values that a view has at an offer, and whether each is for all or just for whoever decides."""
        asked = {local for expr in inputs(pause.exit) for local in expr.free}
        parts = pause.part.together.parts if pause.part else []
        of_others = {local for part in parts if part is not pause.part for local in part.own_locals}
        named = [local for local in live if local.name and local not in of_others]
        # Which names are still needed depends on where the rules stand.
        is_public = {local: pause not in self._after_secret_forks and local not in self._telltales for local in named}
        return {local: for_all for local, for_all in is_public.items() if for_all or local in asked}

    @cached_property
    def _telltale_spans(self) -> set[Span]:
        return {node.exit.at for node in self._after_secret_forks if isinstance(node.exit, Offer)}

    def is_secret_fork(self, node: Node) -> bool:
        if isinstance(node.exit, Branch) and not any(isinstance(arm.exit, End) for arm in node.successors()):
            condition = node.exit.condition
            for local in condition.free & self.graph.shown:
                condition = condition.substitute(local, const(0, local.type))
            return self.audience(condition) is not None
        return (
            isinstance(node.exit, Offer) and len(node.exit.actions) > 1 and bool(node.exit.secret or node.exit.circle)
        )

    @cached_property
    def _after_secret_forks(self) -> set[Node]:
        """The nodes that are reached or not because of a secret. Being at one would give it away."""
        forks = filter(self.is_secret_fork, self.origins.nodes)
        return {node for fork in forks for node in self.control.decided_by(fork)}

    @cached_property
    def _telltales(self) -> set[Local]:
        """The locals whose values show which way a secret fork went."""
        found = {local for node in self._after_secret_forks for local in node.locals_set()}
        while more := {
            local
            for local, values in self.origins.assigned.items()
            if local not in found and any(value.free & found for value in values)
        }:
            found |= more
        return found

    def _either(self, condition: Expr, then: Audience, otherwise: Audience) -> Audience:
        return choose(condition, then or self.everyone, otherwise or self.everyone) if then or otherwise else None

    def onlookers(self, place: Expr, counting: bool = False) -> Audience:
        """Who can see what lies in a place or, if `counting`, how much."""
        holders = [place.data] if place.op is Op.PLACE else place.type.of.holders
        found: Audience = None
        for holder in holders:
            number = combine(Op.SUBTRACT, Expr(Op.RETYPE, NUMBER, place), const(holder.first_place))
            owner = Expr(Op.CLAMP, thing(holder.owner), number, data=(0, holder.size - 1))
            if place.op is Op.PLACE and place.args:
                owner = place.args[0]
            seers = applied(holder.seen_by, owner)
            if counting:
                seers = join(seers, applied(holder.count_seen_by, owner))
            if place.op is Op.PLACE:
                return seers
            found = self._either(test(Op.LESS, number, const(0)), found, seers)
        return found


def applied(formula: Formula | None, owner: Expr | None) -> Audience:
    return _unpaired(formula.of(owner)) if formula else None


def _unpaired(expr: Expr) -> Expr:
    """The player of the pair in `p.stock(wood)` is plainly `p`."""
    if expr.op is Op.LOOKUP and (pair := expr.args[0]).op is Op.PAIR:
        return dict(zip(pair.type.of.attributes, pair.args, strict=True))[expr.data[0]]
    return expr.with_args(*map(_unpaired, expr.args)) if expr.op in (Op.SINGLE, Op.UNION, Op.IF) else expr


def _can_be_secret(part: Expr) -> bool:
    if part.op is Op.READ:
        return part.data.seen_by is not None
    return part.op is Op.SEEN_BY or (part.op in (*LOCATIONS, Op.PLACE) and can_hide(part.type.kind))


def can_hide(kind: Kind | None) -> bool:
    return kind is not None and any(holder.seen_by for holder in kind.holders)
