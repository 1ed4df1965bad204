"""Works out who may know each value, from what the rules file declares about its state.

An audience is an expression for a set of players, or None for everyone. A local that can hold a secret gets a
companion local with its audience, so that labels, narration and views can all keep the secret.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from interpreter.expressions import (
    BINDERS,
    Expr,
    Formula,
    Local,
    Op,
    as_set,
    choose,
    combine,
    const,
    place_of,
    test,
    use,
)
from interpreter.graph import Assign, Branch, Effect, End, Graph, Move, Node, Offer, Pick, Tell, Tone, Write, blanks
from interpreter.origins import Origins, shape
from interpreter.secret_choices import SecretChoices
from interpreter.things import NUMBER, Kind, thing, things

Audience = Expr | None

_LOCATIONS = (Op.CONTENTS, Op.PLACE_OF, Op.TOP, Op.UNDER, Op.ABOVE)


@dataclass(eq=False)
class Influence(Assign):
    """Changes no value: from now on, only those who know `value` know the local. This pass takes it out of the graph.

    With `afresh`, earlier influences are forgotten.
    """

    afresh: bool = False


def seen_by(value: Expr, audience: Expr) -> Expr:
    """The same value, declared to be known to just these players."""
    return Expr(Op.CAST, value.type, value, audience, at=value.at)


def caption(value: Expr) -> Expr:
    """The same value, as a blank that says what a `show` is about, and is not itself revealed by it."""
    return Expr(Op.CAST, value.type, value, at=value.at)


def _is_caption(blank: Expr) -> bool:
    return blank.op is Op.CAST and not blank.data and [arg.type for arg in blank.args] == [blank.type]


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

    def audience(self, expr: Expr) -> Audience:
        """Who can see all that the expression reads."""
        args = expr.args
        if not expr.reads_state and expr.op is not Op.CAST and self.graph.audiences.keys().isdisjoint(expr.free):
            return None
        match expr.op:
            case Op.LOCAL:
                return use(self.graph.audiences[expr.data])
            case Op.CAST if args[1:]:
                return None if args[1].op is Op.CONST and args[1].data == self.everyone.data else args[1]
            case Op.COUNT | Op.ANY if self.shows_its_size(args[0]):
                return None
            case Op.READ:
                return meet(*map(self.audience, args), _applied(expr.data.seen_by, args[0] if args else None))
            case Op.COUNT | Op.ANY if args[0].op is Op.CONTENTS:
                place = args[0].args[0]
                return meet(self.audience(place), self.onlookers(place, counting=True))
            case Op.CONTENTS | Op.TOP:
                return meet(self.audience(args[0]), self.onlookers(args[0]))
            case Op.PLACE_OF | Op.UNDER | Op.ABOVE:
                return meet(self.audience(args[0]), self.onlookers(place_of(args[0], expr.at)))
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

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.graph.nodes())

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

        return {
            pick.local
            for offer in self.graph.offers()
            for action in offer.actions
            for pick in action.picks
            if is_open(offer, pick)
        }

    def comes_into_sight(self, key: Expr, moved: Expr) -> bool:
        """Whether a move is of the very components that a text names, and not just of some that happen to be them."""
        names = [key.args[0] if key.op is Op.SINGLE else key]
        for name in names:
            values = self.origins.assigned.get(name.data, []) if name.op is Op.LOCAL else []
            names += values if len(values) == 1 and values[0].op is Op.LOCAL and values[0] not in names else ()
        parts = {shape(part) for value in self.origins.behind(moved) for part in value.walk() if part.type.is_component}
        return not parts.isdisjoint(map(shape, names))

    @cached_property
    def after_secret_forks(self) -> set[Node]:
        """The nodes that are reached or not because of a secret. Being at one would give it away."""

        def is_secret(node: Node) -> bool:
            if isinstance(node.exit, Branch) and not any(isinstance(arm.exit, End) for arm in node.successors()):
                return self.audience(node.exit.condition) is not None
            return (
                isinstance(node.exit, Offer)
                and len(node.exit.actions) > 1
                and bool(node.exit.secret or node.exit.circle)
            )

        return {one for node in self.origins.nodes if is_secret(node) for one in self.origins.decided_by(node)}

    @cached_property
    def telltales(self) -> set[Local]:
        """The locals whose values show which way a secret fork went."""
        found = {e.local for node in self.after_secret_forks for e in node.effects if isinstance(e, Assign)}
        offers = [node.exit for node in self.after_secret_forks if isinstance(node.exit, Offer)]
        found |= {pick.local for offer in offers for action in offer.actions for pick in action.picks}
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
            number = combine(Op.SUBTRACT, Expr(Op.CAST, NUMBER, place), const(holder.first_place))
            owner = Expr(Op.CAST, thing(holder.owner), number, data=(0, holder.size - 1))
            if place.op is Op.PLACE and place.args:
                owner = place.args[0]
            seers = _applied(holder.seen_by, owner)
            if counting:
                seers = join(seers, _applied(holder.count_seen_by, owner))
            if place.op is Op.PLACE:
                return seers
            found = self._either(test(Op.LESS, number, const(0)), found, seers)
        return found


def _applied(formula: Formula | None, owner: Expr | None) -> Audience:
    return _unpaired(formula.of(owner)) if formula else None


def _unpaired(expr: Expr) -> Expr:
    """The owner of `p.stock(wood)` is worked out from the number of the pair. This makes it plainly `p`."""
    if expr.op is Op.LOOKUP and expr.args[0].op is Op.CAST and (pair := expr.args[0].args[0]).op is Op.ADD:
        row = pair.args[0]
        if row.op is Op.MULTIPLY and row.args[0].op is Op.LOOKUP and row.args[1].op is Op.CONST:
            first, firsts = row.args[0].args[0], expr.data[1]
            if first.type == expr.type and firsts == tuple(n // row.args[1].data for n in range(len(firsts))):
                return first
    return expr.with_args(*map(_unpaired, expr.args)) if expr.op in (Op.SINGLE, Op.UNION, Op.IF) else expr


def can_hide(kind: Kind | None) -> bool:
    return kind is not None and any(holder.seen_by for holder in kind.holders)


def guard_secrets(graph: Graph) -> None:
    """Adds the audiences of locals to the graph, and fills in those of everything that is told."""
    if graph.has_secrets:
        _Guard(graph).run()
    for node in graph.nodes():
        node.effects = [effect for effect in node.effects if not isinstance(effect, Influence)]


class _Guard(Secrecy):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.nodes = self.origins.nodes
        self.offers = [node.exit for node in self.nodes if isinstance(node.exit, Offer)]
        self.secret = SecretChoices(self.origins)

    def run(self) -> None:
        while secret := [local for local, who in self._sources() if who and local not in self.graph.audiences]:
            self.graph.audiences.update({local: Local("", self.everyone.type) for local in secret})
        for node in self.nodes:
            node.effects = [added for effect in node.effects for added in self._guarded(effect)]
        for offer in self.offers:
            for action in offer.actions:
                known = {pick.local: self._of_pick(offer, pick) or self.everyone for pick in action.picks}
                secret = [local for local in known if local in self.graph.audiences]
                self._address(action.label)
                for tell in (action.label, *action.then.effects[:1]):
                    if isinstance(tell, Tell) and tell.tone in (Tone.CHOICE, Tone.CHANCE, Tone.STORY):
                        tell.heard_by = self._insiders(offer) if action in self.secret.actions else None
                action.label.audiences = tuple(self._inlined(who, known, secret) for who in action.label.audiences)
                action.then.effects[:0] = [
                    Assign(self.graph.audiences[local], self._inlined(known[local], known, secret) or self.everyone)
                    for local in secret
                ]

    def _inlined(self, who: Audience, known: dict[Local, Expr], picked: list[Local]) -> Audience:
        """A label is told before the audiences of its picks are assigned."""
        for local in reversed(picked):
            who = who and who.substitute(self.graph.audiences[local], known[local])
        return who

    def _insiders(self, offer: Offer) -> Expr:
        return as_set(offer.actor) if offer.actor else self.nobody

    def _of_pick(self, offer: Offer, pick: Pick) -> Audience:
        who = self._insiders(offer) if pick.local in self.secret.picks else self._of_open_pick(offer, pick)
        return meet(who, offer.circle)

    def _of_open_pick(self, offer: Offer, pick: Pick) -> Audience:
        """Naming one of your hidden cards does not show it; naming a number or a square does."""
        seers = self.audience(pick.among) if pick.local.type.is_component or not offer.actor else None
        return join(seers, as_set(offer.actor)) if offer.actor else seers

    def _sources(self) -> Iterator[tuple[Local, Audience]]:
        for node in self.nodes:
            for effect in node.effects:
                if isinstance(effect, Assign):
                    yield effect.local, self._of_assignment(effect)
        for offer in self.offers:
            yield from ((pick.local, self._of_pick(offer, pick)) for action in offer.actions for pick in action.picks)

    def _of_assignment(self, assign: Assign) -> Audience:
        who = self._of_open_pick(*assign.reveals) if assign.reveals else self.audience(assign.value)
        return meet(who, assign.local.circle)

    def _guarded(self, effect: Effect) -> Iterator[Effect]:
        audiences = self.graph.audiences
        if isinstance(effect, Tell):
            self._address(effect)
            for shown in blanks(effect.text) if effect.tone is Tone.SHOW else ():
                yield from self._learnt(shown, effect.to)
        elif isinstance(effect, Influence) and effect.local in audiences:
            so_far = self.everyone if effect.afresh else use(audiences[effect.local])
            yield Assign(audiences[effect.local], meet(so_far, self.audience(effect.value)) or so_far)
        elif isinstance(effect, Assign) and effect.local in audiences:
            yield Assign(audiences[effect.local], self._of_assignment(effect) or self.everyone)
        elif isinstance(effect, Move) and can_hide(effect.place.type.kind):
            yield from self._watched(effect)
            return
        elif isinstance(effect, Write) and effect.value.op is Op.LOCAL:
            seers = effect.variable.seen_by
            shifts = seers and any(part.data is effect.variable for part in seers.body.walk())
            if not shifts and not (effect.owner and effect.owner.type.is_set):
                yield from self._learnt(effect.value, _applied(seers, effect.owner))
        yield effect

    def _watched(self, move: Move) -> Iterator[Effect]:
        """The move, and who sees it arrive. Where that depends on what lies there, it is worked out afterwards."""
        what, place, told = move.what, move.place, list[Effect]()
        audiences = [holder.seen_by.body for holder in self.origins.holders(place) if holder.seen_by]
        shifts = any(part.op in _LOCATIONS for audience in audiences for part in audience.walk())
        if shifts:
            kept = {one: Local("", one.type) for one in (what, *(place.args if place.op is Op.PLACE else [place]))}
            yield from (Assign(local, value) for value, local in kept.items())
            what, *rest = map(use, kept.values())
            place = place.with_args(*rest) if place.op is Op.PLACE else rest[0]
        seers = self.onlookers(place)
        told += [Tell(Tone.MOVE, (as_set(what),), move.at, subject=place, heard_by=seers)]
        told += self._learnt(move.what, seers)
        yield from (move, *told) if shifts else (*told, move)

    def _learnt(self, value: Expr, seers: Audience) -> Iterator[Effect]:
        if value.op is Op.LOCAL and (who := self.graph.audiences.get(value.data)):
            yield Assign(who, join(use(who), seers) or self.everyone)

    def _address(self, tell: Tell) -> None:
        if tell.tone is Tone.DRAW and tell.subject:
            tell.heard_by = self.onlookers(tell.subject, counting=True)
        kept = [blank if tell.tone is not Tone.SHOW or _is_caption(blank) else None for blank in blanks(tell.text)]
        tell.audiences = tuple(blank and self.audience(blank) for blank in kept)
        tell.keys = tuple(blank and self._key(blank) for blank in kept)

    def _key(self, blank: Expr) -> Expr | None:
        """The components that are the whole secret in a blank, such as `c` in `{c.rank}`."""
        if blank.type.is_component:
            return as_set(blank)
        secret = [local for local in blank.free if local in self.graph.audiences]
        if len(secret) == 1 and secret[0].type.is_component and not blank.reads_state:
            return as_set(use(secret[0]))
        return None
