"""Decides which picks, answers, rolls and actions are secret.

There is one rule: whatever flows into hidden state is secret, as far as public effects do not show it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from rulespec_interpreter.analysis.origins import Origins
from rulespec_interpreter.graph.expressions import Local
from rulespec_interpreter.graph.nodes import Action, Branch, Clues, Giveaway, Graph, Move, Node, Offer, Write, inputs
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.secrecy.hidden_flows import HiddenFlows
from rulespec_interpreter.secrecy.public_effects import Arm, PublicEffects


class SecretChoices:
    """Marks each offer that has a secret part, and notes in the graph what can give that away."""

    def __init__(self, graph: Graph, origins: Origins) -> None:
        self._graph = graph
        self._origins = origins
        self._public = PublicEffects(graph, origins)
        self.flows = HiddenFlows(origins, self._public)
        self.actions: set[Action] = set()  # of which the others learn only that something was chosen
        self.picks: set[Local] = set()  # that are secret even if their action is known
        self.forks: dict[Node, list[Arm]] = {}  # at which a secret is chosen or tested, with the arms that it hides
        self.rolls_seen: dict[Write, list[Local]] = defaultdict(list)  # by whoever sees all that they go into
        self.blurred: set[Write] = set()  # of a secret pick, which may be overwritten before anyone looks
        self._offers = {node: node.exit for node in origins.nodes if isinstance(node.exit, Offer) and _is_open(node)}
        self._wholly_secret = {offer for offer in self._offers.values() if offer.secret}  # whatever its effects show
        self._choosers = {local: offer for offer in self._offers.values() for local in _outcomes(offer)}
        for node, offer in self._offers.items():
            self._mark(node, offer)
        self._mark_branches()
        self._mark_follow_ups()
        for node, offer in self._offers.items():
            offer.secret = any(action in self.actions or self._secret_picks(action) for action in offer.actions)
            if offer.secret and offer not in self._wholly_secret and not self._public.is_simultaneous(node):
                self._note_clues(node, offer)
        self._note_shown_values()

    def _secret_picks(self, action: Action) -> list[Local]:
        return [pick.local for pick in action.picks if pick.local in self.picks]

    def _mark(self, node: Node, offer: Offer) -> None:
        picks = [pick.local for pick in offer.picks]
        hidden = picks if offer.secret else list(filter(self.flows.flows, picks))
        self.picks.update(hidden)
        if offer.secret or (len(offer.actions) == 1 and picks and hidden == picks):
            self.actions.update(offer.actions)
        if len(offer.actions) > 1:
            arms, sign = self.flows.verdict(node, is_declared=offer.secret)
            starts = {arm.start for arm in arms}
            self.actions.update(action for action in offer.actions if action.then in starts)
            self.forks[node] = arms
            if sign and not offer.circle:
                self._graph.giveaways.append(Giveaway(sign.at, offer))
        for action in offer.actions:
            for local in self._secret_picks(action):
                self._note_uses(offer, action, local)

    def _mark_branches(self) -> None:
        """Those that test a choice. A rule that tests hidden state and then says something means to say it."""
        for node in self._origins.nodes:
            if not isinstance(node.exit, Branch):
                continue
            tested = self._origins.locals_behind(node.exit.condition)
            self._graph.shown |= {one for one in tested if self._public.showing(self._origins.original(one))}
            choices = [local for local in self._choosers if local in tested] if tested else []
            if choices := [local for local in choices if local not in self._graph.shown]:
                self.forks[node], sign = self.flows.verdict(node)
                if sign and not (offer := self._choosers[choices[0]]).circle:
                    self._graph.giveaways.append(Giveaway(sign.at, offer, choices[0]))

    def _mark_follow_ups(self) -> None:
        """A further choice or roll would show which arm of a secret fork it belongs to."""
        unannounced = set(self._offers.values())
        for arm in (arm for arms in self.forks.values() for arm in arms):
            for offer in filter(unannounced.__contains__, self._public.follow_ups(arm.nodes)):
                self.actions.update(offer.actions)
                self._wholly_secret.add(offer)

    def _note_uses(self, offer: Offer, action: Action, local: Local) -> None:
        for change in self._public.changes_after(action.then):
            used = [change.what] if isinstance(change, Move) else inputs(change)
            if local not in self._origins.locals_behind(*used):
                continue
            if self._is_a_public_change(change) and not offer.circle:
                self._graph.giveaways.append(Giveaway(change.at, offer, local, is_suspected=True))
            if isinstance(change, Write) and not self._public.stands_alone(change, action.then):
                self.blurred.add(change)
        sinks = list(self.flows.sinks[local])
        if not offer.actor and len(sinks) == 1 and isinstance(write := sinks[0], Write):
            copies = [one for value in inputs(write) for one in value.free if self._origins.original(one) is local]
            self.rolls_seen[write] += copies if self._public.runs_once_after(write, action.then) else []

    def _is_a_public_change(self, effect: Write | Move) -> bool:
        """A write in the open, or a move out of the open and into hiding."""
        if isinstance(effect, Move):
            leaves_sight = all(holder.seen_by for holder in self._origins.holders(effect.place))
            return leaves_sight and not all(holder.seen_by for holder in self._origins.source_holders(effect.what))
        return not effect.variable.seen_by

    def _note_shown_values(self) -> None:
        """A component that is played face up, or a value in a `show`, is plainly meant to be known."""
        for shown, effect in self.flows.shown.items():
            behind = self._origins.locals_behind(*self._origins.assigned.get(shown, ())) | {shown}
            choices = [local for local in self._choosers if local in behind and not local.type.is_component]
            if choices and isinstance(effect, Write):
                self._graph.giveaways.append(Giveaway(effect.at, self._choosers[choices[0]], choices[0]))

    def _note_clues(self, node: Node, offer: Offer) -> None:
        arms = [self._public.arm(node, action.then) for action in offer.actions]
        makers = Counter(what for arm in arms for what in arm.possible)
        for action, arm in zip(offer.actions, arms, strict=True):
            own = [sign for sign in arm.signs if makers[sign.what] == 1]
            picks = {pick.local: list(self._stores_showing(pick.local, action.then)) for pick in action.picks}
            if not offer.actor:
                # A hidden die that shows the same face again could not be told, so none is.
                picks = {pick: [one for one in stores if not one.seen_by] for pick, stores in picks.items()}
            action.clues = Clues(
                stores=[sign.what for sign in own if isinstance(sign.what, Store)],
                tellings={sign.at for sign in own},
                picks=picks,
            )

    def _stores_showing(self, pick: Local, start: Node) -> Iterator[Store]:
        for change in self._public.changes_after(start):
            stores = self._public.stores_pinning_down(change, pick)
            yield from stores if stores and self._public.is_the_only_change(change, start) else ()


def _is_open(node: Node) -> bool:
    """Whether it is open to question. A drawn card is as secret as its places, and `secret: no` settles the matter."""
    assert isinstance(node.exit, Offer)
    return not node.exit.announced and not (node.draw and node.draw.target)


def _outcomes(offer: Offer) -> list[Local]:
    return [offer.answer] if offer.answer else [pick.local for pick in offer.picks]
