"""Proves, before any game is played, that one player is sure to know a value whenever it is worked out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rulespec_interpreter.analysis.origins import carriers, shape, whole_places
from rulespec_interpreter.graph.expressions import (
    BINDERS,
    PARTS_OF_PLACES,
    WRAPPERS,
    Expr,
    Function,
    Local,
    Op,
    test,
    use,
)
from rulespec_interpreter.graph.nodes import Assign, Move, Node, Swap
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.walking import reachable
from rulespec_interpreter.secrecy.audiences import Audience, Secrecy, applied, can_hide


class Secrets:
    """What one game hides, and which of its hidden places can be kept track of all the same."""

    def __init__(self, secrecy: Secrecy) -> None:
        self.secrecy = secrecy
        self.graph = secrecy.graph
        self.can_be_tracked = cache(self._can_be_tracked)

    @cached_property
    def assigned(self) -> dict[Local, list[Expr]]:
        """The values of each local, but for those that are replaced before anything can have read them."""
        found = defaultdict[Local, list[Expr]](list)
        for node in self.secrecy.origins.nodes:
            replaced = set[Local]()
            for assign in (effect for effect in reversed(node.effects) if isinstance(effect, Assign)):
                if assign.local not in replaced:
                    found[assign.local].append(assign.value)
                replaced = (replaced | {assign.local}) - assign.value.free
        return found

    def _can_be_tracked(self, group: frozenset[Holder], by_the_owner: bool) -> bool:
        """Whether all that enters one owner's places of these holders is known, and all that leaves them is seen.

        What they hold between them then follows from the start of the game. It is for their owner, or for anyone.
        """
        origins = self.secrecy.origins
        kind = next(iter(group)).kind
        in_play = reachable(self.graph.starts[:1], Node.onward_and_inward)
        effects = [effect for node in in_play for effect in node.effects]
        swapped = [place for one in effects if isinstance(one, Swap) for place in (one.one, one.other)]
        if any(group.intersection(origins.holders(place)) for place in swapped):
            return False
        if any(holder.count_seen_by for holder in group):
            return False
        moves = [one for one in effects if isinstance(one, Move) and one.place.type.kind is kind]
        inward = [move for move in moves if group.intersection(origins.holders(move.place))]
        return all(self._is_followed(move, self._sources(move, inward), group, by_the_owner) for move in moves)

    def _sources(self, move: Move, inward: list[Move]) -> list[Expr] | None:
        """Where its components were found, and where they may have been put since."""
        found = self.secrecy.origins.sources(move.what)
        held = self._holding(move.what)
        since = [other.place for other in inward if other.at != move.at and held & self._holding(other.what)]
        return None if found is None else [*found, *since]

    def _holding(self, components: Expr) -> set[Local]:
        """The locals through which the components have been handed on."""
        way_back = reachable([components], self.secrecy.origins.taken_from)
        return {one.data for one in way_back if one.op is Op.LOCAL}

    def _is_taken_openly(self, move: Move) -> bool:
        """Whether it comes from a place that all can see, and all know which it is, whatever limited the choice."""
        origins = self.secrecy.origins

        def is_open(value: Expr) -> bool:
            local = value.data if value.op is Op.LOCAL else None
            is_a_copy = local is not None and len(origins.set_at[local]) == 1 and local not in origins.picks
            return is_a_copy or local in self._announced or not self.secrecy.audience(value)

        is_from_the_open = not any(holder.seen_by for holder in origins.source_holders(move.what))
        return is_from_the_open and all(map(is_open, [*origins.aliases(move.what), *origins.aliases(move.place)]))

    @cached_property
    def _announced(self) -> set[Local]:
        offers = (offer for offer in self.graph.offers() if offer.announced)
        return {pick.local for offer in offers for pick in offer.picks}

    def _is_followed(
        self, move: Move, sources: list[Expr] | None, group: frozenset[Holder], by_the_owner: bool
    ) -> bool:
        origins = self.secrecy.origins
        target = origins.settled(move.place)

        def watcher(place: Expr) -> Knowledge:
            return Knowledge(self, _owner_of(place) if by_the_owner else None)

        def is_beside_the_target(place: Expr) -> bool:
            are_in_the_group = all(one.op is Op.PLACE and one.data in group for one in (place, target))
            return are_in_the_group and list(map(shape, place.args)) == list(map(shape, target.args))

        if sources is None:
            is_seen_to_arrive = Knowledge(self, None).sees(target)
            return is_seen_to_arrive and not group.intersection(origins.holders(target))
        places = [origins.settled(place) for place in sources]
        if all(map(is_beside_the_target, places)):
            return True
        is_entering = group.intersection(origins.holders(target)) and not self._is_taken_openly(move)
        if is_entering and watcher(target).unknown_part(move.what, is_deducing=False):
            return False
        left = [place for place in places if group.intersection(origins.holders(place))]
        return all(is_beside_the_target(place) or watcher(place).sees(target) for place in left)


@dataclass(frozen=True)
class Knowledge:
    """That of one `player` or, for None, of anyone at all. What cannot be proved is taken not to be known."""

    secrets: Secrets
    player: Expr | None
    facts: frozenset[tuple[Hashable, bool]] = frozenset()  # conditions that hold here, or do not
    among: tuple[tuple[Local, Expr], ...] = ()  # names that the player is told, and the set that each comes from
    unknown: frozenset[Local] = frozenset()

    def told(self, local: Local, among: Expr) -> Knowledge:
        known = replace(self, among=(*self.among, (local, among)))
        while among.op is Op.FILTER:
            known = known.assuming(among.args[1].substitute(among.data, use(local)), True)
            among = among.args[0]
        return known

    def assuming(self, condition: Expr, holds: bool) -> Knowledge:
        if condition.op in (Op.NOT, Op.QUOTE):
            return self.assuming(condition.args[0], holds != (condition.op is Op.NOT))
        if condition.op is (Op.AND if holds else Op.OR):
            return self.assuming(condition.args[0], holds).assuming(condition.args[1], holds)
        return replace(self, facts=self.facts | {(shape(condition), holds)})

    def unknown_part(self, expr: Expr, is_deducing: bool = True, inside: tuple[Function, ...] = ()) -> Expr | None:
        """The first part that the player may not know. Without `is_deducing`, only what is in sight is known."""
        if self._is_the_player(expr) or (is_deducing and self._is_deduced(expr)):
            return None
        if expr.op is Op.SEEN_BY and self.is_among(expr.args[1]):
            return None
        if expr.op in (Op.COUNT, Op.ANY) and expr.args[0].op is Op.CONTENTS:
            (place,) = expr.args[0].args
            if self.is_among(self.secrets.secrecy.onlookers(place, counting=True)):
                return self.unknown_part(place, is_deducing, inside)
        if expr.op in (Op.AFTER, Op.REPETITIONS):  # what holds of this position need not hold of another
            is_known = replace(self, facts=frozenset()).is_among(self._audience_of_stores(expr))
            unknown_names = (use(local) for local in expr.free if not self._may_read(use(local)))
            return next(unknown_names, None if is_known else expr)
        if expr.op is Op.CALL and expr.data not in inside:
            anyone = Knowledge(self.secrets, None)  # the body is the same for all arguments
            if found := anyone.unknown_part(expr.data.body, is_deducing, (*inside, expr.data)):
                return found
        for part, known in self._parts(expr):
            if found := known.unknown_part(part, is_deducing, inside):
                return found
        return None if self._may_read(expr) else expr

    def _audience_of_stores(self, expr: Expr) -> Audience:
        """Leaves out who knows its locals."""
        for local in expr.free & self.secrets.graph.audiences.keys():
            expr = expr.substitute(local, use(Local(local.name, local.type)))
        return self.secrets.secrecy.audience(expr)

    def _parts(self, expr: Expr) -> list[tuple[Expr, Knowledge]]:
        """Each with what is known when it is worked out."""
        if expr.op in BINDERS:
            return [(expr.args[0], self), (expr.args[1], self.told(expr.data, expr.args[0]))]
        if expr.op in (Op.IF, Op.AND, Op.OR):
            condition, *sides = expr.args
            truths = (expr.op is not Op.OR, False)
            lazy = [(side, self.assuming(condition, holds)) for side, holds in zip(sides, truths, strict=False)]
            return [(condition, self), *lazy]
        return [(part, self) for part in (expr.args[:1] if expr.op is Op.SEEN_BY else expr.args)]

    def _may_read(self, expr: Expr) -> bool:
        """Given that its arguments are known."""
        if expr.op is Op.LOCAL:
            who = self.secrets.graph.audiences.get(expr.data)
            is_told = expr.data in dict(self.among) or who is None or self.is_among(use(who))
            return is_told and expr.data not in self.unknown
        if expr.op is Op.READ:
            return self.is_among(applied(expr.data.seen_by, expr.owner))
        if expr.op in PARTS_OF_PLACES:
            return self.sees(expr.args[0])
        if expr.op in (Op.PLACE_OF, Op.UNDER, Op.ABOVE):
            return not can_hide(expr.type.kind) or self._is_in_sight(expr.args[0])
        return True

    def sees(self, place: Expr) -> bool:
        secrecy = self.secrets.secrecy
        if place.op is Op.PLACE_OF and self._is_in_sight(place.args[0]):
            return True
        if place.op is not Op.PLACE and not any(holder.seen_by for holder in secrecy.origins.holders(place)):
            return True
        return self.is_among(secrecy.onlookers(secrecy.origins.settled(place)))

    def _is_in_sight(self, components: Expr) -> bool:
        if components.op is Op.LOCAL:
            among = dict(self.among).get(components.data)
            return among is not None and self._is_in_sight(among)
        if components.op in PARTS_OF_PLACES:
            return self.sees(components.args[0])
        return bool(carriers(components)) and all(map(self._is_in_sight, carriers(components)))

    def _is_deduced(self, expr: Expr) -> bool:
        """Whether it is all that lies in some places, of which the hidden ones can be kept track of together."""
        places = whole_places(expr)
        if not places or any(place.op is not Op.PLACE for place in places):
            return False
        hidden = [place for place in places if not self.sees(place)]
        owners = {tuple(map(shape, place.args)) for place in hidden}
        if len(owners) != 1 or any(self.unknown_part(place) for place in places):
            return False
        owner = _owner_of(hidden[0])
        is_own = owner is not None and self._is_the_player(owner)
        return self.secrets.can_be_tracked(frozenset(place.data for place in hidden), is_own)

    # Audiences

    def is_among(self, audience: Audience, assumed: frozenset[Local] = frozenset()) -> bool:
        """Whether the player is sure to be one of an audience."""
        if audience is None or (self.player and self._holds(test(Op.MEMBER, self.player, audience), True)):
            return True
        args = audience.args
        match audience.op:
            case Op.CONST:
                return bool(audience.data == self.secrets.graph.players.everything)
            case Op.SINGLE:
                return self._is_the_player(args[0])
            case Op.UNION:
                return any(self.is_among(arg, assumed) for arg in args)
            case Op.WITHIN:
                return all(self.is_among(arg, assumed) for arg in args)
            case Op.WITHOUT:
                is_left_in = args[1].op is Op.SINGLE and self._is_another(args[1].args[0])
                return is_left_in and self.is_among(args[0], assumed)
            case Op.IF:
                sides = zip(args[1:], (True, False), strict=True)
                return all(self._holds(args[0], not holds) or self.is_among(side, assumed) for side, holds in sides)
            case Op.FILTER if self.player:
                passes = self._holds(args[1].substitute(audience.data, self.player), True)
                return passes and self.is_among(args[0], assumed)
            case Op.LOCAL if values := self.secrets.assigned.get(audience.data):
                more = assumed | {audience.data}
                return audience.data in assumed or all(self.is_among(value, more) for value in values)
        return audience.op in WRAPPERS and self.is_among(args[0], assumed)

    def _holds(self, condition: Expr, holds: bool) -> bool:
        if condition.op is Op.NOT:
            return self._holds(condition.args[0], not holds)
        return bool(self.facts) and (shape(condition), holds) in self.facts

    def _is_the_player(self, expr: Expr) -> bool:
        if self.player is None or expr.type != self.player.type:
            return False
        return self._shape(expr) == self._shape(self.player)

    def _shape(self, player: Expr) -> Hashable:
        origins = self.secrets.secrecy.origins
        return shape(use(origins.original(player.data)) if player.op is Op.LOCAL else player)

    def _is_another(self, expr: Expr) -> bool:
        """Whether a player is sure not to be this one: a neighbour, say, or one of a set that leaves this one out."""
        if self.player is None:
            return False
        if any(self._holds(test(Op.EQUAL, *pair), False) for pair in ((expr, self.player), (self.player, expr))):
            return True
        if expr.op is Op.LOOKUP and self._is_the_player(expr.args[0]):
            return all(seat != other for seat, other in enumerate(expr.data[1]))
        among = dict(self.among).get(expr.data) if expr.op is Op.LOCAL else None
        while among and among.op in (Op.FILTER, Op.MOST):
            among = among.args[0]
        return among is not None and among.op is Op.WITHOUT and self.is_among(among.args[1])


def _owner_of(place: Expr) -> Expr | None:
    return place.owner if place.op is Op.PLACE else None
