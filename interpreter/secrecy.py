"""Works out who may know each value, from what the rules file declares about its state.

An audience is an expression for a set of players, or None for everyone. A local that can hold a secret gets a
companion local with its audience, so that labels, narration and views can all keep the secret.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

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
from interpreter.graph import Assign, Effect, Graph, Move, Offer, Pick, Tell, Tone, Write, blanks
from interpreter.things import NUMBER, Form, Kind, thing, things

Audience = Expr | None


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
        if not expr.reads_state and not any(local in self.graph.audiences for local in expr.free):
            return None
        match expr.op:
            case Op.LOCAL:
                return use(self.graph.audiences[expr.data])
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
    return formula.of(owner) if formula else None


def _can_hide(kind: Kind | None) -> bool:
    return kind is not None and any(holder.seen_by for holder in kind.holders)


def guard_secrets(graph: Graph) -> None:
    """Adds the audiences of locals to the graph, and fills in those of everything that is told."""
    if graph.has_secrets:
        _Guard(graph).run()


class _Guard(Secrecy):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.nodes = graph.nodes()
        self.offers = [node.exit for node in self.nodes if isinstance(node.exit, Offer)]

    def run(self) -> None:
        self._hide_what_is_stored_in_secret()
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
                    if isinstance(tell, Tell) and (tell is action.label or tell.tone is Tone.STORY):
                        tell.heard_by = self._insiders(offer)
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

    def _hide_what_is_stored_in_secret(self) -> None:
        """A choice or a roll that is written into hidden state is as secret as that state."""
        effects = [effect for node in self.nodes for effect in node.effects]
        stored = {local for effect in effects if _sets_a_secret(effect) for local in _stored(effect)}
        while more := {
            local for e in effects if isinstance(e, Assign) and e.local in stored for local in e.value.free - stored
        }:
            stored |= more
        for effect in effects:
            if isinstance(effect, Assign) and effect.local in stored:
                effect.reveals = None
        for offer in self.offers:
            picked = any(pick.local in stored for action in offer.actions for pick in action.picks)
            acted = len(offer.actions) > 1 and any(
                isinstance(effect, Write) and _sets_a_secret(effect) and effect.value.is_fixed
                for action in offer.actions
                for effect in action.then.effects
            )
            offer.secret |= (picked or acted) and offer.actions[0].label.tone is not Tone.DRAW

    def _insiders(self, offer: Offer) -> Audience:
        if not offer.secret:
            return None
        return as_set(offer.actor) if offer.actor else self.nobody

    def _of_pick(self, offer: Offer, pick: Pick) -> Audience:
        return meet(self._insiders(offer) or self._of_open_pick(offer, pick), offer.circle)

    def _of_open_pick(self, offer: Offer, pick: Pick) -> Audience:
        """Naming one of your hidden cards does not show it; naming a number or a square does."""
        seers = self.audience(pick.among) if pick.local.type.is_component else None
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
        elif isinstance(effect, Assign) and effect.local in audiences:
            yield Assign(audiences[effect.local], self._of_assignment(effect) or self.everyone)
        elif isinstance(effect, Move) and _can_hide(effect.place.type.kind):
            seers = self.onlookers(effect.place)
            yield Tell(Tone.MOVE, (as_set(effect.what),), effect.at, subject=effect.place, heard_by=seers)
            if effect.what.op is Op.LOCAL and effect.what.data in audiences:
                who = audiences[effect.what.data]
                yield Assign(who, join(use(who), seers) or self.everyone)
        yield effect

    def _address(self, tell: Tell) -> None:
        if tell.tone is not Tone.SHOW:
            tell.audiences = tuple(map(self.audience, blanks(tell.text)))
            tell.keys = tuple(map(self._key, blanks(tell.text)))

    def _key(self, blank: Expr) -> Expr | None:
        """The components that are the whole secret in a blank, such as `c` in `{c.rank}`."""
        if blank.type.is_component:
            return as_set(blank)
        secret = [local for local in blank.free if local in self.graph.audiences]
        if len(secret) == 1 and secret[0].type.is_component and not blank.reads_state:
            return as_set(use(secret[0]))
        return None


def _sets_a_secret(effect: Effect) -> bool:
    """A plain assignment to hidden state. A payment from a hidden purse, `coins -= price`, is not one."""
    if not isinstance(effect, Write) or effect.variable.seen_by is None:
        return False
    adjusts = any(part.op is Op.READ and part.data is effect.variable for part in effect.value.walk())
    return not adjusts or effect.variable.type.form in (Form.SET, Form.NUMBERS)


def _stored(write: Effect) -> frozenset[Local]:
    assert isinstance(write, Write)
    return write.value.free | (write.owner.free if write.owner else frozenset())
