"""Finds the choices and rolls that would give hidden state away if they were announced."""

from __future__ import annotations

from collections import defaultdict

from interpreter.expressions import Expr, Local, Op
from interpreter.graph import Assign, Branch, Effect, Move, Node, Offer, Swap, Tell, Tone, Write, inputs
from interpreter.origins import Origins
from interpreter.things import Form


def mark_secret_choices(origins: Origins) -> None:
    """A choice or a roll is secret if it is stored in hidden state, or if hidden state is all that it changes."""
    effects = [effect for node in origins.nodes for effect in node.effects]
    stored = origins.locals_behind(*(value for effect in effects if _sets_a_secret(effect) for value in inputs(effect)))
    for effect in effects:
        if isinstance(effect, Assign) and effect.local in stored:
            effect.reveals = None
    consequences = _Consequences(origins)
    for node in origins.nodes:
        offer = node.exit
        if isinstance(offer, Offer) and not offer.secret and not _is_a_draw(offer):
            offer.secret = (
                not stored.isdisjoint(_outcomes(offer))
                or _an_action_is_stored(offer)
                or consequences.are_all_hidden(node, offer)
            )


def _is_a_draw(offer: Offer) -> bool:
    """A component taken at random from a place is as secret as that place already."""
    return not offer.actor and any(pick.among.op is Op.CONTENTS for pick in offer.actions[0].picks)


def _outcomes(offer: Offer) -> list[Local]:
    """The locals that say what was chosen: the picks, or the answer to a yes-or-no question."""
    if offer.odds or [action.at for action in offer.actions] == [offer.at] * 2:
        return [effect.local for effect in offer.actions[0].then.effects if isinstance(effect, Assign)]
    return [pick.local for action in offer.actions for pick in action.picks]


def _an_action_is_stored(offer: Offer) -> bool:
    return len(offer.actions) > 1 and any(
        isinstance(effect, Write) and _sets_a_secret(effect) and effect.value.is_fixed
        for action in offer.actions
        for effect in action.then.effects
    )


def _sets_a_secret(effect: Effect) -> bool:
    """A plain assignment to hidden state. A payment from a hidden purse, `coins -= price`, is not one."""
    if not isinstance(effect, Write) or effect.variable.seen_by is None:
        return False
    adjusts = any(part.op is Op.READ and part.data is effect.variable for part in effect.value.walk())
    return not adjusts or effect.variable.type.form is not Form.NUMBER


class _Consequences:
    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.users: dict[Local, list[Effect | Node]] = defaultdict(list)  # a node stands for its branch
        for node in origins.nodes:
            for effect in node.effects:
                for local in {local for value in inputs(effect) for local in value.free}:
                    self.users[local].append(effect)
            for local in node.exit.condition.free if isinstance(node.exit, Branch) else ():
                self.users[local].append(node)

    def are_all_hidden(self, node: Node, offer: Offer) -> bool:
        waiting = [node, *(user for local in _outcomes(offer) for user in self.users[local])]
        seen, hides_something = set[Effect | Node](), False
        while waiting:
            step = waiting.pop()
            if step in seen:
                continue
            seen.add(step)
            match step:
                case Node() if len(step.successors()) > 1:
                    waiting += [effect for one in self.origins.decided_by(step) for effect in one.effects]
                case Assign():
                    waiting += self.users[step.local]
                case Write() if step.variable.seen_by:
                    hides_something |= _sets_a_secret(step) or not offer.actor
                case Move() | Swap() if not offer.actor and all(map(self._is_hidden, _targets(step))):
                    hides_something = True
                case Write() | Move() | Swap() | Tell(tone=Tone.SAY, to=None):
                    return False
        return hides_something

    def _is_hidden(self, place: Expr) -> bool:
        return all(holder.seen_by for holder in self.origins.holders(place))


def _targets(effect: Move | Swap) -> list[Expr]:
    return [effect.place] if isinstance(effect, Move) else [effect.one, effect.other]
