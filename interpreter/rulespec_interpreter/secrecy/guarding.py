"""The pass that writes the audiences of `audiences.py` into the graph.

A local that can hold a secret gets a companion local with its audience, and each blank of a text gets its audience,
so that labels, narration and views can all keep the secret.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

from rulespec_interpreter.analysis.calls import calls_among, run_by
from rulespec_interpreter.graph.expressions import YES, Expr, Local, Op, as_set, use
from rulespec_interpreter.graph.nodes import (
    Action,
    Assign,
    Branch,
    Effect,
    Graph,
    Influence,
    Jump,
    Move,
    Node,
    Offer,
    Pick,
    Tell,
    Tone,
    Write,
    blanks,
    wording,
)
from rulespec_interpreter.graph.things import TRUTH
from rulespec_interpreter.secrecy.audiences import Audience, Secrecy, applied, can_hide, join, meet, seen_by
from rulespec_interpreter.secrecy.public_effects import Arm
from rulespec_interpreter.secrecy.secret_choices import SecretChoices


def guard_secrets(graph: Graph) -> None:
    """Adds the audiences of locals to the graph, and fills in those of everything that is told."""
    if graph.has_secrets:
        _Guard(graph).run()
    for node in graph.nodes():
        node.effects = [effect for effect in node.effects if not isinstance(effect, Influence)]


def _sayings_alike(node: Node, wordings: Counter[Hashable]) -> list[Tell]:
    """Those whose words more than one arm of a fork can say."""
    sayings = (one for one in node.effects if isinstance(one, Tell) and one.tone is Tone.SAY)
    return [tell for tell in sayings if wordings[wording(tell.text)] > 1]


class _Guard(Secrecy):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.nodes = self.origins.nodes
        self.offers = [node.exit for node in self.nodes if isinstance(node.exit, Offer)]
        self.secret = SecretChoices(graph, self.origins)
        self._witnesses: dict[Tell, Local] = {}  # for a text whose blanks would tell the arms of a secret fork apart
        calls = calls_among(self.nodes)
        self._called = set(run_by(calls))
        self._called_rules = {call.start for call in calls}
        self._called_sayings: set[Tell] = set()  # that would tell apart the arms of a fork in some caller
        self._callers_witness = Local("", TRUTH)

    def run(self) -> None:
        for fork, arms in self.secret.forks.items():
            self._influence(fork, arms)
        for call in calls_among(node for node in self.nodes if self._called_sayings and node not in self._called):
            call.entry.effects.insert(0, Influence(self._callers_witness, YES, afresh=True))
        while secret := [local for local, who in self._sources() if who and local not in self.graph.audiences]:
            self.graph.audiences.update({local: Local("", self.everyone.type) for local in secret})
        for node in self.nodes:
            node.effects = [added for effect in node.effects for added in self._guarded(effect)]
        for offer in self.offers:
            for action in offer.actions:
                self._guard_action(offer, action)

    def _influence(self, fork: Node, arms: list[Arm]) -> None:
        """Makes what the arms hand on, or say in the same words, as secret as which of them is taken."""
        witness = Local("", TRUTH)
        wordings = Counter(what for arm in arms for what in {sign.what for sign in arm.signs})
        visits = Counter(node for arm in arms for node in arm.own)
        for arm in arms:
            merging = self.secret.flows.merging(arm.own)
            self._hand_on(witness, arm, wordings)
            for node in (node for node in arm.own if visits[node] == 1):
                self._witnesses |= dict.fromkeys(_sayings_alike(node, wordings), witness)
                for assign in [one for one in merging if one in node.effects]:
                    node.effects.insert(node.effects.index(assign) + 1, Influence(assign.local, use(witness)))
        if isinstance(fork.exit, Branch) and arms:
            fork.effects.append(Influence(witness, fork.exit.condition, afresh=True))
        elif isinstance(offer := fork.exit, Offer) and arms:
            for action in offer.actions:
                who = self._insiders(offer) if action in self.secret.actions else self.everyone
                action.then.effects.insert(bool(action.story), Influence(witness, seen_by(YES, who), afresh=True))

    def _hand_on(self, witness: Local, arm: Arm, wordings: Counter[Hashable]) -> None:
        """A called rule cannot see the witness of its caller's fork, so every call in the arm hands it on."""
        called = (node for node in arm.nodes if node in self._called)
        if sayings := [tell for node in called for tell in _sayings_alike(node, wordings)]:
            self._called_sayings.update(sayings)
            for node in arm.own:
                if isinstance(node.exit, Jump) and node.exit.to in self._called_rules:
                    node.effects.append(Influence(self._callers_witness, use(witness)))

    def _guard_action(self, offer: Offer, action: Action) -> None:
        """A label keeps the picks that are secret in themselves. Whether it is heard at all keeps the others."""
        known = {pick.local: self._of_pick(offer, pick) or self.everyone for pick in action.picks}
        secret = [local for local in known if local in self.graph.audiences]
        self._address(action.label)
        action.label.audiences = tuple(self._inlined(who, known, secret) for who in action.label.audiences)
        insiders = self._insiders(offer) if action in self.secret.actions else None
        for tell in filter(None, (action.label, action.story)):
            tell.heard_by = tell.heard_by if tell.tone is Tone.DRAW else insiders
        action.then.effects[:0] = [
            Assign(
                self.graph.audiences[local], meet(self._inlined(known[local], known, secret), insiders) or self.everyone
            )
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
            for action in offer.actions:
                insiders = self._insiders(offer) if action in self.secret.actions else None
                yield from ((pick.local, meet(self._of_pick(offer, pick), insiders)) for pick in action.picks)

    def _of_assignment(self, assign: Assign) -> Audience:
        return meet(self.audience(assign.value), assign.local.circle)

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
        elif isinstance(effect, Write):
            yield from self._stored(effect)
        yield effect

    def _stored(self, write: Write) -> Iterator[Effect]:
        """Those who see a variable learn what is put there, and a roll that goes nowhere else."""
        seers = write.variable.seen_by
        shifts = seers and any(part.data is write.variable for part in seers.body.walk())
        if not shifts and not (write.owner and write.owner.type.is_set):
            stored = [] if write in self.secret.blurred else [write.value]
            for value in [*stored, *map(use, self.secret.rolls_seen.get(write, ()))]:
                yield from self._learnt(value, applied(seers, write.owner))

    def _watched(self, move: Move) -> Iterator[Effect]:
        """The move, and who sees it arrive. Where that depends on what lies there, it is worked out afterwards."""
        what = move.what
        place = move.place
        audiences = [holder.seen_by.body for holder in self.origins.holders(place) if holder.seen_by]
        shifts = any(audience.reads_places for audience in audiences)
        if shifts:
            kept = {one: Local("", one.type) for one in (what, *(place.args if place.op is Op.PLACE else [place]))}
            yield from (Assign(local, value) for value, local in kept.items())
            what, *rest = map(use, kept.values())
            place = place.with_args(*rest) if place.op is Op.PLACE else rest[0]
        seers = self.onlookers(place)
        told: list[Effect] = [Tell(Tone.MOVE, (as_set(what),), move.at, subject=place, heard_by=seers)]
        told += self._learnt(move.what, seers)
        yield from (move, *told) if shifts else (*told, move)

    def _learnt(self, value: Expr, seers: Audience) -> Iterator[Effect]:
        if value.op is Op.LOCAL and (who := self.graph.audiences.get(value.data)):
            yield Assign(who, join(use(who), seers) or self.everyone)

    def _address(self, tell: Tell) -> None:
        if tell.tone is Tone.DRAW and tell.subject:
            tell.heard_by = self.onlookers(tell.subject, counting=True)
        kept = [blank if tell.tone is not Tone.SHOW or blank.op is Op.CAPTION else None for blank in blanks(tell.text)]
        witnesses = self.audience(use(self._witnesses[tell])) if tell in self._witnesses else None
        if tell in self._called_sayings:
            witnesses = meet(witnesses, self.audience(use(self._callers_witness)))
        tell.audiences = tuple(blank and meet(self.audience(blank), witnesses) for blank in kept)
        tell.keys = tuple(blank and self._key(blank) for blank in kept)

    def _key(self, blank: Expr) -> Expr | None:
        """The components that are the whole secret in a blank, such as `c` in `{c.rank}`."""
        if blank.type.is_component:
            return as_set(blank)
        secret = [local for local in blank.free if local in self.graph.audiences]
        if len(secret) == 1 and secret[0].type.is_component and not blank.reads_state:
            return as_set(use(secret[0]))
        return None
