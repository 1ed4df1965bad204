"""Finds the choices and rolls that would give hidden state away if they were announced."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from interpreter.expressions import Expr, Local, Op
from interpreter.graph import Action, Assign, Branch, Effect, Move, Node, Offer, Swap, Tell, Tone, Write, inputs
from interpreter.origins import Origins, shape
from interpreter.things import Form
from interpreter.walking import reachable


class SecretChoices:
    """A pick, an answer or a roll is secret if it is stored in hidden state, or if hidden state is all that it changes.

    An action that sets a secret is itself secret only if onlookers could mistake it for another; then both are.
    Every offer with any secret part is marked as `secret`.
    """

    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.actions: set[Action] = set()  # of which the others learn only that something was chosen
        self.picks: set[Local] = set()
        self._stored = origins.locals_behind(*(value for node in origins.nodes for value in _stored_in(node)))
        self._users: dict[Local, list[Effect | Node]] = defaultdict(list)  # a node stands for its branch
        for node in origins.nodes:
            for effect in node.effects:
                for local in {local for value in inputs(effect) for local in value.free}:
                    self._users[local].append(effect)
            for local in node.exit.condition.free if isinstance(node.exit, Branch) else ():
                self._users[local].append(node)
        for node in origins.nodes:
            if isinstance(node.exit, Offer) and not _is_a_draw(node.exit):
                self._mark(node, node.exit)

    def _mark(self, node: Node, offer: Offer) -> None:
        picks = {pick.local for action in offer.actions for pick in action.picks}
        hidden = {local for local in picks if self._is_secret(local, offer)}
        if offer.secret or (hidden == picks and len(offer.actions) == 1 and picks and not offer.announced):
            actions = set(offer.actions)
        elif offer.answer:
            actions = set(offer.actions if self._is_secret(offer.answer, offer) else ())
        else:
            actions = set(() if offer.announced else self._look_alikes(node, offer, hidden))
        self.actions |= actions
        self.picks |= hidden | {pick.local for action in actions for pick in action.picks}
        offer.secret = bool(actions or hidden)

    def _is_secret(self, outcome: Local, offer: Offer) -> bool:
        return outcome in self._stored or self._changes_only_secrets(
            self._users[outcome], not offer.actor, partial(self._sorts_own_things, outcome, offer)
        )

    def _sorts_own_things(self, pick: Local, offer: Offer, move: Move) -> bool:
        """Whether a pick, such as a suit, only says which of its chooser's hidden components move to a hidden place."""
        behind = self.origins.behind
        sources = [part for value in behind(move.what) for part in value.walk() if part.op is Op.PLACE]
        selects = pick in self.origins.locals_behind(move.what) - self.origins.locals_behind(move.place)
        if not selects or not sources or pick.type.is_component or not offer.actor:
            return False
        owners = {shape(owner) for place in (*sources, move.place) for owner in place.args}
        return owners <= {shape(offer.actor)} and all(map(self._is_hidden, (*sources, move.place)))

    def _changes_only_secrets(
        self, steps: list[Effect | Node], by_chance: bool, is_unseen: Callable[[Move], bool] = lambda _: False
    ) -> bool:
        waiting, seen, hides_something = list(steps), set[Effect | Node](), False
        while waiting:
            step = waiting.pop()
            if step in seen:
                continue
            seen.add(step)
            match step:
                case Node():
                    waiting += [effect for one in self.origins.decided_by(step) for effect in one.effects]
                case Assign():
                    waiting += self._users[step.local]
                case Write() if step.variable.seen_by:
                    hides_something |= _sets_a_secret(step) or by_chance or not _pays(step)
                case Move() if is_unseen(step):
                    hides_something = True
                case Move() | Swap() if by_chance and all(map(self._is_hidden, _targets(step))):
                    hides_something = True
                case Write() | Move() | Swap() | Tell(tone=Tone.SAY, to=None):
                    return False
        return hides_something

    def _is_hidden(self, place: Expr) -> bool:
        return all(holder.seen_by for holder in self.origins.holders(place))

    def _look_alikes(self, node: Node, offer: Offer, hidden: set[Local]) -> Iterator[Action]:
        if len(offer.actions) < 2:
            return
        region = set(self.origins.decided_by(node))
        certain = {action: _effects(action.then, region, through_forks=False) for action in offer.actions}
        possible = {action: _effects(action.then, region, through_forks=True) for action in offer.actions}
        must, may = ({one: set(self._marks(found[one])) for one in found} for found in (certain, possible))
        for action in offer.actions:
            if (
                any(pick.local in hidden for pick in action.picks)
                or any(isinstance(one, Write) and _sets_a_secret(one) for one in certain[action])
                or self._changes_only_secrets([*possible[action]], by_chance=False)
            ):
                alike = [one for one in offer.actions if must[one] <= may[action] and must[action] <= may[one]]
                yield from alike if len(alike) > 1 else ()

    def _marks(self, effects: list[Effect]) -> Iterator[Hashable]:
        """What onlookers can notice of some effects."""
        for effect in effects:
            match effect:
                case Write() if not effect.variable.seen_by:
                    yield effect.variable
                case Move() | Swap():
                    holders = [holder for place in _targets(effect) for holder in self.origins.holders(place)]
                    yield from (holder for holder in holders if not holder.count_seen_by)
                case Tell(tone=Tone.SAY | Tone.SHOW) if effect.to is None or effect.to.op is Op.CONST:
                    yield tuple(part for part in effect.text if isinstance(part, str))


def _effects(start: Node, region: set[Node], through_forks: bool) -> list[Effect]:
    def following(node: Node) -> Iterator[Node]:
        goes_on = through_forks or len(node.successors()) == 1
        return (one for one in node.successors() if goes_on and one in region)

    return [effect for node in reachable({start} & region, following) for effect in node.effects]


def _is_a_draw(offer: Offer) -> bool:
    """A component taken at random from a place is as secret as that place already."""
    return not offer.actor and any(pick.among.op is Op.CONTENTS for pick in offer.actions[0].picks)


def _stored_in(node: Node) -> Iterator[Expr]:
    """The values that go into hidden state, but for those that go into public state in the same breath."""
    writes = [effect for effect in node.effects if isinstance(effect, Write)]
    published = {write.value.data for write in writes if not write.variable.seen_by and write.value.op is Op.LOCAL}
    for value in (value for write in writes if _sets_a_secret(write) for value in inputs(write)):
        yield from (part for part in value.walk() if part.op is Op.LOCAL and part.data not in published)


def _sets_a_secret(write: Write) -> bool:
    """A plain assignment to hidden state. A payment from a hidden purse, `coins -= price`, is not one."""
    adjusts = any(part.op is Op.READ and part.data is write.variable for part in write.value.walk())
    return write.variable.seen_by is not None and (not adjusts or write.variable.type.form is not Form.NUMBER)


def _pays(write: Write) -> bool:
    return write.value.op is Op.SUBTRACT


def _targets(effect: Move | Swap) -> list[Expr]:
    return [effect.place] if isinstance(effect, Move) else [effect.one, effect.other]
